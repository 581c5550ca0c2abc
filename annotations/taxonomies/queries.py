from annotations.models import Taxonomy
from annotations.taxonomies.tree import TaxonomyTree
from evalhub.benchmarks.models import EvalSet
from scoring.errors import InputError


def standing_taxonomy(eval_set: EvalSet) -> Taxonomy:
    """Its standing session's; before the first label, that of its kind."""
    chosen = Taxonomy.objects.filter(sessions__eval_set=eval_set, sessions__standing=True).first()
    kind = eval_set.task.get_kind()
    chosen = chosen or Taxonomy.objects.filter(slug=kind.taxonomy).first()
    if chosen is None:
        raise InputError(
            f"The kind {kind.name!r} is labelled with the taxonomy {kind.taxonomy!r}, which does not exist. "
            "An administrator can add it in the admin."
        )
    return chosen


def taxonomy_trees_of(eval_set: EvalSet) -> dict[int, TaxonomyTree]:
    """By taxonomy id, every one that a label of this set can have. The standing one is first."""
    standing = standing_taxonomy(eval_set).pk
    trees = TaxonomyTree.load(pk__in=[standing, *eval_set.sessions.values_list("taxonomy", flat=True)])
    return {standing: trees[standing], **trees}
