"""The kind `ranking`: a question in, and an order of its candidates out."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from scoring.data import Example, Output, Settings
from scoring.kinds import Kind
from scoring.ranking.formats.base import KIND
from scoring.ranking.formats.kind_files import RankingFiles
from scoring.ranking.metric_choice import AllMetricsTogether
from scoring.ranking.questions import is_query, relevance, relevant_grades
from scoring.registry import register_kind

_OF_FIRST_HIT = ("mrr", "r@1", "r@5", "r@10")
_OF_QUERIES = ("ndcg", "map", "ndcg_cut_5", "ndcg_cut_10", "recall_5", "recall_10")

if TYPE_CHECKING:
    from scoring.ranking.alignment import Top


@register_kind
class Ranking(Kind):
    name = KIND
    label = "Ranking"
    taxonomy = "ranking"
    files = RankingFiles()
    metric_choice = AllMetricsTogether()
    baselines = {
        "answer-frequency": "scoring.ranking.baselines.from_training_set:AnswerFrequency",
        "nearest-questions": "scoring.ranking.baselines.from_training_set:NearestQuestions",
    }

    def default_metrics(self, examples: Sequence[Example]) -> tuple[str, ...]:
        if any(map(is_query, examples[:1])):
            if all(map(relevant_grades, examples)):
                return (*_OF_FIRST_HIT, "mean_rank", *_OF_QUERIES)
            return (*_OF_FIRST_HIT, *_OF_QUERIES)
        if any(map(relevance, examples)):
            return (*_OF_FIRST_HIT, "mean_rank", "ndcg")
        return (*_OF_FIRST_HIT, "mean_rank")

    def align(self, example: Example, output: Output, settings: Settings) -> "Top":
        from scoring.ranking.alignment import top_of

        return top_of(example, output)
