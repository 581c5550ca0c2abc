"""Reads a model's replies about a session's item as a rating, or as the cause of there being none."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from scoring.human.ratings import SOURCE, TARGET, ErrorSpan
from scoring.human.weights import fold
from scoring.judge.questions import Reply
from scoring.judge.quotes import bounded, locate
from scoring.judge.session_prompts import IN_OUTPUT, IN_SOURCE, PLACES, TIE, Briefing, ClassChoice
from scoring.judge.verdicts import MAX_REASON, read_verdict

MAX_ERRORS = 200
_MAX_QUOTE, _MAX_NAME = 500, 80


@dataclass(frozen=True)
class ItemVerdict:
    # With a failure, nothing else is set.
    failure: str = ""
    reason: str = ""
    # Their classes and severities are slugs.
    spans: tuple[ErrorSpan, ...] = ()
    score: float | None = None
    # For each order of a pair: the place as shown to the model that it preferred, or `None` for a tie.
    orders: tuple[int | None, ...] = ()

    @property
    def preferred(self) -> int | None:
        """The place in the first order of the output that won in both. Anything else is a tie."""
        return self.orders[0] if self.orders in ((0, 1), (1, 0)) else None


class _Unusable(Exception):
    pass


def read_item(briefing: Briefing, replies: Sequence[Reply], source: str, output: str) -> ItemVerdict:
    """`replies` answer `item_questions`. Quotes are looked for in `source` and `output`."""
    try:
        contents = [_content(reply) for reply in replies]
        reasons = [bounded(content.get("reason"), MAX_REASON) for content in contents]
        if briefing.compares:
            swapped = reasons[1] and f"With A and B swapped: {reasons[1]}"
            return ItemVerdict(reason=f"{reasons[0]}\n{swapped}".strip(), orders=tuple(map(_place, contents)))
        score = _score(replies[0]) if briefing.scores else None
        spans = _spans(briefing, contents[0].get("errors"), source, output) if briefing.offered else ()
    except _Unusable as cause:
        return ItemVerdict(failure=str(cause))
    return ItemVerdict(reason=reasons[0], spans=spans, score=score)


def _content(reply: Reply) -> Mapping[str, Any]:
    if reply.content is None:
        raise _Unusable(bounded(reply.failure, MAX_REASON) or "The model gave no reply.")
    return reply.content


def _score(reply: Reply) -> float:
    verdict = read_verdict(reply, "")
    if verdict.score is None:
        raise _Unusable(verdict.remark.reason)
    return verdict.score


def _place(content: Mapping[str, Any]) -> int | None:
    said = fold(bounded(content.get("better"), _MAX_NAME)).removeprefix("output ")
    known = {fold(name): place for place, name in enumerate(PLACES)} | {TIE: None}
    if said not in known:
        raise _Unusable("The model's reply names neither output as better, nor a tie.")
    return known[said]


def _spans(briefing: Briefing, errors: object, source: str, output: str) -> tuple[ErrorSpan, ...]:
    """No error is dropped, since that would improve the score. Only one that is listed twice at a place counts once."""
    if not isinstance(errors, list) or not all(isinstance(each, Mapping) for each in errors):
        raise _Unusable("The model's reply has no list of errors that can be read.")
    if len(errors) > MAX_ERRORS:
        raise _Unusable(f"The model's reply lists more than {MAX_ERRORS} errors.")
    classes = _spellings(briefing.classes)
    spans = [_span(briefing, classes, error, source, output) for error in errors]
    return tuple(span for at, span in enumerate(spans) if span.start is None or span not in spans[:at])


def _spellings(classes: Sequence[ClassChoice]) -> dict[str, ClassChoice]:
    """By path, by slug, and by a name that only one class has."""
    names = [fold(each.path).rpartition("/")[2] for each in classes]
    uses = Counter(names)
    unique = {name: each for name, each in zip(names, classes, strict=True) if uses[name] == 1}
    return unique | {fold(each.slug): each for each in classes} | {fold(each.path): each for each in classes}


def _span(
    briefing: Briefing, classes: Mapping[str, ClassChoice], error: Mapping[str, Any], source: str, output: str
) -> ErrorSpan:
    named = bounded(error.get("class"), _MAX_NAME)
    chosen = classes.get(fold(named)) or classes.get(fold(named).rpartition("/")[2])
    span = _placed(error, source, output, is_omission="omission" in fold(named))
    notes = [span.comment]
    if classes and named and not chosen:
        notes.append(f"The model's class “{named}” is not in the taxonomy.")
    return replace(
        span,
        classes=(chosen.slug,) if chosen else (),
        severity=_severity(briefing, bounded(error.get("severity"), _MAX_NAME)),
        comment=" ".join(filter(None, notes)),
    )


def _placed(error: Mapping[str, Any], source: str, output: str, *, is_omission: bool) -> ErrorSpan:
    quote = error["text"].strip() if isinstance(error.get("text"), str) else ""
    stated = fold(bounded(error.get("in"), _MAX_NAME))
    is_in_source = stated == IN_SOURCE or (is_omission and stated != IN_OUTPUT)
    if not quote:
        return ErrorSpan(missing=is_in_source or is_omission)
    if place := locate(quote, source if is_in_source else output):
        return ErrorSpan(side=SOURCE if is_in_source else TARGET, start=place[0], end=place[1])
    text = IN_SOURCE if is_in_source else IN_OUTPUT
    note = f"The model quoted “{bounded(quote, _MAX_QUOTE)}”, which is not in the {text} exactly once."
    return ErrorSpan(missing=is_omission, comment=note)


def _severity(briefing: Briefing, named: str) -> str:
    """Any guess at an unknown one would be a guess at the penalty."""
    severities = (*briefing.offered, *briefing.others)
    known = {fold(each.name): each.slug for each in severities} | {fold(each.slug): each.slug for each in severities}
    if fold(named) not in known:
        gave = f"the severity “{named}”, which the taxonomy lacks" if named else "no severity"
        raise _Unusable(f"The model gave an error {gave}.")
    return known[fold(named)]
