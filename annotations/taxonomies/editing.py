"""Changing a taxonomy. Nothing here deletes a class or changes a slug, so labels and open pages keep their meaning."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q

from annotations.models import AnnotationSession, ErrorClass, Severity, Taxonomy
from annotations.models.taxonomies import ANY_CLASS, MAX_SEVERITIES
from annotations.rating.protocols.registry import protocol_of
from annotations.sessions.results.scores import refresh_scores
from annotations.taxonomies import rules
from annotations.taxonomies.copying import own_taxonomy
from annotations.taxonomies.history import changes
from annotations.taxonomies.slugs import free_slug
from annotations.taxonomies.tree import TaxonomyTree
from evalhub.accounts.models import Visitor
from evalhub.accounts.roles import Right
from evalhub.benchmarks import access, history
from evalhub.benchmarks.models import Task
from scoring.human.weights import fold


@dataclass
class Edit:
    """`before` is the taxonomy as it was. The rest is filled in when the edit is done."""

    before: TaxonomyTree
    changes: list[str] = field(default_factory=list)
    rescored: list[AnnotationSession] = field(default_factory=list)


@contextmanager
def changing(taxonomy: Taxonomy, *, by: Visitor) -> Iterator[Edit]:
    """Every edit is made inside this, which writes the tasks' history and has their scores computed again."""
    with transaction.atomic():
        edit = Edit(TaxonomyTree(Taxonomy.objects.select_for_update(no_key=True).get(pk=taxonomy.pk)))
        yield edit
        after = TaxonomyTree(taxonomy)
        edit.changes = list(changes(edit.before, after))
        for task in Task.objects.filter(Q(taxonomies=taxonomy) | Q(sets__sessions__taxonomy=taxonomy)).distinct():
            for text in edit.changes:
                history.record(task, history.Subject.TAXONOMY, f"{text} in {taxonomy}", by=by)
        if _weighs_otherwise(edit.before, after):
            edit.rescored = weighed_sessions(taxonomy)
            for session in edit.rescored:
                refresh_scores(session=session)


def weighed_sessions(taxonomy: Taxonomy, **lookup: Any) -> list[AnnotationSession]:
    """Those whose scores rest on its weights."""
    sessions = taxonomy.sessions.filter(standing=False, eval_set__ready=True, **lookup).select_related("eval_set__task")
    return [each for each in sessions.defer("positions", "frame").order_by("pk") if protocol_of(each).weighs_errors]


def _weighs_otherwise(before: TaxonomyTree, after: TaxonomyTree) -> bool:
    """A class inherits weights, so moving it can change them. The first severity is that of a label without one."""

    def penalties(tree: TaxonomyTree) -> dict[tuple[int | None, int | None], float]:
        classes: dict[int | None, list[str]] = {None: [], **{each.pk: [slug] for slug, each in tree.classes.items()}}
        severities: dict[int | None, str] = {None: "", **{each.pk: slug for slug, each in tree.severities.items()}}
        return {
            (row, column): tree.penalty(classes[row], severities[column]) for row in classes for column in severities
        }

    now = penalties(after)
    return any(now.get(cell, penalty) != penalty for cell, penalty in penalties(before).items())


@contextmanager
def _changing_own(task: Task, taxonomy: Taxonomy, by: Visitor) -> Iterator[tuple[TaxonomyTree, Edit]]:
    """An edit that is refused, or that changes nothing, leaves no copy behind."""
    access.require(by, task, Right.MANAGE)
    with transaction.atomic():
        own = own_taxonomy(task=task, taxonomy=taxonomy, by=by)
        with changing(own, by=by) as edit:
            yield TaxonomyTree(own), edit
        if not edit.changes:
            transaction.set_rollback(True)


