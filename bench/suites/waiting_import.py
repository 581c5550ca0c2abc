"""`evalhub import --wait` with no server beside `evalhub score`: whole commands by the clock, with BLEU and chrF."""

import json
import math
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.figures import Figure, clock_seconds
from evalhub.home import SQLITE_FILE
from tests.fixtures.command import PLAIN_COMMAND
from tests.fixtures.server import Installation

TARGET = 1 / 1.5
# WMT24 had as many language pairs.
PAIRS = 11
METRICS = ("--metrics", "bleu,chrf")
_STORED_SCORES = """
    SELECT eval_set.slug, system.name, score.name, score.value FROM benchmarks_score score
    JOIN benchmarks_run run ON run.id = score.run_id JOIN benchmarks_system system ON system.id = run.system_id
    JOIN benchmarks_evalset eval_set ON eval_set.id = run.eval_set_id
"""


def run(data: Path) -> Iterator[Figure]:
    campaign = (data / "campaign" / "wmt24").resolve(strict=True)
    with TemporaryDirectory(prefix="evalhub-bench-") as scratch:
        folder = Path(scratch)
        new = partial(Installation, command=PLAIN_COMMAND, on_postgres=False, migrated=False)
        # The kernels are compiled once after installing, which is neither command's own time.
        new(folder / "first").run("score", campaign, *METRICS)
        for name, files in (("2 pairs", campaign), (f"{PAIRS} pairs", _widened(campaign, folder / "wide"))):
            for is_new in (True, False):
                installation = new(folder / f"{name} {is_new}")
                del installation.env["EVALHUB_WORKERS"]
                if not is_new:
                    installation.run("user", "owner")
                yield _measure(f"{name}, {'new' if is_new else 'existing'} home", installation, files)


def _measure(name: str, installation: Installation, files: Path) -> Figure:
    peer_seconds, scored = clock_seconds(lambda: installation.run("score", files, *METRICS, "--json"))
    seconds, _ = clock_seconds(lambda: installation.run("import", files, *METRICS, "--task", "wmt", "--wait"))
    expected = {
        (each["set"].lower(), system, metric): scores[metric]
        for each in json.loads(scored.stdout)
        for system, scores in each["systems"].items()
        for metric in METRICS[1].split(",")
    }
    with closing(sqlite3.connect(installation.home / SQLITE_FILE)) as database:
        found = {tuple(row[:3]): row[3] for row in database.execute(_STORED_SCORES)}
    same = found.keys() == expected.keys() and all(math.isclose(found[key], expected[key]) for key in found)
    return Figure(name, seconds, "evalhub score", peer_seconds, TARGET, same)


def _widened(campaign: Path, folder: Path) -> Path:
    """The two pairs in turn, under other source languages. Each copy's lines start elsewhere, so no two are equal."""
    sources = ("en", "de", "es", "fr", "it", "nl")
    pairs = [(source, target) for source in sources for target in ("cs", "zh")][:PAIRS]
    for start, (source, target) in enumerate(pairs):
        for file in campaign.rglob("*"):
            name = str(file.relative_to(campaign))
            if file.is_file() and f"en-{target}" in name:
                copy = folder / name.replace(f"en-{target}", f"{source}-{target}")
                copy.parent.mkdir(parents=True, exist_ok=True)
                lines = [line + b"\n" for line in file.read_bytes().removesuffix(b"\n").split(b"\n")]
                copy.write_bytes(b"".join([*lines[start:], *lines[:start]]))
    return folder
