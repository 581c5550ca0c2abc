"""The taxonomy that gives every imported error its class and its weight."""

import uuid
from collections.abc import Iterable, Iterator

from django.db import transaction

from annotations.models import ErrorClass, Taxonomy
from annotations.models.taxonomies import ANY_CLASS, MAX_CLASSES, MAX_DEPTH, MAX_NAME, MAX_SEVERITIES
from annotations.taxonomies.queries import as_edited_in
from annotations.taxonomies.slugs import class_key, free_slug
from annotations.taxonomies.tree import TaxonomyTree
from annotations.taxonomies.weights import MAJOR
from evalhub.benchmarks.models import EvalSet, Task
from scoring.errors import InputError
from scoring.human.formats.appraise import ESA_SEVERITIES
from scoring.human.ratings import ErrorSpan
from scoring.human.weights import CLASS_WEIGHTS, MQM_WEIGHTS, fold, is_weight, stated_weight

SLUG_PREFIX = "imported-"
_ESA_SLUG = f"{SLUG_PREFIX}esa"
_NO_SEVERITY = "unrated"


def severity_key(name: str) -> str:
    return fold(name) or _NO_SEVERITY


class TaxonomyNeeds:
    """The classes and severities that some spans use, with the weights that they must have."""

    def __init__(self, spans: Iterable[ErrorSpan], file: str, *, major: float | None = None) -> None:
        """`major` is the least weight of a major error, which agreement depends on."""
        self.severities: dict[str, float] = {}
        # By key: the class as first spelt, and its weight under each severity that it occurs with.
        self.classes: dict[str, tuple[str, dict[str, float]]] = {}
        distinct = {(span.classes, span.severity, repr(span.details.get(CLASS_WEIGHTS))): span for span in spans}
        for span in distinct.values():
            severity = severity_key(span.severity)
            self.severities.setdefault(severity, stated_weight(span, ""))
            for path in span.classes:
                weights = self.classes.setdefault(class_key(path), (path, {}))[1]
                weights.setdefault(severity, stated_weight(span, path))
            if len(self.classes) > MAX_CLASSES or len(self.severities) > MAX_SEVERITIES:
                raise InputError(f"has over {MAX_CLASSES:,} categories or {MAX_SEVERITIES} severities.", file=file)
        if major is not None:
            if not is_weight(major):
                raise InputError("states a weight that is not a number from 0 up.", file=file)
            self.severities.setdefault(MAJOR, major)
        for name in (*self.severities, *(path for path, _ in self.classes.values())):
            if len(name) > MAX_NAME or name.count("/") >= MAX_DEPTH:
                cause = f"{name[:40]!r} has over {MAX_NAME} characters or {MAX_DEPTH} levels, the limit."
                raise InputError(cause, file=file)

    def met_by(self, tree: TaxonomyTree) -> bool:
        classes, severities = class_slugs(tree), severity_slugs(tree)
        return all(
            key in severities and tree.penalty([], severities[key]) == weight for key, weight in self.severities.items()
        ) and all(
            key in classes and tree.penalty([classes[key]], severities[severity]) == weight
            for key, (_, weights) in self.classes.items()
            for severity, weight in weights.items()
        )


def class_slugs(tree: TaxonomyTree) -> dict[str, str]:
    return {class_key(tree.path(slug)): slug for slug in tree.classes}


def severity_slugs(tree: TaxonomyTree) -> dict[str, str]:
    """A name counts for more than another severity's slug."""
    by_name = {severity_key(each.name): slug for slug, each in tree.severities.items()}
    return {severity_key(slug): slug for slug in tree.severities} | by_name


@transaction.atomic
def taxonomy_for(needs: TaxonomyNeeds, eval_set: EvalSet) -> Taxonomy:
    """The task's MQM taxonomy where it will do; else the built-in one with the file's further classes and weights."""
    standard = TaxonomyTree(Taxonomy.objects.get(slug="mqm"))
    usual = as_edited_in(eval_set.task, standard.taxonomy)
    if needs.met_by(TaxonomyTree(usual)):
        return usual
    taxonomy = Taxonomy.objects.create(
        slug=f"{SLUG_PREFIX}{uuid.uuid4().hex[:8]}",
        name=f"MQM as in {eval_set.name}"[:MAX_NAME],
        task=eval_set.task,
        description="The MQM taxonomy with the further categories, severities and weights of an imported file.",
    )
    _add_severities(taxonomy, standard, needs)
    _add_classes(taxonomy, standard, needs)
    return taxonomy


def esa_taxonomy(task: Task, own: Taxonomy | None) -> Taxonomy:
    """A session's `own`, or else the one that all such sessions share, with each severity that an export may have."""
    described = {"name": "ESA", "description": "The severities of spans from Appraise, which have no classes."}
    taxonomy = own or as_edited_in(task, Taxonomy.objects.get_or_create(slug=_ESA_SLUG, defaults=described)[0])
    for order, slug in enumerate(ESA_SEVERITIES, 1):
        weight = MQM_WEIGHTS.of_class("", slug)
        values = {"name": slug.capitalize(), "weight": weight, "order": order, "hotkey": str(order) if weight else ""}
        taxonomy.severities.get_or_create(slug=slug, defaults=values)
    return taxonomy


def _add_severities(taxonomy: Taxonomy, standard: TaxonomyTree, needs: TaxonomyNeeds) -> None:
    left = dict(needs.severities)
    for slug, each in standard.severities.items():
        weight = left.pop(severity_key(each.name), each.weight)
        taxonomy.severities.create(slug=slug, name=each.name, hotkey=each.hotkey, order=each.order, weight=weight)
    used, last = set(standard.severities), max((each.order for each in standard.severities.values()), default=0)
    for order, (key, weight) in enumerate(left.items(), last + 1):
        taxonomy.severities.create(slug=free_slug(key, used), name=key.capitalize(), weight=weight, order=order)


def _add_classes(taxonomy: Taxonomy, standard: TaxonomyTree, needs: TaxonomyNeeds) -> None:
    made: dict[str, ErrorClass] = {}
    for slug, each in standard.classes.items():
        key = class_key(standard.path(slug))
        kept = {name: getattr(each, name) for name in ("slug", "name", "description", "colour", "hotkey", "order")}
        made[key] = taxonomy.classes.create(**kept, weights=each.weights, parent=made.get(key.rpartition("/")[0]))
    used, last = {ANY_CLASS, *standard.classes}, max((each.order for each in made.values()), default=0)
    for path, _ in needs.classes.values():
        parent = None
        for key, name in _levels(path):
            if key not in made:
                slug = free_slug(name, used)
                made[key] = taxonomy.classes.create(slug=slug, name=name, parent=parent, order=last + len(made))
            parent = made[key]
    tree = TaxonomyTree(taxonomy)
    severities = severity_slugs(tree)
    # Parents come first, so that each class is corrected for what it inherits.
    for key, slug in class_slugs(tree).items():
        for severity, weight in needs.classes.get(key, ("", {}))[1].items():
            if tree.penalty([slug], severities[severity]) != weight:
                tree.classes[slug].weights[severities[severity]] = weight
                tree.classes[slug].save(update_fields=["weights"])


def _levels(path: str) -> Iterator[tuple[str, str]]:
    names = path.split("/")
    return ((class_key("/".join(names[:depth])), name.strip()) for depth, name in enumerate(names, 1))
