"""Stores the outside scores of an import with their versions. Values that it replaces are kept in the history."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from django.core.exceptions import PermissionDenied

from evalhub.accounts.models import User
from evalhub.accounts.roles import Right
from evalhub.benchmarks import access, history, submissions
from evalhub.benchmarks.models import EvalSet, ReplacedScore, Run, Score
from evalhub.benchmarks.set_updates import appender_of
from evalhub.scores import outside, reasons
from scoring.data import OutsideScore
from scoring.errors import InputError
from scoring.formats.names import name_key
from scoring.human.model_labelled import MODEL_LABELLED
from scoring.outside.metrics.outside import Outside
from scoring.outside.shared_names import given_name, is_usually_better_when_higher

# Each name is a column of everyone's leaderboard.
MOST_REPORTED_SCORES = 10
_NAMES_TOLD = 6
NOT_FOR_LOGS = "The outputs in a log go on growing, so they cannot have scores from elsewhere."


@dataclass(frozen=True)
class Packed:
    """A score with its columns, which take too long to make inside a transaction."""

    score: OutsideScore
    columns: dict[str, Any]
    reasons: reasons.Rows
    # It came along with outputs, so it may be left over from earlier ones.
    beside_outputs: bool


def pack(scores: Iterable[OutsideScore], examples: int, *, beside_outputs: bool = False) -> list[Packed]:
    return [
        Packed(score, outside.value_columns(score, examples), reasons.as_rows(score.reasons), beside_outputs)
        for score in scores
    ]


def publish_scores(eval_set: EvalSet, given: Iterable[tuple[Run, Sequence[Packed]]], user: User | None) -> list[str]:
    """Returns what changed, in words. Call it with the task locked, once the gold is what the import makes it."""
    by_name: dict[str, dict[Run, Packed]] = defaultdict(dict)
    for run, scores in given:
        for each in scores:
            is_rated = each.score.by_people or each.score.name.endswith(MODEL_LABELLED)
            if is_rated and outside.repeats_a_session(run, each.score.name, each.columns["digest"]):
                continue
            if outside.repeats_a_metric(run, each.score.name, each.columns["digest"]):
                continue
            if by_name[name_key(each.score.name)].setdefault(run, each).columns["digest"] != each.columns["digest"]:
                raise InputError(f"{run.system.name} was given two different scores named {each.score.name}.")
    if not by_name:
        return []
    if appender_of(eval_set.task):
        raise InputError(NOT_FOR_LOGS)
    update = _Update(eval_set, user)
    for key, scores_by_run in by_name.items():
        update.store(key, scores_by_run)
    return update.finish()


class _Update:
    def __init__(self, eval_set: EvalSet, user: User | None) -> None:
        self._eval_set, self._user = eval_set, user
        self._is_manager = user is None or Right.MANAGE in access.rights_in(user, eval_set.task)
        self._is_reported = submissions.rules_apply(user, eval_set)
        # By the key of their name, and by whether a submitter reported them.
        self._stored: dict[tuple[str, bool], dict[int, Score]] = defaultdict(dict)
        for score in outside.stored_in(eval_set).select_related("run__system").defer("run__report"):
            metric = outside.metric_of(score)
            self._stored[name_key(given_name(metric.measure, eval_set.task.kind)), metric.self_reported][
                score.run_id
            ] = score
        self._new: list[Score] = []
        self._reasons: list[reasons.Rows] = []
        self._replaced: list[Score] = []
        self._notes: list[str] = []

    def store(self, key: str, given: dict[Run, Packed]) -> None:
        stored = self._stored[key, self._is_reported]
        metric = self._metric(given, stored.values())
        if not self._is_manager:
            self._require_own(metric, [stored[run.pk] for run in given if run.pk in stored])
        if any(outside.metric_of(score) != metric for score in stored.values()):
            Score.objects.filter(pk__in=[score.pk for score in stored.values()]).update(
                **outside.metric_columns(metric)
            )
        for run, packed in given.items():
            if (old := stored.get(run.pk)) and repeats(old, packed):
                continue
            may_be_left_over = packed.beside_outputs and not packed.score.is_logged
            if may_be_left_over and packed.columns["digest"] in self._other_digests(run, stored.values()):
                self._notes.append(
                    f"left out {metric.measure} of {run.system.name}, whose values are those of a version with other "
                    "outputs (compute them again, or send them by themselves if they still hold)"
                )
                continue
            if old:
                if packed.score.whole is not None and not old.is_whole:
                    self._notes.append(f"{metric.measure} keeps its values per example, in place of one for the set")
                    continue
                self._replaced.append(old)
            self._reasons.append(packed.reasons)
            self._new.append(
                Score(
                    run=run,
                    name=outside.stored_name(metric),
                    references_digest=outside.references_digest(self._eval_set),
                    created_by=self._user,
                    **outside.metric_columns(metric) | packed.columns,
                )
            )

    def _other_digests(self, run: Run, stored: Iterable[Score]) -> set[str]:
        """Those of the system's versions with other outputs. A folder may still hold their file of scores."""
        others = (score for score in stored if score.run.system_id == run.system_id and score.run.digest != run.digest)
        return {score.digest for score in others}

    def _metric(self, given: dict[Run, Packed], stored: Collection[Score]) -> Outside:
        """A name keeps its spelling and its direction on a set."""
        scores = [packed.score for packed in given.values()]
        name = scores[0].name
        usual = is_usually_better_when_higher(name, self._eval_set.task.kind)
        new = Outside(measure=name, higher_is_better=usual, self_reported=self._is_reported)
        known = next(map(outside.metric_of, stored), new)
        stated = {score.higher_is_better for score in scores if score.higher_is_better is not None}
        if len(stated) > 1:
            raise InputError(f"{name} is given both as better when higher and as better when lower.")
        by_people = known.by_people or any(score.by_people for score in scores)
        metric = replace(known, higher_is_better=next(iter(stated), known.higher_is_better), by_people=by_people)
        if stored and metric.higher_is_better != known.higher_is_better:
            is_for_all = {score.run.system_id for score in stored} <= {run.system_id for run in given}
            if not (is_for_all and self._is_manager):
                raise InputError(
                    f"On this set, {known.measure} is better when {known.direction}. Nothing was stored. "
                    "If that is wrong, a manager can correct it on the set's page Outside scores."
                )
            self._notes.append(f"{metric.measure} is now better when {metric.direction}")
            record(self._eval_set, self._notes[-1], self._user)
        return metric

    def _require_own(self, metric: Outside, replaced: Sequence[Score]) -> None:
        if metric.by_people:
            raise PermissionDenied(f"{metric.measure} is a score by people, which only a manager may store.")
        if self._is_reported:
            is_taken = outside.is_organisers_name(self._eval_set.task, metric.measure)
        else:
            is_taken = any(score.created_by_id != (self._user and self._user.pk) for score in replaced)
        if is_taken:
            raise PermissionDenied(f"The organisers give the score {metric.measure}. Choose another name for yours.")

    def finish(self) -> list[str]:
        replaced = {(score.run_id, score.name) for score in self._replaced}
        added = [score for score in self._new if (score.run_id, score.name) not in replaced]
        changes = [f"stored {in_words(added)}"] if added else []
        if added:
            record(self._eval_set, changes[0], self._user)
        if self._replaced:
            changes.append(f"replaced {in_words(self._replaced)} (a manager can restore the earlier values)")
            retire(self._eval_set, self._replaced, f"replaced {in_words(self._replaced)}", self._user)
        create_scores(self._new, self._reasons)
        if self._is_reported and added:
            self._require_few()
        notes = list(dict.fromkeys(self._notes))
        further = [f"and {len(notes) - _NAMES_TOLD:,} more such notes"] if len(notes) > _NAMES_TOLD else []
        return [*changes, *notes[:_NAMES_TOLD], *further]

    def _require_few(self) -> None:
        own = outside.stored_in(self._eval_set).filter(run__system__owner=self._user, options__self_reported=True)
        if own.values("name").distinct().count() > MOST_REPORTED_SCORES:
            raise InputError(f"A submitter may report scores under at most {MOST_REPORTED_SCORES} names on one set.")


