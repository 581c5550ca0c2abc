"""Works out what a request to the judge would send and cost. Nothing is sent or stored here."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from typing import Any

from evalhub.benchmarks.loading import load_examples
from evalhub.benchmarks.models import EvalSet, Reason, Run, Score
from evalhub.benchmarks.run_names import Runs
from evalhub.benchmarks.textless import has_no_texts
from evalhub.judging.consents import Terms, what_has_changed
from evalhub.judging.models import Consent
from evalhub.judging.spending import estimator
from evalhub.scores import scheduling
from evalhub.scores.scored_texts import run_form, scored_sample
from scoring import registry
from scoring.data import Output
from scoring.errors import InputError
from scoring.judge.default_rubric import default_rubric
from scoring.judge.endpoint import configured_endpoint
from scoring.judge.metrics.judge import Judge
from scoring.judge.questions import Cost, Question
from scoring.judge.rubrics import OWN, Rubric, get_rubric
from scoring.metric import Gold

TRIAL_SIZE = 10
# An estimate looks at no more outputs than this.
_ESTIMATED_FROM = 5000
# The default rubric is told from these.
_FIRST_EXAMPLES = 200

# By run, the positions of some of its outputs.
Picks = Mapping[Run, Sequence[int]]


class Scope(StrEnum):
    """Which outputs the judge is asked about."""

    UNJUDGED = "unjudged"
    TRIAL = "trial"
    FAILED = "failed"


@dataclass(frozen=True)
class Plan:
    scope: Scope
    judge: Judge
    runs: Sequence[Run]
    terms: Terms
    # How many systems would lose their scores, which another model, rubric or setting gave them.
    outdates: int

    @property
    def rubric_in_words(self) -> str:
        rubric = self.judge.chosen_rubric
        return "your own rubric" if rubric.name == OWN else f"the rubric “{rubric.label}”"


def can_be_judged(eval_set: EvalSet) -> bool:
    is_ours = isinstance(eval_set.get_metric(Judge.name), Judge)
    return is_ours and eval_set.task.kind in Judge.kinds and not has_no_texts(eval_set)


def stored_judge(eval_set: EvalSet, **options: Any) -> Judge:
    """As the set's settings make it. A request writes its rubric and its model there."""
    judge = registry.create_metric(Judge.name, eval_set.settings, **options)
    if not isinstance(judge, Judge):
        raise InputError("A plug-in has taken the name judge, so the built-in judge is off.")
    return judge


def present_rubric(eval_set: EvalSet) -> Rubric:
    if named := stored_judge(eval_set).rubric:
        return get_rubric(named)
    return default_rubric(Gold(list(load_examples(eval_set, range(_FIRST_EXAMPLES)).values())), eval_set.lang)


def shows_references(eval_set: EvalSet) -> bool:
    """Where nobody says otherwise. Hidden ones go only where a manager's last request sent them to this judge."""
    if not eval_set.hidden_references:
        return stored_judge(eval_set).references
    last = eval_set.consents.filter(purpose=Consent.Purpose.SCORES).order_by("pk").last()
    return bool(last and last.sends_references and not what_has_changed(last, eval_set))


def subject_of(eval_set: EvalSet, judge: Judge) -> dict[str, Any]:
    """A consent holds only while this stays the same. Texts that were added later were not agreed to."""
    references = judge.references and bool(eval_set.reference_names)
    return {"options": asdict(judge), "sources": bool(eval_set.source_names), "references": references}


def why_outdated(consent: Consent, eval_set: EvalSet) -> str:
    """Whether the set is no longer judged as `consent` says."""
    if eval_set.archived:
        return "The set was archived after the judge was asked."
    subject = subject_of(eval_set, stored_judge(eval_set))
    if Judge.name not in eval_set.metrics or consent.subject["options"] != subject["options"]:
        return "The judge's rubric or settings have changed since it was asked."
    if any(subject[texts] and not consent.subject[texts] for texts in ("sources", "references")):
        return "The set got sources or references after the judge was asked."
    return ""


def judged_scores(eval_set: EvalSet, judge: Judge) -> dict[int, Score]:
    """By run: those of this judge on the present gold."""
    scores = Score.objects.filter(run__eval_set=eval_set, name=Judge.name, metric=Judge.name)
    return {score.run_id: score for score in scores if scheduling.is_current(score, judge, eval_set)}


def failed_positions(eval_set: EvalSet, runs: Collection[Run], most: int | None = None) -> Picks:
    """With `most`, only so many for each run."""
    scores = judged_scores(eval_set, stored_judge(eval_set))
    causes = {
        run: scores[run.pk].reasons.filter(is_cause=True).order_by("position") for run in runs if run.pk in scores
    }
    return {run: found for run, own in causes.items() if (found := list(own.values_list("position", flat=True)[:most]))}


