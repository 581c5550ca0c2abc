"""Attention checks. All that sets one apart from real work is in `Assignment.purpose` and `Assignment.private`."""

import copy
import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from annotations.models import AnnotationSession, Assignment, ErrorLabel
from annotations.rating.protocols.registry import protocol_of
from evalhub.benchmarks.models import Prediction

Purpose, State = Assignment.Purpose, Assignment.State


@dataclass(frozen=True)
class CheckResults:
    passed: int = 0
    failed: int = 0

    @property
    def judged(self) -> int:
        return self.passed + self.failed


def is_due(session: AnnotationSession, rater_id: int, position: int) -> bool:
    """With a share of 1/N, one in each N of a person's examples has a check. A skipped check stays due."""
    if not session.check_share:
        return False
    own = session.assignments.filter(rater=rater_id).exclude(state=State.RELEASED)
    had = own.filter(purpose=Purpose.CHECK).count()
    examples = 1 + own.filter(purpose=Purpose.RATING).exclude(position=position).values("position").distinct().count()
    return _is_behind(session, rater_id, had, examples)


def is_due_in_document(session: AnnotationSession, rater_id: int, start: int) -> bool:
    """The same for whole documents, of which none has two checks."""
    if not session.check_share:
        return False
    own = session.assignments.filter(rater=rater_id).exclude(state=State.RELEASED)

    def documents_with(purpose: str) -> set[int]:
        segments = session.segments.filter(position__in=own.filter(purpose=purpose).values("position"))
        return set(segments.values_list("start", flat=True).distinct())

    checked, rated = documents_with(Purpose.CHECK), documents_with(Purpose.RATING)
    return start not in checked and _is_behind(session, rater_id, len(checked), len(rated | {start}))


def _is_behind(session: AnnotationSession, rater_id: int, had: int, occasions: int) -> bool:
    place = random.Random(f"{session.pk}:{session.sample_seed}:{rater_id}:check {had}").random()
    return occasions * session.check_share > had + place


def plan(prediction_ids: Sequence[int], chance: random.Random, place: int) -> dict[str, Any] | None:
    """The `private` of a check in which the output at `place` is damaged. In a pair, it is a copy of the other one."""
    original = Prediction.objects.select_related("run__eval_set__task").get(pk=prediction_ids[place - 1])
    others = original.run.predictions.exclude(pk=original.pk).order_by("position").values_list("text", flat=True)
    donor = others.filter(position__gte=chance.randrange(original.run.eval_set.size)).first() or others.first() or ""
    if (made := original.run.eval_set.task.get_kind().damage(original.to_output(), donor, chance)) is None:
        return None
    shown = {"prediction": prediction_ids[place], "place": place, "text": made.output.text, "data": made.output.data}
    return {**shown, "start": made.start, "end": made.end, "tuple_index": made.tuple_index}


def shown_prediction(assignment: Assignment, prediction: Prediction) -> Prediction:
    """`prediction` with the text and data that this assignment shows. For drawing and checking; never save it."""
    if assignment.purpose != Purpose.CHECK or assignment.private.get("prediction") != prediction.pk:
        return prediction
    shown = copy.copy(prediction)
    shown.text, shown.data = assignment.private["text"], assignment.private.get("data")
    return shown


def shown_text(assignment: Assignment, prediction: Prediction) -> str:
    return shown_prediction(assignment, prediction).text


def judge(submitted: Assignment) -> None:
    """If this assignment is a check, or has one, records whether the check was passed once that is known."""
    twins = {
        each.purpose: each
        for each in submitted.session.assignments.filter(position=submitted.position)
        if (each.item, each.rater_id, each.state) == (submitted.item, submitted.rater_id, State.SUBMITTED)
    }
    check = twins.get(Purpose.CHECK)
    # The undamaged segments of a document's copy have no answer.
    if check and check.private and (passed := _passed(submitted.session, check, twins.get(Purpose.RATING))) is not None:
        check.private["passed"] = passed
        check.save(update_fields=["private"])


def _passed(session: AnnotationSession, check: Assignment, original: Assignment | None) -> bool | None:
    protocol, place = protocol_of(session), check.private["place"]
    if protocol.takes_spans(session):
        return any(_hits(label, check.private) for label in ErrorLabel.objects.live().filter(assignment=check))
    if protocol.outputs_per_item > 1:
        undamaged = protocol.score(check.response, 1 - place)
    else:
        undamaged = protocol.score(original.response) if original else None
    damaged = protocol.score(check.response, place)
    return None if damaged is None or undamaged is None else damaged < undamaged


def _hits(label: ErrorLabel, answer: dict[str, Any]) -> bool:
    if label.target == ErrorLabel.Target.OUTPUT:
        return label.start < answer["end"] and answer["start"] < label.end
    return label.tuple_index is not None and label.tuple_index == answer["tuple_index"]


def results(session: AnnotationSession) -> dict[int, CheckResults]:
    """By rater id, for those with a judged check."""
    counts: dict[int, Counter[bool]] = defaultdict(Counter)
    finished = session.assignments.filter(purpose=Purpose.CHECK, state=State.SUBMITTED)
    for rater_id, private in finished.values_list("rater", "private"):
        if "passed" in private:
            counts[rater_id][private["passed"]] += 1
    return {rater_id: CheckResults(count[True], count[False]) for rater_id, count in counts.items()}
