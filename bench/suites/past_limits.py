"""Refusing files of some 400 MB that are past the limits takes no more time or memory than scoring 200,000 short rows.

That is a 25th of the rows that a file may have. Time and peak memory are those of the whole `evalhub score` command.
"""

import gzip
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, NamedTuple

import pyarrow
import pyarrow.parquet

from bench.figures import clock_seconds

MEGABYTES = 400
ROWS_WITHIN = 200_000
ROW = b'{"reference": "a b", "prediction": "a"}'
# A process inherits its parent's peak memory, so a small one stands between.
LAUNCHER = """
import resource, subprocess, sys
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(status, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // (2**20 if sys.platform == "darwin" else 2**10))
"""
# By the file's name: how it starts, and what is then repeated.
TEXTS = {
    "rows.jsonl": (b"", ROW + b"\n"),
    "rows.jsonl.gz": (b"", ROW + b"\n"),
    "rows.jsonl.zip": (b"", ROW + b"\n"),
    "one_list.json": (b"[", ROW + b","),
    "one_line.jsonl": (ROW + b'\n{"reference": "', b"a"),
    "rows.csv": (b"reference,prediction\n", b"a b,a\n"),
    "lines.txt": (b"", b"a b\n"),
    "one_line.txt": (b"", b"a b "),
}


class Cost(NamedTuple):
    seconds: float
    megabytes: int
    status: int
    said: str


@dataclass(frozen=True)
class Row:
    name: str
    cost: Cost
    bound: Cost

    @property
    def passed(self) -> bool:
        is_refused = self.cost.status == 2 and "the limit" in self.cost.said and self.bound.status == 0
        return is_refused and self.cost.seconds <= self.bound.seconds and self.cost.megabytes <= self.bound.megabytes

    def __str__(self) -> str:
        return (
            f"{self.name:<16} {self.cost.seconds:5.1f} s, {self.cost.megabytes:4} MB   "
            f"at most {self.bound.seconds:.1f} s and {self.bound.megabytes} MB   {'ok' if self.passed else 'MISSED'}"
        )


def run(data: Path) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        within = Path(folder, "within.jsonl")
        within.write_bytes((ROW + b"\n") * ROWS_WITHIN)
        _score(within)  # It may have to compile.
        bound = _score(within)
        writers: dict[str, Callable[[Path], None]] = dict.fromkeys(TEXTS, _write_text)
        for name, write in (writers | {"long.parquet": _write_parquet}).items():
            write(path := Path(folder, name))
            yield Row(name, _score(path), bound)
            path.unlink()


def _write_text(path: Path) -> None:
    start, repeated = TEXTS[path.name]
    with _created(path) as file:
        file.write(start)
        for _ in range(MEGABYTES):
            file.write(repeated * (2**20 // len(repeated)))


@contextmanager
def _created(path: Path) -> Iterator[IO[bytes] | Any]:
    if path.suffix == ".zip":
        with (
            zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed,
            packed.open(path.stem, "w") as file,
        ):
            yield file
    else:
        with gzip.open(path, "wb", compresslevel=1) if path.suffix == ".gz" else path.open("wb") as file:
            yield file


def _write_parquet(path: Path) -> None:
    """It takes a few kilobytes, and 2 GB when it is unpacked."""
    texts = pyarrow.table(dict.fromkeys(("reference", "prediction"), ["a b " * 250] * 10_000))
    pyarrow.parquet.write_table(pyarrow.concat_tables([texts] * 100), path)


def _score(path: Path) -> Cost:
    given = ["--gold", str(path), "--pred", str(path)] if path.suffix == ".txt" else [str(path)]
    command = [sys.executable, "-c", LAUNCHER, str(Path(sys.executable).parent / "evalhub"), "score", *given]
    seconds, done = clock_seconds(lambda: subprocess.run(command, capture_output=True, check=True, text=True))
    status, megabytes = map(int, done.stdout.split())
    return Cost(seconds, megabytes, status, done.stderr)
