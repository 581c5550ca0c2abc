"""Where a system is shown. One switch serves all open sets, and each set with hidden references has its own."""

from collections.abc import Iterable

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet

from evalhub.accounts.models import User, Visitor
from evalhub.accounts.roles import Right
from evalhub.benchmarks import access, history
from evalhub.benchmarks.models import EvalSet, Publication, Run, System, Task
from scoring.errors import InputError
from scoring.natural_order import in_natural_order

Switch = System | Publication


def publishable(user: User, task: Task) -> QuerySet[System]:
    systems = task.systems.filter(archived=False)
    return systems if Right.MANAGE in access.rights_in(user, task) else systems.filter(owner=user)


def owns_systems(user: Visitor, eval_set: EvalSet) -> bool:
    return isinstance(user, User) and eval_set.runs.live().filter(system__owner=user).exists()


def published_runs(eval_set: EvalSet) -> set[int]:
    return set(eval_set.runs.with_publication().filter(published=True).values_list("pk", flat=True))


def sets_of(system: System, *, published: bool) -> list[str]:
    """The slugs of the sets on which it is published, or private."""
    runs = system.runs.exclude(version=None).with_publication().filter(eval_set__archived=False, published=published)
    return in_natural_order(set(runs.values_list("eval_set__slug", flat=True)))


def admit(eval_set: EvalSet, runs: Iterable[Run]) -> None:
    """Call it in the transaction that numbers `runs`. On a hidden set, a submitter's system starts private."""
    if not EvalSet.objects.filter(pk=eval_set.pk, hidden_references=True).exists():
        return
    for system in System.objects.filter(pk__in=[run.system_id for run in runs if run.version == 1]).exclude(owner=None):
        private = {"published": False, "withdrawn": system.withdrawn}
        system.publications.get_or_create(eval_set_id=eval_set.pk, defaults=private)


@transaction.atomic
def set_published(*, system: System, published: bool, user: Visitor, eval_set: EvalSet | None = None) -> None:
    """Publish or withdraw all versions of a system that the caller has found in `publishable`.

    Without `eval_set`, it is withdrawn everywhere, but published on a hidden set only if that is its one set.
    """
    task = Task.objects.select_for_update().get(pk=system.task_id)  # Imports take the same lock.
    system.refresh_from_db()
    switches = _switches(system)
    if eval_set is None:
        chosen = _implied(system, switches) if published else [system, *switches.values()]
    elif eval_set in switches:
        chosen = [switches[eval_set]]
    else:
        raise InputError(f"The system {system.name!r} has no outputs on {eval_set.name}.")
    manages = Right.MANAGE in access.rights_in(user, task)
    if published and not manages and any(switch.withdrawn for switch in chosen):
        raise PermissionDenied(f"A manager withdrew {system.name}, so only a manager can publish it again.")
    overrules = manages and system.owner_id != user.pk
    changed = [switch for switch in chosen if _turn(switch, published, overrules=overrules)]
    if changed:
        text = f"{'Published' if published else 'Withdrew'} the system {system.name}"
        sets = ", ".join(each.name for each, switch in switches.items() if switch in changed)
        history.record(task, history.Subject.ACCESS, f"{text} on {sets}" if sets else text, by=user)


def _switches(system: System) -> dict[EvalSet, Switch]:
    """What decides on each of its sets. A set that was hidden after the upload gets its own switch now."""
    sets = EvalSet.objects.filter(pk__in=system.runs.exclude(version=None).values("eval_set")).defer("report")
    own = {each.eval_set_id: each for each in system.publications.all()}
    for each in sets:
        if each.hidden_references and each.pk not in own:
            own[each.pk] = system.publications.create(
                eval_set=each, published=system.published, withdrawn=system.withdrawn
            )
    return {each: own.get(each.pk, system) for each in sets}


def _implied(system: System, switches: dict[EvalSet, Switch]) -> list[Switch]:
    live = {each: switch for each, switch in switches.items() if not each.archived}
    if not live or system in live.values():
        return [system]
    if len(live) > 1:
        slugs = ", ".join(each.slug for each in live)
        raise InputError(f"The system {system.name!r} is published on each set apart. Name one in `set`: {slugs}.")
    return [*live.values()] if system.withdrawn else [*live.values(), system]


def _turn(switch: Switch, published: bool, *, overrules: bool) -> bool:
    """Whether that changed anything."""
    before = (switch.published, switch.withdrawn)
    switch.published, switch.withdrawn = published, not published and (overrules or switch.withdrawn)
    switch.save(update_fields=["published", "withdrawn"])
    return before != (switch.published, switch.withdrawn)
