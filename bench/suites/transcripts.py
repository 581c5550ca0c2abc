"""A transcript of over 10,000 words in one line, with four systems: its import, and the first view of each page."""

import json
import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from bench.figures import Figure, clock_seconds
from tests.fixtures.server import Installation

COPIES = 4
IMPORT_SECONDS, PAGE_SECONDS = 20, 2
PAGES = ("", "examples/", "examples/?align=ngrams", "compare/", "stats/", "ngrams/", "confusions/")


def run(data: Path) -> Iterator[Figure]:
    expected = json.loads((data / "llm/expected.json").read_text())["speech"]["earnings21"]
    with TemporaryDirectory(prefix="evalhub-bench-") as scratch:
        installation = Installation(Path(scratch) / "home")
        # The call itself comes first, so that compiling kernels and loading templates do not count.
        for name, copies in (("call", 1), ("long", COPIES)):
            folder = _write_copies(data / "llm/speech/earnings21", Path(scratch) / name, copies)
            arguments = ("import", folder, "--task", "speech", "--public", "--normalize", "english", "--wait")
            import_seconds, _ = clock_seconds(partial(installation.run, *arguments))
        with installation.serve("--no-workers") as site:
            for page in PAGES:
                site.request(f"/tasks/speech/call/{page}")
            views = {page: clock_seconds(partial(site.request, f"/tasks/speech/long/{page}")) for page in PAGES}
            totals = site.json("tasks/speech/sets/long/confusions/")["systems"]
    click.echo("  " + ", ".join(f"{page or 'leaderboard'} {seconds:.2f} s" for page, (seconds, _) in views.items()))
    same = all(math.isclose(_rate(**totals[name]), scores["english"]) for name, scores in expected.items())
    yield Figure("import", import_seconds, "the limit", IMPORT_SECONDS, 1, same)
    slowest, all_shown = max(each[0] for each in views.values()), all(each[1][0] == 200 for each in views.values())
    yield Figure("slowest page", slowest, "the limit", PAGE_SECONDS, 1, all_shown)


def _write_copies(source: Path, folder: Path, copies: int) -> Path:
    """Each text several times over, which leaves the error rates as they are."""
    folder.mkdir()
    for file in source.iterdir():
        (folder / file.name).write_text(" ".join([file.read_text("utf-8").strip()] * copies) + "\n", "utf-8")
    return folder


def _rate(substitutions: int, insertions: int, deletions: int, reference_length: int) -> float:
    return 100 * (substitutions + insertions + deletions) / reference_length