def trial_positions(eval_set: EvalSet, runs: Sequence[Run]) -> Picks:
    """Examples from all over the set, with the systems in turn. A trial of another rubric gets the same ones."""
    # Not the order of the pages: a change there would make a trial pay for other outputs.
    runs = sorted(runs, key=lambda run: run.system.name.casefold())
    picks: dict[Run, list[int]] = {}
    for turn, wanted in enumerate(_spread(eval_set.size, TRIAL_SIZE)):
        run = runs[turn % len(runs)]
        later = run.predictions.filter(position__gte=wanted).exclude(position__in=picks.get(run, []))
        picks.setdefault(run, []).extend(later.order_by("position").values_list("position", flat=True)[:1])
    return picks


def load_texts(eval_set: EvalSet, picks: Picks) -> list[tuple[Run, Gold, list[Output | None]]]:
    """As they are scored, so that they make the questions that the whole run makes."""
    scored = scored_sample(eval_set)
    examples = load_examples(eval_set, {position for positions in picks.values() for position in positions})
    converted = dict(zip(examples, scored.converted(examples.values()).examples, strict=True))
    texts = []
    for run, positions in picks.items():
        stored = {each.position: each.to_output() for each in run.predictions.filter(position__in=positions)}
        outputs = scored.outputs([stored.get(position) for position in positions], run_form(eval_set, run))
        texts.append((run, Gold([converted[position] for position in positions]), list(outputs)))
    return texts


def questions_for(eval_set: EvalSet, judge: Judge, picks: Picks) -> list[Question]:
    texts = load_texts(eval_set, picks)
    return [question for _, gold, outputs in texts for question in judge.questions(gold, {"": outputs})]


def make_plan(
    eval_set: EvalSet, scope: Scope, *, rubric: str = "", references: bool | None = None, systems: Sequence[str] = ()
) -> Plan:
    """Without `systems`, for the newest version of each. Raises `Unavailable` where no judge is set up."""
    if not can_be_judged(eval_set):
        raise InputError("The judge reads only sets of text generation that have outputs.")
    endpoint, stored = configured_endpoint(), stored_judge(eval_set)
    chosen = get_rubric(rubric) if rubric else present_rubric(eval_set)
    references = shows_references(eval_set) if references is None else references
    named = chosen.text if chosen.name == OWN else chosen.name
    judge = replace(stored, rubric=named, model=endpoint.model, references=references)
    everyone = Runs.of(eval_set)
    runs = [run for run in dict.fromkeys(everyone.choose(systems).values()) if run.is_scored_by(judge, eval_set)]
    if not runs:
        raise InputError("There is no system to judge.")
    if scope == Scope.TRIAL:
        estimate = estimator(eval_set).estimate(questions_for(eval_set, judge, trial_positions(eval_set, runs)))
    elif scope == Scope.FAILED:
        runs, estimate = _failed(eval_set, judge, runs)
    else:
        done = judged_scores(eval_set, judge)
        runs = [run for run in runs if run.pk not in done]
        estimate = _estimate(eval_set, judge, runs)
    subject = subject_of(eval_set, judge)
    terms = Terms(eval_set, endpoint, subject, subject["references"], estimate, [run.pk for run in runs])
    shown = judged_scores(eval_set, stored) if scope == Scope.UNJUDGED and judge != stored else {}
    return Plan(scope, judge, runs, terms, sum(run.pk in shown for run in everyone.newest.values()))


def _estimate(eval_set: EvalSet, judge: Judge, runs: Sequence[Run]) -> Cost:
    """All runs are sampled at the same examples, so that the outputs which they share count once."""
    positions = _spread(eval_set.size, math.ceil(_ESTIMATED_FROM / max(len(runs), 1)))
    questions = questions_for(eval_set, judge, dict.fromkeys(runs, positions))
    return _times(estimator(eval_set).estimate(questions), eval_set.size / len(positions))


def _failed(eval_set: EvalSet, judge: Judge, runs: Sequence[Run]) -> tuple[list[Run], Cost]:
    if judge != stored_judge(eval_set):
        raise InputError("The scores came from another model, rubric or setting. Judge all examples with this one.")
    picks = failed_positions(eval_set, runs, math.ceil(_ESTIMATED_FROM / len(runs)))
    if not picks:
        raise InputError("The judge has failed on no example.")
    count = Reason.objects.filter(score__run__in=picks, score__name=Judge.name, is_cause=True).count()
    sampled = estimator(eval_set, retry_failed=True).estimate(questions_for(eval_set, judge, picks))
    return list(picks), _times(sampled, count / sum(map(len, picks.values())))


def _spread(size: int, most: int) -> list[int]:
    count = min(size, most)
    return [at * size // count for at in range(count)]


def _times(cost: Cost, factor: float) -> Cost:
    return Cost(round(cost.requests * factor), round(cost.tokens * factor))
