"""The list of documents and one document, on pages and over REST."""

import csv
import html
import io
import re
from dataclasses import replace
from urllib.parse import urlencode
from uuid import uuid4

import pytest
from sacrebleu import corpus_bleu

from evalhub.benchmarks.models import EvalSet, System, Task
from evalhub.importing.services import import_datasets
from scoring.data import Dataset, Example, Output, SystemOutputs
from tests.fixtures import oie, ranking
from tests.fixtures.files import flat_set
from tests.fixtures.media import media_set
from tests.fixtures.outside import post

PAGE, SET = "/tasks/mt/ferry/", "/api/v1/tasks/mt/sets/ferry/"
ODD = '=../a/b?c&d #"<i>"'
# Document, tag, reference, and the outputs of `careful` and `hasty`. `log` is in two pieces.
TABLE = [
    ("log", "sea", "a b c d e f g h", "a b c d e f g h", "a b c d e f x x"),
    (ODD, "land", "a b c d", "x x c d", "a b c d"),
    ("log", "land", "a b", "x b", "x x"),
    ("memo", "land", "a b c d", "a b c d", "x b c d"),
    ("memo", "land", "a b c d", "x x x x", None),
    ("", "land", "a b", "a b", "a b"),
    ("note", "land", "a b", "a b", None),
]


def dataset(table=TABLE):
    examples = [Example((f"source {at}",), (row[2],), (row[1],), document=row[0]) for at, row in enumerate(table)]
    systems = [
        SystemOutputs(name, [row[column] and Output(row[column]) for row in table])
        for name, column in (("careful", 3), ("hasty", 4))
    ]
    return Dataset("ferry", "generation", examples, systems, ("en",), ("A",), metrics=("wer", "bleu"))


@pytest.fixture
def add(task, run_jobs):
    def store(given):
        import_datasets(task=task, datasets=[given], user=None)
        run_jobs()

    return store


@pytest.fixture
def client(add, signed_in):
    add(dataset())
    return signed_in("viewer")


def listed(client, **params):
    return {row["name"]: row for row in client.get(SET + "documents/", params).json()["results"]}


def link(page, pattern):
    return html.unescape(re.search(pattern + r'[^>]*?href="([^"]+)"', page)[1])


def test_a_document_gets_the_corpus_score_of_its_examples(client):
    rows = listed(client)

    assert list(rows) == ["log", ODD, "memo", "note"]
    # One error in ten words. The mean of the sentence scores would be 25.
    assert rows["log"]["scores"] == {"careful": {"score": 10, "covered": 2}, "hasty": {"score": 40, "covered": 2}}
    assert (rows["log"]["tags"], rows["log"]["size"], rows["log"]["opening"]) == (["land", "sea"], 2, "source 0")
    expected = corpus_bleu([TABLE[0][4], TABLE[2][4]], [[TABLE[0][2], TABLE[2][2]]]).score
    assert listed(client, metric="bleu")["log"]["scores"]["hasty"]["score"] == pytest.approx(expected)


def test_the_gap_is_the_lead_on_the_examples_that_both_cover(client):
    rows = listed(client, a="careful", b="hasty")

    assert [rows[name]["gap"] for name in ("log", ODD, "memo", "note")] == [
        {"score": 30, "covered": 2},
        {"score": -50, "covered": 1},
        {"score": 25, "covered": 1},
        None,
    ]
    assert rows["memo"]["scores"]["careful"] == {"score": 50, "covered": 2}


@pytest.mark.parametrize(
    ("params", "order"),
    [
        ({"sort": "-gap", "a": "careful", "b": "hasty"}, ["log", "memo", ODD, "note"]),
        ({"sort": "gap", "a": "careful", "b": "hasty"}, [ODD, "memo", "log", "note"]),
        ({"sort": "-gap", "a": "HASTY"}, [ODD, "memo", "log", "note"]),
        ({"sort": "score:hasty", "systems": "careful"}, [ODD, "memo", "log", "note"]),
        ({"sort": "-size"}, ["log", "memo", ODD, "note"]),
        ({"sort": "-name"}, ["note", "memo", "log", ODD]),
    ],
)
def test_documents_are_sorted_and_those_without_a_value_come_last(client, params, order):
    assert list(listed(client, **params)) == order


def test_outside_scores_and_slices_apply(client, api):
    post(api("manager"), "careful", [1, 2, 4, 8, 16, 32, 64])

    assert listed(client, metric="COMET")["log"]["scores"] == {"careful": {"score": 2.5, "covered": 2}}
    rows = listed(client, metric="COMET", tag="sea")
    assert [(name, row["examples"], row["scores"]["careful"]["score"]) for name, row in rows.items()] == [("log", 1, 1)]


def test_the_filter_narrows_other_routes_to_any_of_the_documents(client):
    examples = client.get(SET + "examples/", {"document": ["log", ODD]}).json()["results"]

    assert [(each["index"], each["document"]) for each in examples] == [(0, "log"), (1, ODD), (2, "log")]
    assert client.get(SET + "scores/", {"document": "log"}).json()["systems"]["hasty"]["wer"]["score"] == 40


