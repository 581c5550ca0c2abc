"""The ranking of one slice by one measure, which may be AutoRank over the metrics that `autorank` names."""

from collections.abc import Hashable

from evalhub.analysis.averages import Average
from evalhub.analysis.prepared import prepared
from evalhub.analysis.results import Results
from evalhub.analysis.selection import Selection
from scoring.errors import InputError
from scoring.metric import Measure, Statistics
from scoring.stats.autorank import AUTORANK, AutoRank, choose_measures
from scoring.stats.bootstrap import Bootstrap
from scoring.stats.rankings import Ranking
from scoring.stats.significance import Part

PARAMETER = AUTORANK.name


def find_measure(results: Results, name: str) -> Measure:
    """A stored score that is itself called `autorank` keeps its name."""
    is_autorank = name.lower() == AUTORANK.name and name not in results.measures
    return AUTORANK if is_autorank else results.measure(name)


def focus_of(selection: Selection, name: str) -> Measure:
    """Without a name it is AutoRank if that is asked for, or else the set's first measure."""
    return AUTORANK if asks_for_autorank(selection) and not name else find_measure(selection.results, name)


def declines_ranks(selection: Selection) -> bool:
    return selection.get("ranks").lower() in ("0", "false", "no")


def compare_metric(measure: Measure) -> str:
    """The `metric` of a link to Compare, which has no AutoRank."""
    return "" if measure is AUTORANK else measure.name


def measure_labels(results: Results) -> dict[str, str]:
    return {name: measure.label for name, measure in results.measures.items()}


def asks_for_autorank(selection: Selection) -> bool:
    asked = bool(selection.getlist(PARAMETER))
    if asked and AUTORANK.name in selection.results.measures:
        raise InputError(f"This set has a score of its own named {AUTORANK.name!r}, so AutoRank cannot be added.")
    return asked


def usual_measures(results: Results) -> list[Measure]:
    """What AutoRank takes unless told: no diagnostic, nothing by people, and nothing that a submitter claims."""
    claimed = {name for name, column in results.outside.items() if column.metric.self_reported}
    unfit = claimed | {metric.measures[0].name for metric in results.metrics.values() if metric.diagnostic}
    return [measure for measure in results.automatic if measure.name not in unfit]


def autorank_measures(selection: Selection) -> list[Measure]:
    results = selection.results
    known = {name: metric.measures[0] for name, metric in results.metrics.items()} | results.measures
    return choose_measures(selection.getlist(PARAMETER), known, usual_measures(results))


def autorank_of(selection: Selection, bootstrap: Bootstrap | None = None) -> AutoRank:
    """On the selection's slice, or on the part of it that `bootstrap` has."""
    results, bootstrap = selection.results, bootstrap or Average(selection).bootstrap
    matrices = {measure: results.statistics(measure) for measure in autorank_measures(selection)}
    partial = results.coverage.partial(selection.mask if bootstrap.average else bootstrap.mask)
    return AutoRank.of(bootstrap, matrices, partial, rounded=selection.hides_gold)


def ranked_matrices(selection: Selection, measure: Measure) -> dict[str, Statistics]:
    systems, partial = selection.results.statistics(measure), selection.results.partial(measure, selection.mask)
    return {system: matrix for system, matrix in systems.items() if system not in partial}


def part_of(average: Average, measure: Measure) -> Part:
    """The systems that `measure` ranks."""
    if measure is AUTORANK:
        return autorank_of(average.selection, average.bootstrap)
    return Part(average.bootstrap, measure, ranked_matrices(average.selection, measure))


def systems_in_order(selection: Selection, measure: Measure) -> list[str]:
    """Best first, and then the unranked ones. Nothing is resampled, so it is far cheaper than a ranking."""
    scores, sign = part_of(Average(selection), measure).scores, -1 if measure.higher_is_better else 1
    ranked = sorted(scores, key=lambda system: sign * scores[system])
    unranked = (system for system in selection.results.runs if system not in scores)
    return [*ranked, *sorted(unranked, key=selection.partial.__contains__)]


def measure_stamp(selection: Selection, measure: Measure) -> Hashable:
    """Equal exactly when the slice and its scores under `measure` are."""
    over = tuple(each.name for each in autorank_measures(selection)) if measure is AUTORANK else None
    return selection.stamp, measure.name, over


def ranking_of(average: Average, measure: Measure) -> Ranking:
    """Its numbers are exact also where the gold is hidden, except that AutoRank then follows from rounded scores."""
    key = ("ranking", measure_stamp(average.selection, measure), average.tags)
    return prepared(average.selection.results, key, lambda: Ranking.of(measure, [part_of(average, measure)]))
