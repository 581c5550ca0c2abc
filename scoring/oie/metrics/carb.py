"""CaRB: word overlap between tuples, with the published scorer's rules and quirks."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from math import fsum
from typing import NamedTuple

from scoring.oie.metrics.base import Step, ThresholdMetric
from scoring.oie.tuples import BenchmarkTuple
from scoring.registry import register_metric

# A bag of words, kept as a set. The second "the" is stored as "the 2", which no real word can be.
Bag = frozenset[str]

_FORMS_OF_BE = frozenset(["be", "is", "am", "are", "was", "were", "been", "being"])
_REPORTING = ("said", "told", "added", "adds", "says")


class _TupleWords(NamedTuple):
    predicate: Bag
    # The subject, and all objects as one.
    arguments: tuple[Bag, ...]
    be_count: int
    has_form_of_be: bool
    reports: bool


@register_metric
@dataclass(frozen=True, kw_only=True)
class Carb(ThresholdMetric):
    name = "carb"
    label = "CaRB"
    summary = "Word overlap of each tuple with its best gold tuple, at the confidence threshold with the highest F1."
    citation = "Bhardwaj, Aggarwal and Mausam (2019), CaRB: A Crowdsourced Benchmark for Open IE"
    rules = "matcher:binary-lenient|threshold:optimal"

    def steps(self, gold: Sequence[BenchmarkTuple], system: Sequence[BenchmarkTuple]) -> Iterable[Step]:
        targets = [_tuple_words(each) for each in gold]
        recalls = [0.0] * len(gold)
        pairing = _GreedyPairing()
        kept = 0
        by_confidence = sorted(range(len(system)), key=lambda row: -system[row].confidence)
        for confidence, rows in groupby(by_confidence, key=lambda row: system[row].confidence):
            for row in rows:
                extracted, precisions = _tuple_words(system[row]), []
                for place, target in enumerate(targets):
                    precision, recall = _pair_score(target, extracted)
                    if precision:
                        precisions.append((-precision, place))
                        recalls[place] = max(recalls[place], recall)
                pairing.add(row, precisions)
                kept += 1
            yield confidence, pairing.total(), kept, fsum(recalls)


class _GreedyPairing:
    """The pairs that come of always taking the best free one, kept up to date as system tuples arrive.

    All pairs are ranked by one order, so those pairs are the only stable matching. Deferred acceptance finds it
    and can take in a newcomer, which spares starting over at every threshold.
    """

    def __init__(self) -> None:
        self._untried: dict[int, Iterator[tuple[float, int]]] = {}
        self._held: dict[int, tuple[float, int]] = {}

    def add(self, row: int, costs: list[tuple[float, int]]) -> None:
        """`costs` has the negated precision and the place of each gold tuple that `row` overlaps."""
        self._untried[row] = iter(sorted(costs))
        while choice := next(self._untried[row], None):
            cost, place = choice
            rival = self._held.get(place)
            if rival is None or (cost, row) < rival:
                self._held[place] = (cost, row)
                if rival is None:
                    return
                row = rival[1]

    def total(self) -> float:
        return fsum(-cost for cost, _ in self._held.values())


def _bag(text: str) -> Bag:
    words = text.split()
    bag = frozenset(words)
    if len(bag) == len(words):
        return bag
    return bag.union(f"{word} {nth}" for word, count in Counter(words).items() for nth in range(2, count + 1))


def _tuple_words(each: BenchmarkTuple) -> _TupleWords:
    arguments = [each.arguments[0], " ".join(each.arguments[1:])] if len(each.arguments) > 1 else each.arguments
    predicate = _bag(each.predicate)
    return _TupleWords(
        predicate,
        tuple(map(_bag, arguments)),
        each.predicate.split().count("be"),
        not _FORMS_OF_BE.isdisjoint(predicate),
        any(verb in each.predicate for verb in _REPORTING),
    )


def _pair_score(gold: _TupleWords, system: _TupleWords) -> tuple[float, float]:
    shared = len(gold.predicate & system.predicate)
    if gold.has_form_of_be and system.be_count > gold.be_count:
        shared += 1
    if not shared or len(system.arguments) < len(gold.arguments):
        return 0, 0
    best = (0.0, 0.0)
    # In reported speech, the speaker and the words may come in either order.
    orders = (system.arguments, system.arguments[::-1]) if gold.reports else (system.arguments,)
    for arguments in orders:
        common, system_words, gold_words = shared, len(system.predicate), len(gold.predicate)
        for wanted, given in zip(gold.arguments, arguments, strict=False):
            common += len(wanted & given)
            system_words += len(given)
            gold_words += len(wanted)
        best = max(best, (common / system_words, common / gold_words))
    return best
