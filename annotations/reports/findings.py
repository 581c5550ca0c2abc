"""A report's answers in a few words each, for the top of its page."""

import math
from dataclasses import dataclass

from annotations.reports.report import Report
from scoring.stats.correlation import Correlation

_MOST_NAMED = 3


@dataclass(frozen=True)
class Finding:
    """`anchor` is the part of the page that backs it up."""

    topic: str
    answer: str
    detail: str
    anchor: str


def findings(report: Report) -> list[Finding]:
    found = (_best_system(report), _costliest_errors(report), _agreement(report), _closest_metric(report))
    return [each for each in found if each]


def _best_system(report: Report) -> Finding | None:
    systems = report.systems
    if not systems.ranked:
        return None
    (first, cell), *others = ((system, systems.cells[system]) for system in systems.ranked)
    score = f"{systems.measure.label} {cell.text}"
    if not others:
        return Finding(f"Only {'ranked' if systems.partial else 'rated'} system", first, f"{score}.", "better")
    beaten = {name for pair in systems.pairs if pair["better"] == first for name in (pair["a"], pair["b"])}
    rivals = [name for name, _ in others if name not in beaten]
    if not rivals:
        return Finding("Best system", first, f"{score}, significantly better than every other.", "better")
    named = ", ".join(rivals) if len(rivals) <= _MOST_NAMED else f"{len(rivals)} others"
    detail = f"{first} leads with {score}, but is not significantly better than {named}."
    if cell.value == others[0][1].value:
        detail = f"{first} and {others[0][0]} are level at {score}."
    if first not in systems.standings:
        return Finding("Best system", "Too few ratings to say", f"{first} has {score}, without an interval.", "better")
    return Finding("Best system", "No clear winner", detail, "better")


def _costliest_errors(report: Report) -> Finding | None:
    if not (costliest := report.errors.costliest):
        return None
    name, share = costliest
    return Finding("Costliest errors", name, f"{share:.0%} of the penalty, over all systems.", "why")


def _agreement(report: Report) -> Finding:
    found = report.agreement.overall
    if found.alpha is None:
        why = "All ratings of shared items are the same." if found.items else "No item has two ratings."
        return Finding("Agreement between raters", "Undefined", why, "agree")
    detail = f"On {report.agreement.value_unit}, over {found.items:,} shared items. 1 is full agreement, 0 is chance."
    return Finding("Agreement between raters", f"Alpha {found.alpha:z.2f}", detail, "agree")


def _closest_metric(report: Report) -> Finding | None:
    ranked, found, topic = report.metrics.ranked, report.metrics.found, "Metric closest to the raters"
    if not ranked or (pooled := found[ranked[0].name].pooled).kendall is None:
        return None
    tau = f"Kendall's tau {pooled.kendall:z.2f} over {pooled.n:,} outputs"
    by_groups = report.resampling.groups is not None
    if by_groups and report.metrics.closest_beats_chance is None:
        return Finding(topic, "Too few ratings to say", f"The closest, {ranked[0].label}, has {tau}.", "trust")
    if report.metrics.closest_beats_chance if by_groups else _beats_chance(pooled):
        return Finding(topic, ranked[0].label, f"{tau}. 1 is the raters' order, 0 is chance.", "trust")
    # Errors on single outputs even out, so a metric may still put whole systems in the raters' order.
    best = max(ranked, key=lambda each: found[each.name].systems.kendall or 0)
    if _beats_chance(systems := found[best.name].systems):
        detail = f"Kendall's tau {systems.kendall:z.2f} over {systems.n} systems. On single outputs none beats chance."
        return Finding(topic, f"{best.label}, for systems", detail, "trust")
    return Finding(topic, "None beats chance", f"The closest, {ranked[0].label}, has {tau}.", "trust")


def _beats_chance(found: Correlation) -> bool:
    """Whether tau is more than two standard errors above that of two unrelated orders."""
    n = found.n
    return found.kendall is not None and found.kendall > 2 * math.sqrt((4 * n + 10) / (9 * n * (n - 1)))
