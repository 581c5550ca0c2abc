"""The parts that apps add to a set's pages. They list them in their `apps.py`: see `evalhub.registration`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from evalhub.accounts.models import Visitor
from evalhub.accounts.roles import Rights
from evalhub.analysis.examples import ExampleRow
from evalhub.analysis.selection import Selection
from evalhub.benchmarks.models import EvalSet
from evalhub.registration import registered, registered_for

PageLoader = Callable[[Selection, Sequence[ExampleRow]], Any]


@dataclass(frozen=True)
class Tab:
    """`url_name` takes the task's and the set's slug."""

    label: str
    url_name: str
    order: int
    shown: Callable[[EvalSet, Visitor, Rights], bool] = lambda eval_set, user, rights: True
    # Whether those who may not see the gold have it too.
    without_gold: bool = False
    # True leaves it out for a set that is only a table of scores.
    needs_texts: bool = False


@dataclass(frozen=True)
class Panel:
    """Additions to the examples page. `load` runs once per page, and returns `None` to stay away.

    Its result is `data` in both templates: one drawn above the examples, one under each `output` of each `row`.
    """

    load: PageLoader
    page_template: str = ""
    # A panel that has this one is only for the kinds that draw their outputs as text.
    output_template: str = ""
    # Templates for further places, by name: the page has `controls` and `exports`, and a kind's template may have more.
    slots: Mapping[str, str] = field(default_factory=dict)
    # Whether, with this `data`, it stands in for the kind's highlights. Its slot `legend` then replaces theirs.
    replaces_highlights: Callable[[Any], bool] = lambda data: False
    # A token of how far the workers have got, while it waits for them. Its notice polls with the page's `progress`.
    progress: Callable[[Any], str] = lambda data: ""


@dataclass(frozen=True)
class ExampleView:
    """How a kind's examples are drawn. A kind that registers none gets these defaults."""

    # It holds `example.html` and `legend.html`. For the rating page it may hold `rated_output.html`, which draws an
    # output that is no plain text, and `rating_context.html`, which goes before the sources.
    folder: str = "kinds/{kind}"
    # Runs once per examples page. Its result is `drawing` in `example.html` and in the panels' slots.
    load: PageLoader = lambda selection, rows: None
    outputs_as_text: bool = True
    # False: the compare page draws two outputs with `example.html`, not as a diff of their words.
    word_diffs: bool = True

    @property
    def is_prose(self) -> bool:
        """Whether its outputs are free text, which can be shown as Markdown."""
        return self.outputs_as_text and self.word_diffs


@dataclass(frozen=True)
class Addition:
    """A template that is drawn at a named place of a kind's pages.

    `task`: above a task's sets. `status`: above the results of a slice. `controls`: in the examples' filter bar.
    `gold`: under the inputs of a `row` on the compare page. `leaderboard`: under its table of scores.
    `above_leaderboard`: over that table. `judge`: under the scores on the Judge page.
    """

    place: str
    template: str


def example_view(kind: str) -> ExampleView:
    return registered_for(ExampleView, kind) or ExampleView()


def kind_template(kind: str, name: str) -> str:
    return f"{example_view(kind).folder.format(kind=kind)}/{name}.html"


def panels_for(kind: str) -> list[Panel]:
    as_text = example_view(kind).outputs_as_text
    return [panel for panel in registered(Panel, kind) if as_text or not panel.output_template]
