"""Exact match and token F1 on Natural Questions, ROUGE-Lsum on WMT24 en-de by sentence. One thread, CPU time."""

import json
import math
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import fmean, median
from typing import Any

import scoring
from bench import text_oracles
from bench.figures import Figure, cpu_seconds
from bench.suites.text import ROUNDS, lines_of, wmt_files
from scoring.text.signature import ROUGE_SCORE, TORCHMETRICS
from scoring.text.stems import stem
from scoring.text.warmup import compile_kernels

Texts = tuple[list[str], list[list[str]]]

TARGET = 10
_BETWEEN_SENTENCES = re.compile(r"(?<=[.!?]) +")


def run(data: Path) -> Iterator[Figure]:
    from bench.answer_oracles import TOLERANCE, answer_scores

    compile_kernels()
    for metric in ("exact_match", "token_f1"):
        texts = partial(_answers, data)
        yield _figure(metric, texts, TORCHMETRICS, partial(_one_of, answer_scores, metric), TOLERANCE)
    for use_stemmer in (False, True):
        texts, oracle = partial(_summaries, data), partial(_rouge_lsum, use_stemmer)
        yield _figure("rouge_lsum", texts, ROUGE_SCORE, oracle, 1e-9, lang="en", use_stemmer=use_stemmer)


def _figure(
    metric: str, read: Callable[[], Texts], peer: str, oracle: Callable[..., float], tolerance: float, **options: Any
) -> Figure:
    """Each round reads the texts again, so that nothing is remembered of them."""
    ours, theirs = [], []
    for _ in range(ROUNDS):
        stem.cache_clear()
        ours.append(cpu_seconds(partial(scoring.score, metric, *read(), threads=1, **options)))
        theirs.append(cpu_seconds(partial(oracle, *read())))
    return Figure(
        name=f"{metric}, stemmed" if options.get("use_stemmer") else metric,
        seconds=median(seconds for seconds, _ in ours),
        peer=peer,
        peer_seconds=median(seconds for seconds, _ in theirs),
        target=TARGET,
        same_result=all(math.isclose(result.corpus, theirs[0][1], abs_tol=tolerance) for _, result in ours),
    )


def _answers(data: Path) -> Texts:
    rows = list(map(json.loads, (data / "llm" / "qa" / "NQ_DPR.jsonl").read_bytes().splitlines()))
    return [row["prediction"] for row in rows], [row["answer"] for row in rows]


def _summaries(data: Path) -> Texts:
    outputs, references = ([_BETWEEN_SENTENCES.sub("\n", line) for line in lines_of(file)] for file in wmt_files(data))
    return outputs, [[reference] for reference in references]


def _one_of(scores: Callable[..., dict[str, float]], metric: str, *texts: object) -> float:
    return scores(*texts)[metric]


def _rouge_lsum(use_stemmer: bool, outputs: list[str], references: list[list[str]]) -> float:
    return fmean(text_oracles.rouge("rouge_lsum", outputs, references, use_stemmer=use_stemmer))
