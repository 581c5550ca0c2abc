import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.annotations.helpers import LABELS, PAGES, add
from tests.fixtures.files import POOR, flat_set

pytestmark = pytest.mark.usefixtures("eval_set")


@pytest.fixture
def labelled(api):
    add(api("viewer"), classes=["mistranslation", "omission"], severity="major", comment="</script>secret")
    add(api("viewer"), classes=["grammar"], severity="minor")
    add(api("manager"), system="good", example=1, classes=["addition"], severity="minor")


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("label=any", [0, 1]),
        ("label=accuracy", [0, 1]),
        ("label=fluency", [0]),
        ("label=style", []),
        ("label=any&systems=good", [0, 1]),
        ("severity=major&systems=good", [0]),
        ("label=any:good", [1]),
        ("label=any:good&severity=major", []),
        ("severity=major", [0]),
        ("label=accuracy&severity=minor", [1]),
    ],
)
def test_labels_slice_the_set(api, labelled, query, expected):
    rows = api("viewer").get(f"{LABELS.replace('labels', 'examples')}?{query}").json()["results"]
    assert [row["index"] for row in rows] == expected


@pytest.mark.parametrize("query", ["label=nothing", "severity=nothing", "label=%00", "severity=%00"])
def test_an_unknown_class_or_severity_is_refused(signed_in, query):
    assert signed_in("viewer").get(f"{PAGES}examples/?{query}").status_code == 400


def test_counts_take_a_label_once_under_a_parent(signed_in, labelled):
    assert signed_in("viewer").get(f"{PAGES}labels/?format=csv").text.splitlines() == [
        "class,total,minor,major,good,poor",
        "All labels,3,2,1,1,2",
        "Accuracy,2,1,1,1,1",
        "Accuracy/Mistranslation,1,0,1,0,1",
        "Accuracy/Omission,1,0,1,0,1",
        "Accuracy/Addition,1,1,0,1,0",
        "Fluency,1,1,0,0,1",
        "Fluency/Grammar,1,1,0,0,1",
    ]


def test_counts_follow_the_slice_and_leave_as_latex(signed_in, labelled):
    assert r"All labels & 1 & 1 & 1 & 0 \\" in signed_in("viewer").get(f"{PAGES}labels/?format=latex&tag=advice").text


def test_a_count_links_to_its_examples(signed_in, labelled):
    page = signed_in("viewer").get(f"{PAGES}labels/").text
    assert f'href="{PAGES}examples/?systems=good&amp;label=addition%3Agood">1<' in page


def test_an_empty_tab_says_how_to_start(signed_in):
    assert "No labels yet" in signed_in("viewer").get(f"{PAGES}labels/").text


@pytest.mark.parametrize("tab", ["examples", "labels"])
def test_markup_in_a_comment_stays_text(signed_in, labelled, tab):
    page = signed_in("submitter").get(f"{PAGES}{tab}/").text
    assert "secret" in page and "</script>secret" not in page


@pytest.mark.parametrize(("name", "status"), [("anonymous", 302), ("outsider", 403), ("annotator", 403)])
def test_others_get_a_hint_and_no_label(signed_in, task, labelled, name, status):
    task.public = True
    task.save()
    page = signed_in(name).get(f"{PAGES}examples/").text
    assert "Members of this task can label" in page and "secret" not in page and "ferry/labels/" not in page
    paths = ("labels/", "labels/?format=csv", "examples/?label=any", "?severity=major")
    assert {signed_in(name).get(PAGES + path).status_code for path in paths} == {status}


def test_a_newer_version_points_to_the_labels_of_an_earlier_one(signed_in, store, labelled):
    store(flat_set(pred_poor=["Anders.", *POOR[1:]]))
    newer = signed_in("viewer").get(f"{PAGES}examples/").text
    assert "<bdi>poor@1</bdi> (2)" in newer and "secret" not in newer
    assert "secret" in signed_in("viewer").get(f"{PAGES}examples/?systems=poor@1").text
    assert "secret" in signed_in("viewer").get(f"{PAGES}examples/?systems=poor@1&label=any:poor@1&severity=major").text


@pytest.mark.parametrize("tab", ["examples", "labels"])
def test_queries_do_not_grow_with_examples_or_labels(signed_in, api, tab):
    client = signed_in("manager")

    def count(query):
        client.get(f"{PAGES}{tab}/{query}")
        with CaptureQueriesContext(connection) as queries:
            client.get(f"{PAGES}{tab}/{query}")
        return len(queries)

    add(api("viewer"))
    few = count("?index=0")
    for name in ("viewer", "manager"):
        for example in range(4):
            add(api(name), system="good", example=example, classes=["grammar", "style"])
    assert count("") == few
