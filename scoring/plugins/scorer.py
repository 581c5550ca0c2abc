"""The base class and the result of a scorer written for VizSeq."""

from collections.abc import Callable, Mapping, Sequence
from statistics import fmean
from typing import Any, NamedTuple

# One list of tags per example.
Tags = Sequence[Sequence[str]]


class VizSeqScore(NamedTuple):
    """Each part is `None` when it was not asked for. Unlike VizSeq's, nothing is rounded."""

    corpus_score: float | None = None
    sent_scores: list[float] | None = None
    group_scores: dict[str, float] | None = None

    @classmethod
    def make(
        cls,
        corpus_score: float | None = None,
        sent_scores: Sequence[float] | None = None,
        group_scores: Mapping[str, float] | None = None,
    ) -> "VizSeqScore":
        return cls(
            None if corpus_score is None else float(corpus_score),
            None if sent_scores is None else [float(score) for score in sent_scores],
            None if group_scores is None else {tag: float(score) for tag, score in group_scores.items()},
        )

    def to_dict(self) -> dict[str, Any]:
        return self._asdict()


class VizSeqScorer:
    """Subclasses define `score`. The names with an underscore are VizSeq's too, and its users' scorers call them."""

    def __init__(
        self,
        corpus_level: bool = True,
        sent_level: bool = False,
        n_workers: int | None = None,
        verbose: bool = False,
        extra_args: dict[str, Any] | None = None,
    ) -> None:
        self.corpus_level = corpus_level
        self.sent_level = sent_level
        self.n_workers = n_workers or 1
        self.verbose = verbose
        self.extra_args = extra_args

    def score(self, hypothesis: list[str], references: list[list[str]], tags: Tags | None = None) -> VizSeqScore:
        """`hypothesis[example]`, `references[stream][example]` and `tags[example]`."""
        raise NotImplementedError(f"{type(self).__name__} has no method `score`.")

    def _update_n_workers(self, n_samples: int | None = None) -> None:
        """Do nothing. Scorers written for VizSeq call this, but here the methods below start no processes."""

    @staticmethod
    def _unique(tags: Tags | None) -> set[str] | None:
        return None if tags is None else {tag for own in tags for tag in own}

    def _score_sentences_multiprocess(
        self, hypothesis: list[str], references: list[list[str]], sent_score_func: Callable[..., Sequence[float]]
    ) -> list[float]:
        return list(sent_score_func(hypothesis, references, extra_args=self.extra_args))

    def _score_multiprocess_averaged(
        self,
        hypothesis: list[str],
        references: list[list[str]],
        tags: Tags | None = None,
        sent_score_func: Callable[..., Sequence[float]] | None = None,
    ) -> VizSeqScore:
        """The means of the sentence scores that `sent_score_func(hypothesis, references, extra_args)` lists."""
        if sent_score_func is None:
            raise TypeError("sent_score_func is required.")
        scores = self._score_sentences_multiprocess(hypothesis, references, sent_score_func)
        by_tag: dict[str, list[float]] = {}
        for score, own in zip(scores, tags or (), strict=False):
            for tag in dict.fromkeys(own):
                by_tag.setdefault(tag, []).append(score)
        return VizSeqScore.make(
            fmean(scores) if self.corpus_level else None,
            scores if self.sent_level else None,
            None if tags is None else {tag: fmean(values) for tag, values in by_tag.items()},
        )
