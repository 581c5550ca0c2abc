"""Tasks, sets, runs and jobs."""

from dataclasses import asdict

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from evalhub.accounts.roles import Right
from evalhub.api import serializers
from evalhub.api.validation import validated
from evalhub.api.views.base import View
from evalhub.benchmarks import access, submissions, tasks
from evalhub.benchmarks.models import Job
from evalhub.benchmarks.slugs import make_slug
from evalhub.importing import uploads
from scoring.errors import InputError


class Tasks(View):
    serializer_class = serializers.TaskSerializer

    @extend_schema(operation_id="tasks_list", responses=serializer_class(many=True))
    def get(self, request: Request) -> Response:
        """The tasks that you may read."""
        return self.paged(access.tasks_for(request.user))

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
    parser_classes = [MultiPartParser]

    @extend_schema(operation_id="sets_list", tags=["sets"], responses=serializer_class(many=True))
    def get(self, request: Request, task: str) -> Response:
        """The sets of a task."""
        return self.paged(access.get_task(request.user, task).sets.live())

    @extend_schema(
        tags=["sets"],
        request=serializers.UploadSerializer,
        responses=dict.fromkeys([200, 201, 202], serializers.ImportSerializer),
    )
    def post(self, request: Request, task: str) -> Response:
        """Import sets. Bad files get a 400 at once. 201: a set is new; 200: none is; 202: a worker stores them."""
        found = access.get_task(request.user, task, Right.MANAGE)
        given = validated(serializers.UploadSerializer, request.data)
        upload = given.upload(uploads.files_of(request.FILES), found.kind)
        datasets = upload.read()
        outcome = uploads.submit(task=found, upload=upload, datasets=datasets, user=self.user)
        answer: dict[str, object] = {"slug": make_slug(datasets[0].name), "sets": [], "job": None}
        if isinstance(outcome, Job):
            return Response({**answer, "job": outcome.pk}, status.HTTP_202_ACCEPTED)
        code = status.HTTP_201_CREATED if any(imported.created for imported in outcome) else status.HTTP_200_OK
        return Response(serializers.ImportSerializer({**answer, "sets": outcome}).data, code)


class Imports(View):
    serializer_class = serializers.ImportedTaskSerializer
    parser_classes = [MultiPartParser]

    @extend_schema(tags=["sets"], request=serializers.NewImportSerializer, responses={202: serializer_class(many=True)})
    def post(self, request: Request) -> Response:
        """Import sets into a new task, or a tree that mixes kinds into a task for each kind."""
        given = validated(serializers.NewImportSerializer, request.data)
        data = given.validated_data
        upload = given.upload(uploads.files_of(request.FILES), data["kind"])
        outcomes = uploads.submit_to_new_tasks(name=data["task"], public=data["public"], upload=upload, user=self.user)
        answers = [
            {"slug": task.slug, **({"sets": [], "job": own.pk} if isinstance(own, Job) else {"sets": own, "job": None})}
            for task, own in outcomes.items()
        ]
        return Response(self.get_serializer(answers, many=True).data, status.HTTP_202_ACCEPTED)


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
    without_gold = True
    parser_classes = [MultiPartParser]

    @extend_schema(responses=serializer_class(many=True))
    def get(self, request: Request, **slugs: str) -> Response:
        """Every version of every system on a set."""
        runs = self.get_set().runs.live().with_publication().filter(access.seen_systems(request.user))
        return self.paged(runs.select_related("system").order_by("system__name", "version"))

    @extend_schema(request=serializers.NewRunSerializer, responses={202: serializers.SubmittedRunSerializer})
    def post(self, request: Request, **slugs: str) -> Response:
        """Add a system's outputs, and start scoring them. The same content again makes no new version."""
        eval_set = self.get_set(Right.SUBMIT)
        given = validated(serializers.NewRunSerializer, request.data)
        data = given.validated_data
        imported = uploads.submit_run(
            eval_set=eval_set,
            file=data["file"],
            system=data["system"],
            options=given.read_options(),
            user=self.user,
            owner=data["owner"],
        )
        run = imported.runs[0]
        warnings = [f"{run.repetition}.", *imported.warnings] if run.repetition else imported.warnings
        return Response({**asdict(run), "warnings": warnings}, status.HTTP_202_ACCEPTED)


class JobDetail(View):
    serializer_class = serializers.JobSerializer

    def get(self, request: Request, id: int) -> Response:
        """The state of a job of yours, or of a task that you manage."""
        return Response(self.get_serializer(get_object_or_404(access.jobs_for(self.user), pk=id)).data)
