"""The longest silence of the first command after installing, beside the whole time of the same command later.

No kernel is compiled yet. The wait that follows the line about compiling is explained, so it is not counted.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from bench.figures import Figure
from bench.suites.text import wmt_folder

TARGET = 1 / 1.5
NOTICE = "Compiling"


class Heard(NamedTuple):
    seconds: float
    longest_silence: float
    notices: int
    other_lines: list[str]


def run(data: Path) -> Iterator[Figure]:
    gold, outputs = (str((wmt_folder(data) / name).resolve(strict=True)) for name in ("ref_A.txt", "pred_GPT-4.txt"))
    files = ["--gold", gold, "--pred", outputs]
    for name, arguments, notices in (
        ("score", ["score", *files], 0),
        ("score TER", ["score", *files, "--metrics", "ter"], 1),
        ("import", ["import", *files, "--task", "mt", "--wait"], 1),
    ):
        with tempfile.TemporaryDirectory() as folder:
            first, later = (_listen(arguments, Path(folder, "cache"), Path(folder, home)) for home in ("one", "two"))
        same = first.other_lines == later.other_lines and first.notices <= notices and not later.notices
        yield Figure(name, first.longest_silence, "a later command", later.seconds, TARGET, same)


def _listen(arguments: Sequence[str], cache: Path, home: Path) -> Heard:
    variables = os.environ | {"NUMBA_CACHE_DIR": str(cache), "EVALHUB_HOME": str(home), "DATABASE_URL": ""}
    command = [str(Path(sys.executable).parent / "evalhub"), *arguments]
    heard = [(time.perf_counter(), "")]
    with subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as child:
        heard += [(time.perf_counter(), line) for line in child.stdout or ()]
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, command, "".join(line for _, line in heard))
    heard.append((time.perf_counter(), ""))
    silences = [end - start for (start, line), (end, _) in pairwise(heard) if not line.startswith(NOTICE)]
    others = [line for _, line in heard if not line.startswith(NOTICE)]
    return Heard(heard[-1][0] - heard[0][0], max(silences), len(heard) - len(others), others)
