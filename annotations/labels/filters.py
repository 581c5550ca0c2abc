"""Labels as a way to slice a set, on every page and route."""

from collections.abc import Iterable

import numpy as np
from django.db.models import Count, QuerySet

from annotations.labels.queries import visible_labels
from annotations.models import Assignment, LabelClass
from annotations.models.labels import LabelQuerySet
from annotations.models.taxonomies import ANY_CLASS
from annotations.sessions.results.counting import counted, is_superseded
from annotations.taxonomies.queries import taxonomy_trees_of
from evalhub.accounts.roles import Right
from evalhub.analysis.selection import Filter, Selection
from evalhub.benchmarks import access
from evalhub.benchmarks.models import Run
from scoring.errors import InputError
from scoring.metric import Mask


def labels_of(selection: Selection) -> LabelQuerySet:
    """The labels that the visitor may see on the chosen systems, whatever the slice."""
    return _labels_on(selection, selection.results.runs.values())


def _labels_on(selection: Selection, runs: Iterable[Run]) -> LabelQuerySet:
    visible = visible_labels(selection.user, selection.eval_set, selection.rights)
    for session in selection.getlist("session"):
        visible = visible.filter(assignment__in=_deciding(selection, session))
    return visible.filter(prediction__run__in=runs)


def _deciding(selection: Selection, session_id: str) -> QuerySet[Assignment]:
    """The work that a session's report rests on: an item's adjudication where it has one, else its ratings."""
    access.require(selection.user, selection.eval_set.task, Right.MANAGE)
    sessions = {str(each.pk): each for each in selection.eval_set.sessions.filter(standing=False).only("eval_set")}
    if session_id not in sessions:
        raise InputError(f"This set has no session {session_id!r}. It has: {', '.join(sessions) or 'none'}.")
    work = counted(sessions[session_id].assignments.exclude(purpose=Assignment.Purpose.CHECK))
    return work.filter(~is_superseded())


def _session_mask(selection: Selection, session_id: str) -> Mask:
    mask = np.zeros(selection.eval_set.size, dtype=bool)
    mask[list(_deciding(selection, session_id).values_list("position", flat=True).distinct())] = True
    return mask


def labels_of_severity(selection: Selection) -> LabelQuerySet:
    return _of_severity(selection, labels_of(selection))


def _of_severity(selection: Selection, labels: LabelQuerySet) -> LabelQuerySet:
    for severity in selection.getlist("severity"):
        labels = labels.filter(severity__slug=severity)
    return labels


def labels_on_earlier_versions(selection: Selection) -> list[tuple[str, int]]:
    """The names of unseen earlier versions of the chosen systems that have labels, and how many."""
    shown = selection.results.runs.values()
    earlier = {
        run.pk: name
        for name, run in selection.runs.earlier.items()
        if run not in shown and any(run.system_id == other.system_id for other in shown)
    }
    labels = visible_labels(selection.user, selection.eval_set, selection.rights).filter(prediction__run__in=earlier)
    counts = dict(labels.values_list("prediction__run").annotate(Count("pk")))
    return [(name, counts[run]) for run, name in earlier.items() if run in counts]


def labels_on_other_systems(selection: Selection, positions: list[int]) -> list[str]:
    """Where a filter asks for labels, the systems with some on these examples that the page has left out by itself."""
    if not (selection.shows_a_few and any(map(selection.getlist, ("label", "severity", "session")))):
        return []
    others = {run.pk: name for name, run in selection.runs.newest.items() if name not in selection.results.runs}
    labels = visible_labels(selection.user, selection.eval_set, selection.rights)
    on_page = labels.filter(prediction__run__in=others, prediction__position__in=positions)
    labelled = set(on_page.values_list("prediction__run", flat=True))
    return [name for run, name in others.items() if run in labelled]


def _class_mask(selection: Selection, value: str) -> Mask:
    """`value` is `CLASS[:SYSTEM]`. With a `severity` too, both must hold for one and the same label."""
    slug, _, system = value.partition(":")
    access.require(selection.user, selection.eval_set.task, Right.LABEL)
    trees = taxonomy_trees_of(selection.eval_set).values()
    for severity in selection.getlist("severity"):
        _check("severity", severity, [known for tree in trees for known in tree.severities])
    runs = selection.runs.named_or_all(system)
    if selection.getlist("session") and not system:
        runs += selection.runs.earlier.values()  # A session stays with the versions that it rated.
    labels = _of_severity(selection, _labels_on(selection, runs))
    if slug != ANY_CLASS:
        _check("class", slug, [ANY_CLASS, *(known for tree in trees for known in tree.classes)])
        family = [error_class for tree in trees for error_class in tree.family(slug)]
        labels = labels.filter(pk__in=LabelClass.objects.filter(error_class__in=family).values("label"))
    mask = np.zeros(selection.eval_set.size, dtype=bool)
    mask[list(labels.values_list("prediction__position", flat=True).distinct())] = True
    return mask


def _severity_mask(selection: Selection, slug: str) -> Mask:
    """Beside a `label`, that filter has applied the severity already."""
    if selection.getlist("label"):
        return np.ones(selection.eval_set.size, dtype=bool)
    return _class_mask(selection, ANY_CLASS)


def _describe_class(value: str) -> str:
    slug, _, system = value.partition(":")
    return f"Label: {slug.replace('_', ' ')}" + (system and f" on {system}")


def _check(what: str, slug: str, known: list[str]) -> None:
    if slug not in known:
        raise InputError(f"This set has no error {what} named {slug!r}. It has: {', '.join(dict.fromkeys(known))}.")


FILTERS = [
    Filter(
        "session",
        _session_mask,
        lambda session_id: f"Rated in session {session_id}",
        "For managers: the examples rated in the session with this id, and only the labels that its report counts.",
    ),
    Filter("label", _class_mask, _describe_class),
    Filter("severity", _severity_mask, lambda slug: f"Severity: {slug}"),
]
