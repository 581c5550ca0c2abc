"""165,000 examples, 58 tags and 10 systems beside smaller sets, on both databases, by the clock. It takes a while."""

import itertools
import random
import threading
import time
import urllib.request
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import click
import psutil

from bench.figures import Figure, clock_seconds
from tests.fixtures.command import PLAIN_COMMAND
from tests.fixtures.server import Installation, Site, wait_until

LARGE, TENTH, SMALL = 165_000, 16_500, 1_000
SYSTEMS, TAGS, WORDS = 10, 58, 20
ROUNDS = 7
MEMORY_BYTES = 2 * 10**9
PATIENCE_SECONDS = 3600

_chance = random.Random(0)
VOCABULARY = ["".join(_chance.choices("abcdefghiklmnoprstuäö", k=_chance.randint(3, 9))) for _ in range(30_000)]

# A page's address within its set, given the set's size and the round, and how many times slower it may be.
PAGES: dict[str, tuple[Callable[[int, int], str], int]] = {
    "leaderboard": (lambda size, turn: "", 5),
    "tag slice": (lambda size, turn: "?tag=tag7", 5),
    "sorted": (lambda size, turn: f"examples/?sort=-chrf:system0&page={size // 25 - turn}", 5),
    "new search": (lambda size, turn: f"examples/?q={_search_word(turn)}", 50),
    "next page": (lambda size, turn: f"examples/?q={_search_word(turn)}&page=2", 5),
}


def run(data: Path) -> Iterator[Figure]:
    with TemporaryDirectory(prefix="evalhub-bench-") as scratch:
        folder = Path(scratch)
        sets = {size: _write_set(folder / f"n{size}", size) for size in (SMALL, TENTH, LARGE)}
        for database in ("SQLite", "PostgreSQL"):
            click.echo(f"  on {database}:")
            installation = Installation(folder / database, on_postgres=database == "PostgreSQL")
            with installation.serve() as site:
                yield from _measure(site, sets)
            yield _first_leaderboard(installation)


def _measure(site: Site, sets: dict[int, Path]) -> Iterator[Figure]:
    token = site.run("token", "admin").stdout.strip()
    with _watching_memory() as peaks:
        _import_and_score(site, sets[SMALL], token)
        seconds = {}
        for size in (TENTH, LARGE):
            with _visiting(site, f"/tasks/scale/n{SMALL}/", f"/tasks/scale/n{size}/") as visits:
                seconds[size] = _import_and_score(site, sets[size], token)
        yield Figure("import", seconds[LARGE], f"{TENTH:,}", seconds[TENTH], 1 / 12, same_result=True)
        click.echo(
            f"  meanwhile {len(visits)} pages answered: median {median(visits):.2f} s, at most {max(visits):.2f} s"
        )
        first, last, size = _download(f"{site.url}/api/v1/tasks/scale/sets/n{LARGE}/examples/?format=jsonl")
        click.echo(f"  an export of {size / 10**6:.0f} MB began after {first:.2f} s and ended after {last:.0f} s")
        times: dict[tuple[str, int], list[float]] = {}
        # Taking turns lets a busy spell slow both sizes. The first round only warms.
        for turn, (name, (address, _)), size in itertools.product(range(ROUNDS + 1), PAGES.items(), (SMALL, LARGE)):
            times.setdefault((name, size), []).append(_load(site, f"/tasks/scale/n{size}/{address(size, turn)}"))
    for name, (_, limit) in PAGES.items():
        large, small = (median(times[name, size][1:]) for size in (LARGE, SMALL))
        yield Figure(name, large, f"{SMALL:,}", small, 1 / limit, same_result=True)
    click.echo(f"  the largest process held {max(peaks) / 10**9:.2f} GB; the limit is {MEMORY_BYTES / 10**9:g} GB")
    if max(peaks) > MEMORY_BYTES:
        raise click.ClickException("A process took too much memory.")


