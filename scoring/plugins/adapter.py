"""A user's scorer as a metric. A row holds its sentence score and 1.

Where the corpus score is not the mean of those, the matrix also keeps the texts, and a slice is scored by calling the
scorer on its examples.
"""

import inspect
import json
import logging
import math
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from scoring.data import Output
from scoring.errors import InputError
from scoring.metric import Floats, Gold, Mask, Measure, Metric, Statistics, ratio
from scoring.plugins.scorer import VizSeqScore
from scoring.version import __version__

logger = logging.getLogger(__name__)

# Per example: the output, then its references.
Texts = Sequence[Sequence[str]]
# The tolerance allows for a mean that was taken in single precision.
_SAME = 1e-6


@dataclass(frozen=True, kw_only=True)
class OwnMetric(Metric):
    kinds = ("generation",)
    # What was decorated: a subclass of `VizSeqScorer`, or a function.
    scorer: ClassVar[Callable[..., Any]]
    higher_is_better: ClassVar[bool]
    decimals: ClassVar[int]

    extra_args: dict[str, Any] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        if not isinstance(self.extra_args, dict):
            raise InputError(f"{self.name}'s option extra_args must be an object, not {self.extra_args!r}.")

    @property
    def measures(self) -> tuple[Measure, ...]:
        return (Measure(self.name, self.label, _mean, None, self._of_slice, self.higher_is_better, self.decimals),)

    def statistics(self, gold: Gold, outputs: Sequence[Output], threads: int = 1) -> Statistics:
        return self.evaluate(gold, outputs, threads)

    def evaluate(self, gold: Gold, outputs: Sequence[Output | None], threads: int = 1) -> Statistics:
        """The scorer never sees an example that the system left out."""
        covered = np.array([output is not None for output in outputs], dtype=bool)
        rows = np.column_stack([np.zeros(len(covered)), covered])
        texts = [[output.text, *each.references] for each, output in zip(gold.examples, outputs, strict=True) if output]
        if not texts:
            return Statistics(rows, covered)
        corpus, sentences = self._score(texts, threads)
        rows[covered, 0] = sentences
        if math.isclose(corpus, sentences.mean(), rel_tol=_SAME, abs_tol=_SAME**2):
            return Statistics(rows, covered)
        kept = np.frombuffer(json.dumps(texts, ensure_ascii=False).encode(), dtype=np.uint8)
        return Statistics(rows, covered, {"corpus": np.array(corpus), "texts": kept})

    def signature(self, gold: Gold) -> str:
        scorer = type(self).scorer
        arguments = f"|args:{json.dumps(self.extra_args, sort_keys=True, default=repr)}" if self.extra_args else ""
        return (
            f"scorer:{scorer.__module__}.{getattr(scorer, '__name__', self.name)}{arguments}|by:evalhub-{__version__}"
        )

    def _of_slice(self, statistics: Statistics, chosen: Mask) -> float:
        wanted = chosen[statistics.covered]
        if wanted.all():
            return float(statistics.detail["corpus"])
        texts = json.loads(statistics.detail["texts"].tobytes())
        try:
            return self._score([texts[at] for at in np.flatnonzero(wanted)], 1)[0]
        except InputError as error:
            logger.warning("On a slice: %s", error)
            return math.nan

    def _score(self, texts: Texts, threads: int) -> tuple[float, Floats]:
        hypothesis, *references = map(list, zip_longest(*texts, fillvalue=""))
        try:
            result = self._call(hypothesis, references, threads)
        except (Exception, SystemExit) as error:
            raise InputError(f"The metric {self.name!r} failed: {describe(error)}") from error
        try:
            return _checked(result, len(texts))
        except (TypeError, ValueError) as error:
            raise InputError(f"The metric {self.name!r} gave a result that cannot be used: {error}.") from error

    def _call(self, hypothesis: list[str], references: list[list[str]], threads: int) -> Any:
        scorer = type(self).scorer
        if isinstance(type(self).scorer, type):
            made = scorer(corpus_level=True, sent_level=True, n_workers=threads, extra_args=self.extra_args or None)
            return made.score(hypothesis, references)
        offered = {"n_processes": threads, "verbose": False}
        taken = {name: value for name, value in offered.items() if name in inspect.signature(scorer).parameters}
        return scorer(hypothesis, references, **{**taken, **self.extra_args})


def describe(error: BaseException) -> str:
    """An error in a user's code, on one line that names the place."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = "" if frame.filename.startswith("<") else f" ({Path(frame.filename).name}, line {frame.lineno})"
    return f"{type(error).__name__}: {error}{place}"


def _checked(result: Any, examples: int) -> tuple[float, Floats]:
    """The corpus score, and the sentence scores: NaN if there are none."""
    if isinstance(result, VizSeqScore):
        result = result[:2]
    if isinstance(result, int | float | np.number):
        result = (result, None)
    if not isinstance(result, tuple) or len(result) != 2 or all(part is None for part in result):
        raise TypeError("it must return (corpus score, sentence scores), of which one may be None")
    corpus, listed = result
    sentences = np.full(examples, np.nan) if listed is None else np.array([float(score) for score in listed])
    if len(sentences) != examples:
        raise ValueError(f"{len(sentences):,} sentence scores for {examples:,} examples")
    if listed is not None and not np.isfinite(sentences).all():
        at = int(np.isfinite(sentences).argmin())
        raise ValueError(f"the score of example {at + 1:,} is {sentences[at]}")
    corpus = float(sentences.mean() if corpus is None else corpus)
    if not math.isfinite(corpus):
        raise ValueError(f"the corpus score is {corpus}")
    return corpus, sentences


def _mean(totals: Floats) -> Floats:
    return ratio(totals[..., 0], totals[..., 1])
