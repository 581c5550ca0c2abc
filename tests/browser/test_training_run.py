import pytest
from playwright.sync_api import expect
from sacrebleu import BLEU

from tests.fixtures.files import GOOD, POOR, REFERENCES, flat_set, lines, write_folder
from tests.fixtures.server import Installation, wait_until

pytestmark = pytest.mark.exhaustive


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return write_folder(tmp_path_factory.mktemp("runs"), flat_set(pred_good=None, pred_poor=None, pred_model=POOR))


@pytest.fixture(scope="module")
def site(root, tmp_path_factory):
    with Installation(tmp_path_factory.mktemp("home")).serve("--hostname", "127.0.0.1", "--data-root", root) as running:
        yield running
    assert "Traceback" not in running.log.read_text()


def bleu(outputs):
    return f"{BLEU().corpus_score(outputs, [REFERENCES]).score:.2f}"


def test_a_rewritten_prediction_file_appears_as_a_new_version(page, site, root):
    wait_until(lambda: "added model" in site.log.read_text())
    page.goto("/view?t=ferry&m=model&q=tickets")
    expect(page.locator("#scoring")).to_have_count(0)
    page.locator("[data-system=model] [data-prediction][tabindex]").focus()
    for key in ("Home", "Enter", "m", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_text("✓ Saved")).to_be_visible()

    page.goto("/tasks/ferry/ferry/")
    page.get_by_role("link", name="Versions").click()
    scores = page.locator("#versions [data-metric=bleu] .score")
    expect(scores).to_have_text([bleu(POOR)])

    write_folder(root, {"ferry/pred_model.txt": lines(GOOD[:2])})
    refusal = page.get_by_text("Not stored from the watched folder")
    expect(refusal).to_contain_text("pred_model.txt: has 2 lines")
    write_folder(root, {"ferry/pred_model.txt": lines(GOOD)})
    expect(scores).to_have_text([bleu(GOOD), bleu(POOR)])
    expect(page.locator("#versions tbody th")).to_have_text(["model@2", "model@1"])
    expect(refusal).to_have_count(0)
    expect(page.locator("eh-chart[data-drawn] .scatterlayer .point")).to_have_count(2)

    page.get_by_role("button", name="Compare").click()
    expect(page.get_by_label("First system")).to_have_value("model@2")
    expect(page.locator(".figures")).to_contain_text(bleu(GOOD))

    page.goto("/tasks/ferry/ferry/examples/")
    expect(page.locator("mark[data-keys]")).to_have_count(0)
    page.get_by_role("link", name="model@1 (1)").click()
    expect(page.locator("mark[data-keys]")).to_have_text("Karten")
