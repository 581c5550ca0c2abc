"""Which version of a system a score is for, where it comes without outputs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from django.core.exceptions import PermissionDenied

from evalhub.accounts.models import User
from evalhub.accounts.roles import Right
from evalhub.benchmarks import access
from evalhub.benchmarks.loading import load_answered, load_examples, load_outputs
from evalhub.benchmarks.models import EvalSet, Run
from evalhub.benchmarks.run_names import Runs
from evalhub.benchmarks.textless import has_no_texts
from evalhub.scores import outside
from scoring.data import Output, OutsideScore, SystemOutputs, reference_as_system
from scoring.errors import InputError
from scoring.formats.names import checked_name, name_key, spelt_as
from scoring.outside.checks import are_empty, checked_score


class Scorable:
    """The versions that files of scores are checked against: the newest, or the one that the user names as `NAME@2`.

    Only those of systems that `user` may score are among them, since a refusal quotes an output.
    """

    def __init__(self, eval_set: EvalSet, user: User | None, named: str = "") -> None:
        self._eval_set, self._all = eval_set, Runs.of(eval_set, user)
        self._runs, self.system = dict(self._all.newest), named
        if self._all.has(named) and spelt_as(named, self._runs) not in self._runs:
            run = self._all.get(named)
            self._runs[run.system.name], self.system = run, run.system.name
        self._numbered = self.system if self.system != named else ""
        self.references = eval_set.reference_names if _manages(user, eval_set) else ()
        if user and not _manages(user, eval_set):
            self._runs = {name: run for name, run in self._runs.items() if run.system.owner_id == user.pk}

    @property
    def outputs(self) -> dict[str, Callable[[], list[Output | None]]]:
        return {name: partial(load_outputs, run) for name, run in self._runs.items()}

    def pinned(self, scores: Mapping[str, list[OutsideScore]]) -> dict[str, list[OutsideScore]]:
        """Under names that go on meaning these versions, if newer outputs arrive before the scores are stored."""

        def pin(name: str) -> str:
            has_version = name in self._runs and (name == self._numbered or not has_no_texts(self._eval_set))
            return self._all.name_of(self._runs[name]) if has_version else name

        return {pin(name): own for name, own in scores.items()}


def find_targets(
    eval_set: EvalSet, scores: Mapping[str, Sequence[OutsideScore]], user: User | None
) -> tuple[list[tuple[Run, list[OutsideScore]]], list[SystemOutputs]]:
    """The checked scores of stored versions, and those that stand for their system since the set has no texts."""
    if not scores:
        return [], []
    runs, is_bare = Runs.of(eval_set, user), has_no_texts(eval_set)
    stored, systems = [], []
    for name, own in scores.items():
        if is_bare and not runs.has(name):
            outputs: list[Output | None] = [Output()] * eval_set.size
            systems.append(
                SystemOutputs(checked_name(name, "system"), outputs, scores=_checked(own, outputs, eval_set))
            )
            continue
        if not runs.has(name) and _manages(user, eval_set) and (reference := _scored_reference(eval_set, name, own)):
            systems.append(reference)
            continue
        run = runs.get(name)
        if user and run.system.owner_id != user.pk and not _manages(user, eval_set):
            raise PermissionDenied(f"The system {run.system.name!r} belongs to someone else, so you cannot score it.")
        outputs = [Output() if is_answered else None for is_answered in load_answered(eval_set, run)]
        if is_bare and spelt_as(name, runs.newest) in runs.newest:
            systems.append(SystemOutputs(run.system.name, outputs, scores=_checked(own, outputs, eval_set)))
        else:
            stored.append((run, _checked(own, outputs, eval_set)))
    return stored, systems


def with_scored_references(eval_set: EvalSet, systems: Sequence[SystemOutputs]) -> list[SystemOutputs]:
    """Scores alone may be for a reference that is no system yet."""
    stored = set(eval_set.runs.live().values_list("system__name", flat=True))
    return [
        (is_only_scores(each) and each.name not in stored and _scored_reference(eval_set, each.name, each.scores))
        or each
        for each in systems
    ]


def _scored_reference(eval_set: EvalSet, name: str, scores: Sequence[OutsideScore]) -> SystemOutputs | None:
    if (name := spelt_as(name, eval_set.reference_names)) not in eval_set.reference_names:
        return None
    system = reference_as_system(name, eval_set.reference_names, load_examples(eval_set).values())
    return replace(system, scores=_checked(scores, system.outputs, eval_set))


def _manages(user: User | None, eval_set: EvalSet) -> bool:
    return user is None or Right.MANAGE in access.rights_in(user, eval_set.task)


def _checked(scores: Sequence[OutsideScore], outputs: Sequence[Output | None], eval_set: EvalSet) -> list[OutsideScore]:
    return [checked_score(score, outputs, eval_set.task.kind) for score in scores]


def is_only_scores(system: SystemOutputs) -> bool:
    return bool(system.scores) and are_empty(system.outputs)


def version_for_scores(eval_set: EvalSet, system: SystemOutputs, digest: str) -> Run | None:
    """For a system that comes as nothing but scores. `None` if they make a new version.

    Outputs with texts take any scores. Without texts, only the scores tell one version from another.
    """
    runs = list(eval_set.runs.live().filter(system__name=system.name).order_by("-version"))
    if eval_set.ready and not has_no_texts(eval_set):
        if not runs:
            raise InputError(f"The set {eval_set.slug!r} has no outputs of {system.name!r} for these scores.")
        find_targets(eval_set, {system.name: system.scores}, None)
        return runs[0]
    given = {name_key(score.name): outside.values_digest(score, eval_set.size) for score in system.scores}
    stored: dict[int, dict[str, str]] = {run.pk: {} for run in runs}
    for score in outside.stored_in(eval_set).filter(run__in=runs):
        stored[score.run_id][name_key(outside.metric_of(score).measure)] = score.digest
    if repeated := next((run for run in runs if given.items() <= stored[run.pk].items()), None):
        return repeated
    is_addition = runs and all(stored[runs[0].pk].get(name, own) == own for name, own in given.items())
    return runs[0] if is_addition and (runs[0].digest == digest or _covers(runs[0], system)) else None


def differ_in_scores_alone(run: Run, other: Run) -> bool:
    """Whether two versions with equal outputs are still two, as they can be in a set without texts."""
    scores = outside.stored_in(run.eval_set).values_list("name", "digest")
    return has_no_texts(run.eval_set) and set(scores.filter(run=run)) != set(scores.filter(run=other))


def _covers(run: Run, system: SystemOutputs) -> bool:
    answered = load_answered(run.eval_set, run)
    return all(is_answered or output is None for is_answered, output in zip(answered, system.outputs, strict=True))
