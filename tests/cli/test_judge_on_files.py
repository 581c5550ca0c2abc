"""`evalhub score` and `evalhub check` with the judge."""

import json
import os
import pty
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from evalhub.cli import main
from evalhub.cli.judge_options import JudgeOptions
from scoring.formats.inputs import ReadOptions
from tests.fixtures.files import lines, tree, write_folder
from tests.fixtures.judge import KEY, error
from tests.fixtures.judged_sets import numbered_set
from tests.fixtures.reading import read_tree

SET = numbered_set(good=["90", "80", "70"], poor=["90", "20", "10"])
FAILING = numbered_set(whole=["10", "20", "30"], some=["90", "x", "150"], none=["x", "x", "x"])
JUDGE = "score set --metrics judge"


@pytest.fixture
def run(tmp_path, monkeypatch, judge_of_numbers):
    monkeypatch.chdir(tmp_path)

    def run(arguments, files=(), status=0):
        write_folder(tmp_path, dict(files))
        result = CliRunner().invoke(main, arguments.split(), catch_exceptions=False)
        assert result.exit_code == status, result.output
        assert KEY not in result.output
        return result

    return run


def test_it_says_where_the_text_goes_and_a_second_run_pays_nothing(run, judge):
    first, second = run(f"{JUDGE} --json", SET), run(f"{JUDGE} --json")

    assert json.loads(first.stdout)[0]["systems"] == {"good": {"judge": 80}, "poor": {"judge": 40}}
    assert "reads the sources and outputs, under the rubric general" in first.stderr
    assert f"go to stand-in at 127.0.0.1:{judge.server_port}: 5 requests and about" in first.stderr
    assert "The judge took 5 requests and about 500 tokens." in first.stderr
    assert second.stdout == first.stdout and "nothing is sent" in second.stderr and len(judge.requests) == 5
    assert not Path("home/evalhub.sqlite3").exists()


def test_an_estimate_sends_nothing_and_a_budget_keeps_what_it_paid_for(run, judge):
    assert json.loads(run(f"{JUDGE} --estimate --json", SET).stdout)["requests"] == 5
    assert not judge.requests

    assert "budget" in run(f"{JUDGE} --budget-requests 2", status=2).stderr.splitlines()[-1]
    assert len(judge.requests) == 2
    assert "3 requests and about" in run(JUDGE).stderr and len(judge.requests) == 5


def test_unscored_outputs_are_counted_with_their_causes_and_can_be_asked_again(run, judge):
    (report,) = json.loads(run(f"{JUDGE} --json --bootstrap", FAILING).stdout)
    assert report["systems"] == {"whole": {"judge": 20}, "some": {"judge": 90}, "none": {"judge": None}}
    assert sorted(report["partial"]) == ["none", "some"] and report["against"] == "whole"
    assert report["unscored"]["judge"]["none"] == {"The judge's score is not a number.": 3}

    ranked, apart = run(JUDGE).stdout.split("Partial runs, not ranked")
    assert "some" not in ranked
    assert "Judge left 4 outputs of none and some unscored. The judge's score is not a number." in apart
    assert "Judge left 1 output of some unscored. The judge's score is out of the range" in apart

    judge.requests.clear()
    judge.answer = lambda request: {"score": 60}
    (report,) = json.loads(run(f"{JUDGE} --json --retry-failed").stdout)
    assert (report["partial"], report["systems"]["some"], len(judge.requests)) == ([], {"judge": 70}, 4)


def test_common_ranks_on_what_the_judge_scored_for_all(run):
    files = numbered_set(a=["10", "20", "x"], b=["x", "40", "90"])
    (report,) = json.loads(run(f"{JUDGE} --json --common", files).stdout)
    assert (report["examples"], report["partial"]) == (1, [])
    assert report["systems"] == {"a": {"judge": 20}, "b": {"judge": 40}}


@pytest.mark.parametrize("command", [JUDGE, "check set --system a --against b --metric judge"])
def test_common_pays_for_nothing_that_it_drops(run, judge, command):
    rows = [("a", 1, "10"), ("a", 2, "20"), ("a", 3, "30"), ("b", 2, "15")]
    records = [{"system": name, "id": at, "source": f"Say {at}.", "prediction": text} for name, at, text in rows]
    result = run(f"{command.replace('set', 'set.jsonl')} --common", {"set.jsonl": lines(map(json.dumps, records))})
    assert "2 requests and about" in result.stderr and len(judge.requests) == 2
    assert "20.00" in result.stdout and "15.00" in result.stdout


