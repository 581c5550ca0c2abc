"""Whole commands by the clock: six systems, BLEU, chrF, TER and a paired bootstrap. sacreBLEU takes minutes."""

import json
import math
import re
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from bench.figures import Figure, clock_seconds
from bench.suites.text import wmt_folder
from scoring.text.signature import SACREBLEU_VERSION
from scoring.text.warmup import compile_kernels

ONLY_BY_NAME = True
ROUNDS = 3
TARGET = 30
METRICS = ("bleu", "chrf", "ter")


def run(data: Path) -> Iterator[Figure]:
    reference = (wmt_folder(data) / "ref_A.txt").resolve(strict=True)
    systems = sorted(reference.parent.glob("pred_*.txt"))
    compile_kernels()
    ours = ["evalhub", "score", "--gold", reference, *(f"--pred={file}" for file in systems), "--bootstrap", "--json"]
    rounds = [clock_seconds(partial(_output_of, *ours, "--metrics", ",".join(METRICS))) for _ in range(ROUNDS)]
    theirs = ["sacrebleu", reference, "-i", *systems, "-m", *METRICS, "--paired-bs", "--paired-bs-n", "1000"]
    # Its JSON output fails on resampled scores under numpy 2.
    peer_seconds, table = clock_seconds(partial(_output_of, *theirs, "--format", "latex", "--width", "10"))
    expected = [float(score) for score in re.findall(r"& +([\d.]+) \(", table)]
    found = [scores[metric] for scores in json.loads(rounds[0][1])[0]["systems"].values() for metric in METRICS]
    same = all(math.isclose(*pair, rel_tol=0, abs_tol=1e-9) for pair in zip(found, expected, strict=True))
    seconds = median(seconds for seconds, _ in rounds)
    yield Figure("score", seconds, f"sacreBLEU {SACREBLEU_VERSION}", peer_seconds, TARGET, same)


def _output_of(program: object, *arguments: object) -> str:
    command = [f"{Path(sys.executable).parent}/{program}", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, check=True, text=True).stdout
