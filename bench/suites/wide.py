"""A first view of 260 different systems beside one of 26, on WMT24 en-de with BLEU and chrF, by CPU time."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import click

from bench.figures import Figure
from bench.wide_sets import write_wide_set

NARROW, WIDE = 26, 260
ROUNDS = 2
# Above a certain size, a page finds and reads what the workers have prepared, however many systems there are.
LOOKUPS = 2
PAGES = {
    "leaderboard": "/tasks/n{0}/set/",
    # Workers prepare the leaderboard of a set this wide, but no slice of it.
    "tag slice": "/tasks/n{0}/set/?tag=social",
    "REST scores": "/api/v1/tasks/n{0}/sets/set/scores/",
}


def run(data: Path) -> Iterator[Figure]:
    with TemporaryDirectory(prefix="evalhub-bench-") as scratch:
        environment = {**os.environ, "EVALHUB_HOME": f"{scratch}/home"}
        environment.pop("DATABASE_URL", None)

        def python(*arguments: object) -> str:
            command = [sys.executable, "-m", *map(str, arguments)]
            return subprocess.run(command, env=environment, check=True, capture_output=True, text=True).stdout

        for systems in (NARROW, WIDE):
            folder = write_wide_set(data, Path(scratch, str(systems)), systems)
            python("evalhub.cli", "import", folder, "--task", f"n{systems}", "--set", "set", "--public", "--wait")
        for name, address in PAGES.items():
            # Each visit has a process of its own, which has cached nothing.
            visits = [json.loads(python(__name__, address.format(n))) for _ in range(ROUNDS) for n in (NARROW, WIDE)]
            narrow, wide = visits[0::2], visits[1::2]
            click.echo(f"  {name}: {_size(narrow[0])} for {NARROW} systems, {_size(wide[0])} for {WIDE}")
            if wide[0]["queries"] > narrow[0]["queries"] + LOOKUPS:
                raise click.ClickException("The queries grow with the systems.")
            # The narrow set's systems are the first of the wide one.
            same = narrow[0]["systems"].items() <= wide[0]["systems"].items()
            seconds, peer_seconds = (median(each["seconds"] for each in own) for own in (wide, narrow))
            yield Figure(name, seconds, f"{NARROW} systems", peer_seconds, 1 / 10, same)


def _size(visit: dict[str, Any]) -> str:
    return f"{visit['queries']} queries and {visit['bytes'] / 1000:,.0f} kB"


def _visit(address: str) -> dict[str, Any]:
    from evalhub.cli.database import open_database

    open_database()
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    client = Client(headers={"host": "localhost"})
    # The home page loads the code, and no matrix.
    client.get("/")
    with CaptureQueriesContext(connection) as queries:
        start = time.process_time()
        response = client.get(address)
        visit = {"seconds": time.process_time() - start, "queries": len(queries), "bytes": len(response.content)}
    if response.status_code != 200:
        raise click.ClickException(f"{address} answered {response.status_code}.")
    task = address.partition("/tasks/")[2].partition("/")[0]
    shared = ",".join(f"run-{number}" for number in range(1, 4))
    return visit | {"systems": client.get(f"/api/v1/tasks/{task}/sets/set/scores/?systems={shared}").json()["systems"]}


if __name__ == "__main__":
    click.echo(json.dumps(_visit(sys.argv[1])))
