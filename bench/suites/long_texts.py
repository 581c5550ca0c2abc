"""Every n-gram metric on longer and longer texts, one thread, CPU time. Ten times the length may cost 12 times as much.

WMT24's 998 paragraphs are compared with texts of 10 paragraphs each. A tenth of those are then compared with texts of
100. A long text is a paragraph `joined` with those that follow it, the same with `two references`, or one paragraph
`repeated`. The first few long texts must score as they do with the standard tool.
"""

import gc
import math
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import fmean, median
from typing import Any

import sacrebleu

import scoring
from bench import text_oracles as oracles
from bench.figures import Figure, cpu_seconds
from bench.suites.text import lines_of, wmt_folder
from scoring.text.warmup import compile_kernels

METRICS = ("bleu", "bp", "chrf", "chrf++", "gleu", "nist", "cider", "rouge_1", "rouge_2", "token_f1")
ROUNDS = 5
TARGET = 1 / 12
CHECKED_EXAMPLES = 3

Texts = tuple[list[str], list[list[str]]]


def run(data: Path) -> Iterator[Figure]:
    names = ("pred_GPT-4.txt", "ref_A.txt", "ref_B.txt")
    files = [lines_of((wmt_folder(data) / name).read_bytes()) for name in names]
    compile_kernels()
    try:
        yield from _figures(files)
    finally:
        gc.unfreeze()


def _figures(files: list[list[str]]) -> Iterator[Figure]:
    for shape in ("joined", "two references", "repeated"):
        for paragraphs in (1, 10):
            shorter, longer = (_texts(files, shape, size, step=paragraphs) for size in (paragraphs, 10 * paragraphs))
            for metric in METRICS:
                yield _figure(metric, f"{10 * paragraphs} {shape}", shorter, longer)


def _texts(files: list[list[str]], shape: str, paragraphs: int, step: int) -> Texts:
    def lengthened(lines: list[str]) -> list[str]:
        onwards = range(paragraphs) if shape != "repeated" else [0] * paragraphs
        return [" ".join(lines[(at + more) % len(lines)] for more in onwards) for at in range(0, len(lines), step)]

    outputs, *references = map(lengthened, files if shape == "two references" else files[:2])
    return outputs, list(map(list, zip(*references, strict=True)))


def _figure(metric: str, label: str, shorter: Texts, longer: Texts) -> Figure:
    # Each timing starts with a collection, which would spend most of the run on the standard tools' modules.
    gc.freeze()
    # Taking turns lets a busy spell on the machine slow both.
    rounds = [[cpu_seconds(partial(_evalhub, metric, *each))[0] for each in (shorter, longer)] for _ in range(ROUNDS)]
    few = longer[0][:CHECKED_EXAMPLES], longer[1][:CHECKED_EXAMPLES]
    # torchmetrics adds up in single precision.
    tolerance = 1e-3 if metric == "token_f1" else 1e-9
    return Figure(
        name=f"{metric}, {label}".ljust(28),
        seconds=median(seconds for _, seconds in rounds),
        peer="a tenth as long",
        peer_seconds=median(seconds for seconds, _ in rounds),
        target=TARGET,
        same_result=math.isclose(_evalhub(metric, *few), _standard(metric, *few), abs_tol=tolerance),
    )


def _evalhub(metric: str, outputs: list[str], references: list[list[str]]) -> float:
    options: dict[str, Any] = {"alphabet": "ascii"} if metric in oracles.ROUGE_TYPES else {}
    with warnings.catch_warnings(action="ignore"):
        return scoring.score(metric, outputs, references, threads=1, **options).corpus


def _standard(metric: str, outputs: list[str], references: list[list[str]]) -> float:
    streams = list(zip(*references, strict=True))
    match metric:
        case "bleu":
            return float(sacrebleu.corpus_bleu(outputs, streams).score)
        case "bp":
            return 100 * float(sacrebleu.corpus_bleu(outputs, streams).bp)
        case "chrf" | "chrf++":
            return float(sacrebleu.corpus_chrf(outputs, streams, word_order=metric.count("+")).score)
        case "gleu":
            return oracles.gleu(outputs, references)
        case "nist":
            return oracles.nist(outputs, references)
        case "cider":
            return fmean(oracles.cider(outputs, references))
        case "token_f1":
            from bench.answer_oracles import answer_scores

            return answer_scores(outputs, references)[metric]
    return fmean(oracles.rouge(metric, outputs, references))
