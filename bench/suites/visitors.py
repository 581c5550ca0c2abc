"""Eight anonymous visitors ask for heavy pages of 3 or 260 systems: other pages and saves, then and on the idle site.

Each visitor asks for one page after another, with a new search each time, so that no cache helps. The site is plain
`evalhub serve`. Times are medians, and the 90th percentiles are printed beside them.
"""

import random
import re
import sys
import threading
import time
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
import numpy as np
import requests

from bench.figures import Figure
from bench.wide_sets import write_wide_set
from tests.fixtures.server import Installation, Site

# The wide set is always read by the reader process, and the ordinary one only for a crowd.
WIDTHS, SMALL_EXAMPLES = (3, 260), 50
IDLE_SECONDS, BUSY_SECONDS = 8, 20
SLOWER_AT_MOST = 3

_PAGE, _REST = "/tasks/mt/wide/", "/api/v1/tasks/mt/sets/wide/"
HEAVY = {
    "leaderboard": _PAGE + "?q={}",
    "REST scores": _REST + "scores/?q={}",
    "CSV of scores": _PAGE + "?format=csv&q={}",
    "examples": _PAGE + "examples/?page_size=200&q={}",
    "REST examples": _REST + "examples/?page_size=200&q={}",
    "export": _REST + "examples/?format=jsonl&q={}",
    "Compare": _PAGE + "compare/?q={}",
    "n-grams": _PAGE + "ngrams/?q={}",
}
# It shares a process with the heavy pages, so it is shown without a target.
CHEAP_VIEW = "one system's examples in the crowded set"

_PASSWORD = "a password for this run"
_ACCOUNT = f"""
from evalhub.accounts.services import create_token
print(create_token(user=User.objects.create_superuser("admin", password={_PASSWORD!r})))
"""

Action = Callable[[], requests.Response]


def run(data: Path) -> Iterator[Figure]:
    for systems in WIDTHS:
        yield from _with_systems(data, systems)


def _with_systems(data: Path, systems: int) -> Iterator[Figure]:
    with TemporaryDirectory(prefix="evalhub-bench-") as scratch:
        folder = Path(scratch)
        wide = write_wide_set(data, folder / "wide", systems)
        installation = Installation(folder / "home", [str(Path(sys.executable).with_name("evalhub"))])
        for task, files in (("mt", wide), ("notes", _small_copy(wide, folder / "small"))):
            installation.run("import", files, "--task", task, "--metrics", "bleu,chrf", "--public", "--wait")
        token = installation.shell(_ACCOUNT).strip()
        with installation.serve() as site:
            yield from measure(site, token, _searches(wide), systems)


def measure(site: Site, token: str, searches: list[str], systems: int) -> Iterator[Figure]:
    actions = _actions(site, token)
    failures: list[str] = []
    _times(actions, 0, failures)
    idle = _times(actions, IDLE_SECONDS, failures)
    over, words = threading.Event(), cycle(searches)
    with ThreadPoolExecutor(len(HEAVY)) as pool:
        visits = {name: pool.submit(_visit, site.url + path, words, over, failures) for name, path in HEAVY.items()}
        try:
            busy = _times(actions, BUSY_SECONDS, failures)
        finally:
            over.set()
    pages = (f"{name} {len(each.result())} in {np.median(each.result()):.1f} s" for name, each in visits.items())
    click.echo(f"  heavy pages, with their medians: {', '.join(pages)}; {len(failures)} failed {failures[:3] or ''}")
    for name in actions:
        idle_ms, busy_ms = (1000 * np.percentile(times[name], [50, 90]) for times in (idle, busy))
        click.echo(
            f"  {name}: idle {idle_ms[0]:.0f} ({idle_ms[1]:.0f}) ms, busy {busy_ms[0]:.0f} ({busy_ms[1]:.0f}) ms"
        )
    for name in [name for name in actions if name != CHEAP_VIEW]:
        seconds, idle_seconds = float(np.median(busy[name])), float(np.median(idle[name]))
        yield Figure(f"{name}, {systems} systems", seconds, "idle", idle_seconds, 1 / SLOWER_AT_MOST, not failures)


def _small_copy(wide: Path, folder: Path) -> Path:
    folder.mkdir()
    for name in ("src_en.txt", "ref_A.txt", "pred_run-1.txt", "pred_run-2.txt"):
        lines = (wide / name).read_text("utf-8").split("\n")[:SMALL_EXAMPLES]
        (folder / name).write_text("\n".join(lines) + "\n", "utf-8")
    return folder


def _searches(wide: Path) -> list[str]:
    """Short parts of words, each of which finds many examples."""
    sources = (wide / "src_en.txt").read_text("utf-8").lower()
    parts = sorted(part for part in set(re.findall(r"(?=([a-z]{2,3}))", sources)) if sources.count(part) >= 200)
    return random.Random(0).sample(parts, len(parts))


def _actions(site: Site, token: str) -> dict[str, Action]:
    setup = {"name": "Load", "task": "notes", "set": "small", "annotators": ["admin"], "overlap": 1}
    session = site.json("sessions/", token, data=setup)["id"]
    item = site.json(f"sessions/{session}/next/", token, data={})["id"]
    signed_in = requests.Session()

    def sign_in(browser: requests.Session) -> requests.Response:
        browser.get(f"{site.url}/accounts/login/")
        form = {"username": "admin", "password": _PASSWORD, "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
        return browser.post(f"{site.url}/accounts/login/", form, allow_redirects=False)

    def save_label() -> requests.Response:
        label: dict[str, Any] = {
            "key": str(uuid.uuid4()),
            "start": 0,
            "end": 5,
            "classes": ["grammar"],
            "severity": "minor",
        }
        address = f"{site.url}/api/v1/assignments/{item}/labels/"
        return requests.post(address, json=label, headers={"Authorization": f"Token {token}"})

    sign_in(signed_in)
    return {
        "healthz": lambda: requests.get(f"{site.url}/healthz"),
        "home": lambda: requests.get(f"{site.url}/"),
        "own home": lambda: signed_in.get(f"{site.url}/"),
        "leaderboard": lambda: requests.get(f"{site.url}/tasks/notes/small/"),
        "examples": lambda: signed_in.get(f"{site.url}/tasks/notes/small/examples/"),
        "sign in": lambda: sign_in(requests.Session()),
        "save a label": save_label,
        CHEAP_VIEW: lambda: requests.get(f"{site.url}{_PAGE}examples/?systems=run-1"),
    }


def _times(actions: dict[str, Action], seconds: float, failures: list[str]) -> dict[str, list[float]]:
    """Does them all in turn for so long, and at least once."""
    times: dict[str, list[float]] = defaultdict(list)
    until = time.monotonic() + seconds
    while not times or time.monotonic() < until:
        for name, action in actions.items():
            start = time.perf_counter()
            response = action()
            times[name].append(time.perf_counter() - start)
            if not response.ok:
                failures.append(f"{name}: {response.status_code}")
    return times


def _visit(address: str, words: Iterator[str], over: threading.Event, failures: list[str]) -> list[float]:
    times: list[float] = []
    while not times or not over.is_set():
        start = time.perf_counter()
        # The answer is not unpacked, since that would slow the thread of this process that takes the times.
        with requests.get(address.format(next(words)), stream=True) as response:
            while response.raw.read(2**20):
                pass
        times.append(time.perf_counter() - start)
        if response.status_code != 200:
            failures.append(f"{response.url}: {response.status_code}")
    return times
