"""Scores, examples and comparisons: the twins of a set's pages."""

from collections.abc import Sequence
from dataclasses import asdict

from django.http import HttpResponseBase
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response

from evalhub.accounts.roles import Right
from evalhub.analysis import examples, sources
from evalhub.analysis.comparison import Comparison
from evalhub.analysis.leaderboard import build_leaderboard, find_disagreements
from evalhub.analysis.ordering import GAPS, PLAIN_SORTS, ordered_positions
from evalhub.analysis.selection import Selection
from evalhub.analysis.tag_scores import build_tag_scores
from evalhub.analysis.unscored import count_unscored
from evalhub.api import score_serializers
from evalhub.api.conflicts import Conflict
from evalhub.api.example_pages import ExamplePages
from evalhub.api.parameters import AUTORANK, AVERAGE, LATEST, METRIC, RANKS, RESAMPLE, SLICE, SYSTEMS, formats
from evalhub.api.statistics_serializers import NewTagSerializer
from evalhub.api.validation import validated
from evalhub.api.views.base import View
from evalhub.api.views.outside_scores import TakesScores
from evalhub.benchmarks import tagging
from evalhub.forms.advice import without_options
from evalhub.jobs.health import unserved_queues
from evalhub.presentation.downloads import IMAGE_FORMATS, TABLE_FORMATS, table_file
from evalhub.presentation.tables import Cell
from scoring.errors import InputError
from scoring.formats.names import spelt_as

_SCORE_FORMATS = formats("json", *TABLE_FORMATS, *IMAGE_FORMATS)
_SORT = OpenApiParameter("sort", description="Like `-bleu`.")
_BASELINE = OpenApiParameter("against", description="A system. The others' scores get a `p_value` against it.")


def estimates(cells: dict[str, Cell]) -> dict[str, dict[str, float | None]]:
    return {
        name: {"score": cell.value, "low": cell.low, "high": cell.high}
        | ({} if cell.p_value is None else {"p_value": cell.p_value})
        for name, cell in cells.items()
        if cell.value is not None
    }


@extend_schema(tags=["scores"])
class SliceView(View):
    def select(self, systems: Sequence[str] = ()) -> Selection:
        user, params = self.request.user, self.request.query_params
        return Selection(user, self.get_set(), params, systems, without_gold=self.without_gold)

    def comparison(self) -> Comparison:
        a, b = (self.request.query_params.get(side, "").strip() for side in "ab")
        selection = self.select([a, b])
        a, b = (spelt_as(name, selection.results.runs) for name in (a, b))
        for side, name in (("a", a), ("b", b)):
            if name not in selection.results.runs:
                raise InputError(f"Name one system in `{side}`.")
        return Comparison(selection, a, b)

    @property
    def file_format(self) -> str:
        """Empty for JSON."""
        asked = self.request.query_params.get("format", "")
        return "" if asked == "json" else asked


class Scores(SliceView, TakesScores):
    serializer_class = score_serializers.ScoresSerializer
    without_gold = True

    @extend_schema(
        parameters=[*SLICE, SYSTEMS, LATEST, RESAMPLE, AVERAGE, AUTORANK, RANKS, _SORT, _BASELINE, _SCORE_FORMATS]
    )
    def get(self, request: Request, **slugs: str) -> HttpResponseBase:
        """Every score of a slice, with its 95% interval."""
        selection = self.select()
        results, board = selection.results, build_leaderboard(selection)
        board.average.require()
        plain = {"plain": {row.system: estimates(row.plain) for row in board.rows}} if board.average.tags else {}
        if self.file_format:
            table = board.table(brief=self.file_format == "latex")
            return table_file(f"{slugs['set']}-scores", self.file_format, table, board.chart())
        failed = [
            {"system": system, "metric": metric, "reason": without_options(job.reason), "job": job.pk}
            for (system, metric), job in results.failures.items()
        ]
        disagreements = [
            {
                system: {vote.measure.name: {"significant": vote.significant} for vote in votes}
                for system, votes in ((pair.a, pair.for_a), (pair.b, pair.for_b))
            }
            for pair in find_disagreements(selection)
        ]
        return Response(
            {
                "pending": results.pending,
                "no_workers": results.unattended and bool(unserved_queues(selection.eval_set.jobs.all())),
                "examples": selection.count,
                "revision": selection.eval_set.revision,
                "systems": {row.system: estimates(row.cells) for row in board.rows},
                "average": board.average.tags,
                **plain,
                **selection.resampling.to_json(board.average.bootstrap, board.scored),
                "partial": [row.system for row in board.partial_rows],
                "references": results.references,
                "covered": results.covered,
                "unscored": {name: each.outputs for name, each in count_unscored(selection).items()},
                "versions": {row.system: row.run.version for row in board.rows},
                "ranked_by": board.focus.name,
                "ranks": {row.system: asdict(row.standing) for row in board.rows if row.standing},
                "tied_with_best": board.tied_with_best,
                "clusters": {row.system: row.rank.cluster for row in board.rows if row.rank.cluster},
                **board.autorank_json,
                "signatures": results.signatures,
                "warnings": [*results.eval_set.reasons_to_rescore, *map(without_options, results.warnings)],
                "disagreements": disagreements,
                "failed": failed,
            }
        )


