import json

import pytest

from tests.fixtures.files import write_folder
from tests.fixtures.oie import LEFT, install_plugin, news

BRAT = "T1\tRelation 3 7\tleft\nT2\tArgument 0 2\tCy\nT3\tArgument 8 12\ttown\nE1\tRelation:T1 Subject:T2 Object:T3\n"


@pytest.fixture
def run(new_installation, tmp_path):
    new_installation.env["PYTHONPATH"] = str(install_plugin(tmp_path / "packages"))
    return new_installation.run


def test_a_plugin_goes_from_file_to_file_and_is_scored_against_a_brat_folder(run, new_installation, tmp_path):
    write_folder(tmp_path, {"in.txt": f"{LEFT}\n", "gold/a.txt": f"{LEFT}\n", "gold/a.ann": BRAT})
    assert "second-word" in run("baseline").stdout
    run("baseline", "second-word", "--source", tmp_path / "in.txt", "--output", tmp_path / "out.jsonl")

    files = ["--gold", tmp_path / "gold", "--pred", tmp_path / "out.jsonl", "--pred", tmp_path / "gold"]
    (report,) = json.loads(run("score", "--kind", "oie", *files, "--json").stdout)

    assert {name: scores["exact_f1"] for name, scores in report["systems"].items()} == {"out": 100, "gold": 100}
    assert not new_installation.home.exists()


@pytest.mark.exhaustive
def test_a_plugin_runs_on_a_stored_set(run, tmp_path):
    imported = run("import", write_folder(tmp_path / "files", news()), "--task", "ie")
    assert "keen: 4 tuples read, 0 skipped, 0 outside the set." in imported.stdout

    assert "added second-word" in run("baseline", "second-word", "--task", "ie", "--wait").stdout


def test_a_baseline_never_overwrites_its_source(run, tmp_path):
    source = write_folder(tmp_path, {"in.txt": LEFT}) / "in.txt"
    assert "is the source" in run("baseline", "second-word", "--source", source, "--output", source, status=2).stderr
    assert source.read_text() == LEFT


def test_the_many_measures_of_open_ie_fit_a_terminal(run, tmp_path):
    lines = run("score", write_folder(tmp_path / "files", news())).stdout.splitlines()

    systems = next(line for line in lines if line.startswith("Measure")).split()[1:]
    recalls = next(line for line in lines if line.startswith("Exact recall")).split()[2:]
    assert dict(zip(systems, recalls, strict=True))["keen"] == "75.00"
    assert max(len(line) for line in lines if "|" not in line) <= 80, "only signatures may be longer"
