"""What goes in and out for tasks, sets, runs and jobs. Rules live in the services."""

from functools import partial
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from evalhub.api.messages import MessageField, with_field_names
from evalhub.benchmarks.models import EvalSet, Job, Run, Task
from scoring.formats.json_text import parse_json
from scoring.formats.run_notes import Note, checked_notes


@extend_schema_field({"type": "array", "items": {"type": "string"}})
class NamesField(serializers.ListField):
    """A list of names, or one string with commas between them."""

    child = serializers.CharField(allow_blank=True)

    def to_internal_value(self, data: Any) -> list[str]:
        values = super().to_internal_value([data] if isinstance(data, str) else data)
        return [name.strip() for value in values for name in value.split(",") if name.strip()]


@extend_schema_field({"type": "object", "additionalProperties": {}, "example": {}})
class NotesField(serializers.Field):
    """An object, or in a form its JSON."""

    def to_internal_value(self, data: Any) -> dict[str, Note]:
        return checked_notes(parse_json(data or "{}", "notes") if isinstance(data, str) else data)

    def to_representation(self, value: dict[str, Note]) -> dict[str, Note]:
        return value


def optional_text(help_text: str = "") -> serializers.CharField:
    return serializers.CharField(default="", allow_blank=True, help_text=help_text or None)


class TaskSerializer(serializers.ModelSerializer):
    metrics = NamesField()

    class Meta:
        model = Task
        fields = ["slug", "name", "description", "kind", "metrics", "public", "created_at"]
        fields += ["open_submissions", "daily_limit", "hide_new_references"]


class NewTaskSerializer(serializers.Serializer):
    name = optional_text("Give a name, a slug or both.")
    slug = optional_text("The task's name in addresses.")
    kind = serializers.CharField(default="generation")
    description = optional_text()
    metrics = NamesField(default=list, help_text="For new sets that name none.")
    public = serializers.BooleanField(default=False)
    hide_new_references = serializers.BooleanField(default=False, help_text="Of every set that is imported into it.")


class SetSerializer(serializers.ModelSerializer):
    task = serializers.CharField(source="task.slug")
    kind = serializers.CharField(source="task.kind")
    examples = serializers.IntegerField(source="size")
    metrics = NamesField()
    url = serializers.CharField(source="get_absolute_url")
    reasons_to_rescore = NamesField(help_text="Why a default of an earlier release is wrong for it. See `rescore/`.")

    class Meta:
        model = EvalSet
        fields = ["slug", "name", "task", "kind", "description", "examples", "source_lang", "lang", "tokenize"]
        fields += ["metrics", "options", "hidden_references", "revision", "reasons_to_rescore", "url", "created_at"]


class SetChangeSerializer(serializers.Serializer):
    hidden_references = serializers.BooleanField()


class ImportedRunSerializer(serializers.Serializer):
    system = serializers.CharField()
    version = serializers.IntegerField(help_text="The version that holds these outputs.")
    newest = serializers.IntegerField(help_text="The version that is ranked.")
    created = serializers.BooleanField(help_text="False if a version had these outputs and notes already.")
    report = serializers.DictField(help_text="For Open IE, the tuples `read`, `kept`, `skipped` and `outside`.")
    published = serializers.BooleanField(help_text="Otherwise only its owner and the managers see it on this set.")


class RunSerializer(serializers.ModelSerializer):
    system = serializers.CharField(source="system.name")
    published = serializers.BooleanField(help_text="On this set.")
    notes = NotesField()

    class Meta:
        model = Run
        fields = ["system", "version", "published", "reference", "notes", "created_at"]


class JobSerializer(serializers.ModelSerializer):
    reason = MessageField()

    class Meta:
        model = Job
        fields = ["id", "title", "state", "progress", "reason", "result", "attempt", "created_at", "finished_at"]

    def to_representation(self, job: Job) -> dict[str, Any]:
        shown = super().to_representation(job)
        if job.action == "import" and job.result:
            reworded = partial(with_field_names, view=self.context.get("view"))
            shown["result"] = [{**one, "warnings": list(map(reworded, one["warnings"]))} for one in job.result]
        return shown