def repeats(stored: Score, given: Packed) -> bool:
    """Values that come again without their reasons leave the reasons as they are."""
    has_same_values = stored.digest == given.columns["digest"]
    return has_same_values and (not given.reasons or given.reasons == reasons.stored_rows(stored))


def create_scores(scores: Sequence[Score], their_reasons: Sequence[reasons.Rows]) -> None:
    for score, rows in zip(Score.objects.bulk_create(scores, batch_size=100), their_reasons, strict=True):
        reasons.store_reasons(score, rows)


def record(eval_set: EvalSet, text: str, user: User | None) -> history.Change:
    return history.record(eval_set.task, history.Subject.SCORES, f"{eval_set.name}: {text}", by=user)


def retire(eval_set: EvalSet, scores: Sequence[Score], text: str, user: User | None) -> None:
    """Take the scores off the set, and keep them under a line of the history."""
    change = record(eval_set, text, user)
    for score in scores:
        if submissions.rules_apply(user, eval_set):
            # No daily limit holds a submitter's scores back, so only the last of their earlier values is kept.
            score.run.replaced_scores.filter(options=score.options).delete()
        columns = Score.objects.values("options", "note", "references_digest", "matrix").get(pk=score.pk)
        texts = reasons.load_reasons(score, eval_set.size)
        ReplacedScore.objects.create(change=change, run=score.run, reasons=texts, **columns)
        Score.objects.filter(pk=score.pk).delete()


def copy_scores(earlier: Run, run: Run) -> None:
    """Going back repeats the outputs of `earlier`, so its scores hold for `run` too."""
    own = outside.stored_in(earlier.eval_set)
    for score in own.filter(run=earlier).exclude(name__in=own.filter(run=run).values("name")).defer(None):
        rows = reasons.stored_rows(score)
        score.pk, score.run = None, run
        score.save()
        reasons.store_reasons(score, rows)


def in_words(scores: Sequence[Score]) -> str:
    names = list(dict.fromkeys(outside.metric_of(score).measure for score in scores))
    systems = list(dict.fromkeys(score.run.system.name for score in scores))
    named = f"the score {names[0]}" if len(names) == 1 else f"the scores {', '.join(names)}"
    scored = ", ".join(systems) if len(systems) <= _NAMES_TOLD else f"{len(systems):,} systems"
    return f"{named if len(names) <= _NAMES_TOLD else f'{len(names):,} scores'} of {scored}"
