"""When two gold relations of a sentence say the same, so that one would only lower every system's recall."""

from collections.abc import Hashable

from scoring.data import Part, Relation
from scoring.oie.tokens import words
from scoring.oie.wordings import slots_of

# Matching drops these, but they tell C++ from C#, and optional words from others.
_SIGNS = "+#<>=[]"


def are_duplicates(one: Relation, other: Relation) -> bool:
    """Wordings of facts are compared as BenchIE does, letter by letter, and other relations as `exact` does."""
    identity = _spelling if one.fact or other.fact else _words
    return identity(one) == identity(other)


def _spelling(relation: Relation) -> Hashable:
    return tuple(tuple(slot.split()) for slot in slots_of(relation))


def _words(relation: Relation) -> Hashable:
    def of(part: Part) -> tuple[str, ...]:
        return *words(part.text), *(sign for sign in part.text if sign in _SIGNS)

    arguments = [of(argument) for argument in relation.arguments if words(argument.text)]
    return of(relation.predicate), *arguments[:1], *sorted(arguments[1:])
