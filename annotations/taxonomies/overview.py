"""A taxonomy's classes as the rows of its page."""

from collections import defaultdict
from dataclasses import dataclass

from annotations.models import ErrorClass
from annotations.taxonomies.tree import TaxonomyTree


@dataclass(frozen=True)
class ClassRow:
    error_class: ErrorClass
    depth: int
    colour: str
    offered: bool
    # By the severity's name, the weights that differ from that severity's.
    weights: dict[str, str]
    # The slugs of its neighbours under the same parent, or empty.
    previous: str
    following: str


def class_rows(tree: TaxonomyTree) -> list[ClassRow]:
    siblings = defaultdict(list)
    for slug, each in tree.classes.items():
        siblings[each.parent_id].append(slug)
    neighbours = {
        slug: (previous, following)
        for slugs in siblings.values()
        for previous, slug, following in zip(["", *slugs], slugs, [*slugs[1:], ""], strict=False)
    }
    return [
        ClassRow(each, len(above), tree.colour(slug), slug in tree.offered, _weights(tree, slug), *neighbours[slug])
        for slug, (each, *above) in tree.lineages.items()
    ]


def _weights(tree: TaxonomyTree, slug: str) -> dict[str, str]:
    penalties = ((severity, tree.penalty([slug], key)) for key, severity in tree.severities.items())
    return {severity.name: f"{penalty:g}" for severity, penalty in penalties if penalty != severity.weight}
