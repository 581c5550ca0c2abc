"""Which examples and systems one page shows, so that its work is bounded. What does not fit is a link away."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import TypeVar

from django.core.paginator import Paginator

from evalhub.analysis import held_page
from evalhub.analysis.selection import Selection
from evalhub.analysis.starting_systems import Start, best_first, starting_systems
from evalhub.analysis.text_sizes import input_sizes, output_sizes
from scoring.errors import InputError

Row = TypeVar("Row")

PAGE_SIZES = (10, 20, 50, 100, 200)
DEFAULT_PAGE_SIZE = 20
MOST_SYSTEMS = 30
MOST_OUTPUTS = 1200
# The HTML of a page's examples: as it first opens, and when the visitor has asked for a size or for systems.
USUAL_BYTES = 750_000
MOST_BYTES = 3_000_000
# With its matched words marked, a character of text takes up to about so many bytes.
_BYTES_PER_CHARACTER = 5
FIRST_SYSTEM = "first_system"


def _number(selection: Selection, parameter: str, called: str) -> int | None:
    asked = selection.get(parameter)
    if asked and not (asked.isdecimal() and len(asked) < 10 and int(asked) > 0):
        raise InputError(f"The {called} must be a whole number above 0, not {asked!r}.")
    return int(asked) if asked else None


def _fitting(sizes: Iterable[int], room: int, at_least: int) -> int:
    return max(at_least, sum(total <= room for total in accumulate(sizes)))


class ExamplePage:
    """One page of a list of `count` examples, each with `systems` outputs.

    A page that fills up ends early. The parameter `page` then goes on with a value like `3.7`, the seventh example of
    the third page. So any link to another page, or to another list, drops both numbers.
    """

    def __init__(self, selection: Selection, count: int, systems: int = 0) -> None:
        self.asked_size = min(_number(selection, "page_size", "page size") or DEFAULT_PAGE_SIZE, PAGE_SIZES[-1])
        number, _, within = selection.get("page").partition(".")
        self.numbered = Paginator(range(count), self._size_with(systems)).get_page(number)
        skipped = int(within) - 1 if within.isdecimal() and len(within) < 10 else 0
        self._skipped = skipped if 0 < skipped < len(self.numbered) else 0
        whole = range(max(self.numbered.start_index() - 1, 0), self.numbered.end_index())
        # The places in the list that it may show, and those that it does.
        self.places = self.shown = whole[self._skipped :]
        is_usual = not any(map(selection.get, ("page_size", "systems", FIRST_SYSTEM)))
        self.room = USUAL_BYTES if is_usual else MOST_BYTES
        self.spent = 0

    def _size_with(self, systems: int) -> int:
        return min(self.asked_size, MOST_OUTPUTS // max(systems, 1))

    def worth_loading(self, characters: Iterable[int]) -> int:
        """How many of the examples may fit, given the length of each."""
        return _fitting(characters, self.room // 2, at_least=1)

    def draw(self, rows: Sequence[Row], draw_row: Callable[[Row], str]) -> list[tuple[Row, str]]:
        """Only drawing tells what an example costs, whatever its kind and its panels. The first is always shown."""
        drawn: list[tuple[Row, str]] = []
        for row in rows:
            html = draw_row(row)
            self.spent += len(html.encode())
            if drawn and self.spent > self.room:
                break
            drawn.append((row, html))
        self.shown = self.places[: len(drawn)]
        return drawn

    @property
    def first(self) -> int:
        return self.shown.start + 1

    @property
    def last(self) -> int:
        return self.shown.stop

    @property
    def left_out(self) -> int:
        return len(self.places) - len(self.shown)

    @property
    def next(self) -> str:
        """A value of `page`, like the two below. Empty if there is no such page."""
        has_more = self.shown.stop < self.numbered.paginator.count
        return _page_at(self.shown.stop, self.numbered.paginator.per_page) if has_more else ""

    @property
    def previous(self) -> str:
        number = self.numbered.number if self._skipped else self.numbered.number - 1
        return str(number or "")

    def with_systems(self, systems: int) -> str:
        """The page that begins with the same example."""
        return _page_at(self.shown.start, self._size_with(systems))

    @property
    def sizes(self) -> list[tuple[int, bool]]:
        """The sizes to choose from, each with whether it is the default."""
        return [(size, size == DEFAULT_PAGE_SIZE) for size in sorted({*PAGE_SIZES, self.asked_size})]


def _page_at(place: int, size: int) -> str:
    before, skipped = divmod(place, size)
    return f"{before + 1}.{skipped + 1}" if skipped else str(before + 1)


@dataclass(frozen=True)
class SystemPage:
    """The systems of a page, out of all that the visitor has chosen or, without a choice, that the set has."""

    every: list[str]
    # Counts from 1.
    first: int
    most: int
    # Where the visitor has asked for none.
    start: Start | None

    @classmethod
    def of(cls, selection: Selection) -> "SystemPage":
        first = _number(selection, FIRST_SYSTEM, "first system")
        kept = held_page.kept_systems(selection) if first is None else []
        start = None if selection.chosen_systems else starting_systems(selection, kept)
        every = selection.chosen_systems
        if start:
            every = list(dict.fromkeys([*start.systems, *best_first(selection.results)]))
        if start and first is None:
            return cls(every, 1, min(len(start.systems), MOST_SYSTEMS), start)
        return cls(every, min(first or 1, len(every) or 1), min(len(every), MOST_SYSTEMS), None)

    @property
    def names(self) -> list[str]:
        return self.every[self.first - 1 :][: self.most]

    @property
    def last(self) -> int:
        return self.first + len(self.names) - 1

    @property
    def previous(self) -> int:
        return max(self.first - self.most, 1) if self.first > 1 else 0

    @property
    def next(self) -> int:
        return self.last + 1 if self.last < len(self.every) else 0

    @property
    def at_a_time(self) -> int:
        return min(len(self.every), MOST_SYSTEMS)


def fit(selection: Selection, page: ExamplePage, names: list[str], positions: list[int]) -> tuple[int, list[int]]:
    """How many of the systems the first example has room for, and the examples that are worth loading with those."""
    if not positions:
        return len(names), []
    runs = [selection.run_named(name) for name in names]
    inputs = input_sizes(selection.eval_set, positions, with_gold=not selection.hides_gold)
    outputs = output_sizes(runs, positions)
    room = page.room // _BYTES_PER_CHARACTER - inputs[positions[0]]
    runs = runs[: _fitting((outputs[positions[0]].get(run.pk, 0) for run in runs), room, at_least=2)]
    sizes = (inputs[at] + sum(outputs[at].get(run.pk, 0) for run in runs) for at in positions)
    return len(runs), positions[: page.worth_loading(sizes)]
