"""The examples page with 260 systems on WMT24 en-de: its bytes at any setting, and its time beside 26 systems."""

import json
import urllib.request
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import click

from bench.figures import Figure, clock_seconds
from bench.wide_sets import write_wide_set
from tests.fixtures.server import Installation

WIDE, NARROW = 260, 26
ROUNDS = 3
# What is asked, given the names of all systems, and the most bytes that the page may have.
PAGES = {
    "default": ("", 10**6),
    "searched": ("q=e&sort=-bleu", 10**6),
    "200 a page": ("page_size=200", 4 * 10**6),
    "all named": ("page_size=200&systems={systems}", 4 * 10**6),
}
REST_BYTES = 20 * 10**6


def run(data: Path) -> Iterator[Figure]:
    with TemporaryDirectory(prefix="evalhub-bench-") as scratch:
        installation = Installation(Path(scratch, "home"))
        for systems in (NARROW, WIDE):
            folder = write_wide_set(data, Path(scratch, f"n{systems}"), systems)
            installation.run("import", folder, "--task", "wide", "--metrics", "bleu", "--public", "--wait")
        with installation.serve("--no-workers") as site:
            for name, (query, most_bytes) in PAGES.items():
                yield _page(site.url, name, query, most_bytes)
            _check_rest(f"{site.url}/api/v1/tasks/wide/sets/n{WIDE}/examples/?page_size=max")


def _get(url: str) -> bytes:
    """Uncompressed, since no encoding is asked for."""
    with urllib.request.urlopen(url) as response:
        return bytes(response.read())


def _page(site: str, name: str, query: str, most_bytes: int) -> Figure:
    def load(systems: int) -> tuple[float, bytes]:
        names = ",".join(f"run-{number}" for number in range(1, systems + 1))
        return clock_seconds(lambda: _get(f"{site}/tasks/wide/n{systems}/examples/?{query.format(systems=names)}"))

    # Taking turns lets a busy spell slow both sizes.
    narrow, wide = zip(*((load(NARROW), load(WIDE)) for _ in range(ROUNDS)), strict=True)
    html = wide[0][1]
    _check_bytes(name, len(html), most_bytes)
    seconds, narrow_seconds = (median(each for each, _ in loads) for loads in (wide, narrow))
    return Figure(name, seconds, f"{NARROW} systems", narrow_seconds, 1 / 3, same_result=b"data-prediction" in html)


def _check_rest(url: str) -> None:
    indexes, largest = [], 0
    while url:
        page = json.loads(body := _get(url))
        indexes += [row["index"] for row in page["results"] if len(row["predictions"]) == WIDE]
        url, largest = page["next"], max(largest, len(body))
    if indexes != list(range(page["count"])):
        raise click.ClickException("Following `next` did not give every example with every system.")
    _check_bytes("the largest page over REST", largest, REST_BYTES)


def _check_bytes(name: str, size: int, most: int) -> None:
    click.echo(f"  {name}: {size / 10**6:.2f} MB; the limit is {most / 10**6:g} MB")
    if size > most:
        raise click.ClickException("A page is too large.")
