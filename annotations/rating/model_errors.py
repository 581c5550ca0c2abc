"""The errors that models have marked in an output, which a session may show its raters as suggestions.

A source is a metric's name, such as `judge`, or the full name of a model that has rated, such as `model:NAME`.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from django.db.models import Exists, OuterRef

from annotations.labels.queries import label_rows
from annotations.models import ErrorLabel, Rater
from annotations.models.labels import LabelQuerySet
from annotations.sessions.results.judgements import UNANCHORED
from evalhub.analysis.reasons import is_model
from evalhub.benchmarks.models import EvalSet, Prediction, Reason, Score
from scoring import registry
from scoring.data import Example
from scoring.errors import InputError
from scoring.evaluation.remarks import error_from_json
from scoring.human.ratings import SOURCE, TARGET, ErrorSpan

_RATER = f"{Rater.Kind.MODEL}:"
_SIGNED_MODEL = re.compile(r"(?:^|\|)model:([^|]+)")
_TEXT_TARGETS = (ErrorLabel.Target.OUTPUT, ErrorLabel.Target.SOURCE, ErrorLabel.Target.MISSING)


def sources_of(eval_set: EvalSet) -> dict[str, str]:
    """The sources that have marked any error in the set, each with its label."""
    marking = Exists(Reason.objects.filter(score=OuterRef("pk"), errors__isnull=False))
    scores = Score.objects.filter(marking, run__eval_set=eval_set, origin=Score.Origin.COMPUTED)
    signed = dict(scores.order_by("updated_at").values_list("name", "signature"))
    metrics = [name for name, metric in registry.metrics().items() if name in signed and is_model(metric)]
    labels = _labels().filter(assignment__session__eval_set=eval_set, assignment__rater=OuterRef("pk"))
    raters = Rater.objects.filter(Exists(labels), kind=Rater.Kind.MODEL).order_by("name")
    return {name: _metric_label(name, signed[name]) for name in metrics} | {str(each): each.name for each in raters}


def checked_sources(eval_set: EvalSet, names: Sequence[str]) -> list[str]:
    known = sources_of(eval_set) if names else {}
    if unknown := [name for name in names if name not in known]:
        others = f"Those that have are: {', '.join(known)}." if known else "No model has."
        raise InputError(f"{unknown[0]!r} has marked no errors in this set, so it has none to suggest. {others}")
    return list(dict.fromkeys(names))


def marked_errors(sources: Sequence[str], example: Example, shown: Prediction) -> Iterator[tuple[str, ErrorSpan]]:
    """Each with its source's label. `shown` may be an attention check's copy, whose text is not the stored one."""
    stored = Prediction.objects.values_list("text", flat=True).get(pk=shown.pk)
    lengths = {TARGET: len(stored), SOURCE: len("".join(example.sources[:1]))}
    for source in sources:
        label, spans = (_rated if source.startswith(_RATER) else _remarked)(source, shown)
        for span in spans:
            # A quote that was not located says neither where the error is, nor that something is missing.
            if span.start is None and span.missing:
                yield label, span
            elif span.positions and span.positions.start >= 0 and span.positions.stop <= lengths.get(span.side, 0):
                yield from ((label, each) for each in _in_copy(span, stored, shown.text))


def _metric_label(name: str, signature: str) -> str:
    metric, model = registry.metrics().get(name), _SIGNED_MODEL.search(signature)
    return (metric.label if metric else name) + (f" ({model[1]})" if model else "")


def _remarked(source: str, prediction: Prediction) -> tuple[str, list[ErrorSpan]]:
    own = Reason.objects.filter(score__run=prediction.run_id, score__name=source, position=prediction.position)
    signature, errors = own.values_list("score__signature", "errors").first() or ("", None)
    return _metric_label(source, signature), list(map(error_from_json, errors or ()))


def _labels() -> LabelQuerySet:
    return ErrorLabel.objects.live().filter(assignment__rater__kind=Rater.Kind.MODEL, target__in=_TEXT_TARGETS)


def _rated(source: str, prediction: Prediction) -> tuple[str, list[ErrorSpan]]:
    """If the model has marked the output in several sessions, the latest counts, but one with classes goes first."""
    name = source.removeprefix(_RATER)
    own = _labels().filter(prediction=prediction.pk, assignment__rater__name=name).order_by("pk")
    rows = list(label_rows(own, assignment="assignment_id", extra="extra"))
    _, chosen = max(((bool(row["classes"]), row["assignment"]) for row in rows), default=(False, None))
    return name, [
        ErrorSpan(
            tuple(row["classes"]),
            row["severity"] or "",
            SOURCE if row["target"] == ErrorLabel.Target.SOURCE else TARGET,
            row["start"],
            row["end"],
            missing=row["target"] == ErrorLabel.Target.MISSING,
        )
        for row in rows
        if row["assignment"] == chosen and UNANCHORED not in row["extra"] and not row["source_index"]
    ]


def _in_copy(span: ErrorSpan, stored: str, copy: str) -> Iterator[ErrorSpan]:
    """The span on the same words of a damaged copy, unless the damage touches it.

    A copy without suggestions would give itself away as a check.
    """
    if span.side == SOURCE or copy == stored:
        yield span
        return
    before = _shared_start(stored, copy)
    after = _shared_start(stored[before:][::-1], copy[before:][::-1])
    start, end, shift = span.positions.start, span.positions.stop, len(copy) - len(stored)
    if end <= before:
        yield span
    elif start >= len(stored) - after:
        yield replace(span, start=start + shift, end=end + shift)


def _shared_start(one: str, other: str) -> int:
    differing = (at for at, (ours, theirs) in enumerate(zip(one, other, strict=False)) if ours != theirs)
    return next(differing, min(len(one), len(other)))
