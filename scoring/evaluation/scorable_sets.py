"""Which of the sets in some files `evalhub score` and `scoring.evaluate` score."""

from collections.abc import Sequence

from scoring.data import Dataset
from scoring.evaluation.needs import dataset_lacks, is_scorable, with_fed_metrics


def scorable_sets(sets: Sequence[Dataset]) -> tuple[list[Dataset], list[str]]:
    """With warnings about the others. If none can be scored, some are kept, so that scoring them says why."""
    fed = with_fed_metrics(sets, list(map(dataset_lacks, sets)))
    bare = [each for each in fed if not each.systems]
    # They may name the file that was meant as outputs.
    warnings = [warning for each in bare for warning in each.warnings]
    datasets = [each for each in fed if each.systems] or bare[:1]
    if bare and datasets[0].systems:
        names = ", ".join(each.name for each in bare)
        warnings.append(f"These sets have no system's outputs, and are not scored: {names}.")
    scorable, others = list(filter(is_scorable, datasets)), [each.name for each in datasets if not is_scorable(each)]
    if scorable and others:
        warnings.append(f"These sets have neither references nor scores, and are not scored: {', '.join(others)}.")
    return scorable or datasets, warnings
