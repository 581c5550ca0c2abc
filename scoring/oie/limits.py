"""Bounds on one sentence, far above real data. Work on a sentence grows with gold tuples times system tuples."""

from collections.abc import Sequence

from scoring.data import Relation
from scoring.errors import InputError

MAX_TUPLES = 2_000
MAX_ARGUMENTS = 50
# This holds for a sentence, and for all the parts of one tuple together.
MAX_CHARACTERS = 10_000


def excess(sentence: str, relation: Relation | None = None) -> str:
    """Which limit the sentence or the tuple passes; empty if none."""
    if len(sentence) > MAX_CHARACTERS:
        return f"the sentence is longer than {MAX_CHARACTERS:,} characters, the limit."
    if relation is None:
        return ""
    if len(relation.arguments) > MAX_ARGUMENTS:
        return f"the tuple has more than {MAX_ARGUMENTS} arguments, the limit."
    if len(relation.predicate.text) + sum([len(argument.text) for argument in relation.arguments]) > MAX_CHARACTERS:
        return f"the tuple is longer than {MAX_CHARACTERS:,} characters, the limit."
    return ""


def check(sentence: str, relations: Sequence[Relation]) -> None:
    """Refuse one side of a sentence that passes a limit."""
    if len(relations) > MAX_TUPLES:
        raise InputError(f"A sentence may have at most {MAX_TUPLES:,} tuples.")
    for relation in relations:
        if cause := excess(sentence, relation):
            raise InputError(cause.capitalize())
