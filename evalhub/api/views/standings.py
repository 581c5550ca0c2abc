"""One measure across the sets of a task, and the head-to-head matrices of a task and of a set."""

from django.http import HttpResponseBase
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from evalhub.analysis.averages import Average
from evalhub.analysis.rankings import find_measure
from evalhub.analysis.standings import TaskStandings, export, standings_of
from evalhub.api import standings_serializers
from evalhub.api.parameters import AUTORANK, AVERAGE, METRIC, RESAMPLE, SLICE, SYSTEMS, formats
from evalhub.api.views.scores import SliceView, estimates
from evalhub.benchmarks import access
from evalhub.presentation.downloads import TABLE_FORMATS
from evalhub.presentation.head_to_head import HeadToHead

_FORMATS = formats("json", *TABLE_FORMATS)
_ACROSS = [
    OpenApiParameter("metric", description="Any score, or `autorank`. By default the first that most sets have."),
    OpenApiParameter("sets", description="Names, with commas between. By default all sets."),
    OpenApiParameter("tag", description="Of each set, only the examples with this tag."),
    OpenApiParameter("common", enum=["all"], description="Of each set, only the examples that all systems cover."),
    AUTORANK,
    RESAMPLE,
    AVERAGE,
    _FORMATS,
]


class TaskView(SliceView):
    def across(self) -> TaskStandings:
        user = self.request.user
        return TaskStandings(user, access.get_task(user, self.kwargs["task"]), self.request.query_params)


class TaskScores(TaskView):
    serializer_class = standings_serializers.TaskScoresSerializer

    @extend_schema(operation_id="task_scores", parameters=_ACROSS)
    def get(self, request: Request, task: str) -> HttpResponseBase:
        """One measure for every system on every set of a task."""
        across = self.across()
        if self.file_format:
            return across.scores_file(self.file_format)
        columns = across.cells
        covered = {slug: {name: c.covered for name, c in cells.items() if c.covered} for slug, cells in columns.items()}
        return Response(
            {
                "pending": across.pending,
                "metric": across.name or None,
                "sets": {slug: estimates(cells) for slug, cells in columns.items()},
                "covered": {slug: own for slug, own in covered.items() if own},
                "partial": {each.eval_set.slug: list(each.partial) for each in across.selections if each.partial},
                "examples": {each.eval_set.slug: each.count for each in across.selections},
            }
        )


class Standings(TaskView):
    serializer_class = standings_serializers.StandingsSerializer

    @extend_schema(operation_id="task_standings", parameters=_ACROSS)
    def get(self, request: Request, task: str) -> HttpResponseBase:
        """The systems ranked by the mean of one measure over the sets of a task."""
        across = self.across()
        if self.file_format:
            return export(across.standings, f"{across.task.slug}-standings", self.file_format)
        return Response(across.status | across.standings.to_json())


class TaskHeadToHead(TaskView):
    serializer_class = standings_serializers.HeadToHeadSerializer

    @extend_schema(operation_id="task_head_to_head", parameters=_ACROSS)
    def get(self, request: Request, task: str) -> HttpResponseBase:
        """The difference of every pair of systems in the mean over the sets of a task."""
        across = self.across()
        shown = HeadToHead(across.standings)
        if self.file_format:
            return export(shown, f"{across.task.slug}-head-to-head", self.file_format)
        return Response(across.status | shown.to_json())


class SetHeadToHead(SliceView):
    serializer_class = standings_serializers.HeadToHeadSerializer
    without_gold = True

    @extend_schema(
        operation_id="set_head_to_head", parameters=[*SLICE, SYSTEMS, METRIC, AUTORANK, RESAMPLE, AVERAGE, _FORMATS]
    )
    def get(self, request: Request, **slugs: str) -> HttpResponseBase:
        """The difference of every pair of systems on a slice."""
        selection = self.select()
        Average(selection).require()
        shown = HeadToHead(standings_of([(selection, find_measure(selection.results, selection.get("metric")))]))
        if self.file_format:
            return export(shown, f"{slugs['set']}-head-to-head", self.file_format)
        return Response({"pending": selection.results.pending, **shown.to_json()})
