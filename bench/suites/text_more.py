"""The other text metrics on WMT24 en-de, one system and one reference, one thread, CPU time."""

import math
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import fmean, median
from typing import Any, NamedTuple

import scoring
from bench import text_oracles as oracles
from bench.figures import Figure
from bench.suites.text import ROUNDS, time_on_fresh_text, wmt_files
from scoring.text.signature import JIWER, NLTK, PYCOCOEVALCAP, ROUGE_SCORE
from scoring.text.stems import stem
from scoring.text.warmup import compile_kernels
from scoring.text.wordnet import load_wordnet


class Contest(NamedTuple):
    metric: str
    peer: str
    # Gives the corpus score, or the sentence scores that it is the mean of.
    oracle: Callable[[list[str], list[list[str]]], Any]
    target: float
    peer_rounds: int = ROUNDS


def _wer(predictions: list[str], references: list[list[str]]) -> float:
    return 100 * oracles.word_errors(predictions, [only for (only,) in references]).wer


def _cer(predictions: list[str], references: list[list[str]]) -> float:
    return 100 * oracles.character_errors(predictions, [only for (only,) in references]).cer


CONTESTS = (
    Contest("nist", NLTK, oracles.nist, 10),
    Contest("gleu", NLTK, oracles.gleu, 10),
    Contest("ribes", NLTK, oracles.ribes, 10, peer_rounds=1),
    Contest("meteor", NLTK, oracles.meteor, 3),
    *(Contest(name, ROUGE_SCORE, partial(oracles.rouge, name), 10) for name in ("rouge_1", "rouge_2")),
    Contest("rouge_l", ROUGE_SCORE, partial(oracles.rouge, "rouge_l"), 100),
    Contest("cider", PYCOCOEVALCAP, oracles.cider, 10),
    Contest("wer", JIWER, _wer, 3),
    Contest("cer", JIWER, _cer, 3),
)


def run(data: Path) -> Iterator[Figure]:
    files = wmt_files(data)
    compile_kernels()
    # Neither side's time includes opening WordNet.
    oracles.nltk_wordnet()
    load_wordnet()
    for contest in CONTESTS:
        ours, theirs = [], []
        for turn in range(ROUNDS):
            _forget_words()
            ours.append(time_on_fresh_text(partial(_evalhub, contest.metric), *files))
            if turn < contest.peer_rounds:
                theirs.append(time_on_fresh_text(partial(_peer, contest), *files))
        yield Figure(
            name=contest.metric,
            seconds=median(seconds for seconds, _ in ours),
            peer=contest.peer,
            peer_seconds=median(seconds for seconds, _ in theirs),
            target=contest.target,
            same_result=all(math.isclose(score, theirs[0][1], abs_tol=1e-9) for _, score in ours),
        )


def _forget_words() -> None:
    """Ours alone: nltk keeps the senses that it has read from one round to the next."""
    stem.cache_clear()
    load_wordnet().synonyms.cache_clear()


def _evalhub(metric: str, predictions: list[str], references: list[str]) -> float:
    # rouge-score is timed with its own tokeniser, which is its fastest.
    options: dict[str, Any] = {"alphabet": "ascii"} if metric in oracles.ROUGE_TYPES else {}
    with warnings.catch_warnings(action="ignore"):
        return scoring.score(metric, predictions, references, threads=1, **options).corpus


def _peer(contest: Contest, predictions: list[str], references: list[str]) -> float:
    result = contest.oracle(predictions, [[reference] for reference in references])
    return fmean(result) if isinstance(result, list) else result
