"""Scores in files that have the name of one of our metrics, in `evalhub score`."""

import json

import pytest
from click.testing import CliRunner

from evalhub.cli.score import score
from tests.fixtures.files import write_folder

FILES = {
    "qa.csv": "ref,pred,score_exact_match,score_wer\nParis,Paris,0,3\nRome,Rome,1,5\n",
    "open.csv": "source,pred,score_bleu,score_other\nq,a,2,0\nr,b,4,0\n",
    "export.csv": "ref,pred,score_ter (outside)\na,a,7\n",
    **{f"sets/{name}/{file}.txt": "a b c d\n" for name in ("ours", "theirs") for file in ("ref_A", "pred_x")},
    "sets/theirs/__cfg__.json": '{"metrics": ["chrf"]}',
    "sets/theirs/bleu.seg.score": "x 0.5\n",
}


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(write_folder(tmp_path, FILES))
    return lambda *arguments: CliRunner().invoke(score, arguments, catch_exceptions=False)


@pytest.mark.parametrize(
    ("file", "metrics", "expected"),
    [
        ("qa.csv", "token_f1", {"token_f1": 100, "exact_match": 0.5, "wer": 4}),
        ("qa.csv", "exact_match", {"exact_match": 100, "exact_match (outside)": 0.5, "wer": 4}),
        ("qa.csv", "exact_match,exact_match (outside)", {"exact_match": 100, "exact_match (outside)": 0.5}),
        ("qa.csv", "exact_match (outside)", {"exact_match": 0.5}),
        # There are no references to compute ours from.
        ("open.csv", "bleu", {"bleu": 3}),
        ("export.csv", "wer", {"wer": 0, "ter": 7}),
    ],
)
def test_a_score_is_marked_only_beside_our_metric(run, file, metrics, expected):
    (report,) = json.loads(run(file, "--metrics", metrics, "--json").stdout)
    assert list(report["systems"].values()) == [expected]


def test_its_signature_is_its_own_and_an_error_rate_is_better_when_lower(run):
    (report,) = json.loads(run("qa.csv", "--json").stdout)
    assert report["signatures"]["wer"] == "outside:wer|mean:examples|better:lower"


def test_tables_of_several_sets_keep_ours_and_theirs_apart(run):
    assert [each["systems"]["x"]["bleu"] for each in json.loads(run("sets", "--json").stdout)] == pytest.approx(
        [100, 0.5]
    )
    assert "bleu (outside)" in run("sets", "--format", "csv").stdout.splitlines()[0]
    assert "ranked by bleu on theirs, so the mean leaves" in run("sets", "--standings", "--rank-by", "bleu").stderr
