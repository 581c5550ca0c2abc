"""What an error weighs under a session's taxonomy."""

from annotations.taxonomies.tree import TaxonomyTree
from scoring.human.weights import MQM_WEIGHTS, Weights, fold

MAJOR = "major"


class TaxonomyWeights(Weights):
    """The weights of a taxonomy, for spans whose classes are its paths."""

    def __init__(self, tree: TaxonomyTree) -> None:
        by_slug = {slug: severity.weight for slug, severity in tree.severities.items()}
        by_name = {fold(severity.name): severity.weight for severity in tree.severities.values()}
        # Raters choose by the name, so it counts for more than the slug.
        major = (by_slug | by_name).get(MAJOR, max(by_slug.values(), default=1))
        super().__init__((), major or MQM_WEIGHTS.major)
        self.tree = tree
        self.slugs = {tree.path(slug): slug for slug in tree.classes}

    def _look_up(self, path: str, severity: str) -> float:
        return self.tree.penalty([self.slugs[path]] if path else [], severity)
