import re

import pytest

from tests.fixtures.server import Installation
from tools.manual.first_steps import TUTORIAL, walk


@pytest.mark.exhaustive
def test_every_name_and_figure_of_the_first_tutorial_is_on_the_screen(browser, tmp_path):
    seen = []
    with Installation(tmp_path / "home", cwd=tmp_path, on_postgres=False).serve("--demo") as site:
        assert str(TUTORIAL) in site.log.read_text()
        site.scores("demo-translation", "en-de")
        page = browser.new_page(base_url=site.url)
        walk(page, site.password, lambda *_: seen.append(page.inner_text("body")))

    steps = TUTORIAL.read_text().partition("## 2.")[2].partition("## 9.")[0]
    quoted = re.findall(r"\*\*([^*]+)\*\*", steps) + re.findall(r"\d+\.\d+", steps)
    screens = " ".join(" ".join(seen).split())
    assert [each for each in quoted if " ".join(each.split()) not in screens] == []
