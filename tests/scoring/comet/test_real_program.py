"""Real `comet-score` on tiny checkpoints with random weights. The expected values come from calling it directly."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from scoring import InputError
from scoring.data import Example
from tests.scoring.comet.test_comet import evaluate, sentences

pytestmark = pytest.mark.exhaustive

SOURCES = ["Der Hund bellt\nsehr laut.", "Es regnet.", "Wir nehmen morgen früh die erste Fähre zur Insel."]
REFERENCES = ["The dog barks\rvery loudly.", "It is raining.", "We take the first ferry to the island tomorrow."]
SYSTEMS = {
    "ours": ["  The dog 😀 barks\nvery ﬁne, sir.", "", "Tomorrow we take the ﬁrst boat to the isle, 你好."],
    "theirs": ["Der Hund bellt laut.", "Es regnet heute.", "We drive early with a ship and see what comes."],
}


@pytest.fixture(scope="module")
def program():
    if "TEST_COMET" not in os.environ:
        pytest.fail("Set TEST_COMET to the comet-score of `evalhub install-comet`, as `make test-all` does.")
    return Path(os.environ["TEST_COMET"])


@pytest.fixture(scope="module")
def checkpoints(program, tmp_path_factory):
    folder = tmp_path_factory.mktemp("checkpoints")
    script = Path(__file__).with_name("tiny_checkpoints.py")
    subprocess.run([program.with_name("python"), "-I", script, folder], check=True)
    return lambda name: str(folder / name / "checkpoints" / "model.ckpt")


@pytest.fixture(autouse=True)
def on_the_cpu(program, monkeypatch):
    monkeypatch.setenv("EVALHUB_COMET", str(program))
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    monkeypatch.delenv("PYTHONPATH", raising=False)


def directly(program, folder, model, *, with_references):
    for name, texts in {"src": SOURCES, "ref": REFERENCES, **SYSTEMS}.items():
        (folder / name).write_text("".join(" ".join(text.splitlines()) + "\n" for text in texts), encoding="utf-8")
    arguments = ["-s", "src", "-t", *SYSTEMS, *(["-r", "ref"] if with_references else []), "--model", model]
    subprocess.run([program, *arguments, "--gpus", "0", "--to_json", "out.json"], cwd=folder, check=True)
    return json.loads((folder / "out.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("name", "with_references"), [("regression", True), ("referenceless", False), ("xcomet", True)]
)
def test_scores_and_errors_are_those_of_comet_score(program, checkpoints, tmp_path, name, with_references):
    expected = directly(program, tmp_path, checkpoints(name), with_references=with_references)
    pairs = zip(SOURCES, REFERENCES, strict=True)
    examples = [Example((source,), (reference,) if with_references else ()) for source, reference in pairs]

    result = evaluate(examples, SYSTEMS, model=checkpoints(name))

    assert len({row["COMET"] for rows in expected.values() for row in rows}) > 2
    assert "|as:unbabel-comet-2.2.7|" in result.signature
    for system, rows in expected.items():
        assert sentences(result, system) == pytest.approx([row["COMET"] for row in rows], abs=1e-6)
    theirs = [
        (system, at, row["mt"][error["start"] : error["end"]].split(), error["severity"])
        for system, rows in expected.items()
        for at, row in enumerate(rows)
        for error in row.get("errors", ())
        if row["mt"][error["start"] : error["end"]].strip()
    ]
    ours = [
        (system, at, SYSTEMS[system][at][error.start : error.end].split(), error.severity)
        for system, statistics in result.systems.items()
        for at, remark in statistics.remarks.items()
        for error in remark.errors
    ]
    assert ours == theirs
    assert bool(ours) == (name == "xcomet")


def test_a_model_that_needs_references_says_so(checkpoints):
    with pytest.raises(InputError, match="needs references"):
        evaluate([Example((source,)) for source in SOURCES], SYSTEMS, model=checkpoints("regression"))


def test_a_missing_checkpoint_is_named(tmp_path):
    with pytest.raises(InputError, match=r"no COMET checkpoint at .*gone\.ckpt"):
        evaluate(model=str(tmp_path / "gone.ckpt"))