class TagScores(SliceView):
    serializer_class = score_serializers.TagScoresSerializer

    @extend_schema(parameters=[*SLICE, SYSTEMS, METRIC, RESAMPLE, _BASELINE, _SCORE_FORMATS])
    def get(self, request: Request, **slugs: str) -> HttpResponseBase:
        """One metric for every tag of a slice."""
        selection = self.select()
        scores = build_tag_scores(selection, build_leaderboard(selection, all_measures=False))
        if self.file_format:
            scores = scores.without_machine_tags() if self.file_format == "latex" else scores
            return table_file(f"{slugs['set']}-tags", self.file_format, scores.table(), scores.chart())
        groups: dict[str, dict[str, object]] = {"tags": {}, "machine_tags": {}}
        for row in scores.rows:
            group = "machine_tags" if row.by_machine else "tags"
            groups[group][row.tag] = {"examples": row.examples, "systems": estimates(row.cells), "partial": row.partial}
        resampled = selection.resampling.to_json(selection.bootstrap)
        return Response({"pending": selection.results.pending, "metric": scores.measure.name, **resampled, **groups})

    @extend_schema(parameters=[*SLICE, SYSTEMS], request=NewTagSerializer, responses={201: NewTagSerializer})
    def post(self, request: Request, **slugs: str) -> Response:
        """Keep the slice that the address selects as a tag. For managers."""
        selection = Selection(self.user, self.get_set(Right.MANAGE), request.query_params)
        given = validated(NewTagSerializer, request.data)
        tag = selection.save_as_tag(given.validated_data["name"])
        return Response({"name": tag.name, "examples": selection.count}, status.HTTP_201_CREATED)

    @extend_schema(parameters=[OpenApiParameter("name", required=True)], responses={204: None})
    def delete(self, request: Request, **slugs: str) -> Response:
        """Delete a tag that came from a file or a slice. For managers."""
        tagging.delete_tag(eval_set=self.get_set(), name=request.query_params.get("name", ""), user=self.user)
        return Response(status=status.HTTP_204_NO_CONTENT)


class Examples(SliceView):
    serializer_class = score_serializers.ExampleSerializer
    pagination_class = ExamplePages
    without_gold = True

    @extend_schema(
        responses=serializer_class(many=True),
        parameters=[
            *SLICE,
            SYSTEMS,
            LATEST,
            OpenApiParameter("sort", description=f"`METRIC:SYSTEM`, `METRIC`, {', '.join(PLAIN_SORTS)}; `-` reverses."),
            OpenApiParameter("against", description="Sort by the gap: this system's score is subtracted."),
            OpenApiParameter(
                "gap", enum=GAPS, description="`corpus` sorts by how far an example moves the difference."
            ),
            OpenApiParameter("seed", int, description="For `sort=random`."),
            formats("json", *examples.FORMATS),
        ],
    )
    def get(self, request: Request, **slugs: str) -> HttpResponseBase:
        """The examples of a slice, with outputs and sentence scores."""
        selection = self.select()
        if selection.hides_gold:
            return self._sources(selection)
        positions = ordered_positions(selection)
        if self.file_format:
            return examples.export(selection, positions, self.file_format)
        pages = ExamplePages()
        rows = examples.load_rows(selection, pages.positions_of(request, selection, positions))
        return pages.get_paginated_response([examples.to_json(row) for row in rows])

    def _sources(self, selection: Selection) -> HttpResponseBase:
        sources.refuse_sorting(selection)
        if self.file_format:
            return sources.export(selection.eval_set, self.file_format)
        pages = ExamplePages()
        page = pages.positions_of(self.request, selection, ordered_positions(selection))
        return pages.get_paginated_response([row.to_json() for row in sources.load_rows(selection.eval_set, page)])


class Compare(SliceView):
    serializer_class = score_serializers.ComparisonSerializer

    @extend_schema(
        parameters=[
            *(OpenApiParameter(side, required=True) for side in "ab"),
            LATEST,
            METRIC,
            *SLICE,
            RESAMPLE,
            AVERAGE,
            formats("json", *TABLE_FORMATS),
        ]
    )
    def get(self, request: Request, **slugs: str) -> HttpResponseBase:
        """a minus b on a slice, by paired bootstrap. 409 while either is not scored."""
        comparison = self.comparison()
        selection, a, b = comparison.selection, comparison.a, comparison.b
        comparison.average.require()
        if self.file_format:
            return table_file(f"{slugs['set']}-comparison", self.file_format, comparison.table())
        outcome, measure = comparison.outcome, comparison.measure
        if outcome is None:
            states = [selection.results.state(system, measure) for system in (a, b)]
            if "unasked" in states:
                raise Conflict("Not both systems are judged. A manager can ask for that on the set's Judge page.")
            if any(states):
                raise Conflict(f"{measure.label} is not computed for both systems yet.")
            if not selection.results.measures:
                raise InputError("This set has no scores to compare by. Add references, ratings or outside scores.")
            where = "One of the tags" if comparison.average.tags else "The slice"
            raise InputError(f"{where} has no example that both systems cover.")
        difference = outcome.difference
        return Response(
            {
                "a": a,
                "b": b,
                "version_a": selection.runs.name_of(selection.results.runs[a]),
                "version_b": selection.runs.name_of(selection.results.runs[b]),
                "metric": measure.name,
                "higher_is_better": measure.higher_is_better,
                "score_a": difference.a,
                "score_b": difference.b,
                **{name: getattr(difference, name) for name in ("examples", "delta", "low", "high", "p_value")},
                **{name: getattr(outcome, name) for name in ("wins", "ties", "losses")},
                "two_by_two": asdict(table.counts) if (table := comparison.right_and_wrong) else None,
                "only_a_scored": comparison.scored_alone(a),
                "only_b_scored": comparison.scored_alone(b),
                "average": comparison.average.tags,
                **selection.resampling.to_json(comparison.average.bootstrap, comparison.shared),
            }
        )
