import pytest

from evalhub.benchmarks.models import Tag, Task
from tests.analysis.statistics.helpers import PAGE, SET, get, indexes
from tests.fixtures.files import flat_set

ENGLISH = "The ferry leaves the harbour at nine every morning."
GERMAN = "Leider gibt es die Fahrkarten nur noch an Bord des Schiffes."
MIXED = [ENGLISH, GERMAN, f"{GERMAN} {ENGLISH}", "Hi"]


def test_machine_tags_stand_apart_from_peoples_and_slice_like_them(store, viewer, signed_in):
    store(flat_set(src_en=MIXED))
    first = get(viewer, "examples/")["results"][0]
    assert (first["tags"], first["machine_tags"]) == (["travel"], ["lang:en"])
    assert indexes(viewer, tag="code-switching") == indexes(viewer, tag="long-sentence") == [2]
    assert get(viewer, "stats/")["tags"] == {"advice": 1, "travel": 2}
    assert get(viewer, "tags/")["machine_tags"]["code-switching"]["examples"] == 1
    for page in ("", "examples/", "stats/"):
        assert 'class="tag machine"' in signed_in("viewer").get(PAGE + page).text


def test_a_set_without_sources_is_tagged_by_its_references(store, viewer):
    store(flat_set(src_en=None, ref_A=MIXED))
    assert indexes(viewer, tag="code-switching") == [2]


def test_a_files_tag_keeps_its_name_and_its_examples(store, viewer):
    store(flat_set(src_en=MIXED, tag_topic=["", "", "", "code-switching"]))
    assert indexes(viewer, tag="code-switching") == [3]


@pytest.mark.database
def test_a_search_becomes_a_tag_that_outlasts_imports(eval_set, store, api, viewer):
    made = api("manager").post(f"{SET}tags/?q=um+NEUN&in=references", {"name": " at nine "})
    assert (made.status_code, made.json()) == (201, {"name": "at nine", "examples": 1})
    store(flat_set(ref_A=["a", "um neun", "c", "d"], tag_topic=["x", "x", "y", "y"]), replace_references=True)
    assert indexes(viewer, tag="at nine") == [0]


def test_the_page_saves_the_examples_that_it_shows(eval_set, signed_in, viewer):
    manager = signed_in("manager")
    shown = manager.get(f"{PAGE}compare/?a=good&b=good&q=Boot&q=dicken").text
    assert f'action="{PAGE}tags/save/?q=dicken"' in shown
    saved = manager.post(f"{PAGE}tags/save/?q=dicken", {"name": "thick"}, follow=True)
    assert "Delete this tag" in saved.text
    assert 'data-consequence="1 example has this tag.' in saved.text
    assert indexes(viewer, tag="thick") == [1]
    manager.post(f"{PAGE}tags/delete/", {"name": "thick"})
    assert viewer.get(f"{SET}examples/?tag=thick").status_code == 400


@pytest.mark.parametrize(
    ("query", "name", "cause"),
    [
        ("q=ferry", "travel", "already has a tag"),
        ("q=zeppelin", "new", "nothing to tag"),
        ("search=ferry", "new", "every example would be tagged"),
        ("q=ferry", "a\nb", "control character"),
    ],
)
@pytest.mark.database
def test_a_tag_that_would_mislead_is_refused(eval_set, api, query, name, cause):
    response = api("manager").post(f"{SET}tags/?{query}", {"name": name})
    assert (response.status_code, cause in response.text) == (400, True)
    assert not Tag.objects.filter(origin="user").exists()


def test_only_managers_make_and_delete_tags(eval_set, api, signed_in):
    Task.objects.update(public=True)
    names = ("submitter", "viewer", "outsider", "anonymous", "manager")
    made = [api(name).post(f"{SET}tags/?q=ferry", {"name": "new"}).status_code for name in names]
    assert made == [403, 403, 403, 401, 201]
    assert signed_in("viewer").post(f"{PAGE}tags/save/?q=ferry", {"name": "x"}).status_code == 403
    assert signed_in("viewer").post(f"{PAGE}tags/delete/", {"name": "new"}).status_code == 403
    assert [api(name).delete(f"{SET}tags/?name=new").status_code for name in names] == [403, 403, 403, 401, 204]
    assert api("manager").delete(f"{SET}tags/?name=travel").status_code == 204
    assert api("manager").delete(f"{SET}tags/?name=nothing").status_code == 400