def save_class(
    *,
    task: Task,
    taxonomy: Taxonomy,
    slug: str | None,
    by: Visitor,
    parent: str | None = None,
    weights: Mapping[str, float | None] | None = None,
    **fields: Any,
) -> Edit:
    """Without `slug` it adds a class. What is not given stays as it is.

    `parent` is a slug, or empty for the top level. A weight of `None` is inherited again.
    """
    with _changing_own(task, taxonomy, by) as (tree, edit):
        if slug is None:
            used = {ANY_CLASS, *tree.classes}
            row = ErrorClass(taxonomy=tree.taxonomy, slug=free_slug(fields["name"], used))
        else:
            (row,) = tree.get_classes([slug])
        if slug is None or parent is not None:
            row.parent = tree.get_classes([parent])[0] if parent else None
            row.order = max((each.order for each in tree.classes.values()), default=0) + 1
        for name, value in fields.items():
            setattr(row, name, value)
        row.weights = {key: value for key, value in {**row.weights, **(weights or {})}.items() if value is not None}
        row.full_clean()
        others = [each for each in tree.classes.values() if each is not row]
        for other in others:
            if fields.get("hotkey") and other.hotkey == row.hotkey and other.slug not in tree.offered:
                other.hotkey = ""
                other.save(update_fields=["hotkey"])
        rules.check_hotkeys([*others, row])
        rules.check_tree([*others, row])
        row.save()
    return edit


def put_before(*, task: Task, taxonomy: Taxonomy, slug: str, sibling: str, by: Visitor) -> Edit:
    """Naming both classes means the same on a page that has gone stale, and when it is sent twice."""
    with _changing_own(task, taxonomy, by) as (tree, edit):
        row, following = (tree.get_classes([each])[0] for each in (slug, sibling))
        if row.parent_id != following.parent_id or row is following:
            raise ValidationError(f"{row} and {following} are no longer side by side, so nothing was moved.")
        siblings = [each for each in tree.classes.values() if each.parent_id == row.parent_id and each is not row]
        siblings.insert(siblings.index(following), row)
        for order, each in enumerate(siblings):
            each.order = order
        ErrorClass.objects.bulk_update(siblings, ["order"])
    return edit


def save_severity(*, task: Task, taxonomy: Taxonomy, slug: str | None, by: Visitor, **fields: Any) -> Edit:
    """Without `slug` it adds a severity. That comes last, since the first is the default."""
    with _changing_own(task, taxonomy, by) as (tree, edit):
        others = [each for each in tree.severities.values() if each.slug != slug]
        row = tree.get_severity(slug or "") or Severity(
            taxonomy=tree.taxonomy,
            slug=free_slug(fields["name"], set(tree.severities)),
            order=max((each.order for each in others), default=0) + 1,
        )
        for name, value in fields.items():
            setattr(row, name, value)
        row.full_clean()
        if len(others) >= MAX_SEVERITIES:
            raise ValidationError(f"A taxonomy has at most {MAX_SEVERITIES} severities.")
        if fold(row.name) in {fold(each.name) for each in others}:
            raise ValidationError(f"Another severity is named {row}.")
        rules.check_hotkeys([*others, row])
        row.save()
        if slug is None and row.weight:
            _keep_fixed_weights(tree, row)
    return edit


def _keep_fixed_weights(tree: TaxonomyTree, added: Severity) -> None:
    """A class that costs the same at every severity, as a source issue costs 0, does so at a new one too."""
    weighty = [slug for slug, each in tree.severities.items() if each.weight]
    for each in tree.classes.values():
        own = {each.weights.get(slug) for slug in weighty}
        if len(own) == 1 and None not in own:
            each.weights[added.slug] = own.pop()
            each.save(update_fields=["weights"])


def set_weights(*, task: Task, taxonomy: Taxonomy, weights: Mapping[str, float], by: Visitor) -> Edit:
    """By the severities' slugs. Those that are not named keep theirs."""
    with _changing_own(task, taxonomy, by) as (tree, edit):
        for slug, weight in weights.items():
            if severity := tree.get_severity(slug):
                severity.weight = weight
                severity.full_clean()
                severity.save(update_fields=["weight"])
    return edit
