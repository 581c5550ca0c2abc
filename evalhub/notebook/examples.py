"""A page of examples."""

import math
import unicodedata
from dataclasses import dataclass
from enum import Enum
from typing import TYPE_CHECKING

import numpy as np

from evalhub.notebook import drawing
from evalhub.notebook.scoresheet import MetricNames, Scoresheet, choose_metrics
from evalhub.presentation.sources import ShownMedium, embedded_media
from evalhub.presentation.tables import Cell, mark_extremes
from scoring import registry
from scoring.data import Dataset, Output
from scoring.errors import InputError
from scoring.evaluation.evaluate import MetricResult
from scoring.translation.links import translation_link

if TYPE_CHECKING:
    from IPython.display import HTML


class VizSeqSortingType(Enum):
    original = 0
    random = 1
    ref_len = 2
    ref_alphabetical = 3
    src_len = 4
    src_alphabetical = 5
    metric = 6


@dataclass(frozen=True)
class ShownOutput:
    system: str
    prediction: Output
    alignment: object
    scores: dict[str, Cell]


@dataclass(frozen=True)
class Row:
    """One example, in the shape that the kind's template draws."""

    position: int
    sources: list[tuple[str, str]]
    references: list[tuple[str, str]]
    media: list[ShownMedium]
    outputs: list[ShownOutput]
    translation_url: str


def draw_examples(
    dataset: Dataset,
    metrics: MetricNames,
    query: str,
    page_sz: int,
    page_no: int,
    sorting: VizSeqSortingType | int,
    need_g_translate: bool,
    disable_alignment: bool,
) -> "HTML":
    """A page number beyond the end shows the last page."""
    drawing.check_counts(page_sz=page_sz, page_no=page_no)
    sheet, sorting = Scoresheet(dataset), VizSeqSortingType(sorting)
    chosen = choose_metrics(metrics, dataset) if dataset.systems and dataset.reference_names else []
    found = [
        at
        for at, example in enumerate(dataset.examples)
        if not query or any(query in text for text in example.sources or example.references)
    ]
    scored: list[MetricResult] = []
    if sorting is VizSeqSortingType.metric:
        if not chosen:
            raise InputError("Sorting by metric needs references, a hypothesis and metrics. The first metric sorts.")
        if found:
            scored = sheet.score([chosen.pop(0)], found)
        if scored:
            found = _lowest_first(found, scored[0])
    else:
        found = _sorted(found, dataset, sorting)
    pages = max(1, math.ceil(len(found) / page_sz))
    start = (min(page_no, pages) - 1) * page_sz
    shown = found[start : start + page_sz]
    if shown:
        scored += sheet.score(chosen, shown)
    cells = {each.measure.name: _sentence_cells(each, shown) for each in scored}
    context = {
        "rows": [_row(dataset, at, cells, need_g_translate) for at in shown],
        "measures": [each.measure for each in scored],
        "eval_set": {"lang": dataset.settings.lang, "reference_names": dataset.reference_names},
        "plain": disable_alignment or not (dataset.systems and dataset.reference_names),
        "query": query,
        "searched": "source" if dataset.source_names else "reference",
        "counts": {"first": start + 1, "last": start + len(shown), "found": len(found), "all": len(dataset.examples)},
        "next_page": page_no + 1 if page_no < pages else None,
    }
    return drawing.draw("notebook/examples.html", context, sheet.warnings, sheet.failures)


def _sorted(positions: list[int], dataset: Dataset, sorting: VizSeqSortingType) -> list[int]:
    if sorting is VizSeqSortingType.original:
        return positions
    if sorting is VizSeqSortingType.random:
        # Seeded, so that the next page goes on where this one ends.
        return np.random.default_rng(0).permutation(positions).tolist()
    side, _, by = sorting.name.partition("_")

    def text(at: int) -> str:
        example = dataset.examples[at]
        return next(filter(None, example.sources if side == "src" else example.references), "")

    if by == "len":
        return sorted(positions, key=lambda at: (-len(text(at).split()), -len(text(at))))
    return sorted(positions, key=lambda at: unicodedata.normalize("NFKD", text(at)).casefold())


def _sentence_scores(scored: MetricResult, positions: list[int]) -> dict[int, dict[str, float]]:
    """By position, then by system. A system without a score there is left out."""
    columns = {system: scored.measure.sentence_scores(own).tolist() for system, own in scored.systems.items()}
    rows = {position: row for row, position in enumerate(scored.positions)}
    return {
        at: {system: column[rows[at]] for system, column in columns.items() if not math.isnan(column[rows[at]])}
        for at in positions
    }


def _lowest_first(positions: list[int], scored: MetricResult) -> list[int]:
    scores = _sentence_scores(scored, positions)
    return sorted(positions, key=lambda at: sum(scores[at].values()) / len(scores[at]) if scores[at] else math.inf)


def _sentence_cells(scored: MetricResult, positions: list[int]) -> dict[int, dict[str, Cell]]:
    def cells(scores: dict[str, float]) -> dict[str, Cell]:
        plain = [Cell(score, decimals=scored.measure.decimals) for score in scores.values()]
        return dict(zip(scores, mark_extremes(plain, scored.measure.higher_is_better), strict=True))

    return {at: cells(scores) for at, scores in _sentence_scores(scored, positions).items()}


def _row(dataset: Dataset, at: int, cells: dict[str, dict[int, dict[str, Cell]]], translate: bool) -> Row:
    example, kind = dataset.examples[at], registry.get_kind(dataset.kind)
    outputs = [
        ShownOutput(
            system.name,
            output,
            kind.align(example, output, dataset.settings),
            {name: own[at][system.name] for name, own in cells.items() if system.name in own[at]},
        )
        for system in dataset.systems
        if (output := system.outputs[at])
    ]
    references = list(zip(dataset.reference_names, example.references, strict=True))
    source = next(filter(None, example.sources), "")
    return Row(
        at,
        list(zip(dataset.source_names, example.sources, strict=True)),
        [(name, text) for name, text in references if text] or references[:1],
        embedded_media(dataset.media_names, example.media),
        outputs,
        translation_link(source, lang=dataset.settings.lang) if translate and source else "",
    )
