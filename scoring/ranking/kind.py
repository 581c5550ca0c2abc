"""The kind `ranking`: a question in, and an order of its candidates out."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from scoring.data import Dataset, Example, Output, Settings, SystemOutputs
from scoring.formats.files import InputFile, Tree
from scoring.formats.inputs import ReadOptions, SetFiles
from scoring.kinds import Kind
from scoring.ranking.alignment import Top, top_of
from scoring.ranking.formats import folders, reading, trec, visdial
from scoring.ranking.questions import CANDIDATES, is_query, relevance, relevant_grades
from scoring.registry import register_kind

_OF_FIRST_HIT = ("mrr", "r@1", "r@5", "r@10")
_OF_QUERIES = ("ndcg", "map", "ndcg_cut_5", "ndcg_cut_10", "recall_5", "recall_10")


@register_kind
class Ranking(Kind):
    name = reading.KIND
    label = "Ranking"
    taxonomy = "ranking"
    gold_formats = reading.GOLD_FORMATS
    pred_formats = reading.PRED_FORMATS
    word_diffs = False
    takes_dense = True
    metrics_together = True
    input_facts = (CANDIDATES,)

    def default_metrics(self, examples: Sequence[Example]) -> tuple[str, ...]:
        if any(map(is_query, examples[:1])):
            return _OF_FIRST_HIT + ("mean_rank",) * all(map(relevant_grades, examples)) + _OF_QUERIES
        return (*_OF_FIRST_HIT, "mean_rank") + ("ndcg",) * any(map(relevance, examples))

    def find_sets(self, tree: Tree, options: ReadOptions) -> list[Dataset]:
        return folders.find_sets(tree, options)

    def claims(self, tree: Tree) -> set[PurePosixPath]:
        return set(folders.sort_files(tree))

    def holds_set(self, file: InputFile, options: ReadOptions) -> bool:
        return visdial.sort_of(file, options.encoding) == visdial.DIALOGS or trec.is_qrels(file, options.encoding)

    def read_set(self, files: SetFiles, options: ReadOptions) -> Dataset:
        return reading.read_set(files, options)

    def read_inputs(self, file: InputFile, options: ReadOptions) -> list[Example]:
        return visdial.read_dialogs(file, options.encoding, needs_truth=False)

    def read_outputs(
        self, name: str, file: InputFile, examples: Sequence[Example], options: ReadOptions
    ) -> SystemOutputs:
        return reading.read_outputs(name, file, examples, options)

    def align(self, example: Example, output: Output, settings: Settings) -> Top:
        return top_of(example, output)
