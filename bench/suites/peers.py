"""The fastest packages on PyPI, all in Rust, on WMT24 en-de: one system and one reference, one thread, CPU time."""

import os
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from importlib.metadata import version
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple, cast

import bleuscore
import fast_rouge
import fastchrf
import numpy as np
import werx

import scoring
from bench.figures import Figure
from bench.suites.text import time_on_fresh_text, wmt_files
from scoring.text.warmup import compile_kernels

ROUNDS = 15


class Contest(NamedTuple):
    metric: str
    package: str
    # Gives the corpus score, or a list of sentence scores.
    peer: Callable[[list[str], list[str]], Any]
    target: float
    options: dict[str, Any] = {}


def _bleu(predictions: list[str], references: list[str]) -> float:
    return 100 * cast(float, bleuscore.compute([[each] for each in references], predictions)["bleu"])


def _chrf(predictions: list[str], references: list[str]) -> list[float]:
    scores = fastchrf.pairwise_chrf([[each] for each in predictions], [[each] for each in references])
    return [score for ((score,),) in scores]


def _rouge_l(predictions: list[str], references: list[str]) -> list[float]:
    return [100 * score for score in fast_rouge.score_batch_flat(references, predictions).rougeL_fmeasure]


def _wer(predictions: list[str], references: list[str]) -> float:
    return 100 * werx.wer(references, predictions)


CONTESTS = (
    Contest("bleu", "bleuscore", _bleu, 2),
    Contest("chrf", "fastchrf", _chrf, 12),
    Contest("rouge_l", "rouge-rust", _rouge_l, 3, {"alphabet": "ascii"}),
    Contest("wer", "werx", _wer, 3),
)


def run(data: Path) -> Iterator[Figure]:
    # The peers read this when they first score.
    os.environ["RAYON_NUM_THREADS"] = "1"
    files = wmt_files(data)
    compile_kernels()
    for contest in CONTESTS:
        ours, theirs = [], []
        for _ in range(ROUNDS):
            ours.append(time_on_fresh_text(partial(_evalhub, contest), *files))
            theirs.append(time_on_fresh_text(contest.peer, *files))
        result, expected = ours[0][1], theirs[0][1]
        found = result.sentences if isinstance(expected, list) else result.corpus
        yield Figure(
            name=contest.metric,
            seconds=median(seconds for seconds, _ in ours),
            peer=f"{contest.package} {version(contest.package)}",
            peer_seconds=median(seconds for seconds, _ in theirs),
            target=contest.target,
            same_result=np.allclose(found, expected, rtol=0, atol=1e-9),
        )


def _evalhub(contest: Contest, predictions: list[str], references: list[str]) -> scoring.Result:
    with warnings.catch_warnings(action="ignore"):
        return scoring.score(contest.metric, predictions, references, threads=1, **contest.options)
