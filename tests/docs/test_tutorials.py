"""The tutorials whose steps build on each other run from top to bottom, and print what their pages show."""

import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from evalhub.demo.harness_logs import LOGS
from evalhub.demo.loading import read_folder
from evalhub.demo.sessions import FOLDER
from evalhub.importing.services import import_datasets
from tests.docs.pages import PAGES, blocks, commands
from tests.docs.relay import relayed_evalhub
from tests.fixtures.server import CHECKOUT, Installation
from tests.fixtures.tabs import Tab

# They need their own environments and models.
HARNESSES = ("lm_eval ", "inspect eval ")


@pytest.fixture
def reader(tmp_path):
    """An installation whose folder is empty, and whose shell has `evalhub` and `python`."""
    (tmp_path / "work").mkdir()
    installation = Installation(tmp_path / "home", cwd=tmp_path / "work", on_postgres=False)
    with relayed_evalhub(tmp_path / "bin") as relay:
        installation.env["PATH"] = f"{relay}:{Path(sys.executable).parent}:{installation.env['PATH']}"
        yield installation


def follow(reader, script):
    command = ["bash", "-exo", "pipefail", "-c", "\n".join(script)]
    return subprocess.run(command, cwd=reader.cwd, env=reader.env, input="", capture_output=True, text=True)


def shown(page):
    """The lines of output on the page, up to where they are cut short."""
    return [line.partition("…")[0] for kind, text in blocks(page) if kind == "text" for line in text.splitlines()]


def test_the_first_steps_score_their_own_set(reader):
    done = follow(reader, (line.removeprefix(".venv/bin/") for line in commands("first-steps")))

    assert done.returncode == 0, done.stdout + done.stderr
    assert [line for line in shown("first-steps") if line not in done.stdout] == []


def test_the_first_steps_quote_the_figures_of_the_demo(task, run_jobs, signed_in):
    """test_first_steps_in_browser.py takes every step, and checks the names of the buttons too."""
    import_datasets(task=task, datasets=[replace(each, metrics=("bleu",)) for each in read_folder(FOLDER)], user=None)
    run_jobs()
    pages = ("", "compare/", "compare/?a=flan-t5-base&b=flan-t5-small&tag=idiom")
    seen = " ".join(Tab(signed_in("viewer"), f"/tasks/mt/en-de/{page}").text for page in pages)

    on_the_demo = PAGES["first-steps"].read_text().partition("## 3.")[2].partition("## 6.")[0]
    quoted = re.findall(r"\[-?\d[^]]*\]|\d+\.\d+|(?<=\*\*)\S+ .* on BLEU", on_the_demo)
    assert quoted
    assert [each for each in quoted if each not in seen] == []


def test_two_models_are_compared_from_the_logs_of_the_demo(reader):
    shutil.copytree(LOGS, reader.cwd / LOGS.relative_to(CHECKOUT))

    done = follow(reader, (line for line in commands("compare-models") if not line.startswith(HARNESSES)))

    assert done.returncode == 0, done.stdout + done.stderr
    assert [line for line in shown("compare-models") if line not in done.stdout] == []
    assert "dates" in (reader.cwd / "coding.tex").read_text()


def test_a_training_run_is_tracked_and_its_pruned_model_fails_the_build(reader):
    for kind, code in blocks("track-training"):
        if kind == "python":
            (reader.cwd / code.partition("\n")[0].removeprefix("# ")).write_text(code)

    with reader.serve() as site:
        done = follow(reader, (line.replace("http://127.0.0.1:8000", site.url) for line in commands("track-training")))

    # The figures depend on Python's version.
    printed, *expected = (re.sub(r"\d+", "0", text) for text in (done.stdout, *shown("track-training")))
    assert done.returncode == 1, done.stdout + done.stderr
    assert [line for line in expected if line not in printed] == [], done.stdout + done.stderr
