"""The part of a change of gold that moves examples into documents."""

from collections.abc import Sequence
from itertools import groupby

from django.template.defaultfilters import pluralize

from evalhub.benchmarks.models import EvalSet
from scoring.data import Example


class DocumentChange:
    """False if every example stays in its document."""

    def __init__(self, stored: Sequence[Example], wanted: Sequence[Example]) -> None:
        self._wanted = [each.document for each in wanted]
        self._moved = {at for at, each in enumerate(stored) if each.document != self._wanted[at]}
        self.replaces = any(stored[at].document for at in self._moved)

    def __bool__(self) -> bool:
        return bool(self._moved)

    def save(self, eval_set: EvalSet) -> None:
        """With one statement for each stretch of a document, since a set has far fewer of those than examples."""
        for document, stretch in groupby(range(len(self._wanted)), self._wanted.__getitem__):
            if not self._moved.isdisjoint(positions := list(stretch)):
                eval_set.examples.filter(position__range=(positions[0], positions[-1])).update(document=document)

    def news(self) -> list[str]:
        count = len(set(self._wanted) - {""})
        changed = "the documents have changed, and " if self.replaces else ""
        return [f"{changed}it now has {count:,} document{pluralize(count)}"] if self else []
