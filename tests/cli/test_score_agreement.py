"""`evalhub score --agreement` ranks the scores of a set."""

import csv
import json

import pytest
from click.testing import CliRunner

from evalhub.cli.score import score
from scoring.errors import InputError
from tests.fixtures.files import REFERENCES, flat_set, write_folder
from tests.fixtures.outside import score_file


def run(*arguments):
    return CliRunner().invoke(score, list(map(str, arguments)), catch_exceptions=False).stdout


@pytest.fixture
def files(tmp_path):
    values = score_file(good=[4, 3, 2, 1], poor=[1, 2, 3, 4], A=[5, 5, 5, 5])
    folder = write_folder(tmp_path, flat_set(pred_A=REFERENCES) | {"Truth.seg.score": values, "Twin.seg.score": values})
    return [folder / "ferry", "--scores", folder / "Truth.seg.score", "--scores", folder / "Twin.seg.score"]


def test_sentence_chrf_against_people_is_that_of_mt_metrics_eval(shared_data):
    folder = shared_data / "campaign"
    expected = json.loads((folder / "expected.json").read_text())["esa"]

    printed = run(folder / "wmt24", "--scores", folder / "wmt24_esa.csv", "--metrics=chrf", "--agreement=esa", "--json")

    found = {each["set"]: each["scores"]["chrf"] for each in json.loads(printed)}
    for name, own in expected.items():
        for figure, value in own["sentence_chrf_against_people"].items():
            is_sampled = figure == "soft_pairwise_accuracy"
            assert found[name][figure] == pytest.approx(value, abs=0.005 if is_sampled else 1e-9)


def test_every_format_has_the_ranking(files):
    first = next(csv.DictReader(run(*files, "--agreement=truth", "--format=csv").splitlines()))
    assert (first["set"], first["score"], float(first["tie_calibrated_accuracy"])) == ("ferry", "Twin", 1)
    assert r"Twin & \textbf{1.000}" in run(*files, "--agreement=truth", "--format=latex")
    assert "Agreement with Truth" in run(*files, "--agreement=truth")


def test_a_reference_is_not_scored_against_itself(files):
    (found,) = json.loads(run(*files, "--agreement=truth", "--json"))
    assert {name: own["systems"]["n"] for name, own in found["scores"].items()} == {"Twin": 3, "bleu": 2, "chrf": 2}


def test_an_unknown_truth_is_refused(files):
    with pytest.raises(InputError, match="The scores are: bleu, chrf, Truth, Twin"):
        run(*files, "--agreement=esa")
