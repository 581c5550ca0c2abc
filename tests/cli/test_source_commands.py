import json

import pytest
from click.testing import CliRunner
from sacrebleu import CHRF

from evalhub.benchmarks.models import EvalSet, Example
from evalhub.cli.importing import import_
from evalhub.cli.score import score
from tests.fixtures.files import write_folder
from tests.fixtures.media import coco_annotations, coco_results

LOG = "S-0\tdie Fähre\nT-0\tthe fer@@ ry\nH-0\t-0.2\ta fer@@ ry\n"


@pytest.fixture
def run(db, tmp_path, monkeypatch, settings):
    """`run(command, "ARGUMENTS", files)` in a folder of those files, with the tests' database."""
    monkeypatch.setattr("evalhub.cli.database.open_database", lambda: None)
    monkeypatch.chdir(tmp_path)
    settings.MEDIA_ROOT = tmp_path / ".media"

    def invoke(command, arguments, files):
        write_folder(tmp_path, files)
        return CliRunner().invoke(command, arguments.split(), catch_exceptions=False).stdout

    return invoke


def stored_media():
    return [
        (each["name"], bool(each["path"])) for example in Example.objects.order_by("position") for each in example.media
    ]


@pytest.mark.parametrize("arguments", ["a.log --remove-bpe", "--pred a.log --remove-bpe", "a.csv --columns ref=en"])
def test_a_log_or_table_is_scored_by_itself(run, arguments):
    (report,) = json.loads(run(score, f"{arguments} --json", {"a.log": LOG, "a.csv": "en,hyp\nthe ferry,a ferry\n"}))
    assert report["systems"]["a"]["chrf"] == pytest.approx(CHRF().corpus_score(["a ferry"], [["the ferry"]]).score)


def test_among_several_sets_a_warning_names_its_own(tmp_path):
    texts = {"de/ref_A.txt": "a\n", "de/pred_x.txt": "a\n", "zh/ref_A.txt": "渡轮出发\n", "zh/pred_x.txt": "渡轮\n"}
    write_folder(tmp_path, texts)
    told = CliRunner().invoke(score, [str(tmp_path), "--tokenize", "13a"]).stderr
    assert "Warning: zh: The references have no spaces" in told


def test_logs_make_a_set_and_later_ones_join_it(run):
    logs = dict.fromkeys(["a.log", "b.log", "c.log"], LOG.replace("ry\n", "ry .\n"))
    assert run(import_, "--pred a.log --pred b.log --task mt", logs) == "mt/a: 1 example; added a, b.\n"
    assert run(import_, "--pred c.log --task mt", {}) == "mt/a: added c.\n"
    assert EvalSet.objects.get().tokenize == "none"


def test_coco_takes_its_images_from_a_folder(run):
    files = {"captions.json": coco_annotations(), "ours.json": coco_results({7: "a"}), "val/7.jpg": "x"}
    run(import_, "--gold captions.json --pred ours.json --source val --task captions", files)
    assert stored_media() == [("7.jpg", True)]
    assert "added later" in run(import_, "later.json --task captions", {"later.json": coco_results({7: "b"})})


@pytest.mark.parametrize(("name", "found"), [("clips/1.wav", True), ("../outside.wav", False)])
def test_a_table_finds_the_media_below_its_own_folder_only(run, name, found):
    table = json.dumps({"audio": name, "reference": "a", "hypothesis": "a"})
    run(import_, "dev/t.jsonl --task speech", {"dev/t.jsonl": table, "dev/clips/1.wav": "x", "outside.wav": "x"})
    assert stored_media() == [(name, found)]
