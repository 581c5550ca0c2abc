"""How a round of a dialog and a TREC query are kept in an `Example`, and a ranking in an `Output`."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from scoring.data import JUDGED, Example, Output

# Keys of `Example.facts`. Long lists of texts are one string, which loads several times as fast.
CANDIDATES = "candidates"
TRUTH = "truth"
RELEVANCE = "relevance"
QRELS = "qrels"
# Keys of `Output.data`.
RANKS = "ranks"
DOCUMENTS = "documents"


def is_query(example: Example) -> bool:
    """A TREC query. Any other example is a round of a dialog."""
    return QRELS in example.facts


def key_of(example: Example) -> dict[str, int]:
    """A round as VisDial's files name it."""
    return {name: example.facts[name] for name in ("image_id", "round_id")}


def candidates(example: Example) -> list[str]:
    return example.facts[CANDIDATES].split("\n")


def count_candidates(example: Example) -> int:
    return example.facts[CANDIDATES].count("\n") + 1


def relevance(example: Example) -> Sequence[float]:
    """Each candidate's relevance, or nothing for a round without dense annotations.

    Judgments from a session take precedence over those from a file.
    """
    return example.facts.get(JUDGED) or example.facts.get(RELEVANCE, ())


def ranked(example: Example, ranks: list[int]) -> Output:
    """Make an output whose text is the top answer, and whose data is the round's entry in a submission."""
    return Output(candidates(example)[ranks.index(1)], {**key_of(example), RANKS: ranks})


def ranks_of(scores: Sequence[float]) -> list[int]:
    """The highest score is ranked 1. Among equals the lower index wins."""
    order = np.argsort(-np.asarray(scores, dtype=np.float64), kind="stable")
    return (order.argsort() + 1).tolist()


def documents(output: Output) -> list[str]:
    return output.data[DOCUMENTS].split() if output.data else []


def hits(example: Example, output: Output) -> list[tuple[int, int]]:
    """The rank and grade of each relevant document that was retrieved, best first. A round has its true answer."""
    if not is_query(example):
        return [(output.data[RANKS][example.facts[TRUTH]], 1)] if output.data else []
    grades = example.facts[QRELS]
    return [(rank, grades[name]) for rank, name in enumerate(documents(output), 1) if grades.get(name, 0) > 0]


def relevant_grades(example: Example) -> list[int]:
    """The grades of the relevant documents, highest first."""
    if not is_query(example):
        return [1]
    return sorted((grade for grade in example.facts[QRELS].values() if grade > 0), reverse=True)


def ndcg(gains: Iterable[tuple[int, float]], ideal: Sequence[float], cutoff: float = math.inf) -> float:
    """The NDCG of (rank, gain) pairs, given all gains in falling order. It is 0 if nothing can be gained."""

    def discounted(pairs: Iterable[tuple[int, float]]) -> float:
        return sum(gain / math.log2(rank + 1) for rank, gain in pairs if rank <= cutoff)

    best = discounted(enumerate(ideal, 1))
    return discounted(gains) / best if best else 0.0


def dense_ndcg(shares: Sequence[float], ranks: Sequence[int]) -> float | None:
    """VisDial's NDCG, which is cut off at the number of relevant candidates. It is `None` if there are none."""
    ideal = sorted(filter(None, shares), reverse=True)
    return ndcg(zip(ranks, shares, strict=True), ideal, len(ideal)) if ideal else None
