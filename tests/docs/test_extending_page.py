"""The modules and commands of docs/guides/extending.md, lifted from the page as they stand."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import requests
from sacrebleu.dataset.wmt_xml import WMTXMLDataset

from tests.fixtures.command import PLAIN_COMMAND
from tests.fixtures.files import flat_set, write_folder, zipped
from tests.fixtures.server import CHECKOUT, Installation

BLOCKS = re.findall(
    r"^```(\w+)\n(.*?)^```", (CHECKOUT / "docs/guides/extending.md").read_text(), re.MULTILINE | re.DOTALL
)
# Each starts with a comment that names it.
FILES = {re.search(r"\w+\.\w+", code)[0]: code for language, code in BLOCKS if language in ("python", "xml")}
(ENTRY_POINTS,) = (tomllib.loads(code)["project"]["entry-points"] for language, code in BLOCKS if language == "toml")

MORE_DOCUMENTS = """
  <doc id="bus" origlang="en" domain="city">
    <src lang="en"><p><seg id="1">Lines 7 &amp; 8.</seg><seg id="2">Not translated.</seg><seg id="3">Go!</seg></p></src>
    <ref lang="de" translator="A"><p><seg id="3">Los!</seg><seg id="1">Linien 7 &amp; 8.</seg></p></ref>
    <hyp lang="de" system="ours"><p><seg id="1">Linien 8 und 7.</seg><seg id="2">Nein.</seg><seg id="3"/></p></hyp>
  </doc>
</dataset>"""
LONGER = FILES["news.xml"].replace("</dataset>", MORE_DOCUMENTS)


@pytest.fixture
def folder(tmp_path):
    return write_folder(tmp_path / "work", {**FILES, **flat_set("my-set")})


@pytest.fixture
def extended(tmp_path, folder):
    installation = Installation(tmp_path / "home", cwd=folder)
    installation.env |= {"EVALHUB_SCORERS": "numbers_kept.py,word_share.py,words.py", "EVALHUB_FORMATS": "wmt_xml.py"}
    return installation


def scores(installation, *arguments):
    return json.loads(installation.run("score", *arguments, "--json").stdout)[0]["systems"]


@pytest.mark.parametrize("script", [code for language, code in BLOCKS if language == "sh"])
def test_the_commands_print_a_table(script, installation, folder):
    env = installation.env | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}

    done = subprocess.run(["sh", "-ec", script], cwd=folder, env=env, capture_output=True, text=True)

    assert done.returncode == 0, done.stderr
    assert re.search(r"^(good|ours) +\d+\.\d+ +\S", done.stdout, re.MULTILINE)


def test_the_metrics_give_what_is_counted_by_hand(extended):
    # Of 9 and 1200 one is kept. The outputs have four words each, of which three and two are in the reference.
    expected = {"ours": {"numbers": 50, "word_share": 62.5, "words": 4}}

    assert scores(extended, "news.xml", "--metrics", "numbers,word_share,words") == expected


def test_the_format_mixes_with_others(extended, folder):
    (folder / "theirs.txt").write_text("Um 9.\n1200 Leute.\n")

    found = scores(extended, "--gold", "news.xml", "--pred", "theirs.txt", "--metrics", "numbers")

    assert found == {"ours": {"numbers": 50}, "theirs": {"numbers": 100}}


@pytest.mark.parametrize(
    ("content", "message"),
    [("<dataset>\n<doc>", "bad.xml, line 2: is not well-formed XML."), ("<dataset/>", "bad.xml: holds no example.")],
)
def test_a_bad_file_gets_one_message(extended, folder, content, message):
    (folder / "bad.xml").write_text(content)

    assert extended.run("score", "bad.xml", status=2).stderr.strip().endswith(message)


def test_the_site_reads_an_upload_as_sacrebleu_does_and_scores_it(extended, folder):
    (folder / "longer.xml").write_text(LONGER)
    oracle = WMTXMLDataset._unwrap_wmt21_or_later(str(folder / "longer.xml"))
    with extended.serve() as site:
        token = site.run("token", "admin").stdout.strip()
        site.json("tasks/", token, data={"name": "wmt"})
        upload = requests.post(
            f"{site.url}/api/v1/tasks/wmt/sets/",
            headers={"Authorization": f"Token {token}"},
            data={"metrics": "numbers"},
            files={"file": ("sets.zip", zipped({"2024/longer.xml": LONGER, "2024/other.xml": "<notes/>"}))},
        )
        assert upload.ok, upload.text
        whole = site.scores("wmt", "longer", token)["systems"]["ours"]["numbers"]
        city = site.json("tasks/wmt/sets/longer/scores/?tag=city", token)["systems"]["ours"]["numbers"]
        rows = site.json("tasks/wmt/sets/longer/examples/", token)["results"]

    assert [
        (*row["sources"], *row["references"], row["predictions"]["ours"]["text"], *row["tags"]) for row in rows
    ] == (list(zip(oracle["src"], oracle["ref:A"], oracle["ours"], oracle["domain"], strict=True)))
    assert [row["predictions"]["ours"]["scores"].get("numbers") for row in rows] == [100, 0, 100, None]
    assert (whole["score"], whole["low"], city["score"]) == (75, None, 100)


def test_entry_points_are_enough(installation, tmp_path, folder):
    lines = [f"[{group}]\n" + "".join(f"{k} = {v}\n" for k, v in own.items()) for group, own in ENTRY_POINTS.items()]
    package = {
        "my_package-1.0.dist-info/METADATA": "Name: my_package\nVersion: 1.0\n",
        "my_package-1.0.dist-info/entry_points.txt": "".join(lines),
        "my_package/plain.py": "def longest(hypothesis, references):\n    return max(map(len, hypothesis))\n",
        **{f"my_package/{name}": code for name, code in FILES.items()},
    }
    installation.env["PYTHONPATH"] = str(write_folder(tmp_path / "site", package))

    found = scores(installation, folder / "news.xml", "--metrics", "numbers,longest")

    assert found == {"ours": {"numbers": 50, "longest": len("Sie nimmt 120 Leute.")}}


def test_in_the_source_tree_one_module_each_is_enough(tmp_path, folder):
    copy = shutil.copytree(CHECKOUT / "scoring", folder / "scoring", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.move(folder / "numbers_kept.py", copy / "text/metrics")
    shutil.move(folder / "wmt_xml.py", copy / "formats")

    found = scores(Installation(tmp_path / "home", PLAIN_COMMAND, cwd=folder), "news.xml", "--metrics", "numbers")

    assert found == {"ours": {"numbers": 50}}
