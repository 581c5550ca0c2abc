"""What goes in and out when scores from elsewhere are sent, listed and corrected."""

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from evalhub.api.messages import MessageField
from evalhub.api.serializers import ImportedRunSerializer, NamesField, optional_text
from evalhub.api.upload_serializers import FilesField
from scoring.formats.limits import MAX_NAME_CHARACTERS


@extend_schema_field({"type": "array", "items": {"type": "number", "nullable": True}})
class ValuesField(serializers.ListField):
    """The items stay as they came. A field for numbers would take `"1"` and `true` for numbers too."""


@extend_schema_field({"type": "array", "items": {"type": "string", "nullable": True}})
class ReasonsField(serializers.ListField):
    """The items stay as they came. A field for texts would take numbers too, and refuse a NUL."""


class DescribedSerializer(serializers.Serializer):
    higher_is_better = serializers.BooleanField(
        default=None, allow_null=True, help_text="By default as the set has it for that name, and else true."
    )
    by_people = serializers.BooleanField(default=False, help_text="For ratings by people. Only managers store those.")
    note = serializers.CharField(
        default="", allow_blank=True, max_length=MAX_NAME_CHARACTERS, help_text="Where it came from, such as a model."
    )


class ScoreValuesSerializer(DescribedSerializer):
    system = serializers.CharField(help_text="`NAME` for its newest version, or `NAME@2`.")
    metric = serializers.CharField(help_text="The name of the score.")
    values = ValuesField(help_text="A number or null for each example, in the order of the set.")
    reasons = ReasonsField(default=None, allow_null=True, help_text="Why each example got its value: a text or null.")


class ScoreFilesSerializer(DescribedSerializer):
    file = FilesField(
        child=serializers.FileField(allow_empty_file=True),
        min_length=1,
        help_text="`.score` files, tables with columns `score_NAME`, the JSON of `comet-score`, or a number per line.",
    )
    system = optional_text("For a file that holds the scores of one system: `NAME` or `NAME@2`.")
    metric = optional_text("For a file that holds one score: its name. By default the file's.")
    lower_is_better = NamesField(default=list, help_text="The scores in the files of which less is better.")
    encoding = optional_text("By default UTF-8.")
    columns = optional_text("Roles for the columns of a table, as in `system=Model,id=Number`.")


class ScoreChangesSerializer(serializers.Serializer):
    changes = NamesField(help_text="In words. Empty if the scores are as they were.")


class StoredScoresSerializer(serializers.Serializer):
    metrics = NamesField(source="names", help_text="The names of the scores that were sent.")
    changes = NamesField(source="imported.changes", help_text="In words. Empty if the scores are as they were.")
    runs = ImportedRunSerializer(source="imported.runs", many=True, help_text="The versions, in a set without texts.")
    formats = serializers.DictField(child=serializers.CharField(), help_text="What each file was read as.")
    warnings = serializers.ListField(source="imported.warnings", child=MessageField())


class ListedScoreSerializer(serializers.Serializer):
    name = serializers.CharField()
    origin = serializers.CharField(help_text="`outside` for a tool's score, or `people`.")
    self_reported = serializers.BooleanField(help_text="Whether submitters gave it to their own systems.")
    higher_is_better = serializers.BooleanField()
    whole_set_only = serializers.BooleanField(help_text="Such a score has no slices and no interval.")
    systems = NamesField(help_text="Those that have it. An earlier version is `NAME@2`.")
    made_for_earlier_references = NamesField(help_text="The systems that got it before the references changed.")
    notes = NamesField(help_text="Where it came from.")
    stored_at = serializers.DateTimeField()


class DirectionSerializer(serializers.Serializer):
    metric = serializers.CharField()
    higher_is_better = serializers.BooleanField()


class ReplacedScoresSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    at = serializers.DateTimeField(source="created_at")
    author = serializers.CharField(help_text="Empty for a command or a worker.")
    text = serializers.CharField(help_text="The change that replaced or removed them.")
