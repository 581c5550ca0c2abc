"""A task never changes a shared taxonomy. Its first edit makes a copy, which takes the original's place there."""

from django.core.exceptions import ValidationError

from annotations.models import AnnotationSession, ErrorClass, ErrorLabel, LabelClass, Taxonomy
from annotations.models.taxonomies import MAX_NAME
from annotations.taxonomies.queries import as_edited_in
from annotations.taxonomies.slugs import free_slug
from annotations.taxonomies.tree import TaxonomyTree
from evalhub.accounts.models import Visitor
from evalhub.benchmarks import history
from evalhub.benchmarks.models import Task


def own_taxonomy(*, task: Task, taxonomy: Taxonomy, by: Visitor) -> Taxonomy:
    """Call it in a transaction, which then holds the task. The copy keeps all slugs, so open pages go on working."""
    Task.objects.select_for_update(no_key=True).get(pk=task.pk)
    taxonomy = as_edited_in(task, taxonomy)
    if taxonomy.task_id == task.pk:
        return taxonomy
    sessions = AnnotationSession.objects.filter(eval_set__in=task.sets.all(), taxonomy=taxonomy)
    if sessions.filter(eval_set__ready=False).exists():
        raise ValidationError("Ratings are being imported into this task. Try again when that has finished.")
    # Whoever writes a label holds its session, and reads the session's taxonomy only then.
    moving = list(sessions.select_for_update(no_key=True).order_by("pk").values_list("pk", flat=True))
    original, own = TaxonomyTree(taxonomy), _copy(taxonomy, task)
    _move(moving, original, TaxonomyTree(own))
    history.record(task, history.Subject.TAXONOMY, f"Copied {taxonomy} as {own}, for this task alone", by=by)
    return own


def _copy(original: Taxonomy, task: Task) -> Taxonomy:
    own = Taxonomy.objects.create(
        slug=free_slug(f"{original.slug} {task.slug}", set(Taxonomy.objects.values_list("slug", flat=True))),
        name=f"{original.name} for {task.name}"[:MAX_NAME],
        description=original.description,
        task=task,
        original=original,
    )
    tree = TaxonomyTree(original)
    for severity in tree.severities.values():
        severity.pk, severity.taxonomy = None, own
        severity.save()
    copies: dict[int | None, ErrorClass] = {}
    for each in tree.classes.values():
        copies[each.pk] = each
        each.pk, each.taxonomy, each.parent = None, own, copies.get(each.parent_id)
        each.save()
    return own


def _move(sessions: list[int], original: TaxonomyTree, own: TaxonomyTree) -> None:
    """Deleted labels move too, since they can be restored. No label gets a new version: each says what it said."""
    labels = ErrorLabel.objects.filter(assignment__session__in=sessions)
    for slug, severity in original.severities.items():
        labels.filter(severity=severity).update(severity=own.severities[slug])
    for slug, error_class in original.classes.items():
        LabelClass.objects.filter(label__in=labels, error_class=error_class).update(error_class=own.classes[slug])
    AnnotationSession.objects.filter(pk__in=sessions).update(taxonomy=own.taxonomy)
