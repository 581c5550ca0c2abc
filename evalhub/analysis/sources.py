"""The examples of a set with hidden references, as outsiders get them: the sources, in order, and nothing else.

Outputs are left out too, since a good system's are close to the references.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import StreamingHttpResponse

from evalhub.analysis.selection import Selection
from evalhub.benchmarks.access import HIDDEN
from evalhub.benchmarks.loading import has_fact
from evalhub.benchmarks.media import media_urls
from evalhub.benchmarks.models import EvalSet
from evalhub.presentation.choices import choices_cell, choices_json
from evalhub.presentation.exports import Format, by_name, choose, jsonl_lines
from evalhub.presentation.sources import ShownMedium, shown_media, sources_json
from evalhub.presentation.tables import csv_lines
from scoring.data import CHOICES, Example
from scoring.formats.messages import TURNS
from scoring.media import Medium


@dataclass(frozen=True)
class SourceRow:
    position: int
    # Outputs are matched to examples by it, if the set has ids.
    id: str | int | None
    sources: list[tuple[str, str]]
    media: list[ShownMedium]
    # Only the facts that are part of the question: its turns and its choices.
    example: Example

    def to_json(self) -> dict[str, Any]:
        """In the shape of any other example."""
        return {
            "index": self.position,
            **({} if self.id is None else {"id": self.id}),
            **sources_json([text for _, text in self.sources], self.media),
            **choices_json(self.example.facts),
            **{"references": [], "tags": [], "machine_tags": [], "predictions": {}},
        }


def refuse_sorting(selection: Selection) -> None:
    if selection.get("sort") not in ("", "index"):
        raise PermissionDenied(HIDDEN)


def load_rows(eval_set: EvalSet, positions: Sequence[int]) -> Iterator[SourceRow]:
    """`positions` must be consecutive."""
    examples = eval_set.examples.filter(position__range=(positions[0], positions[-1]) if positions else (1, 0))
    rows = examples.order_by("position").values_list("position", "facts", "sources", "media")
    for position, facts, sources, files in rows.iterator():
        own = [Medium(**file) for file in files]
        media = shown_media(eval_set.media_names, own, media_urls(eval_set, position), facts)
        named = list(zip(eval_set.source_names, sources, strict=False))
        question = Example(facts={name: facts[name] for name in (TURNS, CHOICES) if name in facts})
        yield SourceRow(position, facts.get("id"), named, media, question)


def _all_rows(eval_set: EvalSet) -> Iterator[SourceRow]:
    return load_rows(eval_set, range(eval_set.size))


def _csv_rows(eval_set: EvalSet) -> Iterator[Sequence[object]]:
    has_choices = has_fact(eval_set, CHOICES)
    streams = [f"source_{name}" for name in (*eval_set.source_names, *eval_set.media_names)]
    yield ["id", *streams, *([CHOICES] if has_choices else [])]
    for row in _all_rows(eval_set):
        texts, files = dict(row.sources), {medium.stream: medium.name for medium in row.media}
        yield [
            row.position if row.id is None else row.id,
            *(texts.get(name, "") for name in eval_set.source_names),
            *(files.get(name, "") for name in eval_set.media_names),
            *([choices_cell(row.example.facts)] if has_choices else []),
        ]


def _text_lines(eval_set: EvalSet) -> Iterator[str]:
    # A line break inside a source would put all later lines out of step.
    return (" ".join(text.splitlines()) + "\n" for row in _all_rows(eval_set) for _, text in row.sources)


_CSV = Format[EvalSet]("csv", "CSV", "csv", lambda eval_set: csv_lines(_csv_rows(eval_set)))
_JSONL = Format[EvalSet](
    "jsonl", "JSONL", "jsonl", lambda eval_set: jsonl_lines(row.to_json() for row in _all_rows(eval_set))
)
_TEXT = Format("txt", "Text", "txt", _text_lines)


def export(eval_set: EvalSet, file_format: str) -> StreamingHttpResponse:
    formats = by_name(_CSV, _JSONL, _TEXT) if len(eval_set.source_names) == 1 else by_name(_CSV, _JSONL)
    return choose(formats, file_format).stream(eval_set, f"{eval_set.slug}-sources")
