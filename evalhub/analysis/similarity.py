"""BERTScore's token similarity under each output of the examples page."""

from collections.abc import Sequence
from dataclasses import dataclass

from evalhub.analysis.examples import ExampleRow
from evalhub.analysis.extensions import Panel
from evalhub.analysis.selection import Selection
from evalhub.presentation.similarity import Piece, pieces
from evalhub.scores.scored_texts import run_form, scored_sample
from scoring.neural.metrics.bert_score import BertScore
from scoring.neural.token_similarity import low_similarity, matching_at


@dataclass(frozen=True)
class Shaded:
    output: list[Piece]
    reference_name: str
    reference: list[Piece]


@dataclass(frozen=True)
class Similarity:
    shown: bool
    floor: int = 0
    # By the id of the prediction.
    texts: dict[int, Shaded] | None = None


def _load(selection: Selection, rows: Sequence[ExampleRow]) -> Similarity | None:
    measure = selection.results.measures.get(BertScore.name)
    if measure is None or measure.name in selection.results.outside:
        return None
    if not selection.get("similarity"):
        return Similarity(shown=False)
    matrices = selection.results.statistics(measure)
    # Models differ: RoBERTa gives unrelated tokens about 80, BERT about 40.
    floor = min(map(low_similarity, matrices.values()), default=0)
    texts, scored = {}, scored_sample(selection.eval_set)
    for row in rows:
        for output in (each for each in row.outputs if each.system in matrices):
            matching = matching_at(matrices[output.system], row.position)
            if tokens := matching.output:
                # The tokens' offsets are those in the texts as they were scored.
                text = scored.output(
                    output.prediction.text, run_form(selection.eval_set, selection.results.runs[output.system])
                )
                place = matching.reference_place
                reference = scored.reference(row.example.references[place], place)
                texts[output.prediction.pk] = Shaded(
                    pieces(text, tokens, reference, floor),
                    selection.eval_set.reference_names[place],
                    pieces(reference, matching.reference, text, floor),
                )
    return Similarity(True, floor, texts)


PANEL = Panel(
    _load,
    "analysis/similarity/legend.html",
    "analysis/similarity/output.html",
    {"controls": "analysis/similarity/control.html"},
)
