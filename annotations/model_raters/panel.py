"""What models said of the outputs on the examples page. It is drawn apart from people's labels."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Prefetch

from annotations.model_raters.ratings import FAILURE
from annotations.models import Assignment, ErrorLabel
from annotations.rating.protocols.registry import protocol_of, protocols
from annotations.sessions.access import withheld_from
from annotations.sessions.results.judgements import UNANCHORED
from evalhub.accounts.roles import Right
from evalhub.analysis.examples import ExampleRow
from evalhub.analysis.extensions import Panel
from evalhub.analysis.selection import Selection
from scoring.human.model_labelled import REASON


@dataclass(frozen=True)
class ShownRating:
    model: str
    session: str
    # Empty unless the model failed on this output.
    failure: str
    summary: str
    reason: str
    # Each with the words for its place, where that is not a span of the output.
    labels: list[tuple[ErrorLabel, str]]


def _load(selection: Selection, rows: Sequence[ExampleRow]) -> dict[int, list[ShownRating]] | None:
    """By prediction. As with a team's labels, only managers see them."""
    if Right.MANAGE not in selection.rights:
        return None
    single = [name for name, protocol in protocols().items() if protocol.outputs_per_item == 1]
    sessions = selection.eval_set.sessions.filter(protocol__in=single).exclude(pk__in=withheld_from(selection.user))
    labels = ErrorLabel.objects.live().select_related("severity").prefetch_related("classes").order_by("pk")
    work = Assignment.objects.filter(
        session__in=sessions,
        purpose=Assignment.Purpose.MODEL,
        position__in=[row.position for row in rows],
        outputs__prediction__run__in=selection.results.runs.values(),
    )
    work = work.select_related("rater", "session").defer("session__positions", "session__frame")
    found = defaultdict(list)
    for each in work.prefetch_related(Prefetch("labels", labels)).order_by("session", "rater__name"):
        found[int(each.item)].append(_shown(each))
    return dict(found) or None


def _shown(rating: Assignment) -> ShownRating:
    private: dict[str, Any] = rating.private
    labels = [(label, _place(label)) for label in rating.labels.all()]
    summary = protocol_of(rating.session).describe(rating.response) if rating.response else ""
    summary = summary or ("" if labels else "No errors")
    said = (private.get(FAILURE, ""), summary, private.get(REASON, ""))
    return ShownRating(rating.rater.name, rating.session.name, *said, labels)


def _place(label: ErrorLabel) -> str:
    if label.target == ErrorLabel.Target.MISSING:
        return "No place" if UNANCHORED in label.extra else "Missing content"
    return "In the source" if label.target == ErrorLabel.Target.SOURCE else ""


PANEL = Panel(_load, output_template="annotations/model_raters/output_ratings.html")
