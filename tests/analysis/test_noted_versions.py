"""Notes on the Versions tab: its columns, its axis, and curves through a system per checkpoint."""

import csv

import pytest
from sacrebleu import CHRF

from evalhub.analysis.checkpoints import curves_of
from evalhub.importing.services import import_runs
from scoring.data import Output, OutsideScore, SystemOutputs
from tests.fixtures.files import GOOD, POOR, REFERENCES

API = "/api/v1/tasks/mt/sets/ferry/versions/"
PAGE = "/tasks/mt/ferry/versions/"


def chrf(outputs):
    return CHRF().corpus_score(outputs, [REFERENCES]).score


@pytest.fixture
def push(eval_set):
    def store(system, texts, scores=(), **notes):
        outputs = SystemOutputs(system, [*map(Output, texts)], scores=list(scores), notes=notes)
        import_runs(eval_set=eval_set, systems=[outputs], user=None)

    return store


def lines_of(response):
    return {line["name"]: (line["x"], line["y"]) for line in response.context["history"].chart().figure()["data"]}


def test_the_axis_is_the_step_unless_the_address_names_another(push, signed_in):
    for step, texts, comet in ((100, POOR, 1), (300, GOOD, 3), (200, GOOD, 2)):
        push("ours", texts, [OutsideScore("COMET", [comet] * 4)], step=step, loss=100 / step, commit=f"c{step}")
    client = signed_in("viewer")

    def curve(axis):
        return lines_of(client.get(PAGE, {"metric": "COMET", "x": axis}))["ours"]

    assert curve("") == curve("commit") == ([100, 200, 300], [1, 2, 3])
    assert curve("loss") == ([1 / 3, 0.5, 1], [3, 2, 1])
    assert curve("version") == ([1, 2, 3], [1, 3, 2])


def test_a_system_per_checkpoint_is_one_curve_beside_the_level_of_others(push, signed_in, run_jobs):
    for step, texts in ((400, POOR), (1200, REFERENCES), (800, GOOD)):
        push(f"step-{step}", texts, step=step, loss=1 / step)
    run_jobs()
    client = signed_in("viewer")

    response = client.get(PAGE, {"metric": "chrf"})

    assert PAGE in client.get("/tasks/mt/ferry/").text
    assert lines_of(response)["step-*"] == ([400, 800, 1200], pytest.approx([chrf(POOR), chrf(GOOD), 100]))
    assert lines_of(response)["good"] == ([400, 1200], pytest.approx([chrf(GOOD)] * 2))
    assert f">{100 - chrf(GOOD):+.2f}</a>" in response.text
    assert f">{100 - chrf(GOOD):+.2f}</a>" in client.get(PAGE, {"metric": "chrf", "x": "loss"}).text


@pytest.mark.parametrize(
    ("places", "curves"),
    [
        ({"a-1": 1, "b-1": 1, "a-2": 2, "b-2": 2}, {("a-1", "a-2"): "a-*", ("b-1", "b-2"): "b-*"}),
        ({"05-s1": 5, "10-s1": 10, "05-s2": 5}, {("05-s1", "10-s1"): "*-s1"}),
        ({"e1-s5": 5, "e1-s6": 6, "e2-s9": 9}, {("e1-s5", "e1-s6", "e2-s9"): "e*-s*"}),
        ({"4k": 4000, "8k": 8000}, {("4k", "8k"): "*k"}),
        ({"3fa9c": 1, "be01d": 2}, {("3fa9c", "be01d"): "Checkpoints"}),
        ({"small": 9, "large": 9}, {}),
    ],
)
def test_checkpoints_are_joined_by_their_names(places, curves):
    assert curves_of(places, in_training=True) == curves


def test_notes_stay_text_and_numbers_stay_numbers_wherever_they_are_shown(push, signed_in, api):
    notes = {"<i>x": -0.5, "bleu": "=1+<b>_", "lr": 3e-05, "ema": True, "items": "<u>", "version": "v2"}
    push("ours", GOOD, **notes)
    client = api("viewer")

    page = signed_in("viewer").get(PAGE, {"x": "<i>x"})
    (row,) = csv.DictReader(client.get(API, {"format": "csv", "systems": "ours"}).text.splitlines())

    assert client.get(API).json()["systems"]["ours"][0]["notes"] == notes
    assert [tag in page.text for tag in ("<i>x", "1+<b>", "<u>", "1+&lt;b&gt;", "&lt;u&gt;")] == [0, 0, 0, 1, 1]
    assert page.context["history"].chart().figure()["layout"]["xaxis"]["title"]["text"] == "&lt;i&gt;x"
    shown = [row[name] for name in ("<i>x", "note_bleu", "lr", "ema", "note_version", "version")]
    assert shown == ["-0.5", "'=1+<b>_", "3e-05", "true", "v2", "1"]
    latex = client.get(API, {"format": "latex"}).text
    assert all(part in latex for part in ("$-$0.5 &", r"\_ &", "& 0.00003 &"))


def test_an_open_page_learns_of_new_versions_and_of_scores_that_follow(push, signed_in, run_jobs):
    client = signed_in("viewer")
    push("ours", POOR, step=1)
    for scores, step in (([], 2), ([OutsideScore("COMET", [1] * 4)], 2)):
        run_jobs()
        page = client.get(PAGE)
        asking = {"X-Progress": page.context["progress"]}
        assert 'hx-trigger="every' in page.text
        assert client.get(PAGE, headers=asking).status_code == 204
        push("ours", GOOD, scores, step=step)
        assert client.get(PAGE, headers=asking).status_code == 200


def test_the_table_is_paged_and_the_chart_is_whole(push, signed_in, monkeypatch):
    monkeypatch.setattr("evalhub.analysis.views.versions._PAGE_SIZE", 2)
    for step in (1, 2, 3):
        push("ours", GOOD, step=step)

    page = signed_in("viewer").get(PAGE, {"systems": "ours", "page": 2})

    assert (page.text.count('<th scope="row">'), "ours</bdi>@1<" in page.text) == (1, True)
    assert lines_of(page)["ours"][0] == [1, 2, 3]
