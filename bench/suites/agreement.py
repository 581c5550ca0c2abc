"""The tie-calibrated accuracy of BLEU against chrF on WMT24 English-Czech, beside a cold leaderboard of that set."""

import json
import math
import urllib.request
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np

from bench.figures import Figure, clock_seconds
from scoring.evaluation.datasets import score_dataset
from scoring.formats.files import Tree
from scoring.formats.inputs import ReadOptions
from scoring.formats.reading import Handed, read
from scoring.metric import Floats
from scoring.stats.pairwise_accuracy import tie_calibrated_accuracy
from tests.fixtures.server import Installation

ROUNDS = 3
PAGE, ROUTE = "/tasks/wmt/{}/", "/api/v1/tasks/wmt/sets/{}/agreement/?a=chrf&b=bleu"


def run(data: Path) -> Iterator[Figure]:
    folder = data / "campaign/wmt24"
    (dataset,) = (each for each in read(Handed(Tree.from_path(folder)), ReadOptions()).sets if each.name == "en-cs")
    report = score_dataset(dataset)
    bleu, chrf = (
        np.array([*map(each.sentence_scores, report.matrices[each.name].values())]) for each in report.measures
    )
    times, same = [], True
    with TemporaryDirectory(prefix="evalhub-bench-") as scratch:
        installation = Installation(Path(scratch) / "home")
        installation.run("import", folder, "--task", "wmt", "--public", "--wait")
        for _ in range(ROUNDS):
            (board, _page), (route, text) = _cold(installation, PAGE), _cold(installation, ROUTE)
            alone, found = clock_seconds(lambda: tie_calibrated_accuracy(bleu, chrf))
            times.append((board, route, alone))
            answer = json.loads(text)
            counted = _accuracy_at(answer["threshold"], bleu, chrf)
            figures = (answer["tie_calibrated_accuracy"], found.accuracy if found else math.nan)
            same &= all(math.isclose(each, counted, abs_tol=1e-4) for each in figures)
    board, route, alone = map(median, zip(*times, strict=True))
    yield Figure("accuracy", alone, "a cold leaderboard", board, 1, same)
    yield Figure("all figures", route, "a cold leaderboard", board, 1, same)


def _cold(installation: Installation, address: str) -> tuple[float, bytes]:
    """A new server has empty caches. The other language pair loads its code and templates first."""
    with installation.serve("--no-workers") as site:

        def load(pair: str) -> bytes:
            with urllib.request.urlopen(site.url + address.format(pair)) as response:
                return bytes(response.read())

        load("en-zh")
        return clock_seconds(lambda: load("en-cs"))


def _accuracy_at(threshold: float, metric: Floats, truth: Floats) -> float:
    right = []
    for first, second in combinations(range(len(metric)), 2):
        gaps = metric[first] - metric[second]
        right.append(np.sign(truth[first] - truth[second]) == np.sign(gaps) * (np.abs(gaps) > threshold))
    return float(np.mean(right))
