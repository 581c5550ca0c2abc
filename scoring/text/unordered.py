"""A set whose files have their rows in no set order, so that it takes the order of the stored set that it joins."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from scoring.data import Dataset, Example, OutsideScore, SystemOutputs
from scoring.errors import InputError
from scoring.formats.joining import have_ids

T = TypeVar("T")
# For each example of a set, its place in another order.
Places = Sequence[int | None]


@dataclass(slots=True)
class UnorderedDataset(Dataset):
    def in_order_of(self, stored: Sequence[Example]) -> Dataset:
        """As it is, if the stored set has no ids, or would get references for only some examples."""
        own = {example.facts["id"]: at for at, example in enumerate(self.examples)}
        places = [own.get(str(example.facts.get("id"))) for example in stored]
        if not have_ids(stored) or (self.reference_names and None in places):
            return self
        known = set(places)
        if strays := [id_ for id_, at in own.items() if at not in known]:
            cause = f"has examples that the stored set lacks: {len(strays):,}, first the id {strays[0]}."
            advice = "Give the new set another name (--set), or give only the files of outputs (--pred)."
            raise InputError(f"{cause} {advice}", file=self.name)
        examples = [
            replace(old, references=(), sources=old.sources if self.source_names else ())
            if at is None
            else self.examples[at]
            for old, at in zip(stored, places, strict=True)
        ]
        return replace(self, examples=examples, systems=[_reordered(system, places) for system in self.systems])


def at_places(items: Sequence[T], places: Places) -> list[T | None]:
    return [None if at is None else items[at] for at in places]


def score_at_places(score: OutsideScore, places: Places) -> OutsideScore:
    values = at_places(score.values, places) if score.values else ()
    reasons = [each or "" for each in at_places(score.reasons, places)] if score.reasons else ()
    return replace(score, values=values, reasons=reasons)


def _reordered(system: SystemOutputs, places: Places) -> SystemOutputs:
    scores = [score_at_places(each, places) for each in system.scores]
    return replace(system, outputs=at_places(system.outputs, places), scores=scores)
