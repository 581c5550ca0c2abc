from django.db.models import Q, QuerySet

from annotations.models import Taxonomy
from annotations.taxonomies.tree import TaxonomyTree
from evalhub.accounts.models import Visitor
from evalhub.benchmarks.models import EvalSet, Membership, Task
from scoring.errors import InputError


def readable_taxonomies(user: Visitor) -> QuerySet[Taxonomy]:
    """A task's own are for its members, as its labels are, even if the task is public."""
    if not user.is_authenticated:
        return Taxonomy.objects.filter(builtin=True)
    if user.is_superuser:
        return Taxonomy.objects.all()
    tasks = Membership.objects.filter(user__pk=user.pk, task__archived=False).values("task")
    return Taxonomy.objects.filter(Q(task=None) | Q(task__in=tasks))


def usable_taxonomies(task: Task) -> QuerySet[Taxonomy]:
    return Taxonomy.objects.filter(Q(task=None) | Q(task=task))


def get_taxonomy(task: Task, slug: str) -> Taxonomy:
    """The slug of a shared one means the task's copy of it, if it has one."""
    known = {taxonomy.slug: taxonomy for taxonomy in usable_taxonomies(task)}
    if slug not in known:
        raise InputError(f"There is no taxonomy named {slug!r}. There are: {', '.join(known)}.")
    return as_edited_in(task, known[slug])


def taxonomy_choices(task: Task) -> list[tuple[str, str]]:
    """Slugs and names. A copy goes by its original's slug, so that a form that was drawn before it stays valid."""
    offered = usable_taxonomies(task).exclude(copies__task=task).select_related("original")
    return [((each.original or each).slug, each.name) for each in offered]


def as_edited_in(task: Task, taxonomy: Taxonomy) -> Taxonomy:
    """The task's copy of a shared taxonomy, if it has one."""
    return task.taxonomies.filter(original=taxonomy).first() or taxonomy


def default_taxonomy(task: Task) -> Taxonomy:
    """That of its kind, as the task has edited it."""
    kind = task.get_kind()
    candidates = Taxonomy.objects.filter(Q(task=None, slug=kind.taxonomy) | Q(task=task, original__slug=kind.taxonomy))
    if chosen := max(candidates, key=lambda each: each.task_id is not None, default=None):
        return chosen
    raise InputError(
        f"The kind {kind.name!r} is labelled with the taxonomy {kind.taxonomy!r}, which does not exist. "
        "An administrator can add it in the admin."
    )


def editable_taxonomies(task: Task) -> list[Taxonomy]:
    """The task's default, then the others that it owns or its sessions use. A copy stands in for its original."""
    default = default_taxonomy(task)
    in_use = Q(task=task) | Q(task=None, sessions__eval_set__task=task, sessions__eval_set__ready=True)
    return [default, *Taxonomy.objects.filter(in_use).exclude(copies__task=task).exclude(pk=default.pk).distinct()]


def standing_taxonomy(eval_set: EvalSet) -> Taxonomy:
    """Its standing session's; before the first label, its task's default."""
    chosen = Taxonomy.objects.filter(sessions__eval_set=eval_set, sessions__standing=True).first()
    return chosen or default_taxonomy(eval_set.task)


def taxonomy_trees_of(eval_set: EvalSet) -> dict[int, TaxonomyTree]:
    """By taxonomy id, every one that a label of this set can have. The standing one is first."""
    standing = standing_taxonomy(eval_set).pk
    trees = TaxonomyTree.load(pk__in=[standing, *eval_set.sessions.values_list("taxonomy", flat=True)])
    return {standing: trees[standing], **trees}
