"""Finds who did what to whom in a dependency parse with the labels of spaCy's English models."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

Phrase = list["Token"]

_SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass", "expl")
_VERB_GROUP = ("aux", "auxpass", "neg", "prt")
_OBJECTS = ("dobj", "attr", "acomp", "oprd", "xcomp", "ccomp")
_ADVERBIALS = ("prep", "agent", "dative", "npadvmod", "advcl")
_RELATIVE_PRONOUNS = ("who", "whom", "which", "that")


class Clause(NamedTuple):
    subject: Phrase
    verb: Phrase
    objects: list[Phrase]
    adverbials: list[Phrase]
    # "main", "subordinate", "borrowed subject" or "apposition".
    origin: str
    # A verb that the sentence only implies.
    supplied: str = ""


def clauses(parse: "Doc") -> Iterator[Clause]:
    for token in parse:
        if token.dep_ == "appos" and token.pos_ in ("NOUN", "PROPN") and token.head.pos_ in ("NOUN", "PROPN"):
            subject, description = _phrase(token.head), _phrase(token)
            if subject and description:
                yield Clause(subject, [], [description], [], "apposition", "is")
        elif token.pos_ in ("VERB", "AUX") and token.dep_ not in _VERB_GROUP and (clause := _clause(token)):
            yield clause


def _clause(verb: "Token") -> Clause | None:
    # "She came and was greeted": the second verb shares the subject of the first.
    first = verb
    while not _children(first, _SUBJECTS) and first.dep_ == "conj" and first.head.pos_ in ("VERB", "AUX"):
        first = first.head
    own = _children(first, _SUBJECTS)
    is_participle = not own and first.dep_ == "acl" and first.tag_ in ("VBN", "VBG")
    if not own and not is_participle:
        return None
    subject = _argument(own[0]) if own else _phrase(first.head, without=first)
    if not subject:
        return None
    group = [verb, *_children(verb, _VERB_GROUP)]
    if first != verb and verb.tag_ == first.tag_ and not _children(verb, ("aux", "auxpass")):
        group += _children(first, ("aux", "auxpass"))
    objects = [phrase for child in _children(verb, _OBJECTS) if (phrase := _argument(child))]
    adverbials = [phrase for child in _children(verb, _ADVERBIALS) if (phrase := _phrase(child))]
    if first != verb or is_participle:
        origin = "borrowed subject"
    else:
        origin = "main" if verb.dep_ in ("ROOT", "conj") else "subordinate"
    return Clause(subject, group, objects, adverbials, origin, "is" if is_participle else "")


def _children(token: "Token", labels: tuple[str, ...]) -> Phrase:
    return [child for child in token.children if child.dep_ in labels]


def _argument(token: "Token") -> Phrase:
    """In "the ship that sank", the subject of "sank" is "the ship"."""
    verb = token.head
    if verb.dep_ == "relcl" and token.lower_ in _RELATIVE_PRONOUNS:
        return _phrase(verb.head, without=verb)
    return _phrase(token)


def _phrase(head: "Token", without: "Token | None" = None) -> Phrase:
    """The words under `head`, less the asides that give tuples of their own and the punctuation at either end."""
    found, waiting = [], [head]
    while waiting:
        token = waiting.pop()
        found.append(token)
        waiting += [child for child in token.children if child != without and not _is_aside(child)]
    found.sort(key=lambda token: token.i)
    words = [place for place, token in enumerate(found) if not (token.is_space or token.dep_ == "punct")]
    return found[words[0] : words[-1] + 1] if words else []


def _is_aside(token: "Token") -> bool:
    start = token.left_edge.i
    return token.dep_ == "appos" or (token.dep_ in ("relcl", "acl") and start > 0 and token.doc[start - 1].text == ",")