def test_the_list_leaves_as_csv(client):
    response = client.get(PAGE + "documents/", {"format": "csv", "sort": "gap", "a": "careful"})

    rows = list(csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig"))))
    assert [row["lead of careful over hasty"] for row in rows] == ["-50.0", "25.0", "30.0", ""]
    assert [row["hasty covered"] for row in rows] == ["1", "1", "2", "0"]
    assert rows[0]["document"] == "'" + ODD


def test_one_document_is_whole_and_knows_its_neighbours(client):
    found = client.get(SET + "documents/read/", {"name": "log", "sort": "name", "tag": "land"}).json()

    assert [each["index"] for each in found["results"]] == [0, 2]
    assert found["metrics"]["wer"] == {"careful": 50, "hasty": 100}
    assert (found["previous_document"], found["next_document"]) == (ODD, "memo")


def test_links_lead_from_compare_to_a_document_with_an_odd_name_and_on_to_its_example(client):
    compared = client.get(PAGE + "compare/", {"a": "hasty", "b": "careful"}).text
    documents = client.get(link(compared, 'id="documents-by-gap"')).text
    document = client.get(link(documents, r'<th scope="row">\s*<a ')).text
    example = client.get(link(document, 'class="part-number"')).text

    assert f"<h2><bdi>{html.escape(ODD)}</bdi>" in document
    assert "<i>" not in documents + document + example
    assert re.findall(r'id="example-(\d+)"', example) == ["1"]
    assert 'id="segment-1"' in client.get(link(example, 'class="document-link"')).text


def test_the_page_tells_of_missing_outputs_and_of_examples_in_between(client):
    assert "no output" in client.get(PAGE + "documents/read/", {"name": "memo"}).text
    assert "The set has 1 other example here." in client.get(PAGE + "documents/read/", {"name": "log"}).text


def test_a_long_document_opens_at_the_page_of_an_example(add, signed_in):
    long = dataset([TABLE[1], *[TABLE[0]] * 130])
    add(
        replace(long, examples=[replace(each, references=()) for each in long.examples], reference_names=(), metrics=())
    )

    page = signed_in("viewer").get(PAGE + "documents/read/", {"name": "log", "at": 101}).text

    assert re.findall(r'id="segment-(\d+)"', page) == [str(position) for position in range(101, 131)]


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("documents/?sort=best", "cannot be sorted by 'best'"),
        ("documents/?sort=score:nobody", "no system named 'nobody'"),
        ("documents/read/", "Name a document"),
        ("documents/read/?name=diary", "no document named 'diary'"),
        ("scores/?document=diary", "no document named 'diary'"),
    ],
)
def test_what_is_unknown_is_refused_by_name(client, address, cause):
    response = client.get(SET + address)

    assert response.status_code == 400
    assert cause in response.text


def test_a_set_without_documents_has_no_tab_and_says_how_to_add_them(store, signed_in):
    store(flat_set())
    manager = signed_in("manager")

    assert PAGE + "documents/" not in manager.get(PAGE).text
    assert "Add documents" in manager.get(PAGE + "documents/").text
    assert manager.get(SET + "documents/").json()["results"] == []


def test_only_those_who_may_label_get_the_labels(client, signed_in, task):
    Task.objects.filter(pk=task.pk).update(public=True)
    address = PAGE + "documents/read/?" + urlencode({"name": ODD})

    assert "data-labels-of" in client.get(address).text
    page = signed_in("anonymous").get(address).text
    assert "data-prediction" in page
    assert "data-labels-of" not in page


def test_unpublished_systems_and_hidden_references_stay_private(client, people):
    addresses = [root + route for root in (PAGE, SET) for route in ("documents/", "documents/read/?name=log")]

    System.objects.filter(name="hasty").update(published=False, owner=people["manager"])
    for address in addresses:
        text = client.get(address).text
        assert ("careful" in text, "hasty" in text) == (True, False)
    assert client.get(SET + "documents/", {"sort": "score:hasty"}).status_code == 400

    EvalSet.objects.update(hidden_references=True)
    assert {client.get(address).status_code for address in [*addresses, SET + "scores/?document=log"]} == {403}


@pytest.mark.parametrize(
    ("kind", "files"), [("oie", oie.news()), ("ranking", ranking.folder()), ("generation", media_set() | flat_set())]
)
def test_documents_of_tuples_rankings_and_media_can_be_read(kind, files, task, store, signed_in, settings, tmp_path):
    settings.MEDIA_ROOT, task.kind = tmp_path, kind
    task.save()
    eval_set = store(files)
    eval_set.examples.update(document="all")
    EvalSet.objects.update(stamp=uuid4())  # As an import does, so that nothing cached is used.
    pages, viewer = eval_set.get_absolute_url(), signed_in("viewer")

    document = viewer.get(link(viewer.get(pages + "documents/").text, r'<th scope="row">\s*<a ')).text

    assert len(re.findall(r'id="segment-\d+"', document)) == eval_set.size
    assert all(f'data-system="{system.name}"' in document for system in task.systems.all())
