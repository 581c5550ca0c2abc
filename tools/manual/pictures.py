"""`python -m tools.manual.pictures`: take the pictures in docs/images again, from a fresh demo in Chromium.

versions.png is not among them, since it shows the result of the tutorial on training runs.
"""

import io
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from PIL import Image
from playwright.sync_api import FloatRect, Locator, Page, expect, sync_playwright

from tools.manual.first_steps import walk

IMAGES = Path(__file__).resolve().parents[2] / "docs" / "images"
WIDTH, HEIGHT = 1280, 800
_MARGIN = 12
_PATIENCE_MS = 300_000
_CHROMIUMS = (os.environ.get("CHROMIUM", "chromium-headless-shell"), "chromium", "chromium-browser", "google-chrome")
_PICTURED_SETS = ("demo-translation/sets/en-de", "demo-translation/sets/en-fr", "demo-llm/sets/coding")


def main() -> None:
    expect.set_options(timeout=_PATIENCE_MS)
    with _demo() as (address, password), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=next(filter(None, map(shutil.which, _CHROMIUMS)), None))
        page = browser.new_page(base_url=address, viewport={"width": WIDTH, "height": HEIGHT}, color_scheme="light")
        page.set_default_timeout(_PATIENCE_MS)
        for eval_set in _PICTURED_SETS:
            while page.request.get(f"/api/v1/tasks/{eval_set}/scores/", timeout=_PATIENCE_MS).json()["pending"]:
                time.sleep(2)
        walk(page, password, partial(_take, page))
        _take_the_others(page)


@contextmanager
def _demo() -> Iterator[tuple[str, str]]:
    """The address of a new site, and the password of its administrator."""
    with tempfile.TemporaryDirectory() as home:
        own = {name: value for name, value in os.environ.items() if not name.startswith(("EVALHUB_", "DATABASE_URL"))}
        command = [sys.executable, "-u", "-m", "evalhub.cli", "serve", "--demo", "--port", "0"]
        with subprocess.Popen(command, env={**own, "EVALHUB_HOME": home}, stdout=subprocess.PIPE, text=True) as server:
            try:
                said = ""
                while not (found := re.search(r"running at (\S+)/\n.*Password: (\S+)\n", said, re.DOTALL)):
                    if not (line := server.stdout.readline() if server.stdout else ""):
                        sys.exit("The site did not start.")
                    said += line
                yield found[1], found[2]
            finally:
                server.terminate()


def _take_the_others(page: Page) -> None:
    page.goto("/tasks/demo-translation/en-de/examples/?tag=negation")
    _take(page, "examples")
    page.goto("/tasks/demo-translation/-/standings/")
    _take(page, "standings", page.locator(".topbar"), page.locator(".card").first)
    page.goto("/tasks/demo-llm/coding/compare/?a=made-up/new&b=made-up/old&markdown=1")
    _take(page, "two-by-two", page.locator(".card", has=page.locator(".verdict")), page.locator(".columns").first)
    broken = page.locator(".list-head", has_text="only made-up/old is right")
    _take(page, "broken-example", broken, broken.locator("+ article"))
    page.goto("/tasks/demo-translation/en-de/sessions/")
    page.get_by_role("link", name="Try labelling").click()
    page.get_by_role("link", name="Rate too").click()
    page.get_by_role("button", name="Start rating").click()
    expect(page.locator("#item [data-text]").first).to_be_visible()
    # The third word of the first item is "akzeptieren", for "accuse".
    for key in ("ArrowRight", "ArrowRight", "ArrowRight", "m", "2"):
        page.keyboard.press(key)
    expect(page.locator("#saving")).to_have_text("Saved")
    _take(page, "labelling")


def _take(page: Page, name: str = "", *parts: Locator) -> None:
    """It shows the page's whole width, from the top of the highest of the `parts` to the bottom of the lowest."""
    if not name:
        return
    top, bottom = 0.0, float(HEIGHT)
    if parts:
        edges = "part => ['top', 'bottom'].map((edge) => part.getBoundingClientRect()[edge] + scrollY)"
        tops, bottoms = zip(*(part.evaluate(edges) for part in parts), strict=True)
        top, bottom = max(0, min(tops) - _MARGIN), max(bottoms) + _MARGIN
    clip: FloatRect = {"x": 0, "y": top, "width": WIDTH, "height": bottom - top}
    shot = Image.open(io.BytesIO(page.screenshot(clip=clip, full_page=True))).convert("RGB")
    # A palette makes the file a third of the size. Without k-means, it would tint the backgrounds.
    shot.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1).save(IMAGES / f"{name}.png", optimize=True)
    print(f"{name}.png")


if __name__ == "__main__":
    main()
