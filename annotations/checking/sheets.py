"""The tables of a check's report."""

from annotations.checking.report import CheckReport
from annotations.reports.sheets import Sheet, coefficient, count
from evalhub.presentation.tables import Cell, Column
from scoring.stats.bootstrap import Estimate
from scoring.stats.intervals import MIN_GROUPS
from scoring.stats.judge_check import Bias

Row = list[str | Cell]


def sheets_of(report: CheckReport) -> dict[str, Sheet]:
    made = (make(report) for make in (corrected_sheet, _agreement, _by_system, _by_length, _by_position, _most_wrong))
    return {sheet.name: sheet for sheet in made}


def decimals(report: CheckReport) -> int:
    return 1 if report.people.is_percent else report.people.measure.decimals


def _judge_cell(report: CheckReport, value: float | None) -> Cell:
    return Cell(value, decimals=1 if report.judge.is_percent else report.judge.measure.decimals)


def _cell(report: CheckReport, estimate: Estimate | None) -> Cell:
    return Cell(estimate.score, estimate.low, estimate.high, decimals(report)) if estimate else Cell()


def corrected_sheet(report: CheckReport) -> Sheet:
    corrected = report.corrected
    columns = [
        Column("system", "System"),
        Column("corrected", "Corrected score", has_interval=True),
        Column("judge", "Judge alone"),
        Column("people", "People alone", has_interval=True),
        Column("rated", "Rated"),
        Column("outputs", "Outputs"),
    ]
    rows: list[Row] = [
        [
            system,
            _cell(report, each.found.powered if each.found else None),
            _judge_cell(report, each.judge),
            _cell(report, each.found.labels_only if each.found else None),
            count(each.rated),
            count(each.outputs),
        ]
        for system, each in corrected.systems.items()
    ]
    note = (
        f"The corrected score estimates what people would give all {corrected.frame.sum():,} examples {corrected.scope}"
        f"{'' if report.people.measure.higher_is_better else ', and lower is better'}. It is right on average even if "
        "the judge is biased; the better the judge, the narrower its 95% interval. "
        f"The unit of chance is the {corrected.resampling.unit}, and an interval needs at least {MIN_GROUPS} of them."
    )
    if unscored := sum(each.outputs - each.judged for each in corrected.systems.values() if each.uses_judge):
        note += f" The judge left {unscored:,} of the outputs unscored. Its mean stands in, and is corrected too."
    return Sheet("corrected", "Corrected scores", columns, rows, note, resampled_by=corrected.resampling.csv_unit)


def _agreement(report: CheckReport) -> Sheet:
    found = report.comparison.agreements
    sides = {Column("judge", "Judge and a person"): found.judge_with_people}
    if found.people_with_people:
        sides = {
            Column("judge", "Judge and a person, on all"): found.judge_with_people,
            Column("judge_on_shared", "Judge and a person"): found.judge_on_shared,
            Column("people", "Two people"): found.people_with_people,
        }
        if found.judge_on_shared == found.judge_with_people:
            del sides[next(iter(sides))]
    pairs = [each for each in sides.values() if each]
    rows: list[Row] = []
    if pairs and pairs[0].agreement is not None:
        rows.append(["Same answer, %", *(Cell(100 * (each.agreement or 0), decimals=1) for each in pairs)])
        rows.append(["Cohen's kappa", *(coefficient(each.kappa) for each in pairs)])
    elif pairs:
        rows.append(["Pearson's r", *(coefficient(each.pearson) for each in pairs)])
        rows.append(["Kendall's tau", *(coefficient(each.kendall) for each in pairs)])
        rows.append(["Mean distance", *(Cell(each.mean_distance, decimals=decimals(report)) for each in pairs)])
    if pairs:
        rows.append([f"{found.unit.capitalize()}s", *(count(each.outputs) for each in pairs)])
    note = f"{_about_people(report)} A coefficient is 0 for chance and 1 for full agreement."
    return Sheet("agreement", "Agreement", [Column("measure", "Measure"), *sides], rows, note, "undefined")


