"""Tasks, sets, runs and jobs."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from evalhub.accounts.roles import Right
from evalhub.api import serializers, upload_serializers
from evalhub.api.parsers import LargeJSONParser
from evalhub.api.validation import validated
from evalhub.api.views.base import View
from evalhub.benchmarks import access, run_names, submissions, tasks
from evalhub.benchmarks.models import Job, Task
from evalhub.benchmarks.slugs import make_slug
from evalhub.importing import previews, services, uploads
from evalhub.importing.checks import check_import, check_names
from evalhub.importing.outcomes import ImportedSet
from evalhub.importing.reading import read_list_for_set, with_notes
from evalhub.importing.target_tasks import sets_by_task_name
from evalhub.importing.upload_files import files_of
from evalhub.presentation.summary import covered, describe
from scoring.data import Dataset
from scoring.errors import InputError
from scoring.natural_order import sorted_by_name


class Tasks(View):
    serializer_class = serializers.TaskSerializer

    @extend_schema(operation_id="tasks_list", responses=serializer_class(many=True))
    def get(self, request: Request) -> Response:
        """The tasks that you may read."""
        return self.paged(sorted_by_name(access.tasks_for(request.user)))

    @extend_schema(request=serializers.NewTaskSerializer, responses={201: serializer_class})
    def post(self, request: Request) -> Response:
        """Create a task. You become its manager."""
        given = validated(serializers.NewTaskSerializer, request.data)
        data = given.validated_data
        task = tasks.create_task(**{**data, "name": data["name"] or data["slug"]}, creator=self.user)
        return Response(self.get_serializer(task).data, status.HTTP_201_CREATED)


class TaskDetail(View):
    serializer_class = serializers.TaskSerializer

    def get(self, request: Request, task: str) -> Response:
        """One task."""
        return Response(self.get_serializer(access.get_task(request.user, task)).data)


class Sets(View):
    serializer_class = serializers.SetSerializer
    upload_serializer = upload_serializers.UploadSerializer
    parser_classes = [MultiPartParser]

    @extend_schema(operation_id="sets_list", tags=["sets"], responses=serializer_class(many=True))
    def get(self, request: Request, task: str) -> Response:
        """The sets of a task."""
        return self.paged(sorted_by_name(access.get_task(request.user, task).sets.live()))

    @extend_schema(
        tags=["sets"],
        request=upload_serializer,
        responses=dict.fromkeys([200, 201, 202], upload_serializers.ImportSerializer),
    )
    def post(self, request: Request, task: str) -> Response:
        """Import sets. Bad files get a 400 at once. 201: a set is new; 200: none is; 202: a worker stores them."""
        found = access.get_task(request.user, task, Right.MANAGE)
        given = validated(self.upload_serializer, request.data)
        upload = replace(given.upload(files_of(request.FILES), found.kind), task=found)
        datasets = upload.read()
        outcome: Sequence[ImportedSet] | Job = []
        if _is_dry_run(request, given):
            check_import(task=found, datasets=datasets, replace_references=upload.replace_references)
        else:
            outcome = uploads.submit(task=found, upload=upload, datasets=datasets, user=self.user)
        if isinstance(outcome, Job):
            code: int = status.HTTP_202_ACCEPTED
        else:
            code = status.HTTP_201_CREATED if any(imported.created for imported in outcome) else status.HTTP_200_OK
        answer = _answer(make_slug(datasets[0].name), found, datasets, outcome)
        return Response(upload_serializers.ImportSerializer(answer, context={"view": self}).data, code)


class Imports(View):
    serializer_class = upload_serializers.ImportedTaskSerializer
    upload_serializer = upload_serializers.NewImportSerializer
    parser_classes = [MultiPartParser]

    @extend_schema(
        tags=["sets"], request=upload_serializer, responses=dict.fromkeys([200, 202], serializer_class(many=True))
    )
    def post(self, request: Request) -> Response:
        """Import sets into a new task, or a tree that mixes kinds into a task for each kind. 200: it was a dry run."""
        given = validated(self.upload_serializer, request.data)
        name, public = given.validated_data["task"], given.validated_data["public"]
        upload = given.upload(files_of(request.FILES))
        datasets = upload.read()
        by_name = sets_by_task_name(name, datasets)
        if _is_dry_run(request, given):
            destinations = previews.destinations(
                task=None,
                task_name=name,
                datasets=datasets,
                user=self.user,
                replace_references=upload.replace_references,
            )
            stored = {each.dataset.kind: each.task for each in destinations}
            answers = [_answer(make_slug(task), stored[own[0].kind], own, []) for task, own in by_name.items()]
            return Response(self.get_serializer(answers, many=True).data)
        done = uploads.submit_to_new_tasks(name=name, public=public, upload=upload, datasets=datasets, user=self.user)
        answers = [_answer(task.slug, task, own, done[task]) for task, own in zip(done, by_name.values(), strict=True)]
        return Response(self.get_serializer(answers, many=True).data, status.HTTP_202_ACCEPTED)


def _is_dry_run(request: Request, given: Serializer) -> bool:
    """In the address it counts too, since overlooking it there would store what was only to be tried."""
    in_address = validated(upload_serializers.ReadingSerializer, request.query_params)
    return given.validated_data["dry_run"] or in_address.validated_data["dry_run"]


def _answer(
    slug: str, task: Task | None, datasets: Sequence[Dataset], outcome: Sequence[ImportedSet] | Job
) -> dict[str, Any]:
    read = [
        {
            **asdict(describe(each)),
            "warnings": previews.warnings(each, task, previews.as_stored(each, task)),
            "first_rows": previews.first_rows(each),
        }
        for each in datasets
    ]
    stored = {"sets": [], "job": outcome.pk} if isinstance(outcome, Job) else {"sets": outcome, "job": None}
    return {"slug": slug, "read": read, **stored}


class SetDetail(View):
    serializer_class = serializers.SetSerializer
    without_gold = True

    @extend_schema(tags=["sets"])
    def get(self, request: Request, **slugs: str) -> Response:
        """One set."""
        return Response(self.get_serializer(self.get_set()).data)

    @extend_schema(tags=["sets"], request=serializers.SetChangeSerializer)
    def patch(self, request: Request, **slugs: str) -> Response:
        """Hide or open a set's references. For managers."""
        eval_set = self.get_set(Right.MANAGE)
        # Unless it is partial, DRF reads a form without the field as False, which would open them.
        given = validated(serializers.SetChangeSerializer, request.data, partial=True)
        if "hidden_references" not in given.validated_data:
            raise InputError("Give `hidden_references`, true or false. Nothing else can be changed here.")
        submissions.set_hidden(eval_set=eval_set, hidden=given.validated_data["hidden_references"], user=self.user)
        return Response(self.get_serializer(eval_set).data)


