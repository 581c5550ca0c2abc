"""The commands and the notebook list partial runs apart, as the site does."""

import csv
import json

import pytest
from click.testing import CliRunner

from evalhub.cli.score import score
from evalhub.kinds.correction.tcb import evaluate
from evalhub.notebook import fairseq
from tests.fixtures import interactive, oie, ranking
from tests.fixtures.correction import benchmark
from tests.fixtures.files import write_folder
from tests.fixtures.partial_runs import COMMON_WER, WER, logs

LOGS = "--pred picky.log --pred weak.log --pred fair.log --metrics wer"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(write_folder(tmp_path, logs()))
    return lambda arguments: CliRunner().invoke(score, arguments.split(), catch_exceptions=False).stdout


def rates(report):
    return {system: own["wer"] for system, own in report["systems"].items()}


def test_json_names_the_partial_run_and_tests_against_the_best_whole_one(run):
    (report,) = json.loads(run(f"{LOGS} --json --bootstrap"))
    assert (report["partial"], report["against"], rates(report)) == (["picky"], "fair", pytest.approx(WER))
    (report,) = json.loads(run(f"{LOGS} --json --common"))
    assert (report["partial"], report["examples"], rates(report)) == ([], 3, pytest.approx(COMMON_WER))


def test_tables_list_it_apart(run):
    ranked, apart = run(LOGS).split("Partial runs, not ranked. --common ranks them on the 3 examples")
    assert "16.67" not in ranked and "picky (on 3)" in apart
    rows = csv.DictReader(run(f"{LOGS} --format csv").splitlines())
    assert [(row["system"], row["partial"]) for row in rows][1:] == [("weak", "False"), ("picky", "True")]
    assert r"fair & \textbf{25.00}" in run(f"{LOGS} --format latex")
    assert "3 examples that all systems cover" in run(f"{LOGS} --common")


@pytest.mark.parametrize(
    ("files", "path"),
    [
        (ranking.folder(), "set"),
        (oie.news(), "news"),
        ({"log.csv": interactive.as_csv(interactive.LOG)}, "log.csv"),
        ({"t/a.qrels": "1 0 d 1\n2 0 d 1\n", "t/short.run": "1 Q0 d 1 1 x\n"}, "t"),
    ],
    ids=["dense rounds", "a sentence without tuples", "a segment under one variant", "a query that a run lacks"],
)
def test_what_a_kind_scores_alike_for_all_is_not_partial(run, tmp_path, files, path):
    write_folder(tmp_path, files)
    assert [report["partial"] for report in json.loads(run(f"{path} --json"))] == [[]]


def test_the_notebook_lists_it_apart(run):
    paths = ["picky.log", "fair.log", "weak.log"]
    table = fairseq.view_scores(paths, ["wer"]).data.partition("<tbody>")[2].partition("</tbody>")[0]
    ranked, apart = table.split("Partial runs, not ranked")
    assert 'title="Best">25.00' in ranked and "16.67" in apart and "≈" not in apart
    common = fairseq.view_scores(paths, ["wer"], common=True, charts=True).data
    assert 'title="Best">0.00' in common and "Partial runs, not ranked" not in common


def test_tcb_lists_it_apart(tmp_path, capsys, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    write_folder(tmp_path, benchmark("seds/x", ["a", "b"], ["1", "1"], short=["1"], whole=["1", "0"]))
    write_folder(tmp_path, benchmark("seds/y", ["a"], ["1"], short=["0"]))

    def table(*arguments):
        evaluate.main(["-b", str(tmp_path / "seds/x"), *arguments])
        return [[cell.strip() for cell in line.split("|")[1:-1]] for line in capsys.readouterr().out.splitlines()[3:]]

    whole, heading, short = table("--sort", "F1", "--highlight")
    assert (whole[0], "\x1b" in whole[1], heading[0]) == ("whole", True, "Partial runs, not ranked")
    assert short == ["short", "100.00", "100.00"]
    assert sorted(table("--common")) == [["short", "100.00", "100.00"], ["whole", "100.00", "100.00"]]
    assert table(str(tmp_path / "seds/y"), "-m", "Sequence accuracy") == [
        ["short", "-", "0.00"],
        ["whole", "50.00", "-"],
        ["Partial runs, not ranked", "", ""],
        ["short", "100.00", "-"],
    ]
