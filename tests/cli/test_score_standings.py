"""`evalhub score` ranks by AutoRank, and over the sets of a folder."""

import csv
import json

import pytest
from click.testing import CliRunner

from evalhub.cli.score import score
from scoring.errors import InputError
from tests.fixtures.files import write_folder
from tests.fixtures.two_sets import MEAN_WER, files, wer


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(write_folder(tmp_path, files()))
    return lambda arguments: CliRunner().invoke(score, arguments.split(), catch_exceptions=False).stdout


def rows(text):
    return list(csv.DictReader(text.splitlines()))


def test_autorank_gives_the_published_table_of_wmt25(shared_data):
    folder = shared_data / "campaign"
    published = json.loads((folder / "expected.json").read_text())["wmt25_en-is"]
    result = CliRunner().invoke(score, [str(folder / "wmt25_en-is_scores.csv"), "--autorank", "--json"])
    (report,) = json.loads(result.stdout)
    assert report["autorank"] == pytest.approx({name: own["autorank"] for name, own in published.items()}, abs=1e-4)


def test_autorank_is_a_column_of_every_format(run):
    # With 5, 6 and 23 errors, the second system is an eighteenth of the way from the first to the last.
    assert float(rows(run("campaign/south --autorank-over wer --format csv"))[1]["autorank"]) == pytest.approx(10 / 9)
    assert "1.11" in run("campaign/south --autorank")
    latex = run("campaign/south --autorank --ranks --format latex")
    assert "\\midrule\n3 & poor" in latex and "% autorank: autorank:wmt25|metrics:wer,cer|systems:3" in latex


def test_standings_are_the_mean_over_the_sets(run):
    answer = json.loads(run("campaign --standings --head-to-head --json"))
    assert {system: own["score"] for system, own in answer["systems"].items()} == pytest.approx(MEAN_WER)
    assert (answer["incomplete"], answer["pairs"]["poor"]["able"]["better"]) == (["local"], "able")
    assert json.loads(run("campaign --standings --sets north --rank-by cer --json"))["incomplete"] == []
    ranked, apart = run("campaign --standings").split("not ranked")
    assert "1–2" in ranked and "local" in apart
    assert len(rows(run("campaign --head-to-head --format csv"))) == 3 * 2


def test_several_sets_are_one_csv_table(run):
    table = rows(run("campaign --format csv"))
    assert len(table) == 7
    assert all(float(row["wer"]) == pytest.approx(wer(row["set"], row["system"])) for row in table)


@pytest.mark.parametrize("options", ["--standings --rank-by bleu", "--sets east", "--autorank-over bleu"])
def test_what_the_folder_lacks_is_refused(run, options):
    with pytest.raises(InputError):
        run(f"campaign {options}")
