"""The reasons that scores give for the examples of a page. Whoever may not see the gold gets no examples."""

from collections import defaultdict
from collections.abc import Sequence

from evalhub.analysis.results import Results
from evalhub.benchmarks.models import Reason, Score


def _shown_scores(results: Results) -> list[tuple[str, str, Score]]:
    """Each with its system and the name of its measure."""
    return [
        (system, measure.name, score)
        for measure in results.headlines
        for system in results.runs
        if (score := results.score(system, measure))
    ]


def has_reasons(results: Results) -> bool:
    return Reason.objects.filter(score__run__in=results.runs.values()).exists()


def scores_with_reasons(results: Results) -> list[str]:
    stored = Reason.objects.filter(score__run__in=results.runs.values())
    explained = set(stored.order_by().values_list("score", flat=True).distinct())
    return list(dict.fromkeys(name for _, name, score in _shown_scores(results) if score.pk in explained))


def reasons_at(results: Results, positions: Sequence[int]) -> dict[tuple[str, int], dict[str, str]]:
    """By system and position, and then by the score's name."""
    stored = Reason.objects.filter(score__run__in=results.runs.values(), position__in=positions)
    by_score = defaultdict(list)
    for score_id, position, text in stored.values_list("score", "position", "text"):
        by_score[score_id].append((position, text))
    found: dict[tuple[str, int], dict[str, str]] = defaultdict(dict)
    for system, name, score in _shown_scores(results):
        for position, text in by_score[score.pk]:
            found[system, position][name] = text
    return found
