import gzip
import json

import pytest
from click.testing import CliRunner

from evalhub.cli import main
from tests.fixtures.files import write_folder
from tests.fixtures.interactive import (
    DOG,
    LOG,
    LONE,
    SIR,
    as_csv,
    as_jsonl,
    assert_reports,
    expected_reports,
    segment,
)

REPORT = """\
Backend v1
    Number of segments: 2
    Average prediction accuracy unadapted model: 40.0%
    Average prediction accuracy adapted model: 80.0%
    Difference: 40.0%
    Average char prediction accuracy unadapted model: 57.9%
    Average char prediction accuracy adapted model: 94.7%
    Char difference: 36.8%
"""


def run(*arguments, status=0):
    done = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done


@pytest.mark.parametrize("datastore", ["csv", "jsonl"])
def test_the_shared_log_gives_its_reports(shared_data, datastore):
    for expected in expected_reports(shared_data):
        flags = [f"--{name}={value}" for name, value in expected["filters"].items()]
        command = ["wpa", "--datastore", datastore, "--base-path", (shared_data / "adaptation").as_uri(), *flags]
        printed = run(*command).stdout
        assert printed.splitlines() == expected["text"] if expected["segments"] else "%" not in printed
        assert_reports(*json.loads(run(*command, "--json").stdout)["backends"], expected)


def test_each_backend_has_a_block(tmp_path):
    worse = segment(1, "ab", backend="v2", unadapted=["ab"], adapted=["ax"])
    write_folder(tmp_path, {"my logs/a.csv": as_csv(LOG), "my logs/deep/b.csv": as_csv(worse), "my logs/x.jsonl": "?"})
    done = run("wpa", "--datastore", "csv", "--base-path", (tmp_path / "my logs").as_uri())
    first, second = done.stdout.split("Backend v2\n")
    assert first == REPORT
    assert "Difference: -100.0%" in second
    assert "Char difference: -50.0%" in second
    assert "Backend v1: 1 segment left out" in done.stderr
    assert "Backend v1: There are no intervals or tests: they need at least 8 segments." in done.stderr


def test_eight_segments_get_an_interval(tmp_path):
    log = [event for number in range(8) for event in segment(number, "ab", unadapted=["ax"], adapted=["ab"])]
    write_folder(tmp_path, {"a.csv": as_csv(log)})
    done = run("wpa", "--datastore", "csv", "--base-path", tmp_path.as_uri())
    assert "95% interval of the WPA difference: 100.0 to 100.0 points (p = 0.008)" in done.stderr


@pytest.mark.parametrize(
    ("period", "starts"),
    [("day", ["2024-05-01", "2024-05-09"]), ("week", ["2024-04-29", "2024-05-06"]), ("month", ["2024-05-01"])],
)
def test_periods_start_on_their_first_day(tmp_path, period, starts):
    write_folder(tmp_path, {"a.csv": as_csv(LOG)})
    (block,) = json.loads(run("wpa", tmp_path, "--period", period, "--json").stdout)["backends"]
    assert [each["start"] for each in block["periods"]] == starts
    assert sum(each["adapted"]["word_hits"] for each in block["periods"]) == 4


def test_without_a_pair_there_is_no_percentage(tmp_path):
    write_folder(tmp_path, {"a.csv": as_csv(LONE)})
    assert "No segments were logged under both variants; 1 left out." in run("wpa", tmp_path).stdout
    assert run("wpa", tmp_path, "--memory_id", "other").stdout == "No segments match these filters.\n"


def test_bad_input_names_its_cause(tmp_path):
    write_folder(tmp_path, {"a.csv": as_csv(LOG)})
    assert "start_date must be a day" in run("wpa", tmp_path, "--start_date", "May 1", status=2).stderr
    assert "no such file" in run("wpa", tmp_path / "absent", status=2).stderr
    assert "holds no event log" in run("wpa", tmp_path, "--datastore", "jsonl", status=2).stderr
    assert "file:// or s3://" in run("wpa", f"zip://{tmp_path}", status=2).stderr


def test_logs_are_read_from_s3(installation, s3):
    s3.connect(installation)
    s3.client.create_bucket(Bucket="logs")
    for key, events in {"may/1/a.csv": DOG, "may/9/b.csv": SIR, "mayday/c.csv": [{**DOG[0], "date": ""}]}.items():
        s3.client.put_object(Bucket="logs", Key=key, Body=as_csv(events))
    assert installation.run("wpa", "--datastore", "csv", "--base-path", "s3://logs/may/").stdout == REPORT
    assert "s3://logs/mayday/c.csv, line 2" in installation.run("wpa", "s3://logs", status=2).stderr


def test_a_simulated_log_shows_what_the_memory_taught(tmp_path):
    files = {"base.en": "a dog\n", "base.de": "ein Hund\n", "tm.en": "a tomcat\n", "tm.de": "ein Kater\n"}
    base, base_de, memory, memory_de = (write_folder(tmp_path, files) / name for name in files)
    command = ["simulate", memory, memory_de, "--src-lang=en", "--tgt-lang=de", "--base", base, base_de]
    run(*command, "--memory", memory, memory_de, "--out", tmp_path / "log.jsonl")
    (block,) = json.loads(run("wpa", tmp_path, "--json").stdout)["backends"]
    assert (block["unadapted"]["wpa"], block["adapted"]["wpa"]) == (50, 100)

    # `max` of source and prefix is a callable too, and never right.
    run(*command, "--adapted", "builtins:max", "--words-only", "--out", tmp_path / "log.jsonl")
    assert "char prediction accuracy adapted model: 0.0% (first letters only)" in run("wpa", tmp_path).stdout
    assert "cannot be loaded" in run(*command, "--adapted", "builtins:absent", status=2).stderr


def test_score_recognises_a_log(tmp_path):
    write_folder(tmp_path, {"a.jsonl": as_jsonl(LOG)})
    (entry,) = json.loads(run("score", tmp_path / "a.jsonl", "--json").stdout)
    assert (entry["kind"], entry["systems"]["adapted"]["wpa"]) == ("interactive", 80)


def test_trimmed_and_gzipped_logs_give_the_same_report(tmp_path):
    events = [{**each, "prefix": each["prefix"].strip()} for each in LOG]
    write_folder(tmp_path, {"b.json": json.dumps(events[3:]), "manifest.json": '{"files": 2}'})
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(as_csv(events[:3]).encode()))
    assert run("wpa", tmp_path).stdout == REPORT
