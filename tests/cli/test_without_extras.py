"""A lean installation lacks the extras `correction` and `interactive`. Only what needs one of them asks for it."""

import subprocess
import sys

import pytest
from click.testing import CliRunner

from evalhub.cli import main
from tests.fixtures.interactive import DOG, as_csv

MODULES = ("wordsegment", "spellchecker", "fsspec")
START_UP = """
import sys
import django
django.setup()
import evalhub.cli, evalhub.notebook, evalhub.urls
from evalhub.kinds.correction.tcb import baseline, evaluate
from scoring import baselines, registry
registry.metrics(), registry.formats()
for each in baselines.baselines().values():
    each.missing()
print(*sys.modules)
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    for module in MODULES:
        monkeypatch.setitem(sys.modules, module, None)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lines.txt").write_text("the catt\n")
    (tmp_path / "words.txt").write_text("the\t2\ncat\t1\n")
    (tmp_path / "log.csv").write_text(as_csv(DOG))
    return lambda command: CliRunner().invoke(main, command, catch_exceptions=False)


def test_nothing_imports_them_at_start_up():
    done = subprocess.run([sys.executable, "-c", START_UP], capture_output=True, text=True)

    assert "scoring.correction.baselines.wordsegment" in done.stdout.split(), done.stderr
    assert set(MODULES).isdisjoint(done.stdout.split())


@pytest.mark.parametrize(
    ("command", "extra"),
    [
        ("baseline wsc_wordsegment --source lines.txt", "correction"),
        ("baseline sec_ctd --source lines.txt", "correction"),
        ("baseline sec_norvig --source lines.txt", "correction"),
        ("baseline sedw_ood --source lines.txt", "correction"),
        ("baseline seds_from_sec --source lines.txt", "correction"),
        ("wpa log.csv", "interactive"),
        ("wpa s3://logs/", "s3"),
    ],
)
def test_what_needs_an_extra_says_how_to_install_it(run, command, extra):
    done = run(command)

    assert done.exit_code == 2
    assert f"pip install 'evalhub[{extra}]'" in done.stderr


def test_the_list_of_baselines_says_what_wordsegment_lacks(run):
    (line,) = [line for line in run("baseline").stdout.splitlines() if line.startswith("wsc_wordsegment")]

    assert "pip install 'evalhub[correction]'" in line


@pytest.mark.parametrize(("name", "output"), [("sec_ctd", "the cat\n"), ("sedw_ood", "0 1\n")])
def test_a_baseline_with_its_own_dictionary_needs_no_extra(run, name, output):
    assert run(f"baseline {name} --source lines.txt --with dictionary=words.txt").stdout == output


def test_an_event_log_is_scored_without_an_extra(run):
    done = run("score .")

    assert done.exit_code == 0, done.output
    assert "WPA" in done.stdout
