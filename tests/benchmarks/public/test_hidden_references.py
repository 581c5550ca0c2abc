"""What a search for a secret word cannot find: leaks through numbers, order, and the mere fact of a refusal."""

import json
import re

import pytest
from sacrebleu import corpus_chrf

from evalhub.analysis.selection import Filter
from evalhub.benchmarks.models import EvalSet, Run, Task
from evalhub.registration import registered
from tests.fixtures import correction, ranking
from tests.fixtures.campaigns import doubled_set
from tests.fixtures.files import GOOD, REFERENCES, SOURCES, flat_set, lines, uploaded

SET, PAGE = "/api/v1/tasks/mt/sets/ferry/", "/tasks/mt/ferry/"
READERS = [SET + "scores/", SET + "examples/", PAGE, PAGE + "examples/"]
CHRF = corpus_chrf(GOOD, [REFERENCES]).score


def test_no_slice_is_scored_or_listed_and_a_right_guess_is_refused_like_a_wrong_one(hidden, client):
    asks = ["q=Mantel", "q=Hut", "q=Mantel&in=references", "q=coat&in=sources", "index=1", "tag=advice", "tag=none"]
    asks += [f"{extra.parameter}=1" for extra in registered(Filter)]
    answers = {(each.status_code, each.text) for ask in asks for each in [client.get(f"{SET}scores/?{ask}")]}
    assert [status for status, _ in answers] == [403]
    assert {client.get(f"{path}?{ask}").status_code for path in READERS for ask in asks[::2]} == {403}


@pytest.mark.parametrize("sort", ["reference", "-reference_length", "chrf:good", "bleu"])
def test_examples_cannot_be_sorted(hidden, client, sort):
    assert [client.get(f"{path}examples/?sort={sort}").status_code for path in (SET, PAGE)] == [403, 403]


def test_the_examples_are_the_sources_whatever_the_references(hidden, client, store):
    def read():
        paths = (f"{path}examples/{query}" for path in (SET, PAGE) for query in ("", "?format=csv", "?format=jsonl"))
        return [client.get(path).getvalue() for path in paths]

    before = read()
    store(flat_set(ref_A=["1 2 3", "Nein.", "x " * 80, "?"]), replace_references=True)
    EvalSet.objects.update(revision=1)
    assert read() == before
    empty = {"references": [], "tags": [], "machine_tags": [], "predictions": {}}
    assert json.loads(before[0])["results"] == [{"index": n, "sources": [SOURCES[n]], **empty} for n in range(4)]
    assert before[1].decode("utf-8-sig").splitlines()[:2] == ["id,source_en", f"0,{SOURCES[0]}"]


def test_outsiders_get_the_sources_as_lines_and_are_told_what_to_send(hidden, client, signed_in):
    assert client.get(f"{PAGE}examples/?format=txt").getvalue().decode() == lines(SOURCES)
    assert (
        "The set has 4 examples. A text file has one line per example"
        in signed_in("submitter").get(f"{PAGE}runs/").text
    )


@pytest.mark.parametrize(
    ("file", "advice"),
    [
        (("ours.txt", lines(["Fähre"] * 4).encode("latin-1")), "(under “Encoding”)"),
        (("ours.csv", lines(["id,mine,yours", *(f"{at},a,b" for at in range(4))])), "(prediction=NAME under “Columns"),
    ],
)
def test_a_refusal_points_to_a_field_of_the_form_and_to_no_flag(hidden, signed_in, file, advice):
    assert advice in signed_in("submitter").post(f"{PAGE}runs/", {"file": uploaded(*file)}).text


def test_outsiders_get_the_whole_sets_score_rounded_and_managers_all_digits(hidden, api, store):
    store(doubled_set(name="twice"))
    EvalSet.objects.update(hidden_references=True)
    twice = SET.replace("ferry", "twice")

    def chrf(name):
        of_set = api(name).get(twice + "scores/").json()["systems"]["good"]["chrf"]
        return of_set, api(name).get("/api/v1/tasks/mt/scores/?metric=chrf").json()["sets"]["twice"]["good"]

    exact, _ = chrf("manager")
    rounded = {name: round(number, 2) for name, number in exact.items()}
    assert exact["score"] == pytest.approx(CHRF) != rounded["score"]
    assert chrf("anonymous") == (rounded, rounded)
    assert str(exact["score"])[:6] not in api("anonymous").get(twice + "scores/?format=csv").text


def test_scores_by_tag_that_a_manager_has_cached_reach_nobody_else(hidden, signed_in):
    assert ['id="tag-scores"' in signed_in(name).get(PAGE).text for name in ("manager", "viewer")] == [True, False]


def test_no_link_of_an_outsiders_pages_leads_to_a_refusal(hidden, signed_in):
    submitter = signed_in("submitter")
    pages = (submitter.get(path).text for path in (PAGE, PAGE + "examples/", PAGE + "runs/", "/tasks/mt/-/scores/"))
    links = {link.replace("&amp;", "&") for page in pages for link in re.findall(r'href="(/tasks/[^"]+)"', page)}
    assert {submitter.get(link).status_code for link in links} == {200}


def test_an_upload_cannot_test_a_guess_at_a_reference(hidden, api):
    def send(guess):
        rows = [{"id": n, "pred": text, "ref": guess if n == 0 else REFERENCES[n]} for n, text in enumerate(GOOD)]
        file = uploaded("o.jsonl", lines(map(json.dumps, rows)))
        answer = api("submitter").post(SET + "runs/", {"system": "mine", "file": file})
        return answer.status_code, answer.json()["warnings"], answer.json()["report"]

    assert send("Falsch.") == send(REFERENCES[0]) == (202, [], {})
    EvalSet.objects.update(hidden_references=False)
    assert send("Falsch.") != send(REFERENCES[0])


def test_an_upload_is_not_told_how_often_it_tied_with_the_true_answer(task, store, api):
    Task.objects.update(kind="ranking", hide_new_references=True)
    task.refresh_from_db()
    eval_set = store(ranking.folder(), score=False)
    tied = json.dumps(ranking.entries(dict.fromkeys(ranking.OURS, (1, 1, 0, 0)), "scores"))

    def send(name):
        fields = {"system": name, "file": uploaded("o.json", tied)}
        return api(name).post(f"/api/v1/tasks/mt/sets/{eval_set.slug}/runs/", fields).json()

    assert send("manager")["report"]["tied"] == 4
    assert (send("submitter")["report"], send("submitter")["warnings"]) == ({}, [])


def test_a_run_must_cover_the_whole_set(task, store, api):
    Task.objects.update(kind="sec", hide_new_references=True)
    task.refresh_from_db()
    eval_set = store(correction.benchmark("sec/notes", ["a tset", "teh end"], ["a test", "the end"]), score=False)
    fields = {"system": "probe", "file": uploaded("o.txt", "a test\n")}
    answer = api("submitter").post(f"/api/v1/tasks/mt/sets/{eval_set.slug}/runs/", fields)
    assert (answer.status_code, Run.objects.count()) == (400, 0)
    assert "no output for 1 of the 2 examples" in answer.json()["detail"]


def test_raters_are_not_given_items_that_cannot_be_shown_without_their_gold(task, store, api):
    Task.objects.update(kind="ranking", hide_new_references=True)
    task.refresh_from_db()
    setup = {"name": "Study", "task": "mt", "set": store(ranking.folder(), score=False).slug}
    sent = [{**setup, "annotators": [name]} for name in ("annotator", "manager")]
    assert [api("manager").post("/api/v1/sessions/", each, format="json").status_code for each in sent] == [400, 201]
