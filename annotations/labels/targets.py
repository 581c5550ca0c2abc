"""What a label can point at, and the text that it finds there."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any
from uuid import UUID

from annotations.models import ErrorLabel
from evalhub.benchmarks.models import Example, GoldRelation, Prediction
from scoring.data import Relation, render
from scoring.errors import InputError
from scoring.human.ratings import SOURCE, ErrorSpan


@dataclass(frozen=True)
class Place:
    """The fields of `ErrorLabel` that say where it is."""

    target: str = ErrorLabel.Target.OUTPUT
    start: int | None = None
    end: int | None = None
    source_index: int | None = None
    tuple_index: int | None = None
    part_index: int | None = None
    relation_key: UUID | None = None

    @classmethod
    def of(cls, label: ErrorLabel) -> "Place":
        return cls(**{name: getattr(label, name) for name in cls.__dataclass_fields__})


def marked_text(prediction: Prediction, place: Place, expected: str | None = None) -> str:
    """Refuses a place that does not exist, or that holds other text than `expected`."""
    needed, read = _TARGETS[place.target]
    given = {name for name, value in asdict(place).items() if value is not None} - {"target"}
    if given != set(needed):
        wanted = " and ".join(needed) or "no position"
        raise InputError(f"The target '{place.target}' takes {wanted}, but got {', '.join(sorted(given)) or 'none'}.")
    text = read(prediction, place)
    if expected is not None and expected != text:
        raise InputError(f"The text there is {text!r}, not {expected!r}. Offsets count code points, end exclusive.")
    return text


def _span(text: str, place: Place) -> str:
    if place.start is None or place.end is None or not 0 <= place.start < place.end <= len(text):
        raise InputError(
            f"A span needs 0 <= start < end <= {len(text)}, in code points, not {place.start}-{place.end}."
        )
    return text[place.start : place.end]


def _item(items: Any, index: int | None, what: str) -> Any:
    if index is None or not 0 <= index < len(items):
        raise InputError(f"There is no {what} {index}: there are {len(items)}, counted from 0.")
    return items[index]


def _source_span(prediction: Prediction, place: Place) -> str:
    example = Example.objects.get(eval_set=prediction.run.eval_set_id, position=prediction.position)
    return _span(_item(example.sources, place.source_index, "source"), place)


def _tuple(prediction: Prediction, place: Place) -> Relation:
    tuples = prediction.data.get("tuples", []) if isinstance(prediction.data, dict) else []
    return Relation.from_json(_item(tuples, place.tuple_index, "tuple"))


def _part(prediction: Prediction, place: Place) -> str:
    relation = _tuple(prediction, place)
    return _item([relation.predicate, *relation.arguments], place.part_index, "part").text


def _gold_relation(prediction: Prediction, place: Place) -> str:
    gold = GoldRelation.objects.filter(eval_set=prediction.run.eval_set_id, position=prediction.position, current=True)
    if (found := gold.filter(key=str(place.relation_key)).first()) is None:
        raise InputError(f"This example has no gold relation with the key {place.relation_key}.")
    return render(found.to_relation())


_TARGETS: dict[str, tuple[tuple[str, ...], Callable[[Prediction, Place], str]]] = {
    ErrorLabel.Target.OUTPUT: (("start", "end"), lambda prediction, place: _span(prediction.text, place)),
    ErrorLabel.Target.SOURCE: (("source_index", "start", "end"), _source_span),
    ErrorLabel.Target.MISSING: ((), lambda prediction, place: ""),
    ErrorLabel.Target.TUPLE: (("tuple_index",), lambda prediction, place: render(_tuple(prediction, place))),
    ErrorLabel.Target.PART: (("tuple_index", "part_index"), _part),
    ErrorLabel.Target.RELATION: (("relation_key",), _gold_relation),
}


def place_of_span(span: ErrorSpan) -> dict[str, Any]:
    """The fields of `Place` that a span of the output or of the first source sets, as JSON."""
    if span.start is None:
        return {"target": ErrorLabel.Target.MISSING.value}
    if span.side == SOURCE:
        return {"target": ErrorLabel.Target.SOURCE.value, "source_index": 0, "start": span.start, "end": span.end}
    return {"target": ErrorLabel.Target.OUTPUT.value, "start": span.start, "end": span.end}
