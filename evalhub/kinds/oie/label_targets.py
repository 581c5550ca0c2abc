"""What a label can point at in Open IE: a tuple, a part of one, or a gold relation that was missed."""

from annotations.labels.targets import LabelTarget, Place, item_at
from annotations.models import ErrorLabel
from evalhub.benchmarks.models import GoldRelation, Prediction
from scoring.data import Relation, render
from scoring.errors import InputError


def _tuple(prediction: Prediction, place: Place) -> Relation:
    tuples = prediction.data.get("tuples", []) if isinstance(prediction.data, dict) else []
    return Relation.from_json(item_at(tuples, place.tuple_index, "tuple"))


def _part(prediction: Prediction, place: Place) -> str:
    relation = _tuple(prediction, place)
    return item_at([relation.predicate, *relation.arguments], place.part_index, "part").text


def _gold_relation(prediction: Prediction, place: Place) -> str:
    gold = GoldRelation.objects.filter(eval_set=prediction.run.eval_set_id, position=prediction.position, current=True)
    if (found := gold.filter(key=str(place.relation_key)).first()) is None:
        raise InputError(f"This example has no gold relation with the key {place.relation_key}. Was it deleted?")
    return render(found.to_relation())


TARGETS = [
    LabelTarget(ErrorLabel.Target.TUPLE, ("tuple_index",), lambda prediction, place: render(_tuple(prediction, place))),
    LabelTarget(ErrorLabel.Target.PART, ("tuple_index", "part_index"), _part),
    LabelTarget(ErrorLabel.Target.RELATION, ("relation_key",), _gold_relation),
]
