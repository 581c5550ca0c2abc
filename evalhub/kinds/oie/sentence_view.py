"""The sentence view: gold and systems side by side, within a bound on the work of one page."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from evalhub.analysis.examples import ExampleRow, OutputRow
from evalhub.analysis.held_page import kept_ids
from evalhub.analysis.selection import Selection
from evalhub.kinds.oie.filters import ErrorChoice
from evalhub.kinds.oie.labels import classes_by_target
from evalhub.kinds.oie.matcher import LimitedMatcher
from evalhub.kinds.oie.strategies import chosen_strategy
from scoring.data import Example, Span
from scoring.oie.alignment import TupleView, align, unjudged
from scoring.oie.spans import Locator
from scoring.oie.tuples import relations_in

# What one page may spend: tuples drawn, and comparisons to find words in their sentence.
MAX_DRAWN = 4_000
MAX_COMPARISONS = 3_000_000
# The most tuples in one list, on a page with several sentences.
USUAL_LIST = 10


@dataclass(frozen=True)
class Item:
    """One line of a column. `view` gives its words; for a missed relation those are the gold's."""

    id: str
    view: TupleView
    outcome: str = ""
    suggestion: str = ""
    # Of the gold relation that it is, or is paired with: its number in the gold column, and its line's id.
    number: int | None = None
    gold_id: str = ""
    # Whether a filter asks for it.
    wanted: bool = False
    labelled: bool = False
    # For gold: the systems that find it.
    finders: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Column:
    """`output` is `None` for the gold. `counts` is empty if the page could not afford to judge it."""

    output: OutputRow | None
    items: list[Item]
    omitted: int
    counts: dict[str, int]


@dataclass(frozen=True)
class Sentence:
    text: str
    gold: Column
    systems: list[Column]

    @property
    def spans(self) -> list[Span]:
        """The spans of all gold that is drawn. Where roles overlap, the predicate shows."""
        roles = [""] * len(self.text)
        spans = [span for item in self.gold.items for span in item.view.spans]
        for span in sorted(spans, key=lambda span: span.role == "predicate"):
            roles[span.start : span.end] = [span.role] * (span.end - span.start)
        runs = [(role, list(places)) for role, places in groupby(range(len(self.text)), roles.__getitem__)]
        return [Span(places[0], places[-1] + 1, role) for role, places in runs if role]


class _Page:
    def __init__(self, selection: Selection, rows: Sequence[ExampleRow]) -> None:
        self.selection = selection
        self.matcher = LimitedMatcher(chosen_strategy(selection))
        self.comparisons = MAX_COMPARISONS // max(len(rows), 1)
        share = MAX_DRAWN // max(sum(1 + 2 * len(row.outputs) for row in rows), 1)
        self.limit = max(1, share if len(rows) == 1 else min(share, USUAL_LIST))
        self.outcomes = [value.partition(":") for value in selection.getlist("outcome")]
        self.suggested = [ErrorChoice.parse(value) for value in selection.getlist("suggested")]
        self.confirmed = [ErrorChoice.parse(value) for value in selection.getlist("confirmed")]
        self.classes = classes_by_target(selection, [row.position for row in rows])
        self.kept = set(kept_ids(selection))

    def sentence(self, row: ExampleRow) -> Sentence:
        locator = Locator(row.example.sources[0], self.comparisons)
        views = align(row.example, None, self.matcher.strategy, locator).gold
        gold = {}
        for number, view in enumerate(views, 1):
            name, outcome = f"gold-{view.relation.key}", "skipped" if view.outcome == "skipped" else "gold"
            gold[view.index] = Item(name, view, outcome, number=number, gold_id=name)
        systems = [self._column(row.example, output, locator, gold) for output in row.outputs]
        shown = self._shortened(list(gold.values()))
        return Sentence(row.example.sources[0], Column(None, shown, len(gold) - len(shown), {}), systems)

    def _column(self, example: Example, output: OutputRow, locator: Locator, gold: dict[int, Item]) -> Column:
        alignment = self.matcher.align(example, output.prediction.to_output(), locator)
        views = alignment.system if alignment else unjudged(locator, relations_in(output.prediction.to_output()))
        own, missed = [], []
        for view in views:
            partner = None if view.partner is None else gold[view.partner]
            own.append(self._item(output, f"tuple-{output.prediction.pk}-{view.index}", view, view, partner))
        for view in alignment.gold if alignment else ():
            item = gold[view.index]
            if view.outcome == "correct":
                item.finders.append(output.system)
            elif view.outcome == "missed":
                name = f"missed-{output.prediction.pk}-{view.relation.key}"
                missed.append(self._item(output, name, item.view, view, item))
        tally = Counter(item.outcome for item in own + missed)
        counts = {name: tally[name] for name in ("correct", "false", "missed")} if alignment else {}
        shown = self._shortened(own) + self._shortened(missed)
        return Column(output, shown, len(own) + len(missed) - len(shown), counts)

    def _item(self, output: OutputRow, name: str, words: TupleView, judged: TupleView, gold: Item | None) -> Item:
        systems = ("", output.system)
        target = judged.relation.key if judged.outcome == "missed" else judged.index
        classes = self.classes.get((output.prediction.pk, target), set())
        wanted = any(outcome == judged.outcome and system in systems for outcome, _, system in self.outcomes) or any(
            each.error_class in given and judged.outcome in each.sides and each.system in systems
            for choices, given in ((self.suggested, {judged.suggestion}), (self.confirmed, classes))
            for each in choices
        )
        number, gold_id = (gold.number, gold.id) if gold else (None, "")
        return Item(name, words, judged.outcome, judged.suggestion, number, gold_id, wanted, bool(classes))

    def _shortened(self, items: list[Item]) -> list[Item]:
        """Prefers what a filter asks for, then what is labelled, then what is correct. The order stays.

        A line that someone has worked on is drawn besides.
        """
        ranked = sorted(items, key=lambda item: (not item.wanted, not item.labelled, item.outcome != "correct"))
        drawn = self.kept | {item.id for item in ranked[: self.limit]}
        return [item for item in items if item.id in drawn]


def draw(selection: Selection, rows: Sequence[ExampleRow]) -> dict[int, Sentence]:
    """By position. The smallest sentences are judged first, so that a huge one cannot use up the limit."""
    page = _Page(selection, rows)

    def size(row: ExampleRow) -> int:
        return len(row.example.relations) * sum(len(output.prediction.data["tuples"]) for output in row.outputs)

    return {row.position: page.sentence(row) for row in sorted(rows, key=size)}
