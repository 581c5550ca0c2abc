"""A package of metrics, installed by pip, with no other change."""

import json
import subprocess
import sys

import pytest

from tests.fixtures.campaigns import doubled_set
from tests.fixtures.files import write_folder

PACKAGE = {
    "pyproject.toml": """
[build-system]
requires = ["setuptools"]
build-backend = "setuptools.build_meta"
[project]
name = "counting"
version = "1.0"
[project.entry-points."evalhub.scorers"]
words = "counting.words"
longest = "counting.plain:longest"
broken = "counting.broken"
""",
    "counting/__init__.py": "",
    "counting/words.py": """
from concurrent.futures import ProcessPoolExecutor
from scoring import VizSeqScore, VizSeqScorer, register_scorer

@register_scorer("words", "Word count", higher_is_better=False)
class Words(VizSeqScorer):
    def score(self, hypothesis, references, tags=None):
        with ProcessPoolExecutor(1) as pool:
            counts = [len(words) for words in pool.map(str.split, hypothesis)]
        return VizSeqScore.make(sum(counts) / len(counts), counts, None)
""",
    "counting/plain.py": """
def longest(hypothesis, references, n_processes=2, verbose=False):
    return max(len(text.split()) for text in hypothesis), None
""",
    "counting/broken.py": "import no_such_library\n",
}
# The outputs of `good` have 7, 5, 6 and 5 words; those of `poor` 6, 5, 0 and 3. The second alone is `advice`.
EXPECTED = {"good": {"words": 5.75, "longest": 7}, "poor": {"words": 3.5, "longest": 6}}


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    root = tmp_path_factory.mktemp("plugin")
    pip = [sys.executable, "-m", "pip", "install", "--no-index", "--no-build-isolation", "--target", root / "site"]
    subprocess.run([*pip, write_folder(root / "source", PACKAGE)], check=True, capture_output=True)
    return root / "site"


@pytest.fixture
def extended(installation, packages):
    installation.env["PYTHONPATH"] = str(packages)
    return installation


@pytest.fixture
def folder(tmp_path):
    return write_folder(tmp_path / "files", doubled_set())


def test_the_command_line_scores_with_them_and_names_the_broken_one(extended, folder):
    done = extended.run("score", folder, "--metrics", "words,longest", "--json")

    assert json.loads(done.stdout)[0]["systems"] == EXPECTED
    assert "'broken' (counting.broken) does not load" in done.stderr
    refusal = extended.run("score", folder, "--metrics", "broken", status=2).stderr.splitlines()[-1]
    assert "No module named 'no_such_library' (broken.py, line 1)" in refusal


@pytest.mark.exhaustive
def test_workers_pages_and_rest_have_them_until_they_are_removed(extended, folder):
    with extended.serve() as site:
        site.run("import", folder, "--task", "mt", "--public", "--metrics", "words,longest")
        systems = site.scores("mt", "ferry")["systems"]
        advice = site.json("tasks/mt/sets/ferry/scores/?tag=advice")["systems"]
        pages = [site.request(f"/tasks/mt/ferry/{page}") for page in ("", "examples/", "compare/?metric=longest")]

    assert {name: {key: own[key]["score"] for key in own} for name, own in systems.items()} == EXPECTED
    assert (systems["good"]["words"]["low"] >= 5, systems["good"]["longest"]["low"]) == (True, None)
    assert advice["good"]["longest"]["score"] == 5
    assert [(status, "Word count" in page) for status, page in pages] == [(200, True)] * 3

    del extended.env["PYTHONPATH"]
    with extended.serve("--no-workers") as site:
        assert "&#x27;words&#x27; is not installed here" in site.request("/tasks/mt/ferry/")[1]


def test_a_loose_file_needs_no_package(installation, folder, tmp_path):
    (tmp_path / "mine.py").write_text(PACKAGE["counting/words.py"])
    installation.env["EVALHUB_SCORERS"] = f"{tmp_path / 'absent.py'},{tmp_path / 'mine.py'}"
    done = installation.run("score", folder, "--metrics", "words", "--json")

    assert json.loads(done.stdout)[0]["systems"]["poor"] == {"words": 3.5}
    assert "'absent' (absent.py) does not load" in done.stderr
