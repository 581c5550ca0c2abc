"""Two English extractors that read tuples off spaCy's dependency parse."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib.util import find_spec
from itertools import islice
from typing import TYPE_CHECKING

from scoring.data import Part, Relation
from scoring.oie import limits
from scoring.oie.baselines.clauses import Clause, Phrase, clauses
from scoring.oie.editing import covered_text
from scoring.oie.extractor import Extractor

if TYPE_CHECKING:
    from spacy.language import Language

MODEL = "en_core_web_sm"
# These are ranks, not probabilities. The more of a clause had to be guessed, the lower it is.
_CONFIDENCE = {"main": 0.9, "subordinate": 0.7, "borrowed subject": 0.6, "apposition": 0.5}


@cache
def _parser() -> "Language":
    import spacy

    return spacy.load(MODEL, exclude=["ner", "lemmatizer"])


class _SpacyExtractor(Extractor):
    def missing(self) -> str:
        download = f"python -m spacy download {MODEL}"
        if find_spec("spacy") is None:
            return f"{self.label} needs spaCy and its English model: pip install 'evalhub[spacy]', then {download}"
        return "" if find_spec(MODEL) else f"{self.label} needs spaCy's English model: {download}"

    def extract(self, sentences: Sequence[str]) -> Iterator[list[Relation]]:
        for parse in _parser().pipe(sentences, batch_size=32):
            relations = (
                Relation(
                    _part(predicate, clause.supplied),
                    tuple(map(_part, (clause.subject, *objects))),
                    extra={"confidence": _CONFIDENCE[clause.origin]},
                )
                for clause in clauses(parse)
                for predicate, objects in self.divide(clause)
            )
            yield list(islice((each for each in relations if not limits.excess("", each)), limits.MAX_TUPLES))

    @abstractmethod
    def divide(self, clause: Clause) -> Iterable[tuple[Phrase, Sequence[Phrase]]]:
        """The predicate and the objects of each tuple that the clause gives."""


class SpacyNary(_SpacyExtractor):
    name = "spacy-nary"
    label = "spaCy n-ary"
    summary = "One tuple per clause, with every object and adverbial: (Ann; flew; from Rome; to Oslo)."

    def divide(self, clause: Clause) -> Iterable[tuple[Phrase, Sequence[Phrase]]]:
        yield clause.verb, sorted([*clause.objects, *clause.adverbials], key=lambda phrase: phrase[0].i)


class SpacyBinary(_SpacyExtractor):
    name = "spacy-binary"
    label = "spaCy binary"
    summary = "One triple per object or adverbial, its preposition in the predicate: (Ann; flew from; Rome)."

    def divide(self, clause: Clause) -> Iterable[tuple[Phrase, Sequence[Phrase]]]:
        objects = [token for phrase in clause.objects for token in phrase]
        if objects:
            yield clause.verb, [objects]
        for first, *rest in clause.adverbials:
            if rest and first.dep_ in ("prep", "agent", "dative"):
                yield [*clause.verb, *objects, first], [rest]
            else:
                yield [*clause.verb, *objects], [[first, *rest]]


def _part(phrase: Phrase, supplied: str = "") -> Part:
    spans: list[tuple[int, int]] = []
    previous = None
    for token in sorted(phrase, key=lambda token: token.i):
        start = spans.pop()[0] if previous == token.i - 1 else token.idx
        spans.append((start, token.idx + len(token)))
        previous = token.i
    text = covered_text(phrase[0].doc.text, tuple(spans)) if phrase else ""
    return Part(f"[{supplied}] {text}".strip() if supplied else text, tuple(spans))
