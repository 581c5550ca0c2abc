import csv
import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from sacrebleu import BLEU, CHRF, TER

from tests.fixtures.campaigns import doubled_set
from tests.fixtures.command import PLAIN_COMMAND
from tests.fixtures.files import GOOD, POOR, REFERENCES, flat_set, lines, write_folder, zipped
from tests.fixtures.server import Installation


@pytest.fixture
def folder(tmp_path):
    return write_folder(tmp_path, flat_set()) / "ferry"


def test_score_prints_json_and_makes_no_database(new_installation, folder):
    (report,) = json.loads(new_installation.run("score", folder, "--json").stdout)
    assert (report["set"], report["kind"], report["examples"]) == ("ferry", "generation", 4)
    assert report["systems"]["poor"] == pytest.approx(
        {"bleu": BLEU().corpus_score(POOR, [REFERENCES]).score, "chrf": CHRF().corpus_score(POOR, [REFERENCES]).score}
    )
    assert report["signatures"]["bleu"].startswith("nrefs:1|case:mixed|eff:no|tok:13a|smooth:exp|version:2.6.0")
    assert not new_installation.home.exists()


def test_score_prints_single_files_best_first(installation, folder):
    files = ["--gold", folder / "ref_A.txt", "--pred", folder / "pred_poor.txt", "--pred", folder / "pred_good.txt"]
    table = installation.run("score", "--kind", "generation", *files, "--metrics", "ter").stdout
    assert [line.split() for line in table.splitlines() if line.startswith(("good", "poor"))] == [
        [name, f"{TER().corpus_score(outputs, [REFERENCES]).score:.2f}"]
        for name, outputs in (("good", GOOD), ("poor", POOR))
    ]


def test_score_resamples_and_tests_each_system_against_the_best_or_a_named_one(installation, tmp_path):
    # Only the first three of the eight examples differ between `poor` and `perfect`.
    poor = [POOR[0], POOR[2], POOR[3], *REFERENCES[3:], *REFERENCES]
    files = doubled_set(pred_perfect=REFERENCES) | {f"ferry/pred_{name}.txt": lines(poor) for name in ("poor", "twin")}
    folder = write_folder(tmp_path, files) / "ferry"
    (report,) = json.loads(installation.run("score", folder, "--against", "poor", "--json").stdout)
    assert report["intervals"]["perfect"]["chrf"] == {"low": 100, "high": 100}
    assert report["differences"]["twin"]["chrf"] == {"delta": 0, "low": 0, "high": 0, "p_value": 1}
    gain = report["differences"]["perfect"]["chrf"]
    # The three examples that differ all favour one side, which chance does 2 times in 8.
    assert (gain["delta"], gain["p_value"]) == pytest.approx(
        (100 - CHRF().corpus_score(poor, [REFERENCES * 2]).score, 2 / 8)
    )
    table = installation.run("score", folder, "--bootstrap").stdout
    assert "100.00 [100.00, 100.00]" in table
    assert "p=0.250" in table
    assert "against perfect" in table
    assert "has no system 'por'" in installation.run("score", folder, "--against", "por", status=2).stderr


def test_score_gives_each_tag_with_the_chosen_references_as_json_csv_and_latex(installation, folder):
    (folder / "ref_B.txt").write_text(lines(POOR))
    command = ["score", folder, "--metrics", "chrf", "--only-references", "A", "--by-tag", "--against", "good"]
    expected = CHRF().corpus_score([POOR[0], POOR[3]], [[REFERENCES[0], REFERENCES[3]]]).score

    travel = json.loads(installation.run(*command, "--json").stdout)[0]["tags"]["travel"]
    rows = list(csv.DictReader(installation.run(*command, "--format", "csv").stdout.splitlines()))

    assert (travel["examples"], travel["systems"]["poor"]["chrf"]) == (2, pytest.approx(expected))
    (row,) = (row for row in rows if (row["tag"], row["system"]) == ("travel", "poor"))
    assert (float(row["chrf"]), row["chrf_low"]) == (pytest.approx(expected), "")
    latex = installation.run(*command, "--format", "latex").stdout
    assert rf"travel & poor & \underline{{\textit{{{expected:.2f}}}}}" in latex
    assert "no reference 'C'. It has: A, B" in installation.run("score", folder, "--only-references=C", status=2).stderr


@pytest.mark.parametrize("command", [["score"], ["import", "--task", "mt"]])
def test_a_short_file_exits_with_2_and_one_message(installation, folder, command):
    (folder / "pred_poor.txt").write_text(lines(POOR[:3]))
    done = installation.run(*command, folder, status=2)
    assert (done.stdout, len(done.stderr.splitlines())) == ("", 1)
    assert "pred_poor.txt: has 3 lines, but" in done.stderr
    assert "src_en.txt has 4" in done.stderr


def test_import_user_and_token_work_with_no_server(installation, folder, tmp_path):
    (tmp_path / "ferry.zip").write_bytes(zipped(flat_set()))
    assert "added good, poor" in installation.run("import", tmp_path / "ferry.zip", "--task", "mt").stdout
    (folder / "pred_poor.txt").write_text(lines(REFERENCES))
    updated = installation.run("import", folder / "pred_poor.txt", "--task", "mt", "--set", "ferry", "--wait")
    assert "poor is now version 2" in updated.stdout
    again = installation.run("import", "--pred", folder / "pred_poor.txt", "--task", "mt", "--set", "ferry")
    assert "mt/ferry: nothing has changed" in again.stdout
    assert "Password: " in installation.run("user", "reader", "--role", "mt:viewer").stdout
    (token,) = installation.run("token", "reader").stdout.splitlines()
    with installation.serve("--no-workers") as site:
        scores = site.json("tasks/mt/sets/ferry/scores/", token)
    assert (scores["pending"], scores["systems"]["poor"]["chrf"]["score"]) == (0, 100)


@pytest.mark.parametrize(
    ("name", "value", "rule"),
    [("EVALHUB_DEBUG", "ture", "true or false"), ("EVALHUB_LEASE_SECONDS", "0", "a whole number above 0")],
)
def test_a_bad_setting_is_named(installation, name, value, rule):
    installation.env[name] = value
    assert f"{name} must be {rule}" in installation.run("token", "x", status=2).stderr


def test_help_loads_neither_django_nor_numba():
    code = "import sys, evalhub.cli; print([name for name in ('django', 'numba') if name in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


@pytest.mark.only_on("sqlite")
def test_a_command_leaves_all_its_data_in_the_database_file(tmp_path):
    installation = Installation(tmp_path / "home", list(PLAIN_COMMAND))

    installation.run("user", "ann")

    alone = shutil.copy(installation.home / "evalhub.sqlite3", tmp_path)
    with closing(sqlite3.connect(alone)) as database:
        assert database.execute("SELECT count(*) FROM accounts_user WHERE username = 'ann'").fetchone() == (1,)
