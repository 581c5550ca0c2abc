"""How many items the check of a judge needs, and the blind session in which people rate them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from annotations.checking.checks import Check, checks_among
from annotations.checking.corrected import LEAST_JUDGED
from annotations.checking.judges import Scores, get_judge
from annotations.checking.model_sessions import ModelJudge
from annotations.models import AnnotationSession
from annotations.rating.protocols.base import SHOW_REFERENCE, Protocol
from annotations.rating.protocols.correctness import Correctness
from annotations.rating.protocols.esa import SPANS, SpansAndScore
from annotations.rating.protocols.registry import get_protocol, protocol_of
from annotations.sessions import plans, samples, services
from evalhub.accounts.models import User
from evalhub.analysis.selection import Selection
from evalhub.benchmarks.loading import load_resampling
from evalhub.benchmarks.models import Score
from evalhub.scores.scored_texts import scored_set
from scoring.errors import InputError
from scoring.judge.metrics.judge import Judge as JudgeMetric
from scoring.metric import Mask
from scoring.stats.corrected_scores import LEAST_SPREAD, examples_needed, expected_margin

# What people can be asked about a judge that is a score.
ANSWERS = {SpansAndScore.name: "A score from 0 to 100", Correctness.name: "Right or wrong"}
# A judge may be wrong about how one-sided the answers are, so a plan assumes at least a split of 80 to 20.
_LEAST_SPREAD_OF_ANSWERS = 40
_LEAST_SPREAD_OF_PENALTIES = 3


@dataclass(frozen=True)
class CheckPlan:
    judge: Scores
    systems: list[str]
    protocol: Protocol
    margin: float
    # The examples to draw from.
    frame: Mask
    examples: int
    # With the mean number of items per example, since the sample is not drawn yet.
    items: int
    # It is above `margin` where even all the examples are too few for that.
    expected_margin: float

    @property
    def available(self) -> int:
        return int(self.frame.sum())

    @property
    def takes_others(self) -> bool:
        """Whether people other than managers can rate."""
        eval_set = self.judge.results.eval_set
        return not eval_set.hidden_references or eval_set.task.get_kind().gold_apart


def plan_check(
    selection: Selection,
    *,
    judge: str = "",
    margin: float | None = None,
    protocol: str = "",
    systems: Sequence[str] = (),
) -> CheckPlan:
    """`margin` is half the width of the wanted intervals. Without `systems`, all that the judge has scored."""
    eval_set = selection.eval_set
    if selection.has_no_texts:
        raise InputError("This set has only scores and no texts, so people cannot rate it here.")
    results = (plans.select(selection.user, eval_set, "", systems) if systems else selection).results
    scores = Scores(results, get_judge(results, judge))
    if not scores.values:
        raise InputError(f"{scores.measure.label} has not scored these systems yet.")
    if systems and (lacking := [name for name in results.runs if name not in scores.values]):
        raise InputError(f"{scores.measure.label} has not scored {lacking[0]}.")
    chosen, runs = _protocol(scores, protocol), [results.runs[name] for name in scores.values]
    plans.check_runs(runs, chosen)
    if chosen.outputs_per_item > 1 and len(runs) < len(Scores(selection.results, scores.measure).values):
        raise InputError(
            "A win rate depends on the opponents, so people must compare all the systems that the judge did."
        )
    usual, spread = _precision(scores, chosen)
    margin = usual if margin is None else margin
    if not (math.isfinite(margin) and margin > 0):
        raise InputError("The precision is a number of points above 0, such as 5.")
    counts = samples.item_counts(eval_set, runs, chosen.outputs_per_item)
    frame, judged = counts > 0, np.any([np.isfinite(own) for own in scores.values.values()], axis=0)
    if (frame & judged).sum() < LEAST_JUDGED * frame.sum():
        frame &= judged
    if not frame.any():
        raise InputError("There is nothing to rate: these systems share no example that the judge has scored.")
    total, groups = int(frame.sum()), load_resampling(eval_set).groups
    groups = None if groups is None else groups[frame]
    examples = examples_needed(margin, total, spread, groups=groups)
    expected = max(margin, expected_margin(examples, total, spread, groups=groups))
    items = round(examples * float(counts[frame].mean()))
    return CheckPlan(scores, list(scores.values), chosen, margin, frame, examples, items, expected)


def _protocol(judge: Scores, asked: str) -> Protocol:
    if model := ModelJudge.of(judge):
        return protocol_of(model.session)
    if asked and asked not in ANSWERS:
        raise InputError(f"In a check, `protocol` is {' or '.join(ANSWERS)}, not {asked[:40]!r}.")
    return get_protocol(asked or (Correctness.name if judge.is_right_or_wrong else SpansAndScore.name))


def _precision(judge: Scores, protocol: Protocol) -> tuple[float, float]:
    """The usual margin, and the standard deviation that people's answers are expected to have."""
    seen = max(float(np.nanstd(own)) for own in judge.values.values())
    if not protocol.fields:
        return 1, max(seen, _LEAST_SPREAD_OF_PENALTIES)
    seen = seen if judge.is_percent else 0
    if isinstance(protocol, SpansAndScore):
        return 5, max(seen, LEAST_SPREAD)
    return 10, max(seen, _LEAST_SPREAD_OF_ANSWERS)


def start_check(*, plan: CheckPlan, creator: User, annotators: Sequence[User], invite: bool) -> AnnotationSession:
    """Raters get what the judge got: its rubric, and the references if it saw them. They get none of its work."""
    judge, eval_set = plan.judge, plan.judge.results.eval_set
    guidelines, taxonomy, options = "", "", {SHOW_REFERENCE.name: bool(eval_set.reference_names)}
    if judge.metric and judge.results.origin(judge.measure) == Score.Origin.COMPUTED:
        options[SHOW_REFERENCE.name] &= judge.metric.reads_references
    if isinstance(plan.protocol, SpansAndScore):
        options[SPANS.name] = False
    if isinstance(judge.metric, JudgeMetric):
        guidelines = judge.metric.for_set(scored_set(eval_set).gold).chosen_rubric.text
    if model := ModelJudge.of(judge):
        guidelines, taxonomy = model.session.guidelines, model.session.taxonomy.slug
        options = {each.name: each.of(model.session) for each in plan.protocol.options}
    saw_neighbours = bool(model and model.session.whole_documents)
    earlier = checks_among(eval_set.sessions.all()).count()
    return services.create_session(
        eval_set=eval_set,
        creator=creator,
        name=f"Check {earlier + 1} of {judge.measure.label}"[:200],
        systems=plan.systems,
        among=plan.frame,
        sample=plan.examples,
        protocol=plan.protocol.name,
        options=options,
        marks=Check(judge.measure.name, judge.signature, plan.margin, saw_neighbours).as_options(),
        taxonomy=taxonomy,
        guidelines=guidelines,
        annotators=annotators,
        invite=invite,
    )
