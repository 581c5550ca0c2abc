"""The whole `evalhub score` command by the clock, on one system's 998 paragraphs, beside the `sacrebleu` command.

Each runs once before it is timed and may write its bytecode, so that both start as they do after `pip install`.
"""

import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import median

from bench.figures import Figure, clock_seconds
from bench.suites.text import wmt_folder
from scoring.text.signature import SACREBLEU_VERSION

ROUNDS = 11
TARGET = 1


def run(data: Path) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        gold, outputs = (shutil.copy(wmt_folder(data) / name, folder) for name in ("ref_A.txt", "pred_GPT-4.txt"))
        files = ["--gold", gold, "--pred", outputs]
        for name, given, metrics in (
            ("BLEU, files", files, ["bleu"]),
            ("BLEU, folder", [folder], ["bleu"]),
            ("BLEU, chrF", files, ["bleu", "chrf"]),
        ):
            ours = ["evalhub", "score", *given, "--metrics", ",".join(metrics)]
            theirs = ["sacrebleu", gold, "-i", outputs, "-m", *metrics, "--width", "10"]
            same = _have_same_scores(ours, theirs, metrics)
            # The two take turns, so that a busy moment slows both.
            rounds = [[clock_seconds(partial(_output_of, each))[0] for each in (ours, theirs)] for _ in range(ROUNDS)]
            seconds, peer_seconds = map(median, zip(*rounds, strict=True))
            yield Figure(name, seconds, f"sacreBLEU {SACREBLEU_VERSION}", peer_seconds, TARGET, same)


def _have_same_scores(ours: Sequence[str], theirs: Sequence[str], metrics: Sequence[str]) -> bool:
    _output_of(ours)
    (found,) = json.loads(_output_of([*ours, "--json"]))[0]["systems"].values()
    expected = json.loads(_output_of(theirs))
    pairs = zip(metrics, expected if isinstance(expected, list) else [expected], strict=True)
    return all(math.isclose(found[metric], each["score"], rel_tol=0, abs_tol=1e-9) for metric, each in pairs)


def _output_of(command: Sequence[str]) -> str:
    program = str(Path(sys.executable).parent / command[0])
    variables = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    return subprocess.run([program, *command[1:]], env=variables, capture_output=True, check=True, text=True).stdout
