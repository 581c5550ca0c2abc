"""Draws the reasons of an output's scores under it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from evalhub.analysis.examples import ExampleRow, OutputRow
from evalhub.analysis.extensions import Panel
from evalhub.analysis.reasons import Explanation
from evalhub.analysis.search import REASONS
from evalhub.analysis.selection import Selection
from evalhub.benchmarks.search_text import fold

# A reason of up to this many characters, without a line break, is not folded.
_SHORT = 200


@dataclass(frozen=True)
class ShownReason:
    # Several scores of one scorer share its reason.
    labels: list[str]
    said: Explanation
    # Whether it holds what was searched for, so that it starts unfolded.
    is_found: bool

    @property
    def preview(self) -> str:
        """Empty if it is shown whole."""
        text = self.said.text
        return text[:_SHORT] if len(text) > _SHORT or "\n" in text else ""


def _shown(selection: Selection, output: OutputRow) -> Iterator[ShownReason]:
    labels = defaultdict(list)
    for name, said in output.explanations.items():
        labels[said].append(selection.results.measures[name].label)
    query = fold(selection.query) if selection.get("in") in ("", REASONS) else ""
    return (ShownReason(own, said, bool(query) and query in fold(said.text)) for said, own in labels.items())


def _load(selection: Selection, rows: Sequence[ExampleRow]) -> dict[int, list[ShownReason]] | None:
    """By the prediction's key."""
    outputs = (output for row in rows for output in row.outputs if output.explanations)
    return {output.prediction.pk: list(_shown(selection, output)) for output in outputs} or None


PANEL = Panel(_load, output_template="analysis/parts/reasons.html")
