"""WMT24 en-de, one system and one reference, one thread, CPU time. sacreBLEU's TER takes most of a minute."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import TypeVar

import sacrebleu
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a
from sacrebleu.tokenizers.tokenizer_re import TokenizerRegexp
from sacrebleu.tokenizers.tokenizer_ter import TercomTokenizer

import scoring
from bench.figures import Figure, cpu_seconds
from scoring.text.warmup import compile_kernels

T = TypeVar("T")

ROUNDS = 5
# The metric, its counterpart, how many of the rounds that takes part in, and the target.
CONTESTS = (
    ("bleu", sacrebleu.BLEU, ROUNDS, 60),
    ("chrf", sacrebleu.CHRF, ROUNDS, 20),
    ("chrf++", partial(sacrebleu.CHRF, word_order=2), ROUNDS, 60),
    ("ter", sacrebleu.TER, 1, 200),
)


def run(data: Path) -> Iterator[Figure]:
    files = wmt_files(data)
    compile_kernels()
    for metric, peer, peer_rounds, target in CONTESTS:
        ours, theirs = [], []
        # Taking turns lets a busy spell on the machine slow both.
        for turn in range(ROUNDS):
            ours.append(time_on_fresh_text(partial(_evalhub, metric), *files))
            if turn < peer_rounds:
                theirs.append(time_on_fresh_text(partial(_sacrebleu, peer), *files))
        yield Figure(
            name=metric,
            seconds=median(seconds for seconds, _ in ours),
            peer=f"sacreBLEU {sacrebleu.__version__}",
            peer_seconds=median(seconds for seconds, _ in theirs),
            target=target,
            same_result=all(math.isclose(score, theirs[0][1], abs_tol=1e-9) for _, score in ours),
        )


def wmt_folder(data: Path) -> Path:
    return data / "text" / "flat" / "wmt24_en-de"


def wmt_files(data: Path) -> tuple[bytes, bytes]:
    folder = wmt_folder(data)
    return (folder / "pred_GPT-4.txt").read_bytes(), (folder / "ref_A.txt").read_bytes()


def _evalhub(metric: str, predictions: list[str], references: list[str]) -> float:
    return scoring.score(metric, predictions, references, threads=1).corpus


def _sacrebleu(peer: Callable[[], sacrebleu.BLEU], predictions: list[str], references: list[str]) -> float:
    return peer().corpus_score(predictions, [references]).score


def time_on_fresh_text(
    scorer: Callable[[list[str], list[str]], T], predictions: bytes, references: bytes
) -> tuple[float, T]:
    """New strings have no stored hash, and no tokeniser remembers them."""
    for tokenizer in (Tokenizer13a, TokenizerRegexp, TercomTokenizer):
        tokenizer.__call__.cache_clear()
    return cpu_seconds(partial(scorer, lines_of(predictions), lines_of(references)))


def lines_of(content: bytes) -> list[str]:
    return [line.strip() for line in content.decode().removesuffix("\n").split("\n")]
