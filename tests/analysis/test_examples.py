import csv
import json
from io import StringIO

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from sacrebleu import BLEU, CHRF

from tests.fixtures.files import GOOD, POOR, REFERENCES, SOURCES, flat_set, lines

EXAMPLES = "/api/v1/tasks/mt/sets/ferry/examples/"


@pytest.fixture
def indexes(api):
    client = api("viewer")
    return lambda **params: [row["index"] for row in client.get(EXAMPLES, params).json()["results"]]


def test_an_example_has_its_texts_tags_and_sentence_scores(eval_set, api):
    row = api("viewer").get(EXAMPLES, {"systems": "poor"}).json()["results"][0]
    scores = {"bleu": BLEU(effective_order=True), "chrf": CHRF()}
    expected = {name: metric.sentence_score(POOR[0], REFERENCES[:1]).score for name, metric in scores.items()}
    assert row == {
        "index": 0,
        "sources": SOURCES[:1],
        "references": REFERENCES[:1],
        "tags": ["travel"],
        "machine_tags": [],
        "predictions": {"poor": {"text": POOR[0], "scores": pytest.approx(expected)}},
    }


@pytest.mark.parametrize(
    ("params", "expected"),
    [
        ({"q": "ÜBER"}, [2]),
        ({"q": "u\u0308ber"}, [2]),
        ({"q": "москва"}, [2]),
        ({"q": "STRASSE"}, [2]),
        ({"q": "😀"}, [0]),
        ({"q": "warm  coat"}, [1]),
        ({"q": "%"}, []),
        ({"q": "_"}, []),
        ({"q": "boot", "in": "outputs"}, [0]),
        ({"q": "boot", "in": "references"}, []),
        ({"q": "ferry", "in": "sources"}, [0]),
        ({"q": "boot", "systems": "good"}, [0]),
        ({"q": "boot", "in": "output.good"}, []),
        ({"tag": "travel"}, [0, 3]),
        ({"tag": ["travel", "advice"]}, []),
    ],
)
@pytest.mark.database
def test_search_and_filters(eval_set, indexes, params, expected):
    assert indexes(**params) == expected


@pytest.mark.parametrize(
    ("params", "expected"),
    [
        # `poor` is perfect on 1 and empty on 2; `good` is perfect on all but 1.
        ({"sort": "chrf:good"}, [1, 0, 2, 3]),
        ({"sort": "-chrf:good"}, [0, 2, 3, 1]),
        ({"sort": "chrf:good", "systems": "poor"}, [1, 0, 2, 3]),
        ({"sort": "-chrf:good", "against": "poor", "page_size": 1}, [2]),
        ({"sort": "chrf:good", "against": "poor", "page_size": 1}, [1]),
        ({"sort": "source_length"}, [1, 2, 0, 3]),
        ({"sort": "-source_length", "tag": "travel"}, [3, 0]),
        ({"sort": "reference"}, [1, 0, 3, 2]),
        ({"sort": "-index", "page_size": 3, "page": 2}, [0]),
    ],
)
@pytest.mark.database
def test_sorting(eval_set, indexes, params, expected):
    assert indexes(**params) == expected


@pytest.mark.database
def test_a_random_order_is_a_bookmark_and_its_pages_do_not_overlap(store, indexes):
    store({"ferry/ref_A.txt": "a\n" * 30})
    first, second = (indexes(sort="random", seed=1, page_size=15, page=page) for page in (1, 2))
    assert sorted(first + second) == list(range(30)) != first + second
    assert first == indexes(sort="random", seed=1, page_size=15) != indexes(sort="random", seed=2, page_size=15)


@pytest.mark.database
def test_names_with_commas_colons_and_plus_signs_can_be_chosen(store, api):
    store(flat_set(**{"pred_lr=1,b:2": GOOD}), metrics=("chrf++",))
    row = api("viewer").get(f"{EXAMPLES}?systems=lr=1,b:2&sort=chrf++:lr=1,b:2").json()["results"][0]
    assert (row["index"], list(row["predictions"])) == (1, ["lr=1,b:2"])


def test_a_missing_reference_is_left_out(store, api):
    store(flat_set(ref_B=["Um neun.", "", "", ""]))
    assert [len(row["references"]) for row in api("viewer").get(EXAMPLES).json()["results"]] == [2, 1, 1, 1]


def test_the_page_highlights_ngrams_and_keeps_the_text_exact(store, signed_in):
    store(flat_set(pred_good=[GOOD[0], "Bring einen <b>\rMantel", *GOOD[2:]]))
    page = signed_in("viewer").get("/tasks/mt/ferry/examples/?index=1&systems=good").text
    assert (
        '<span class="is-phrase">Bring einen</span> <span class="is-unmatched">&lt;b&gt;</span>&#13;'
        '<span class="is-word">Mantel</span>'
    ) in page


def test_a_slice_leaves_whole_as_csv_and_jsonl(eval_set, api):
    def export(file_format):
        params = {"format": file_format, "tag": "travel", "systems": "poor", "page_size": 1}
        return api("viewer").get(EXAMPLES, params).getvalue().decode()

    assert [row["output"] for row in csv.DictReader(StringIO(export("csv")))] == [POOR[0], POOR[3]]
    assert [json.loads(line)["index"] for line in export("jsonl").splitlines()] == [0, 3]


def test_a_pages_queries_do_not_grow_with_examples_systems_or_tags(store, signed_in):
    pages = [
        "/",
        "/tasks/mt/{set}/",
        "/tasks/mt/{set}/?tag=travel",
        "/tasks/mt/{set}/examples/",
        "/tasks/mt/{set}/examples/?sort=-chrf:good",
        "/tasks/mt/{set}/examples/?q={word}",
        "/tasks/mt/{set}/compare/",
    ]

    def count_queries(name, files):
        """The matrices are warm, but the search is new."""
        store(files)
        viewer, counts = signed_in("viewer"), {}
        for page in pages:
            viewer.get(page.format(set=name, word="Fähre"))
            with CaptureQueriesContext(connection) as queries:
                assert viewer.get(page.format(set=name, word="Mantel")).status_code == 200
            counts[page] = len(queries)
        return counts

    more = flat_set("large", **{f"pred_poor{number}": POOR for number in range(4)})
    large = {path: text * 9 for path, text in more.items()}
    large["large/tag_part.txt"] = lines(f"part{number % 18}" for number in range(36))
    assert count_queries("small", flat_set("small")) == count_queries("large", large)
