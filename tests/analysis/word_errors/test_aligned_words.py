"""The examples page of a set that is scored by WER or CER."""

import json

import pytest
from bs4 import BeautifulSoup

from evalhub.analysis.word_errors import panel
from evalhub.benchmarks.models import AlignedRun
from tests.fixtures.tabs import Tab
from tests.fixtures.transcripts import KEEN, PAGE, REST, one_line, talk


@pytest.fixture
def examples(signed_in):
    def get(query=""):
        response = signed_in("viewer").get(f"{PAGE}examples/?{query}")
        assert response.status_code == 200
        return BeautifulSoup(response.text, "html.parser")

    return get


def errors(element, within=".aligned-words"):
    found = element.select(f"{within} .word-error")
    return [(each["class"][1], *(side.text for side in each.select("del, ins"))) for each in found]


def output(page, position, system):
    return page.select_one(f"#example-{position} [data-system={system}]")


@pytest.mark.parametrize("from_workers", [False, True])
def test_each_error_is_marked_under_the_stored_text(store, examples, monkeypatch, from_workers):
    if from_workers:
        monkeypatch.setattr(panel, "ON_THE_SPOT_CHARACTERS", 0)
    store(talk())

    page = examples()

    assert errors(output(page, 2, "dull")) == [("deletion", "the"), ("substitution", "left", "lift")]
    assert errors(output(page, 3, "keen")) == [("insertion", "so")]
    assert "No errors" in output(page, 1, "keen").text
    assert [each.text for each in page.select("[data-system=keen] [data-prediction]")] == KEEN
    assert not page.select(".is-phrase, .is-unmatched")


def test_counts_are_those_of_the_sets_scores(store, examples, api):
    store(talk())

    page = examples()

    for row in api("viewer").get(f"{REST}examples/").json()["results"]:
        words = [5, 4, 8, 2][row["index"]]
        for system, own in row["predictions"].items():
            shown = [int(each.text) for each in output(page, row["index"], system).select(".error-counts b")]
            scored = [own["scores"][name] * words / 100 for name in ("wer_sub", "wer_ins", "wer_del")]
            assert (shown or [0, 0, 0]) == pytest.approx(scored)


@pytest.mark.parametrize(
    ("metrics", "query", "shown"),
    [
        (["wer"], "", {"errors"}),
        (["wer"], "align=ngrams", {"ngrams"}),
        (["wer"], "plain=1", set()),
        (["bleu", "wer"], "", {"ngrams"}),
        (["bleu", "wer"], "align=errors", {"errors"}),
        (["bleu", "wer"], "confusion=ferry:fairy", {"errors"}),
        (["bleu"], "align=errors", {"ngrams"}),
    ],
)
def test_errors_are_the_default_for_speech_and_the_address_switches(store, examples, metrics, query, shown):
    store(talk(metrics, "none"))

    page = examples(query)

    marks = {"errors": ".word-alignment", "ngrams": ".output .is-phrase"}
    assert {view for view, selector in marks.items() if page.select(selector)} == shown


def test_chinese_is_aligned_by_character(store, examples):
    store(one_line("今天的天气很好", "今天天汽很好啊", metrics=["wer", "cer"], normalize="none"))

    page = examples()

    assert errors(page) == [("deletion", "的"), ("substitution", "气", "汽"), ("insertion", "啊")]
    assert "in 7 characters" in page.text


@pytest.mark.parametrize(
    "files",
    [
        {
            "talk/talk.ref": "for { @ / an } old investor (spk1_0001)\nthank you (spk1_0002)\n",
            "talk/keen.hyp": "FOR AN OLD INVENTOR (spk1_0001)\nTHANK YOU (spk1_0002)\n",
        },
        one_line("café investor", "cafe\u0301 inventor", normalize="none"),
    ],
    ids=["alternatives", "decomposed"],
)
def test_what_wer_forgives_is_no_error(store, examples, api, files):
    store(files)

    assert errors(examples()) == [("substitution", "investor", "inventor")]
    totals = api("viewer").get(f"{REST}confusions/").json()["systems"]["keen"]
    assert (totals["substitutions"], totals["insertions"], totals["deletions"]) == (1, 0, 0)


def test_a_space_that_cer_counts_can_be_seen(store, examples):
    store(one_line("ice cream", "icecream", metrics=["cer"]))

    assert errors(examples()) == [("deletion", "␣")]


def test_markup_in_a_transcript_stays_text(store, examples):
    store(one_line("<i>a</i> <b>", "<i>a</i> <unk>", normalize="none"))

    assert examples().select_one(".aligned-words p").text == "<i>a</i> <b><unk>"


def test_a_confusion_is_marked_only_in_the_system_that_it_names(store, examples):
    store(talk(pred_dull=KEEN))

    page = examples("confusion=ferry:fairy:keen")

    assert errors(output(page, 2, "keen"), "mark") == [("substitution", "ferry", "fairy")] * 2
    assert errors(output(page, 2, "dull"), "mark") == []


def test_a_long_transcript_is_shown_in_parts_or_around_a_confusion(store, examples):
    words = [f"w{number}" for number in range(1, 2501)]
    heard = " ".join(words).replace("w1000 ", "w1000 um ").replace("w1010 ", "").replace("w2400 ", "x ")
    store(one_line(" ".join(words), heard))

    assert [errors(examples(f"part={number}")) for number in (1, 2, 3, 9)] == [
        [("insertion", "um")],
        [("deletion", "w1010")],
        *[[("substitution", "w2400", "x")]] * 2,
    ]
    excerpt = examples("confusion=w2400:x").select_one(".aligned-words").text.split()
    assert excerpt == [*words[2393:2399], "w2400x", *words[2400:2406]]


def test_long_texts_wait_for_a_worker_where_nothing_is_stored(store, signed_in, run_jobs, monkeypatch):
    monkeypatch.setattr(panel, "ON_THE_SPOT_CHARACTERS", 0)
    store(talk())
    AlignedRun.objects.all().delete()

    client = signed_in("viewer")
    notice = Tab(client, f"{PAGE}examples/").page.select_one("#aligning")

    def poll():
        return client.get(notice["hx-get"], headers=json.loads(notice["hx-headers"]))

    assert poll().status_code == 204
    run_jobs()
    page = BeautifulSoup(poll().text, "html.parser")
    assert errors(page)
    assert not page.select("#aligning")


@pytest.mark.parametrize("query", ["align=words", "part=0", "confusion=ferry", "confusion=:", "confusion=a:b:nobody"])
def test_a_wrong_parameter_is_refused(store, signed_in, query):
    store(talk())

    assert signed_in("viewer").get(f"{PAGE}examples/?{query}").status_code == 400
