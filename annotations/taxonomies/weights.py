"""What an error weighs under a session's taxonomy."""

from annotations.taxonomies.tree import TaxonomyTree
from scoring.human.weights import MQM_WEIGHTS, Weights


class TaxonomyWeights(Weights):
    """The weights of a taxonomy, for spans whose classes are its paths."""

    def __init__(self, tree: TaxonomyTree) -> None:
        heaviest = max((severity.weight for severity in tree.severities.values()), default=1)
        major = tree.severities["major"].weight if "major" in tree.severities else heaviest
        super().__init__((), major or MQM_WEIGHTS.major)
        self.tree = tree
        self.slugs = {tree.path(slug): slug for slug in tree.classes}

    def _look_up(self, path: str, severity: str) -> float:
        return self.tree.penalty([self.slugs[path]] if path else [], severity)
