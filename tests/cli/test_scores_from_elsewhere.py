"""`--scores` in `evalhub score` and `evalhub import`."""

import csv
import json

import pytest
from click.testing import CliRunner

from evalhub.cli.score import score
from tests.fixtures.esa import campaign, export, row
from tests.fixtures.files import flat_set, write_folder
from tests.fixtures.score_files import NUMBERS

FILES = {
    **flat_set(),
    "good.QE.txt": NUMBERS,
    "good.short.txt": "1\n2\n",
    # B lacks the example on which A does worst.
    "t.csv": "system,score_Errors\nA,2\nA,4\nA,30\nB,3\nB,5\nB,\nC,9\nC,9\nC,9\n",
    "M.seg.score": "good 1\n" * 4 + "poor 2\npoor None\n" * 2,
}


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(write_folder(tmp_path, FILES))
    return lambda arguments: CliRunner().invoke(score, arguments.split(), catch_exceptions=False).stdout


def test_scores_stand_beside_the_metrics(run):
    (report,) = json.loads(run("ferry --scores good.QE.txt --scores M.seg.score --json --bootstrap --by-tag"))
    assert list(report["systems"]["good"]) == ["bleu", "chrf", "QE", "M"]
    assert (report["systems"]["good"]["QE"], report["systems"]["poor"]["QE"]) == (-0.25 / 4, None)
    assert report["tags"]["travel"]["systems"]["good"]["QE"] == (0.5 - 2) / 2
    assert report["intervals"]["poor"]["QE"] is None
    assert report["signatures"]["QE"] == "outside:QE|mean:examples|better:higher"
    assert (report["partial"], report["partly_scored"]) == ([], {"M": {"poor": 2}})


@pytest.mark.parametrize(("named", "shown"), [("qe", ["QE"]), ("chrf,M", ["chrf", "M"]), ("chrf", ["chrf", "QE", "M"])])
def test_metrics_may_name_outside_scores(run, named, shown):
    (report,) = json.loads(run(f"ferry --scores good.QE.txt --scores M.seg.score --json --metrics {named}"))
    assert list(report["systems"]["good"]) == shown


@pytest.mark.parametrize(("missing", "partial"), [(2, []), (3, ["B"])])
def test_system_keeps_its_rank_while_at_most_one_value_in_twenty_is_missing(run, tmp_path, missing, partial):
    (tmp_path / "q.csv").write_text("system,score_Q\n" + "A,1\n" * 40 + "B,2\n" * (40 - missing) + "B,\n" * missing)
    (report,) = json.loads(run("q.csv --json"))
    assert (report["partial"], report["partly_scored"]) == (partial, {"Q": {"B": 40 - missing}})
    (report,) = json.loads(run("q.csv --json --autorank"))
    assert report["autorank"] == ({"A": 1} if partial else {"B": 1, "A": 2})


@pytest.mark.parametrize("given", ["both.csv", "texts.csv --scores ter.seg.score --lower-is-better ter"])
def test_score_with_the_name_of_a_metric_stands_beside_it(run, tmp_path, given):
    files = {"both.csv": "ref,pred,score_ter\na,a,7\nb,b,9\n", "texts.csv": "ref,pred\na,a\nb,b\n"}
    write_folder(tmp_path, files | {"ter.seg.score": "texts 7\ntexts 9\n"})
    (report,) = json.loads(run(f"{given} --metrics ter --json"))
    assert list(report["systems"].values()) == [{"ter": 0, "ter (outside)": 8}]
    assert report["signatures"]["ter (outside)"].endswith("better:lower")


def test_score_that_covers_less_says_so_and_is_not_the_best(run):
    assert "2.000 (on 2)" in run("ferry --scores M.seg.score")
    assert r"\textbf{2.000}" not in run("ferry --scores M.seg.score --format latex")


def test_system_with_fewer_scores_is_ranked_only_on_common_examples(run):
    def ranked(options):
        rows = csv.DictReader(run(f"t.csv --lower-is-better Errors --format csv {options}").splitlines())
        return [(row["system"], float(row["Errors"]), row.get("partial") == "True") for row in rows]

    assert ranked("") == [("C", 9, False), ("A", 12, False), ("B", 4, True)]
    assert ranked("--common") == [("A", 3, False), ("B", 4, False), ("C", 9, False)]


def test_published_table_gives_the_published_means(shared_data):
    expected = json.loads((shared_data / "campaign/expected.json").read_text())["wmt25_en-is"]
    table = shared_data / "campaign/wmt25_en-is_scores.csv"
    (report,) = json.loads(CliRunner().invoke(score, [str(table), "--json"]).stdout)
    assert (report["warnings"], report["partial"]) == ([], [])
    assert report["systems"] == {
        system: {name: pytest.approx(mean, abs=1e-5) for name, mean in own.items() if name != "autorank"}
        for system, own in expected.items()
    }


def test_scores_join_a_stored_set_all_together_or_not_at_all(installation, tmp_path):
    write_folder(tmp_path, FILES)
    installation.run("import", tmp_path / "ferry", "--task", "mt")

    def onto(*arguments, status=0):
        return installation.run("import", *arguments, "--task", "mt", "--set", "ferry", status=status)

    refused = onto("--scores", tmp_path / "M.seg.score", "--scores", tmp_path / "good.short.txt", status=2)
    assert "good.short.txt: has 2 lines, but the set has 4" in refused.stderr
    assert "stored the score M of good, poor" in onto(tmp_path / "M.seg.score").stdout
    assert "stored the score QE of good" in onto("--scores", tmp_path / "good.QE.txt").stdout


def test_a_campaign_with_its_ratings_ranks_without_a_warning_about_the_rated_reference(tmp_path):
    write_folder(tmp_path, campaign() | {"esa.csv": export([row(1, 80), row(1, 90, system="refA")])})

    result = CliRunner().invoke(score, [str(tmp_path), "--metrics", "wer", "--autorank", "--json"])

    (entry,) = json.loads(result.stdout)
    assert {name: own["esa"] for name, own in entry["systems"].items()} == {"ours": 80, "theirs": None, "refA": 90}
    assert (set(entry["autorank"]), "Warning" in result.stderr) == ({"ours", "theirs"}, False)
