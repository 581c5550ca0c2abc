"""A check's answers in plain words, and what its reader must know to trust them."""

from collections.abc import Iterator, Sequence

from annotations.checking.corrected import LEAST_JUDGED
from annotations.checking.report import CheckReport
from annotations.checking.sheets import decimals, leaning, why_no_second_opinion
from annotations.reports.findings import Finding
from scoring.stats.bootstrap import Estimate
from scoring.stats.judge_check import Bias, PairAgreement
from scoring.stats.prediction_powered import MIN_LABELS

_MOST_NAMED = 3
_WORDS = {"favoured": ("Favours", "kinder"), "penalised": ("Is harsh on", "harsher")}


def findings(report: CheckReport) -> list[Finding]:
    found = (_agreement(report), _by_system(report), _by_length(report), _by_position(report), _corrected(report))
    return [each for each in found if each]


def _figure(found: PairAgreement) -> str:
    if found.agreement is not None:
        return f"{found.agreement:.1%}"
    return "undefined" if found.pearson is None else f"r = {found.pearson:.2f}"


def _agreement(report: CheckReport) -> Finding | None:
    found = report.comparison.agreements
    if not (own := found.judge_with_people):
        return None
    if own.agreement is None:
        answer = f"{own.mean_distance:.{decimals(report)}f} points apart"
        detail = f"That is the judge's mean distance from a person, on {own.outputs:,} outputs"
        detail += "." if own.pearson is None else f" ({_figure(own)})."
        if report.comparison.is_rescaled:
            answer = "No correlation" if own.pearson is None else f"Correlation {own.pearson:.2f}"
            distance = f"{own.mean_distance:.{decimals(report)}f}"
            detail = f"On {own.outputs:,} outputs. Put on people's scale, it is {distance} points from a person."
    else:
        answer = f"{_figure(own)} the same answer"
        detail = f"On {own.outputs:,} {found.unit}s" + ("." if own.kappa is None else f", with kappa {own.kappa:.3f}.")
    if (people := found.people_with_people) and (judge := found.judge_on_shared):
        a, b = (
            f"{each.mean_distance:.{decimals(report)}f} apart" if each.agreement is None else f"{_figure(each)} alike"
            for each in (people, judge)
        )
        detail += (
            f" On the {people.outputs:,} that were rated twice, two people are {a}, and the judge and a person {b}."
        )
    else:
        detail += f" {why_no_second_opinion(report)}, so people's own agreement is not known."
    return Finding("Agreement with people", answer, detail, "agreement")


def _named(names: Sequence[str]) -> str:
    return ", ".join(names[:_MOST_NAMED]) + (
        f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    )


def _points(report: CheckReport, bias: Bias) -> str:
    return f"{_weight(report, bias)[0]:.{decimals(report)}f} points"


def _weight(report: CheckReport, bias: Bias) -> tuple[float, bool]:
    """A bias against one part makes all others look favoured, so the largest is named. A favour wins a tie."""
    return round(abs(bias.against_others.score), 6) if bias.against_others else 0, leaning(report, bias) == "favoured"


def _no_clear_bias(topic: str, parts: Sequence[Bias], anchor: str) -> Finding:
    if not any(each.against_others and each.against_others.margin is not None for each in parts):
        return Finding(topic, "Too few ratings to tell", "It needs ratings of more examples.", anchor)
    return Finding(topic, "None is clear", "A bias within the table's intervals could have gone unseen.", anchor)


def _overall(report: CheckReport, bias: Bias) -> Finding | None:
    gap, digits = bias.gap, decimals(report)
    if gap.low is None or gap.high is None:
        return None
    how = "kinder" if (gap.score > 0) == report.people.measure.higher_is_better else "harsher"
    answer = "None is clear" if gap.low <= 0 <= gap.high else f"{abs(gap.score):.{digits}f} points {how} than people"
    detail = f"The judge's mean minus people's has the 95% interval {gap.low:z.{digits}f} to {gap.high:z.{digits}f}."
    return Finding("Bias", answer, detail, "by_system")


def _by_system(report: CheckReport) -> Finding | None:
    topic, systems = "Bias by system", report.comparison.by_system
    if len(systems) < 2:
        return None if report.comparison.is_rescaled or not systems else _overall(report, *systems.values())
    clear = [name for name in systems if systems[name].is_clear]
    if not clear:
        return _no_clear_bias(topic, list(systems.values()), "by_system")
    clear.sort(key=lambda name: _weight(report, systems[name]), reverse=True)
    kind = leaning(report, systems[clear[0]])
    verb, how = _WORDS[kind]
    points = _points(report, systems[clear[0]])
    detail = f"Measured against people, the judge is {points} {how} to {clear[0]} than to the rest."
    names = [name for name in clear if leaning(report, systems[name]) == kind]
    return Finding(topic, f"{verb} {_named(names)}", detail, "by_system")


