"""CaRB test, one system, reading of both files included, CPU time. The peer's time is not from this run."""

import json
import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from bench.figures import Figure, cpu_seconds
from scoring import registry
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions, SetFiles
from scoring.metric import Gold
from scoring.oie.tokens import words

ROUNDS = 5
TARGET = 4
# The published scorer is no package, so it cannot take turns with us. Its time includes starting Python; ours does not.
PEER = "CaRB scorer, recorded with its start-up"


def run(data: Path) -> Iterator[Figure]:
    folder = data / "oie"
    registry.kinds()
    for recorded in json.loads((folder / "expected.json").read_text())["carb"]["runs"]:
        work = partial(_score, folder / recorded["gold"], folder / recorded["system"])
        rounds = [cpu_seconds(work) for _ in range(ROUNDS)]
        expected = [*(recorded["optimal"][name] for name in ("f1", "precision", "recall")), recorded["auc"]]
        yield Figure(
            name=Path(recorded["system"]).name.partition(".")[0],
            seconds=median(seconds for seconds, _ in rounds),
            peer=PEER,
            peer_seconds=recorded["cpu_s"],
            target=TARGET,
            same_result=all(
                math.isclose((ours or 0) / 100, theirs, abs_tol=1e-6)
                for ours, theirs in zip(rounds[0][1], expected, strict=True)
            ),
        )


def _score(gold: Path, system: Path) -> list[float | None]:
    words.cache_clear()
    files = SetFiles("carb", {"gold": InputFile.from_path(gold)}, {"system": InputFile.from_path(system)}, {}, {})
    dataset = registry.get_kind("oie").files.read_set(files, ReadOptions())
    metric = registry.create_metric("carb")
    statistics = metric.evaluate(Gold(dataset.examples), dataset.systems[0].outputs)
    return [measure.score(statistics) for measure in metric.measures]