def _first_leaderboard(installation: Installation) -> Figure:
    """It is the first request that a newly started server gets."""
    path, installation.command = f"/tasks/scale/n{LARGE}/", list(PLAIN_COMMAND)
    with installation.serve() as site:
        # Workers take a few seconds of both cores to start.
        wait_until(_is_idle)
        first, page = clock_seconds(lambda: site.request(path))
        warm = median(_load(site, path) for _ in range(ROUNDS))
    # What was prepared must be what the page computes by itself.
    installation.shell("PreparedView.objects.all().delete()")
    with installation.serve("--no-workers") as site:
        seconds, computed = clock_seconds(lambda: site.request(path))
    click.echo(f"  a first leaderboard that no worker had prepared took {seconds:.1f} s")
    return Figure("first view", first, "a warm one", warm, 1 / 5, same_result=page[0] == 200 and page == computed)


def _is_idle() -> bool:
    """Whether the processes that this one has started use less than a fifth of a core."""

    def used() -> float:
        total = 0.0
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                total += sum(process.cpu_times()[:2])
        return total

    before = used()
    time.sleep(1)
    return used() - before < 0.2


def _search_word(turn: int) -> str:
    """Frequent enough for a second page in the small set."""
    return [word for word in VOCABULARY if word.isascii()][20 + turn]


def _write_set(folder: Path, size: int) -> Path:
    """Words follow Zipf's law. Each system has a larger share of the reference's words replaced."""
    chance = random.Random(size)
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(VOCABULARY) + 1)))

    def sentences() -> list[list[str]]:
        return [chance.choices(VOCABULARY, cum_weights=weights, k=WORDS) for _ in range(size)]

    def write(stem: str, rows: list[list[str]]) -> None:
        (folder / f"{stem}.txt").write_text("".join(" ".join(row) + "\n" for row in rows))

    folder.mkdir()
    references, others = sentences(), sentences()
    write("src_en", sentences())
    write("ref_A", references)
    write("tag_topic", [[f"tag{at % TAGS}"] for at in range(size)])
    for system in range(SYSTEMS):
        share = 0.2 + system / 25
        pairs = (zip(right, wrong, strict=True) for right, wrong in zip(references, others, strict=True))
        write(f"pred_system{system}", [[pair[chance.random() < share] for pair in row] for row in pairs])
    return folder


def _import_and_score(site: Site, folder: Path, token: str) -> float:
    """The seconds until all scores are there. It then also waits for the statistics, which would disturb the pages."""

    def finished(route: str) -> bool:
        time.sleep(0.5)
        return bool(site.json(f"tasks/scale/sets/{folder.name}/{route}/", token)["pending"] == 0)

    start = time.monotonic()
    site.run("import", folder, "--task", "scale", "--metrics", "bleu,chrf", "--public")
    wait_until(lambda: finished("scores"), PATIENCE_SECONDS)
    seconds = time.monotonic() - start
    wait_until(lambda: finished("stats"), PATIENCE_SECONDS)
    return seconds


def _load(site: Site, path: str) -> float:
    start = time.monotonic()
    status, _ = site.request(path)
    if status != 200:
        raise click.ClickException(f"{path} answered {status}.")
    return time.monotonic() - start


def _download(url: str) -> tuple[float, float, int]:
    """The seconds until the first line and until the last, and the bytes."""
    start = time.monotonic()
    with urllib.request.urlopen(url) as response:
        size, first = len(response.readline()), time.monotonic() - start
        size += sum(map(len, response))
    return first, time.monotonic() - start, size


@contextmanager
def _visiting(site: Site, old: str, new: str) -> Iterator[list[float]]:
    """The times of a visitor, who opens a page every second: the `old` one until the `new` one is there."""
    seconds: list[float] = []
    over = threading.Event()

    def visit() -> None:
        path = old
        while not over.wait(1):
            seconds.append(_load(site, path))
            if path == old and site.request(new)[0] != 404:
                path = new

    with ThreadPoolExecutor(1) as pool:
        visitor = pool.submit(visit)
        try:
            yield seconds
        finally:
            over.set()
        visitor.result()


@contextmanager
def _watching_memory() -> Iterator[list[int]]:
    """Samples of the resident memory of every process that this one has started."""
    samples, over = [0], threading.Event()

    def watch() -> None:
        while not over.wait(0.2):
            for process in psutil.Process().children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    samples.append(process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield samples
    finally:
        over.set()
