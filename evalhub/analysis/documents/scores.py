"""The score of every document at once: a measure's corpus formula over the sum of the document's rows."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evalhub.analysis.documents.index import DocumentIndex, load_documents
from evalhub.analysis.results import Results
from evalhub.analysis.selection import Selection
from evalhub.benchmarks.caching import cached
from evalhub.presentation.tables import Cell, mark_extremes
from evalhub.scores.matrices import load_statistics
from scoring.metric import Floats, Mask, Measure, Statistics


@dataclass(frozen=True, eq=False)
class DocumentScores:
    """For each document a value, or NaN, and how many examples it rests on."""

    values: Floats
    covered: NDArray[np.intp]

    @property
    def nbytes(self) -> int:
        return self.values.nbytes + self.covered.nbytes

    @classmethod
    def none(cls, documents: DocumentIndex) -> "DocumentScores":
        return cls(np.full(len(documents), np.nan), np.zeros(len(documents), dtype=np.intp))

    def cell(self, number: int, measure: Measure, size: int) -> Cell:
        """`size` is how many of the document's examples are in the slice."""
        value, covered = float(self.values[number]), int(self.covered[number])
        if np.isnan(value):
            return Cell()
        return Cell(value, decimals=measure.decimals, covered=covered if covered < size else None)


def document_measures(results: Results) -> dict[str, Measure]:
    """The measures that can score all documents at once."""

    def adds_up(measure: Measure) -> bool:
        in_doubt = results.statistics(measure).values() if measure.of_slice else ()
        return measure.of_totals is not None and all(measure.adds_up(each) for each in in_doubt)

    return {name: each for name, each in results.measures.items() if adds_up(each) and not results.is_whole(each)}


def score_documents(documents: DocumentIndex, measure: Measure, statistics: Statistics, mask: Mask) -> DocumentScores:
    chosen = mask & statistics.covered & documents.in_any
    if measure.of_totals is None or not measure.adds_up(statistics) or not chosen.any():
        return DocumentScores.none(documents)
    numbers, covered = documents.of_example[chosen], documents.counts(chosen)
    totals = np.stack([np.bincount(numbers, column, len(documents)) for column in statistics.rows[chosen].T], axis=-1)
    values = np.full(len(documents), np.nan)
    values[covered > 0] = measure.of_totals(totals[covered > 0].astype(np.float64))
    return DocumentScores(values, covered)


def system_scores(selection: Selection, measure: Measure, system: str) -> DocumentScores:
    documents, score = load_documents(selection.eval_set), selection.results.score(system, measure)
    if score is None:
        return DocumentScores.none(documents)
    key = ("document scores", selection.eval_set.stamp, selection.mask_digest, measure.name, score.stamp)
    return cached(key, lambda: score_documents(documents, measure, load_statistics(score), selection.mask))


def gaps(selection: Selection, measure: Measure, a: str, b: str) -> DocumentScores:
    """The lead of `a` on the examples that both cover. It is positive where `a` is better, whichever way that is."""
    documents, results = load_documents(selection.eval_set), selection.results
    of_a, of_b = results.score(a, measure), results.score(b, measure)
    if of_a is None or of_b is None:
        return DocumentScores.none(documents)

    def compute() -> DocumentScores:
        sides = load_statistics(of_a), load_statistics(of_b)
        shared = selection.mask & sides[0].covered & sides[1].covered
        first, second = (score_documents(documents, measure, side, shared) for side in sides)
        lead = first.values - second.values if measure.higher_is_better else second.values - first.values
        return DocumentScores(lead, first.covered)

    stamps = (of_a.stamp, of_b.stamp, measure.name, measure.higher_is_better)
    return cached(("document gaps", selection.eval_set.stamp, selection.mask_digest, stamps), compute)


def with_extremes(cells: dict[str, Cell], measure: Measure) -> dict[str, Cell]:
    """Marks the best and the worst of one document. A score that rests on fewer examples than another is neither."""
    scored = {name: cell for name, cell in cells.items() if cell.value is not None}
    most = max((cell.covered or np.inf for cell in scored.values()), default=0)
    rivals = {name: cell for name, cell in scored.items() if (cell.covered or np.inf) == most}
    return cells | dict(zip(rivals, mark_extremes(list(rivals.values()), measure.higher_is_better), strict=True))
