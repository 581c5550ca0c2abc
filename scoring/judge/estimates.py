"""What judging some sets would send and cost, found without sending anything."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from scoring.data import Dataset
from scoring.evaluation.datasets import metrics_of
from scoring.evaluation.evaluate import evaluate_set
from scoring.evaluation.references import reference_systems
from scoring.judge.asking import Asker, permitting
from scoring.judge.material import has_input
from scoring.judge.metrics.judge import Judge
from scoring.judge.questions import Cost, Question, Reply
from scoring.metric import Gold


@dataclass(frozen=True)
class Plan:
    """How one set would be judged."""

    set_name: str
    judge: Judge
    is_rubric_chosen: bool
    sends_sources: bool
    sends_references: bool
    warnings: Sequence[str]


@dataclass(frozen=True)
class Estimate:
    plans: Sequence[Plan]
    outputs: int
    # Equal questions count once, also across sets, and those that were answered before count not at all.
    cost: Cost


@dataclass
class _Listener(Asker):
    heard: list[Question] = field(default_factory=list)

    def ask(self, questions: Sequence[Question]) -> list[Reply]:
        self.heard += questions
        return [Reply()] * len(questions)


def estimate(datasets: Sequence[Dataset], asker: Asker) -> Estimate:
    """It rehearses the evaluation, so its questions are the very ones that would be asked."""
    listener, plans = _Listener(asker.endpoint), []
    for dataset in datasets:
        for named in (metric for metric in metrics_of(dataset) if isinstance(metric, Judge)):
            gold, start = Gold(dataset.examples), len(listener.heard)
            with permitting(listener):
                (result,) = evaluate_set(
                    gold, [named], dataset.outputs_by_system, references=reference_systems(dataset)
                )
            assert isinstance(result.metric, Judge)
            sent = {name for question in listener.heard[start:] for name in question.material}
            warnings = result.metric.warnings(gold)
            plans.append(
                Plan(dataset.name, result.metric, bool(named.rubric), has_input(sent), "references" in sent, warnings)
            )
    return Estimate(plans, len(listener.heard), asker.estimate(listener.heard))
