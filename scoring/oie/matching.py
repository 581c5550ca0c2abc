"""Exact, containment and relaxed matching of one sentence's tuples."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple, TypeVar

from scoring.data import Relation
from scoring.oie.bipartite import extend_matching, members
from scoring.oie.tokens import Words, words
from scoring.oie.tuples import confidence

STRATEGIES = ("exact", "containment", "relaxed")
K = TypeVar("K", bound=Hashable)


class Cleaned(NamedTuple):
    """A tuple as tokens. `tail` is the predicate followed by all objects."""

    predicate: Words
    arguments: tuple[Words, ...]
    position: int
    subject: Words
    objects: tuple[Words, ...]
    tail: Words


def clean(relations: Sequence[Relation]) -> list[Cleaned]:
    """The tuples whose predicate has a token, in an order that does not depend on the file's."""
    cleaned = []
    for position, relation in enumerate(relations):
        if predicate := words(relation.predicate.text):
            arguments = tuple(filter(None, (words(argument.text) for argument in relation.arguments)))
            subject, objects = arguments[0] if arguments else (), arguments[1:]
            cleaned.append(Cleaned(predicate, arguments, position, subject, objects, (*predicate, *chain(*objects))))
    return sorted(cleaned)


def bits_by_key(keys_of_each: Iterable[Iterable[K]]) -> dict[K, int]:
    """For every key, the set of the positions that have it."""
    found: dict[K, int] = defaultdict(int)
    for position, keys in enumerate(keys_of_each):
        for key in keys:
            found[key] |= 1 << position
    return dict(found)


def having_any(index: dict[str, int], tokens: Words) -> int:
    bits = 0
    for token in index.keys() & tokens:
        bits |= index[token]
    return bits


def occurs_in(part: Words, text: Words) -> bool:
    """Whether `part` is `text` with some tokens left out."""
    rest = iter(text)
    for token in part:  # noqa: SIM110 - `all` with a generator is slower, and this is the innermost loop
        if token not in rest:
            return False
    return True


class _Parts:
    """Parts of many tuples. Each distinct part is compared with each distinct text once."""

    def __init__(self, parts_of_each: Iterable[Iterable[Words]]) -> None:
        self._parts = [(part, frozenset(part), bits) for part, bits in bits_by_key(parts_of_each).items()]
        self._known: dict[Words, int] = {}

    def inside(self, text: Words) -> int:
        """The set of tuples whose parts all occur in `text`, as bits."""
        if text not in self._known:
            tokens, lacking = frozenset(text), 0
            for part, needed, bits in self._parts:
                if not (needed <= tokens and occurs_in(part, text)):
                    lacking |= bits
            self._known[text] = ~lacking
        return self._known[text]


class Targets:
    """Tuples in the role of gold. Each strategy gives the set of those that a system tuple matches."""

    def __init__(self, tuples: Sequence[Cleaned]) -> None:
        self.tuples = tuples
        self._equal = bits_by_key([_identity(each)] for each in tuples)
        self._argument_counts = bits_by_key([len(each.arguments)] for each in tuples)
        self._predicate_tokens = bits_by_key(each.predicate for each in tuples)
        self._subjects = _Parts([each.subject] for each in tuples)
        self._predicates = _Parts([each.predicate] for each in tuples)
        self._objects = _Parts(each.objects for each in tuples)

    def exact(self, system: Cleaned) -> int:
        return self._equal.get(_identity(system), 0)

    def containment(self, system: Cleaned) -> int:
        bits = self.relaxed(system) & self._argument_counts.get(len(system.arguments), 0)
        bits = bits and bits & self._predicates.inside(system.predicate)
        if len(system.objects) <= 1:
            return bits and bits & self._objects.inside(system.objects[0] if system.objects else ())
        hosts: dict[Words, int] = {}
        for target in members(bits):
            needed = self.tuples[target].objects
            for part in needed:
                if part not in hosts:
                    hosts[part] = sum(occurs_in(part, text) << place for place, text in enumerate(system.objects))
            if len(extend_matching([hosts[part] for part in needed], {})) < len(needed):
                bits ^= 1 << target
        return bits

    def relaxed(self, system: Cleaned) -> int:
        bits = having_any(self._predicate_tokens, system.predicate)
        bits = bits and bits & self._subjects.inside(system.subject)
        bits = bits and bits & self._predicates.inside(system.tail)
        return bits and bits & self._objects.inside(system.tail)


def _identity(each: Cleaned) -> Hashable:
    return each.predicate, each.subject, tuple(sorted(each.objects))


@dataclass(frozen=True, slots=True)
class Matching:
    """Numbers are places in `gold` and `system`; `Cleaned.position` leads back to the file's order."""

    gold: Sequence[Cleaned]
    system: Sequence[Cleaned]
    # For each system tuple, the set of gold tuples that it matches.
    choices: Sequence[int]
    # For each gold tuple that was found, the system tuple that holds it.
    holders: dict[int, int]


def match(gold: Targets, relations: Sequence[Relation], strategy: str) -> Matching:
    """A maximum matching. Stricter strategies pair first, so what they find correct stays correct."""
    system = sorted(clean(relations), key=lambda each: -confidence(relations[each.position]))
    holders: dict[int, int] = {}
    for matches in (gold.exact, gold.containment, gold.relaxed)[: STRATEGIES.index(strategy) + 1]:
        choices = [matches(each) for each in system]
        extend_matching(choices, holders)
    return Matching(gold.tuples, system, choices, holders)
