"""How far the raters agree. Only their original ratings count here, never an adjudication."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from annotations.rating.protocols.base import Protocol
from annotations.reports.sheets import Sheet, coefficient, count
from annotations.sessions.results.judgements import Judgement
from annotations.sessions.results.ratings import SessionRatings
from evalhub.presentation.tables import Cell, Column
from scoring.human.agreement import Agreement, agreement, class_confusion
from scoring.human.ratings import PLACE
from scoring.human.scores import given_score


class RaterAgreement:
    def __init__(self, ratings: SessionRatings) -> None:
        protocol, session = ratings.protocol, ratings.session
        compares = protocol.outputs_per_item > 1
        self.has_spans = protocol.takes_spans(session)
        self.has_kappa = self.has_spans or compares
        self.value_unit = _value_unit(protocol)
        on_tuples = any(PLACE in span.details for each in ratings.originals for span in each.spans)
        self.span_unit = "the marked characters and tuples" if on_tuples else "the marked characters of the output"
        self.kappa_unit = "“which is better”" if compares else "“has a major error”"

        def among(judgements: Iterable[Judgement]) -> Agreement:
            rated = [part for each in judgements for part in protocol.parts(each.rating(protocol), each.response)]
            return agreement(rated, ratings.weights, ratings.value, given_score if compares else None)

        self.overall = among(ratings.originals)
        self.confusion = class_confusion(each.rating(protocol) for each in ratings.originals)
        offers = ratings.assignments.filter(suggestions__isnull=False).values_list("item", "suggestions")
        prompted = {item for item, offered in offers.iterator() if offered}
        self.apart = {
            name: among(each for each in ratings.originals if (each.item in prompted) == wanted)
            for name, wanted in (("with_suggestions", True), ("without_suggestions", False))
            if prompted
        }
        self.values: dict[str, list[float | None]] = defaultdict(list)
        for each in ratings.originals:
            self.values[each.rater].append(None if compares else ratings.value(each.rating(protocol)))

    def to_json(self) -> dict[str, Any]:
        pairs = [
            {"a": pair.a, "b": pair.b, "items": pair.items, "kappa": pair.kappa, "span_f1": pair.span_f1}
            for pair in self.overall.pairs
        ]
        return {
            **_figures(self.overall),
            "pairs": pairs,
            "confusion": [{"a": a, "b": b, "count": number} for (a, b), number in self._confused()],
            **{name: _figures(each) for name, each in self.apart.items()},
        }

    def _confused(self) -> list[tuple[tuple[str, str], int]]:
        return sorted(self.confusion.items(), key=lambda entry: (-entry[1], entry[0]))

    def sheet(self) -> Sheet:
        measures = [("alpha", "Krippendorff's alpha", self.value_unit)]
        if self.has_kappa:
            measures.append(("nominal_alpha", "Krippendorff's alpha, nominal", self.kappa_unit))
            measures.append(("kappa", "Cohen's kappa, mean of pairs", self.kappa_unit))
        if self.has_spans:
            measures.append(("span_f1", "Span F1", self.span_unit))
        parts = {"all_items": self.overall, **self.apart}
        figures = [_figures(each) for each in parts.values()]
        rows: list[list[str | Cell]] = [
            [label, unit, *(coefficient(each[name]) for each in figures)] for name, label, unit in measures
        ]
        rows.append(["Shared items", "two or more ratings", *(count(each["items"]) for each in figures)])
        columns = [Column("measure", "Measure"), Column("unit", "On")]
        columns += [Column(name, name.replace("_", " ").capitalize()) for name in parts]
        note = (
            "From the original ratings; no adjudication enters. 1 is full agreement, and for alpha and kappa 0 is "
            "chance. A figure is undefined without shared items, or where all gave one and the same answer."
        )
        return Sheet("agreement", "Agreement", columns, rows, note, "undefined")

    def pairs_sheet(self) -> Sheet:
        columns = [Column("a", "Rater"), Column("b", "Rater"), Column("items", "Shared items")]
        note = "Raters who share no item are not listed."
        if self.has_kappa:
            columns.append(Column("kappa", "Kappa"))
            note = f"Kappa is on {self.kappa_unit}. {note}"
        if self.has_spans:
            columns.append(Column("span_f1", "Span F1"))
        rows: list[list[str | Cell]] = [
            [pair.a, pair.b, count(pair.items), *(coefficient(getattr(pair, each.name)) for each in columns[3:])]
            for pair in self.overall.pairs
        ]
        return Sheet("kappa", "Rater against rater", columns, rows, note, "undefined")

    def confusion_sheet(self) -> Sheet:
        columns = [Column("a", "One rater"), Column("b", "The other"), Column("count", "Spans")]
        rows: list[list[str | Cell]] = [[a, b, count(number)] for (a, b), number in self._confused() if a != b]
        alike = sum(number for (a, b), number in self.confusion.items() if a == b)
        note = f"Where two raters marked the same place, {alike:,} of {self.confusion.total():,} classes were the same."
        return Sheet("confusion", "Classes that raters confuse", columns, rows, note)


def _value_unit(protocol: Protocol) -> str:
    if protocol.part_label:
        return protocol.part_label
    if protocol.outputs_per_item > 1:
        return "the preference"
    return "the score" if protocol.fields else "the penalty"


def _figures(found: Agreement) -> dict[str, Any]:
    return {
        "alpha": found.alpha,
        "nominal_alpha": found.major_alpha,
        "kappa": found.kappa,
        "span_f1": found.span_f1,
        "items": found.items,
    }