def _by_length(report: CheckReport) -> Finding | None:
    topic, bands = "Bias by length", report.comparison.by_length
    if len(bands) < 2:
        return None
    if not (clear := [each for each in bands if each.bias.is_clear]):
        return _no_clear_bias(topic, [each.bias for each in bands], "by_length")
    # Where the bias runs from one end to the other, the favoured end is the plainer answer.
    ends = {leaning(report, each.bias): each for each in (bands[0], bands[-1])}
    band = ends["favoured"] if ends.keys() == _WORDS.keys() else max(clear, key=lambda each: _weight(report, each.bias))
    verb, how = _WORDS[leaning(report, band.bias)]
    which = "short" if band is bands[0] else "long" if band is bands[-1] else "medium"
    detail = (
        f"Measured against people, the judge is {_points(report, band.bias)} {how} to outputs of "
        f"{band.shortest:,} to {band.longest:,} characters than to the rest."
    )
    return Finding(topic, f"{verb} {which} outputs", detail, "by_length")


def _by_position(report: CheckReport) -> Finding | None:
    found = report.comparison.by_position
    if not (found and found.first_preferred):
        return None
    share = found.first_preferred.score
    answer = f"Favours the {'first' if share > 50 else 'second'} output" if found.is_clear else "None is clear"
    detail = f"It prefers the first in {share:.1f}% of its verdicts. In both orders, {found.consistent:.1f}% are alike."
    return Finding("Bias by position", answer, detail, "by_position")


def _corrected(report: CheckReport) -> Finding:
    topic, corrected = "Corrected score", report.corrected
    if not corrected.estimates:
        return Finding(topic, "None" if corrected.awaits_statement else "None yet", why_no_scores(report), "corrected")
    (first, found), *others = corrected.estimates.items()
    best, digits = found.powered, decimals(report)
    detail = "People rated all its outputs, so that is their own mean." if not found.unlabelled else ""
    if best.low is not None:
        detail = f"Its 95% interval is {best.low:.{digits}f} to {best.high:.{digits}f}. {detail}"
    if close := [name for name, each in others if _overlap(best, each.powered)]:
        detail += f" The interval overlaps with {_named(close)}."
    sign = 1 if report.judge.measure.higher_is_better else -1
    raw = {name: sign * own for name in corrected.estimates if (own := corrected.systems[name].judge) is not None}
    if others and raw and raw.get(first) != max(raw.values()):
        detail += f" The judge alone puts {max(raw, key=raw.__getitem__)} first."
    topic = "Best corrected score" if others else topic
    return Finding(topic, f"{first}: {best.score:.{digits}f}", " ".join(detail.split()), "corrected")


def _overlap(a: Estimate, b: Estimate) -> bool:
    if a.low is None or a.high is None or b.low is None or b.high is None:
        return False
    return a.low <= b.high and b.low <= a.high


def why_no_scores(report: CheckReport) -> str:
    if report.corrected.awaits_statement:
        return "People rated only a part, which was not drawn at random here. So it cannot speak for the rest."
    more = ", from more documents" if report.corrected.is_by_document else ""
    return f"It needs ratings of at least {MIN_LABELS} examples for a system{more}."


def cautions(report: CheckReport) -> Iterator[str]:
    corrected, found, check, judge = report.corrected, report.comparison, report.check, report.judge
    if check and check.judge == judge.measure.name and judge.signature and check.signature != judge.signature:
        yield (
            "The judge has changed since this check began. Its present scores are held against people who had the "
            "earlier guidelines. If it was tuned on this sample, the figures flatter it."
        )
    if report.people.suggested:
        yield f"{report.people.suggested} So people may agree with that model more than they would on their own."
    if earlier := [name for name in corrected.systems if name not in report.selection.runs.newest]:
        yield f"People rated {_named(earlier)}. The figures say nothing about newer versions."
    if passed := {name: each for name, each in corrected.systems.items() if each.passed_over and each.found}:
        total = sum(each.passed_over for each in passed.values())
        share = max(each.passed_over / (each.passed_over + each.rated) for each in passed.values())
        reach = f", by up to about {100 * share:.1f} points" if report.people.is_percent else ""
        yield (
            f"Outputs that were handed out, and left unrated while later ones were rated: {total:,}. "
            f"If they were passed over for being hard, the corrected scores lean{reach}."
        )
    if thin := [name for name, each in corrected.systems.items() if each.found and not each.uses_judge]:
        yield (
            f"The judge scored fewer than {LEAST_JUDGED:.0%} of the outputs of {_named(thin)}, "
            "so there the corrected score is that of people alone."
        )
    if report.stated_random and not corrected.is_drawn_here and corrected.is_partly_rated:
        yield "The corrected scores hold only if, as was stated, the rated outputs are a random sample."
    if found.compared < found.outputs:
        yield f"Agreement and bias are measured on a random {found.compared:,} of the {found.outputs:,} rated outputs."