def test_a_stopped_judge_costs_the_other_metrics_nothing_but_the_status(run):
    stopped = f"{JUDGE},exact_match --budget-requests 2 --json"
    result = run(stopped, {**SET, "set/ref_A.txt": lines(["90", "80", "70"])}, status=2)

    (report,) = json.loads(result.stdout)
    assert report["systems"] == {"good": {"exact_match": 100}, "poor": {"exact_match": pytest.approx(100 / 3)}}
    assert "judge was left out" in report["warnings"][0] and "budget" in result.stderr.splitlines()[-1]
    assert not run(f"{stopped} --autorank", status=2).stdout


def test_the_signature_says_that_the_server_refused_the_temperature_also_from_the_cache(run, judge):
    judge.answer = lambda request: error(400, "Unsupported: temperature") if "temperature" in request else {"score": 5}
    assert "|temp:default|" in run(JUDGE, SET).stdout

    judge.requests.clear()
    assert "|temp:default|" in run(JUDGE).stdout and not judge.requests


def test_reasons_go_to_a_file(run, judge):
    run(f"{JUDGE} --rubric tone.txt --reasons why.jsonl", {**numbered_set(ours=["90", "x"]), "tone.txt": "Be strict."})

    scored, unscored = map(json.loads, Path("why.jsonl").read_text().splitlines())
    assert (scored["system"], scored["index"], scored["score"], scored["reason"]) == ("ours", 0, 90, "It says 90.")
    assert scored["errors"] == [{"text": "90", "start": 0, "end": 2, "class": "Other", "severity": "minor"}]
    assert unscored["score"] is None and "not a number" in unscored["reason"]
    assert "Be strict." in judge.requests[0]["messages"][0]["content"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (f"{JUDGE} --rubric translaton", "translaton: is neither a rubric's file nor a built-in rubric"),
        ("score set --rubric answer", "--metrics judge"),
        ("score set --estimate", "--metrics judge"),
    ],
)
def test_a_slip_is_refused_before_anything_is_sent(run, judge, arguments, cause):
    assert cause in run(arguments, {**SET, "set/ref_A.txt": lines("123")}, status=2).stderr
    assert not judge.requests


def test_without_a_judge_it_says_what_to_set_and_other_metrics_go_on(run, monkeypatch):
    monkeypatch.delenv("EVALHUB_JUDGE_URL")
    assert "EVALHUB_JUDGE_URL" in run(JUDGE, SET, status=2).stderr

    result = run(f"{JUDGE},chrf --json", {"set/ref_A.txt": lines("123")})
    assert list(json.loads(result.stdout)[0]["signatures"]) == ["chrf"] and "EVALHUB_JUDGE_URL" in result.stderr


def test_a_configuration_file_alone_sends_nothing(run, judge):
    config = json.dumps({"metrics": ["judge", "chrf"], "options": {"judge": {"rubric": "summary"}}})
    result = run("score set --json", {**SET, "set/ref_A.txt": lines("123"), "set/__cfg__.json": config})

    assert list(json.loads(result.stdout)[0]["signatures"]) == ["chrf"] and not judge.requests
    assert "runs only if named" in result.stderr
    assert "|rubric:summary|" in run(JUDGE).stdout


def test_a_score_named_judge_in_the_files_is_meant_unless_there_is_a_rubric(run, judge):
    files = {"table.csv": "source,prediction,score_judge\nSay one.,80,3\nSay two.,60,5\n"}
    assert json.loads(run("score table.csv --metrics judge --json", files).stdout)[0]["systems"]["table"] == {
        "judge": 4
    }
    assert not judge.requests
    assert "70.00" in run("score table.csv --metrics judge --rubric answer").stdout


def test_a_terminal_is_asked_first(monkeypatch, judge_of_numbers):
    (dataset,) = read_tree(tree(SET), ReadOptions(metrics=("judge",)))
    keyboard, terminal = pty.openpty()
    with os.fdopen(keyboard, "wb", buffering=0) as keys, os.fdopen(terminal) as stdin:
        monkeypatch.setattr("sys.stdin", stdin)
        keys.write(b"n\n")
        with pytest.raises(click.Abort), JudgeOptions(None, None, retry_failed=False, yes=False).judging([dataset]):
            pytest.fail("The judge may run.")


def test_check_judges_only_the_two_systems_and_gives_reasons(run, judge):
    files = numbered_set(old=["90"] * 12, new=["30", "40"] * 6, other=["1"] * 12)
    result = run("check set --system new --against old --metric judge --rubric answer", files, status=1)
    assert "It says 30." in result.stdout and "24 requests" in result.stderr and len(judge.requests) == 24


def test_check_does_not_pass_what_the_judge_failed_on_for_both(run):
    check = "check set --system new --against old --metric judge"
    assert "too many outputs" in run(check, numbered_set(old=["x", "50"], new=["x", "50"]), status=2).stderr
    run(f"{check} --common")
