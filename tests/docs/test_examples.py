"""The commands and the Python of the README and the docs run as they stand, each page's in a folder of its own.

`make test` runs the commands of the README and of a share of the other pages.
"""

import os
import re
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from tests.docs.example_files import files_of
from tests.docs.pages import DATA, PAGES, SHELL, blocks, commands
from tests.docs.relay import relayed_evalhub
from tests.fixtures import judge, postgres
from tests.fixtures.files import GOOD, REFERENCES, SOURCES, write_folder
from tests.fixtures.google import running_google
from tests.fixtures.server import Installation
from tests.fixtures.tiers import share

# test_extending_page.py and test_tutorials.py run the code of these.
RUN_ELSEWHERE = ("extending", "first-steps", "compare-models", "track-training")
# What a page takes for granted.
BEFORE = {
    "accounts": "evalhub import my-set --task mt; evalhub user admin --admin",
    "backups": "evalhub import my-set --task mt",
    "configuration": "evalhub import my-set --task mt",
    "google-translate": "evalhub import my-set --task mt --lang de",
    "interactive": "TOKEN=$(evalhub token admin)",
    "public-benchmarks": "evalhub import test --task mt --hide-references --public\n"
    "evalhub user guest --role mt:submitter; TOKEN=$(evalhub token guest)",
    "reports": "for set in first second en-de; do evalhub import wmt23_en-de.tsv --task wmt --set $set; done",
}
NAMES = {
    **dict.fromkeys(("predictions", "outputs"), GOOD),
    **dict.fromkeys(("references", "references_a", "references_b"), REFERENCES),
    "sources": SOURCES,
    "tags": [["travel"]] * len(GOOD),
}


def pages_with(*languages):
    return [page for page in PAGES if page not in RUN_ELSEWHERE and any(own in languages for own, _ in blocks(page))]


@contextmanager
def site_to_push_to(installation):
    """It has the set mt/my-set, and the installation's environment names it and a token."""
    installation.run("import", "my-set", "--task", "mt")
    with installation.serve() as site:
        installation.env |= {"EVALHUB_SERVER": site.url, "EVALHUB_TOKEN": site.run("token", "admin").stdout.strip()}
        yield


@pytest.mark.parametrize("page", PAGES)
def test_every_block_says_what_it_holds(page):
    assert {language for language, _ in blocks(page)} <= {"python", *SHELL, *DATA}


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_to_files_and_headings_that_exist(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page].read_text()):
        linked = PAGES[page].parent / target if target else PAGES[page]
        assert linked.exists(), target
        headings = re.findall(r"^#+ (.*)", linked.read_text().lower(), re.MULTILINE) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings], target


@pytest.mark.parametrize("page", sorted({"README", *share(pages_with(*SHELL), one_in=20)}))
def test_the_commands_succeed(page, tmp_path):
    folder = write_folder(tmp_path / "work", files_of(page))
    installation = Installation(tmp_path / "home", cwd=folder, on_postgres=False, migrated=page != "README")
    script = "\n".join([BEFORE.get(page, ""), *commands(page)])
    # The reader's own places become the test's.
    places = {"/new/folder": tmp_path / "new", "s3://logs": folder / "logs"}
    with ExitStack() as running:
        installation.env |= running.enter_context(running_google()).env
        installation.env |= running.enter_context(judge.running()).environment
        installation.env["PATH"] = f"{Path(sys.executable).parent}:{installation.env['PATH']}"
        # The README's commands start as they do for a reader.
        if page != "README":
            relay = running.enter_context(relayed_evalhub(tmp_path / "bin"))
            installation.env["PATH"] = f"{relay}:{installation.env['PATH']}"
        if "curl" in script:
            url = running.enter_context(installation.serve()).url
            places |= {"http://127.0.0.1:8000": url, "$SITE": url, "curl ": "curl --fail-with-body --silent "}
        elif "evalhub push" in script:
            running.enter_context(site_to_push_to(installation))
        if address := re.search(r"postgres://\S+", script):
            places[address[0]] = f"'{postgres.shared_server().new_database()}'"
        for place, ours in places.items():
            script = script.replace(place, str(ours))
        command = ["bash", "-exo", "pipefail", "-c", script]
        done = subprocess.run(command, cwd=folder, env=installation.env, input="", capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("page", pages_with("python"))
def test_the_python_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(write_folder(tmp_path, files_of(page)))
    code = "\n".join(code for language, code in blocks(page) if language == "python")
    names = "".join(f"{name} = {value!r}\n" for name, value in NAMES.items())
    env = None
    with ExitStack() as running:
        if "evalhub.client" in code:
            installation = Installation(tmp_path / "home", cwd=tmp_path, on_postgres=False)
            running.enter_context(site_to_push_to(installation))
            env = installation.env
        elif '"judge"' in code:
            stand_in = running.enter_context(judge.running())
            env = {**os.environ, **stand_in.environment, "EVALHUB_HOME": str(tmp_path / "home")}
        done = subprocess.run([sys.executable, "-c", names + code], env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
