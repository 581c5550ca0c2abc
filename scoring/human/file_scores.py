"""The human scores of a file of ratings that is scored without being stored."""

from collections.abc import Sequence

from scoring.errors import InputError
from scoring.human.formats.records import RatedDataset
from scoring.human.metrics.human import Human, human_statistics
from scoring.human.metrics.model_labelled import ModelLabelled
from scoring.human.model_labelled import by_model, kept_suggesters
from scoring.human.ratings import ADJUDICATION, COMPARISONS, Rating
from scoring.human.scores import given_score, item_scores
from scoring.human.weights import stated_penalty
from scoring.metric import Statistics


def human_scores(dataset: RatedDataset) -> dict[Human, dict[str, Statistics]]:
    """For each session its measure, and a matrix for each system. A model's ratings make a measure of their own.

    Labels from an examples page are no sample.
    """
    from scoring.human.formats.sessions import by_session

    scores: dict[Human, dict[str, Statistics]] = {}
    taken = set()
    for session, ratings in by_session(dataset.rated.ratings, dataset.file):
        if session.standing:
            continue
        if any(COMPARISONS in rating.details for rating in ratings):
            raise InputError("holds preferences between outputs. Import it to see their win rates.", file=dataset.file)
        is_scored = any(rating.score is not None for rating in ratings)
        name, title = ("score", "Human score") if is_scored else ("mqm", "MQM")
        if name in taken:
            name, title = f"{name}_{session.id}", f"{title} · {session.name}"
        taken.add(name)
        swayed = sum(bool(kept_suggesters(rating.details)) for rating in ratings)
        human = Human(measure=name, title=title, higher_is_better=is_scored, swayed=swayed)
        for model, own in by_model(ratings).items():
            values = item_scores(_final(own), given_score if is_scored else stated_penalty)
            scores[ModelLabelled.beside(human, model) if model else human] = {
                system.name: human_statistics(values.get(in_file.name, {}), len(dataset.examples))
                for system, in_file in zip(dataset.systems, dataset.rated.dataset.systems, strict=True)
            }
    if not scores and not dataset.reference_names:
        raise InputError("holds only labels from an examples page, which make no score.", file=dataset.file)
    return scores


def _final(ratings: Sequence[Rating]) -> list[Rating]:
    """An item's adjudication where it has one, else its ratings."""
    settled = {rating.item for rating in ratings if rating.details.get(ADJUDICATION)}
    return [rating for rating in ratings if rating.item not in settled or rating.details.get(ADJUDICATION)]