@extend_schema(tags=["runs"])
class Runs(View):
    serializer_class = serializers.RunSerializer
    upload_serializer = upload_serializers.NewRunSerializer
    without_gold = True
    parser_classes = [LargeJSONParser, MultiPartParser]

    @extend_schema(responses=serializer_class(many=True))
    def get(self, request: Request, **slugs: str) -> Response:
        """Every version of every system on a set."""
        runs = self.get_set().runs.live().with_publication().filter(access.seen_systems(request.user))
        return self.paged(run_names.in_order(runs.select_related("system")))

    @extend_schema(
        request={"multipart/form-data": upload_serializer, "application/json": upload_serializers.ListedRunSerializer},
        responses={200: upload_serializers.CheckedRunSerializer, 202: upload_serializers.SubmittedRunSerializer},
    )
    def post(self, request: Request, **slugs: str) -> Response:
        """Add a system's outputs, and start scoring them. The same outputs and notes again make no new version."""
        eval_set, user, context = self.get_set(Right.SUBMIT), self.user, {"view": self}
        is_form = request.content_type.startswith("multipart/")
        given = validated(self.upload_serializer if is_form else upload_serializers.ListedRunSerializer, request.data)
        data = given.validated_data
        if is_form:
            options = uploads.read_options(data)
            reading = uploads.read_run(
                eval_set=eval_set, file=data["file"], system=data["system"], options=options, user=user
            )
        else:
            reading = read_list_for_set(eval_set, data["system"], data["outputs"], user)
        reading = with_notes(eval_set, reading, data["notes"])
        systems = [*reading.systems, *(system for batch in reading.sets for system in batch.systems)]
        read = [{"system": each.name, "outputs": covered(each), "formats": each.formats} for each in systems]
        if _is_dry_run(request, given):
            check_names(user, eval_set.task, reading.systems, data["owner"])
            warnings = [warning for each in reading.sets or reading.systems for warning in each.warnings]
            return Response(
                upload_serializers.CheckedRunSerializer({"read": read, "warnings": warnings}, context=context).data
            )
        imported = services.import_onto(eval_set=eval_set, reading=reading, user=user, owner=data["owner"])
        run = imported.runs[0]
        warnings = [f"{run.repetition}.", *imported.warnings] if run.repetition else imported.warnings
        runs = run_names.Runs.of(eval_set)
        name = runs.name_of(runs.version(run.system, run.version))
        answer = upload_serializers.SubmittedRunSerializer(
            {**asdict(run), "name": name, "read": read, "warnings": warnings}, context=context
        )
        return Response(answer.data, status.HTTP_202_ACCEPTED)


class JobDetail(View):
    serializer_class = serializers.JobSerializer
    upload_serializer = upload_serializers.UploadSerializer

    def get(self, request: Request, id: int) -> Response:
        """The state of a job of yours, or of a task that you manage."""
        return Response(self.get_serializer(get_object_or_404(access.jobs_for(self.user), pk=id)).data)