def _about_people(report: CheckReport) -> str:
    found = report.comparison.agreements
    if found.people_with_people:
        return (
            f"The last two columns are on the same {found.unit}s, those that were rated twice. The judge is held "
            "against one person at a time, as people are. The figures have no intervals, so a small lead may be chance."
        )
    return f"{why_no_second_opinion(report)}, so how far people agree with each other is not known."


def why_no_second_opinion(report: CheckReport) -> str:
    if report.people.raters is None:
        return "These scores have one value for each output"
    return "Only one person rated" if report.people.raters == 1 else "No item was rated twice"


def _bias_sheet(report: CheckReport, name: str, title: str, first: Column, parts: dict[str, Bias], note: str) -> Sheet:
    columns = [first, Column("outputs", "Rated"), Column("judge", "Judge"), Column("people", "People")]
    columns.append(Column("gap", "Judge − people", has_interval=True))
    rows: list[Row] = [
        [
            part,
            count(each.outputs),
            *(Cell(mean, decimals=decimals(report)) for mean in (each.judge, each.people)),
            _cell(report, each.gap),
        ]
        for part, each in parts.items()
    ]
    if len(parts) > 1:
        columns += [Column("against_others", "Against the rest", has_interval=True), Column("finding", "Finding")]
        for row, each in zip(rows, parts.values(), strict=True):
            row += [_cell(report, each.against_others), leaning(report, each) or "not clear"]
        note += (
            " “Against the rest” is this gap minus the gap on all other outputs, so a judge that is equally kind to "
            "all has none. A finding allows for the number of rows. Brackets hold 95% intervals."
        )
    if report.comparison.is_rescaled:
        note += (
            " The judge has another scale, so its scores were given the mean and the spread of people's. "
            "Only differences between rows mean something."
        )
    return Sheet(name, title, columns, rows, note, resampled_by=report.corrected.resampling.csv_unit)


def leaning(report: CheckReport, bias: Bias) -> str:
    """Empty unless the bias is clear."""
    if not (bias.is_clear and bias.against_others):
        return ""
    return "favoured" if (bias.against_others.score > 0) == report.people.measure.higher_is_better else "penalised"


def _by_system(report: CheckReport) -> Sheet:
    parts, note = report.comparison.by_system, "The means are of the outputs that both the judge and people scored."
    return _bias_sheet(report, "by_system", "Bias by system", Column("system", "System"), parts, note)


def _by_length(report: CheckReport) -> Sheet:
    parts = {
        f"{each.shortest:,}–{each.longest:,}" if each.shortest < each.longest else f"{each.longest:,}": each.bias
        for each in report.comparison.by_length
    }
    note = (
        "The rated outputs are cut into as many as four bands of like size. "
        "Long outputs may come from one system or from hard examples, so length need not be the cause."
    )
    return _bias_sheet(report, "by_length", "Bias by length of output", Column("characters", "Characters"), parts, note)


def _by_position(report: CheckReport) -> Sheet:
    columns = [Column("measure", "Measure"), Column("value", "Value", has_interval=True)]
    rows: list[Row] = []
    if found := report.comparison.by_position:
        rows = [
            ["Verdicts for the output shown first, %", _cell(report, found.first_preferred)],
            ["Same verdict in both orders, %", Cell(found.consistent, decimals=1)],
            ["Pairs", count(found.pairs)],
        ]
    note = (
        "The judge was asked about each pair in both orders. Ties aside, a fair one prefers the first output in 50% of "
        "its verdicts. A split verdict counts as a tie, so this bias blurs its scores, and favours no system."
    )
    return Sheet("by_position", "Bias by position", columns, rows, note)


def _most_wrong(report: CheckReport) -> Sheet:
    columns = [Column(name, name.capitalize()) for name in ("system", "index", "judge", "people", "output", "reason")]
    rows: list[Row] = [
        [
            each.system,
            count(each.position),
            _judge_cell(report, each.judge),
            Cell(each.people, decimals=decimals(report)),
            output.prediction.text,
            reason,
        ]
        for each, _, output, reason in report.mistakes
    ]
    return Sheet("most_wrong", "Where the judge is most wrong", columns, rows, "The index counts from 0.")
