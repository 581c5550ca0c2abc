"""Two threads beside one, on all six systems of WMT24 en-de as one text, by the clock. It needs two idle cores."""

import hashlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

import click

import scoring
from bench.figures import Figure, clock_seconds
from bench.suites.text import lines_of, wmt_folder
from scoring.execution.threads import map_in_threads
from scoring.text.warmup import compile_kernels

ROUNDS = 21
TARGET = 1.7
# Hashing these holds no lock, so it shows what the machine's second core is worth at that moment.
BLOCKS = [b"x" * 4_000_000] * 20


def run(data: Path) -> Iterator[Figure]:
    reference = (wmt_folder(data) / "ref_A.txt").read_bytes()
    systems = [file.read_bytes() for file in sorted(wmt_folder(data).glob("pred_*.txt"))]
    compile_kernels()
    for metric in ("bleu", "chrf", "ter"):
        times: dict[int, list[float]] = {1: [], 2: []}
        hashing: dict[int, list[float]] = {1: [], 2: []}
        results = []
        for threads in [*times] * ROUNDS:
            texts = lines_of(b"".join(systems)), lines_of(reference * len(systems))
            seconds, result = clock_seconds(partial(scoring.score, metric, *texts, threads=threads))
            times[threads].append(seconds)
            results.append(result)
            hashing[threads].append(clock_seconds(partial(map_in_threads, hashlib.sha256, BLOCKS, threads))[0])
        same = all(result == results[0] for result in results)
        yield Figure(metric, median(times[2]), "one thread", median(times[1]), TARGET, same)
        click.echo(f"    in the same rounds, SHA-256 was {median(hashing[1]) / median(hashing[2]):.2f}x as fast")
