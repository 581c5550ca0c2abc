"""The example notebook, run by a real kernel. Its outputs are then shown together on a page that is offline."""

import nbformat
import pytest
from nbclient import NotebookClient
from playwright.sync_api import expect
from sacrebleu import BLEU

import evalhub.notebook as vizseq
from tests.fixtures.server import CHECKOUT

pytestmark = pytest.mark.exhaustive

DEMO = CHECKOUT / "evalhub/demo/translation/en-de"


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    notebook, folder = nbformat.read(CHECKOUT / "docs/notebook.ipynb", 4), tmp_path_factory.mktemp("notebook")
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("DJANGO_SETTINGS_MODULE")
        patch.setenv("IPYTHONDIR", str(folder))
        NotebookClient(notebook, timeout=600, resources={"metadata": {"path": folder}}).execute()
    return [output for cell in notebook.cells for output in cell.get("outputs", ())]


@pytest.fixture
def show(browser):
    def make(htmls, style="", **options):
        page = browser.new_page(offline=True, **options)
        page.set_content(f'<!doctype html><body style="{style}"><h2>Notebook</h2>{"".join(htmls)}')
        return page

    return make


def drawn(outputs):
    return [output.data["text/html"] for output in outputs if "text/html" in output.get("data", ())]


def test_the_example_notebook_runs_without_a_warning(outputs):
    said = [line for output in outputs if output.get("name") == "stderr" for line in output.text.splitlines()]
    # The first use after installing explains its wait, which is no warning.
    assert [line for line in said if not line.startswith("Compiling the metrics for this machine")] == []
    assert len(drawn(outputs)) == 7


def test_its_tables_and_charts_work_offline_and_leave_the_notebook_alone(outputs, show):
    page = show(drawn(outputs))
    scores, statistics = (page.locator("iframe").nth(at).content_frame for at in (0, 3))
    expect(page.locator("iframe")).to_have_count(7)
    hypothesis, *references = (
        (DEMO / f"{name}.txt").read_text().splitlines() for name in ("pred_t5-small", "ref_A", "ref_B")
    )
    bleu = BLEU().corpus_score(hypothesis, references).score
    expect(scores.locator("[data-table=scores] tbody tr").last).to_contain_text(f"{bleu:.2f}")
    expect(scores.locator("eh-chart[data-drawn]")).to_have_count(6)
    expect(scores.locator("eh-chart").first.locator(".scatterlayer .point")).to_have_count(3)
    expect(statistics.locator("eh-chart[data-drawn]")).to_have_count(3)

    with page.expect_download() as download:
        scores.get_by_role("button", name="SVG").first.click()
    assert "flan-t5-base" in download.value.path().read_text()
    scores.get_by_role("button", name="LaTeX").click()
    expect(scores.get_by_role("button", name="Copied")).to_be_visible()

    cut_off = "frames => frames.filter(frame => frame.contentDocument.body.scrollHeight > frame.clientHeight).length"
    assert page.locator("iframe").evaluate_all(cut_off) == 0
    expect(page.get_by_role("heading", name="Notebook")).to_have_css("font-size", "24px")


def test_text_stays_text_and_follows_the_notebooks_theme(show):
    odd = "</script><b>bold</b> &amp; $x$"
    output = vizseq.view_examples([odd], [odd], {odd: [odd]}, ["chrf"], query=odd).data
    frame = show([output], "color: white", color_scheme="null").locator("iframe").content_frame
    expect(frame.locator(".text, h3")).to_have_text([odd] * 4)
    expect(frame.locator(".card")).to_have_css("background-color", "rgb(24, 28, 36)")


def test_tables_can_be_read_where_scripts_do_not_run(show):
    page = show([vizseq.view_scores(["a b"], {"copy": ["a b"]}, ["chrf"]).data], java_script_enabled=False)
    expect(page.get_by_role("row", name="copy")).to_contain_text("100.00")
