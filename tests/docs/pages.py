"""The pages of the manual, and their blocks of code."""

import re

from tests.fixtures.server import CHECKOUT

PAGES = {path.stem: path for path in [*sorted(CHECKOUT.glob("*.md")), *sorted(CHECKOUT.glob("docs/**/*.md"))]}
SHELL, DATA = ("sh", "console"), ("text", "json", "toml", "xml")
# These are how the tests themselves get installed and run.
INSTALLS = re.compile(r"make |(\.venv/bin/)?pip install ")
# These never end, take minutes or download models. They have tests of their own, so here only their flags are checked.
ONLY_PARSED = re.compile(r"evalhub (serve|worker|watch) ?|python -m bench|.*bert_score|.*(install-|--metrics )comet")


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```", PAGES[page].read_text(), re.MULTILINE | re.DOTALL)


def commands(page):
    for language, code in blocks(page):
        lines = re.findall(r"^\$ (.*)", code, re.MULTILINE) if language == "console" else code.splitlines()
        for line in lines if language in SHELL else ():
            if not INSTALLS.match(line):
                yield re.sub(r" *([#&].*)?$", " --help", line, count=1) if ONLY_PARSED.match(line) else line
