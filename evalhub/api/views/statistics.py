"""The twins of the statistics and n-gram pages, and of the comparison's findings."""

from dataclasses import asdict
from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from evalhub.analysis.difference_figures import DifferenceFigures
from evalhub.analysis.differences import Differences
from evalhub.analysis.selection import Selection
from evalhub.analysis.statistics import FrequentNgrams, SetStatistics, pick_table
from evalhub.analysis.texts import Texts
from evalhub.api import statistics_serializers
from evalhub.api.conflicts import Conflict
from evalhub.api.parameters import METRIC, RESAMPLE, SLICE, SYSTEMS, formats
from evalhub.api.views.scores import SliceView
from evalhub.presentation.downloads import TABLE_FORMATS, table_file
from evalhub.scores.token_counts import NGRAMS_KEPT
from scoring.stats.significance import Difference


def _exports(*tables: str) -> list[OpenApiParameter]:
    return [formats("json", *TABLE_FORMATS), OpenApiParameter("table", enum=tables, description="What a file holds.")]


def _state(selection: Selection, texts: Texts) -> dict[str, Any]:
    return {
        "pending": selection.results.pending + texts.pending,
        "failed": [f"{job.title}: {job.reason}" for job in texts.failures],
        "examples": selection.count,
    }


def _require_counts(texts: Texts) -> None:
    """A file cannot say that rows are missing."""
    if texts.incomplete:
        raise Conflict(texts.failures[0].reason if texts.failures else "The tokens are not counted yet.")


class Stats(SliceView):
    serializer_class = statistics_serializers.StatsSerializer

    @extend_schema(parameters=[*SLICE, SYSTEMS, METRIC, *_exports("counts", "tags", "scores")])
    def get(self, request: Request, **slugs: str) -> HttpResponseBase:
        """Counts, lengths, token frequencies, tags and sentence scores of a slice."""
        selection = self.select()
        stats, counts, machine = SetStatistics(selection), selection.tag_counts, selection.tags.machine
        if self.file_format:
            _require_counts(stats.texts)
            return table_file(f"{slugs['set']}-stats", self.file_format, stats.table())
        texts = {
            stream.key: {
                "tokenizer": stats.texts.counted[stream].tokenizer,
                **asdict(profile.counts),
                "lengths": profile.lengths,
                "frequencies": list(map(asdict, profile.frequencies)),
            }
            for stream, profile in stats.profiles.items()
        }
        return Response(
            {
                **_state(selection, stats.texts),
                "texts": texts,
                "tags": {tag: count for tag, count in counts.items() if tag not in machine},
                "machine_tags": {tag: count for tag, count in counts.items() if tag in machine},
                "metric": stats.measure.name,
                "sentence_scores": asdict(stats.distributions),
            }
        )


class Ngrams(SliceView):
    serializer_class = statistics_serializers.NgramsSerializer

    @extend_schema(
        parameters=[
            OpenApiParameter("text", description="Like `source.en` or `output.GPT-4`. By default the first."),
            OpenApiParameter("limit", int, description=f"Of each order, up to {NGRAMS_KEPT}."),
            *SLICE,
            SYSTEMS,
            *_exports("all", "1-grams", "2-grams", "3-grams", "4-grams"),
        ]
    )
    def get(self, request: Request, **slugs: str) -> HttpResponseBase:
        """The most frequent 1- to 4-grams of one text in a slice."""
        page = FrequentNgrams(self.select())
        if self.file_format:
            _require_counts(page.texts)
            return table_file(f"{slugs['set']}-ngrams", self.file_format, page.table())
        ngrams = {
            order: [{**asdict(ngram), "url": page.href(ngram.text)} for ngram in own]
            for order, own in page.lists.items()
        }
        return Response(
            {**_state(page.selection, page.texts), "text": page.stream and page.stream.key, "ngrams": ngrams}
        )


def _gap(name: str, difference: Difference) -> dict[str, Any]:
    shared = {key: getattr(difference, key) for key in ("examples", "delta", "low", "high")}
    return {"name": name, "score_a": difference.a, "score_b": difference.b, **shared}


class DifferencesView(SliceView):
    serializer_class = statistics_serializers.DifferencesSerializer

    @extend_schema(
        parameters=[
            *(OpenApiParameter(side, required=True) for side in "ab"),
            METRIC,
            *SLICE,
            RESAMPLE,
            *_exports("slices", "ngrams-a", "ngrams-b", "words"),
        ]
    )
    def get(self, request: Request, **slugs: str) -> HttpResponseBase:
        """The tags, lengths, n-grams and word frequencies on which a and b differ most."""
        found = Differences(self.comparison())
        if self.file_format:
            _require_counts(found.texts)
            table = pick_table(found.selection, DifferenceFigures(found).listings)
            return table_file(f"{slugs['set']}-differences", self.file_format, table)
        sides = {"a": found.pair, "b": found.pair[::-1]}
        slices = [
            {
                **_gap(gap.slice.name, gap.difference),
                "origin": gap.slice.origin,
                "p_value": gap.p_value,
                "p_uncorrected": gap.uncorrected,
                "significant": gap.significant,
                "url": found.slice_link(gap),
            }
            for gap in found.slices
        ]
        ngrams = {
            side: [{**asdict(lead), "url": found.lead_link(*pair, lead)} for lead in leads]
            for (side, pair), leads in zip(sides.items(), found.leads, strict=True)
        }
        words = [
            {
                **_gap(band.name, band.difference),
                "words": band.words,
                "ahead": {
                    side: {"examples": count, "url": found.band_link(*pair, band)}
                    for (side, pair), count in zip(sides.items(), band.ahead, strict=True)
                },
            }
            for band in found.bands
        ]
        findings = {"metric": found.comparison.measure.name, "slices": slices, "ngrams": ngrams, "words": words}
        resampled = found.selection.resampling.to_json(found.selection.bootstrap)
        return Response({**_state(found.selection, found.texts), **resampled, **findings})
