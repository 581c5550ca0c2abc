"""What the sentence view draws: both sides' tuples with their spans, outcomes, partners and suggested classes."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from scoring.data import Example, Output, Relation, Span
from scoring.errors import InputError
from scoring.oie.matching import STRATEGIES, Targets, clean, match
from scoring.oie.spans import Locator, Spans
from scoring.oie.suggestions import suggest
from scoring.oie.tokens import Token
from scoring.oie.tuples import argument_name, marks_of, named_parts, relations_in
from scoring.oie.wordings import Facts

# The metrics that judge each tuple. CaRB and OIE2016 give partial or shared credit, so they have no such view.
VIEWS = (*STRATEGIES, "benchie")
# A tuple is skipped if its predicate has no word, since the strategies then leave it out.
Outcome = Literal["correct", "false", "missed", "skipped", "unjudged"]


@dataclass(frozen=True, slots=True)
class PartView:
    # "subject", "predicate", "object", "object2", ...
    name: str
    text: str
    # In the sentence; several if the part is discontinuous.
    spans: Spans
    # The words that the sentence lacks, with offsets into `text`.
    inferred: tuple[Token, ...]
    resumed: tuple[Token, ...]
    # CaRB's `T` or `L`.
    carb_mark: str = ""

    @property
    def role(self) -> str:
        return "predicate" if self.name == "predicate" else "argument"

    @property
    def marks(self) -> list[Span]:
        """Stretches of `text` in the roles "inferred" and "resumed"."""
        marks = [Span(token.start, token.end, "inferred") for token in self.inferred]
        marks += [Span(token.start, token.end, "resumed") for token in self.resumed]
        return sorted(marks, key=lambda mark: mark.start)


@dataclass(frozen=True)
class TupleView:
    # Its position in `Example.relations`, or in `relations_in(output)`.
    index: int
    relation: Relation
    locator: Locator = field(compare=False, repr=False)
    outcome: Outcome = "unjudged"
    # The `index` of the tuple on the other side that it is paired with.
    partner: int | None = None
    suggestion: str = ""
    # Under BenchIE, where one view stands for a whole fact: the positions of all its wordings.
    wordings: tuple[int, ...] = ()

    @cached_property
    def parts(self) -> tuple[PartView, ...]:
        """The parts are located only when asked for, since a page draws few tuples of a very long list."""
        placed = self.locator.locate(self.relation)
        marks = {argument_name(position): mark for position, mark in enumerate(marks_of(self.relation))}
        return tuple(
            PartView(
                name, part.text, placed[name].spans, placed[name].inferred, placed[name].resumed, marks.get(name, "")
            )
            for name, part in named_parts(self.relation).items()
        )

    @property
    def spans(self) -> list[Span]:
        """The stretches of the sentence to highlight, in the roles "predicate" and "argument"."""
        spans = (Span(start, end, part.role) for part in self.parts for start, end in part.spans)
        return sorted(spans, key=lambda span: span.start)


@dataclass(frozen=True, slots=True)
class Alignment:
    sentence: str
    strategy: str
    gold: tuple[TupleView, ...]
    system: tuple[TupleView, ...]


def align(example: Example, output: Output | None, strategy: str, locator: Locator | None = None) -> Alignment:
    """Judge the gold and the system's tuples, each in file order. Without an output, all gold is missed."""
    if strategy not in VIEWS:
        raise InputError(f"There is no strategy named {strategy!r}. Choose from: {', '.join(VIEWS)}.")
    locator, relations = locator or Locator(example.sources[0]), relations_in(output)
    if strategy == "benchie":
        gold, system = _judge_facts(locator, example, relations)
    else:
        gold, system = _judge_tuples(locator, example, relations, strategy)
    return Alignment(example.sources[0], strategy, tuple(gold), tuple(system))


def unjudged(locator: Locator, relations: Sequence[Relation]) -> list[TupleView]:
    """Tuples with their spans and nothing about the gold, as a blind rater may see them."""
    return [TupleView(index, relation, locator) for index, relation in enumerate(relations)]


def _judge_tuples(
    locator: Locator, example: Example, relations: list[Relation], strategy: str
) -> tuple[list[TupleView], list[TupleView]]:
    gold = [TupleView(index, relation, locator, "skipped") for index, relation in enumerate(example.relations)]
    system = [TupleView(index, relation, locator, "skipped") for index, relation in enumerate(relations)]
    matching = match(Targets(clean(example.relations)), relations, strategy)
    for target, holder in matching.holders.items():
        found, finder = matching.gold[target].position, matching.system[holder].position
        gold[found] = replace(gold[found], outcome="correct", partner=finder)
        system[finder] = replace(system[finder], outcome="correct", partner=found)
    false, missed = suggest(matching)
    for place, suggestion in false.items():
        index = matching.system[place].position
        system[index] = replace(system[index], outcome="false", suggestion=suggestion)
    for place, suggestion in missed.items():
        index = matching.gold[place].position
        gold[index] = replace(gold[index], outcome="missed", suggestion=suggestion)
    return gold, system


def _judge_facts(
    locator: Locator, example: Example, relations: list[Relation]
) -> tuple[list[TupleView], list[TupleView]]:
    """A fact is shown by its first wording, whichever was found, so that it is the same row for every system."""
    facts = Facts(example.relations)
    finders: dict[int, int] = {}
    system = []
    for index, (relation, fact) in enumerate(zip(relations, facts.credits(relations), strict=True)):
        system.append(TupleView(index, relation, locator, "false" if fact is None else "correct", fact))
        if fact is not None:
            finders.setdefault(fact, index)
    gold = []
    for fact, wordings in facts.wordings.items():
        view = TupleView(fact, example.relations[fact], locator, "correct" if fact in finders else "missed")
        gold.append(replace(view, partner=finders.get(fact), wordings=tuple(wordings)))
    return gold, system
