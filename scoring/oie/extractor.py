"""The base class of Open IE systems that EvalHub runs itself."""

import math
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from scoring.baselines import Baseline
from scoring.data import Example, Output, Relation
from scoring.errors import InputError
from scoring.oie import limits
from scoring.oie.formats.jsonl import jsonl_lines
from scoring.oie.formats.labels import Sheet
from scoring.oie.tuples import confidence, output_of


class Extractor(Baseline):
    kinds = ("oie",)

    @abstractmethod
    def extract(self, sentences: Sequence[str]) -> Iterable[Sequence[Relation]]:
        """The tuples of each sentence, in order. `scoring.oie.tuples.relation_of` makes one from plain text."""

    def predict(self, examples: Sequence[Example]) -> Iterator[Output]:
        for relations in self.extract([example.sources[0] for example in examples]):
            limits.check("", relations)
            yield output_of([self._storable(relation) for relation in relations])

    def lines(self, examples: Sequence[Example], outputs: Sequence[Output | None]) -> Iterator[str]:
        return jsonl_lines(map(Sheet.of_output, examples, outputs))

    def _storable(self, relation: Relation) -> Relation:
        # Models give NumPy and torch numbers, which JSON does not take.
        value = float(confidence(relation))
        if not math.isfinite(value):
            raise InputError(f"{self.name} gave a tuple the confidence {value}.")
        return replace(relation, extra={**relation.extra, "confidence": value})
