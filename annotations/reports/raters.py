"""What each rater of a session did."""

from statistics import fmean
from typing import Any

from annotations.models.raters import full_name
from annotations.rating.suggestions import FATES, fates
from annotations.reports.agreement import RaterAgreement
from annotations.reports.sheets import Sheet, count
from annotations.sessions import attention_checks
from annotations.sessions.rater_names import rater_names
from annotations.sessions.results.accepted import acceptances_of_excluded
from annotations.sessions.results.ratings import SessionRatings
from evalhub.presentation.tables import Cell, Column


class RaterSummary:
    """Each rater's work and attention checks, and what became of the suggestions."""

    def __init__(self, ratings: SessionRatings, agreed: RaterAgreement) -> None:
        session, self._protocol = ratings.session, ratings.protocol
        self.fates = fates(session)
        results = attention_checks.results(session)
        named = session.participants.annotate(name=full_name("rater__")).order_by("name")
        members = list(named.values_list("rater", "name", "excluded"))
        names = rater_names(rater for rater, _, _ in members)
        accepted = acceptances_of_excluded(session)
        self.raters: dict[str, dict[str, Any]] = {}
        # The excluded raters whose work an adjudication accepted, by full name.
        self.accepted: dict[str, dict[str, Any]] = {}
        for rater, name, excluded in members:
            own, result = agreed.values.get(names[rater], []), results.get(rater, attention_checks.CheckResults())
            values = [value for value in own if value is not None]
            self.raters[names[rater]] = {
                "ratings": len(own),
                "mean": fmean(values) if values else None,
                "checks_passed": result.passed,
                "checks": result.judged,
                "excluded": excluded,
            }
            if rater in accepted:
                counting = sum(each.counts for each in accepted[rater])
                self.accepted[name] = {"accepted": counting, "set_aside": len(accepted[rater]) - counting}
                self.raters[names[rater]] |= self.accepted[name]

    def sheet(self) -> Sheet:
        columns = [Column("rater", "Rater"), Column("ratings", "Ratings")]
        if self._protocol.outputs_per_item == 1 and self._protocol.rates_outputs:
            columns.append(Column("mean", f"{self._protocol.measure_label}, mean"))
        if any(each["checks"] for each in self.raters.values()):
            columns += [Column("checks", "Attention checks"), Column("checks_passed", "Passed")]
        if self.accepted:
            columns.append(Column("accepted", "Counted by adjudication"))
        rows: list[list[str | Cell]] = [
            [
                f"{name} (excluded)" if own["excluded"] else name,
                *(Cell(own.get(each.name), decimals=2 if each.name == "mean" else 0) for each in columns[1:]),
            ]
            for name, own in self.raters.items()
        ]
        note = "Raters may have had different outputs. Checks, and the ratings of excluded raters, count in no figure."
        if self.accepted:
            note += " What an adjudication accepted of an excluded rater counts, unless it is set aside."
        return Sheet("raters", "Raters", columns, rows, note)

    def suggestions_sheet(self) -> Sheet:
        columns = [Column("rule", "Rule or model"), *(Column(fate, fate.capitalize()) for fate in FATES)]
        rows: list[list[str | Cell]] = [[rule, *map(count, own.values())] for rule, own in self.fates.items()]
        note = "Suggestions pull raters together, so agreement is also given apart for the items that had any."
        return Sheet("suggestions", "What became of the suggestions", columns, rows, note)
