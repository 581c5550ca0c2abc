"""The systems that a page of texts starts with, where the visitor has chosen none."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from evalhub.analysis.ordering import Sort
from evalhub.analysis.results import Results
from evalhub.analysis.search import OUTPUT_OF
from evalhub.analysis.selection import Selection
from evalhub.analysis.text_filters import escaped

# A set of up to this many systems starts with all of them, and a larger one with `FEW`.
ALL_UP_TO = 8
FEW = 6
_NEARLY_ALL = 0.95
_ABOUT_NO_SYSTEM = ("q", "tag", "index", "common", "document", "session")


@dataclass(frozen=True)
class Start:
    systems: list[str]
    # Those of `systems` that are there because the sort or a filter names them.
    named: list[str]
    # The label of the score that the others are the best by. Empty if there is none yet.
    ranked_by: str
    # Whether they were kept from an earlier drawing of the page, and others would be chosen now.
    is_outdated: bool = False


def starting_systems(selection: Selection, kept: Sequence[str] = ()) -> Start:
    """Those that the sort or a filter names, filled up with the `kept` ones and then with the best."""
    results, named = selection.results, list(dict.fromkeys(_named(selection)))
    if len(results.runs) <= ALL_UP_TO:
        return Start(list(dict.fromkeys([*results.runs, *named])), named, "")
    best, count = best_first(results), max(FEW, len(named))
    fresh, systems = (list(dict.fromkeys([*named, *first, *best]))[:count] for first in ((), kept))
    measure = results.measure()
    is_ranked = any(results.score(name, measure) for name in results.runs)
    return Start(systems, named, measure.label if is_ranked else "", is_outdated=set(systems) != set(fresh))


def best_first(results: Results) -> list[str]:
    """By the set's first score on the whole set, so that the systems stay while the slice changes."""
    measure = results.measure()
    sign = -1 if measure.higher_is_better else 1
    scores = {name: results.score(name, measure) for name in results.runs}
    values = {name: sign * score.value for name, score in scores.items() if score and score.value is not None}
    # A score of fewer examples than another's cannot be ranked with it.
    covered = {name: score.covered if score else 0 for name, score in scores.items()}
    enough = _NEARLY_ALL * max(covered.values(), default=0)
    return sorted(results.runs, key=lambda name: (name not in values, covered[name] < enough, values.get(name, 0)))


def _named(selection: Selection) -> Iterator[str]:
    sort, field = Sort.of(selection), selection.get("in")
    yield from filter(None, (sort.system, sort.against))
    if selection.query and field.startswith(OUTPUT_OF) and field != OUTPUT_OF:
        yield selection.spelt(field.removeprefix(OUTPUT_OF))
    for narrowing in selection.narrowings:
        if narrowing.parameter not in _ABOUT_NO_SYSTEM:
            # A filter has a system's name as its whole value, or between colons.
            value = f":{narrowing.value.removeprefix(OUTPUT_OF)}:"
            yield from (
                name for name in selection.version_names if f":{name}:" in value or f":{escaped(name)}:" in value
            )
