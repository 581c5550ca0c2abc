"""The pages of a language model's answers: turns, folds, choices, and right or wrong."""

import csv
import json
import re
from html import unescape
from urllib.parse import urlsplit

import pytest

from evalhub.benchmarks import submissions
from evalhub.importing.services import import_runs
from scoring.data import Output, OutsideScore, SystemOutputs
from tests.fixtures.answers import NEW, OLD, SCORE, store_answers

CHATS, QUIZ = "/tasks/mt/chats/", "/tasks/mt/quiz/"
REST = "/api/v1/tasks/mt/sets/"
PAIR = {"a": OLD, "b": NEW, "metric": SCORE}


@pytest.fixture(autouse=True)
def _answers(task):
    store_answers(task)


@pytest.fixture
def read(signed_in):
    client = signed_in("viewer")
    return lambda path, **query: client.get(path, query).text


def words(html):
    return " ".join(unescape(re.sub("<[^>]*>", " ", html)).split())


def opened_by_cells(html, api):
    """For each cell of the table, the examples that REST gives for its link."""
    table = html.partition('id="right-and-wrong"')[2].partition("</table>")[0]
    found = []
    for link, count in re.findall(r'<a(?: href="([^"]*)")?><strong>(\d+)', table):
        rows = api.get(f"{REST}chats/examples/?{urlsplit(unescape(link)).query}").json()["results"] if link else []
        assert len(rows) == int(count)
        found.append([row["index"] for row in rows])
    return found


def test_each_cell_opens_exactly_its_examples_of_the_slice(read, api):
    client, whole = api("viewer"), read(f"{CHATS}compare/", **PAIR)
    counts = {"both_right": 1, "only_a_right": 2, "only_b_right": 1, "both_wrong": 1, "left_out": 1}

    assert opened_by_cells(whole, client) == [[0], [1, 2], [3], [4]]
    assert "1 example is in no cell" in whole
    assert client.get(f"{REST}chats/compare/", PAIR).json()["two_by_two"] == counts
    assert opened_by_cells(read(f"{CHATS}compare/", **PAIR, tag="sums"), client) == [[], [1], [3], [4]]
    assert opened_by_cells(read(f"{CHATS}compare/", **PAIR, wrong=f"{SCORE}:{NEW}"), client) == [[], [1, 2], [], [4]]


def test_two_versions_of_a_system_have_a_table(task, read, api):
    second = SystemOutputs(OLD, [Output("x")] * 6, scores=[OutsideScore(SCORE, [0, 100, 100, 0, 100, 100])])
    import_runs(eval_set=task.sets.get(slug="chats"), systems=[second], user=None)

    html = read(f"{CHATS}compare/", a=f"{OLD}@1", b=OLD, metric=SCORE)

    assert opened_by_cells(html, api("viewer")) == [[1, 2, 5], [0], [4], [3]]


def test_a_graded_score_has_no_table_and_a_bad_filter_is_refused_with_its_cause(run_jobs, api):
    run_jobs()
    client = api("viewer")
    causes = {f"chrf:{OLD}": "more than right or wrong", "chrf": "a score and a system", "chrf:x": "no system named"}

    assert client.get(f"{REST}chats/compare/", {**PAIR, "metric": "chrf"}).json()["two_by_two"] is None
    for value, cause in causes.items():
        response = client.get(f"{REST}chats/examples/", {"right": value})
        assert (response.status_code, cause in response.text) == (400, True)


def test_compare_gives_the_reason_of_a_score_under_its_output(task, read):
    judged = OutsideScore(SCORE, [0] * 6, reasons=["It names no mountain.", *[""] * 5])
    third = SystemOutputs("third", [Output("x")] * 6, scores=[judged])
    import_runs(eval_set=task.sets.get(slug="chats"), systems=[third], user=None)

    assert "It names no mountain." in read(f"{CHATS}compare/", **{**PAIR, "b": "third"})


def test_conversations_show_as_turns_and_verdicts_as_words(read):
    html = read(f"{CHATS}examples/", index=[0, 2])

    assert re.findall('data-role="(.*?)"', html) == ["system", "user", "assistant", "user"]
    assert f"{NEW} {SCORE} wrong 5" in words(html)
    assert f"{OLD} {SCORE} right 4" in words(html)


@pytest.mark.parametrize(
    ("query", "folds"),
    [
        ({"index": 2}, []),
        ({"index": 1}, ["fold to-end", "fold"]),
        ({"q": "WALRUS  says"}, ["fold to-end", "fold open"]),
        ({"index": 1, "unfold": 1}, []),
    ],
)
def test_long_texts_are_folded_unless_a_search_has_found_them(read, query, folds):
    assert re.findall('class="(fold(?: [^"]*)?)"', read(f"{CHATS}examples/", **query)) == folds


@pytest.mark.parametrize("page", ["examples", "compare"])
def test_multiple_choice_names_the_chosen_and_the_right_answer_and_marks_no_words(read, page):
    html = read(f"{QUIZ}{page}/", **{**PAIR, "metric": "acc"})

    assert "Choices A Quito B Lima right answer C La Paz" in words(html)
    assert "A Quito chosen by acc_norm, wrong -7.50 B Lima right answer -2.25 C La Paz chosen, wrong -1.50" in words(
        html
    )
    assert "ANSWER: B B Lima chosen, right" in words(html)
    assert not re.search("is-(unmatched|phrase|changed)", html)


def test_hidden_references_leave_the_choices_and_nothing_that_tells_the_right_one(task, read, api):
    submissions.set_hidden(eval_set=task.sets.get(slug="quiz"), hidden=True, user=None)
    client, choices = api("viewer"), read(f"{QUIZ}examples/").partition('class="options"')[2].partition("</ol>")[0]
    (example,) = client.get(f"{REST}quiz/examples/").json()["results"]

    assert len({re.sub(r">\w[\w ]*<", "><", each) for each in re.findall("<li.*?</li>", choices)}) == 1
    assert (example["choices"], example["references"]) == (["Quito", "Lima", "La Paz"], [])
    assert client.get(f"{REST}quiz/scores/", {"right": f"acc:{OLD}"}).status_code == 403


@pytest.mark.parametrize(("hidden", "shown"), [(False, "B Lima right answer C"), (True, "B Lima C")])
def test_a_rater_sees_the_choices_and_the_right_one_only_with_the_reference(task, api, hidden, shown):
    setup = {"name": "Study", "task": "mt", "set": "quiz", "annotators": ["annotator"], "systems": [OLD]}
    session = (
        api("manager").post("/api/v1/sessions/", {**setup, "options": {"reference": True}}, format="json").json()["id"]
    )
    submissions.set_hidden(eval_set=task.sets.get(slug="quiz"), hidden=hidden, user=None)

    (item,) = api("annotator").post(f"/api/v1/sessions/{session}/items/", {"have": []}, format="json").json()["items"]

    assert f"Choices A Quito {shown} La Paz" in words(item["html"])


def test_exports_have_the_ids_and_the_choices_also_where_references_are_hidden(task, signed_in):
    def exported(file_format):
        return signed_in("viewer").get(f"{QUIZ}examples/", {"format": file_format}).getvalue().decode("utf-8-sig")

    for hidden in (False, True):
        submissions.set_hidden(eval_set=task.sets.get(slug="quiz"), hidden=hidden, user=None)
        row, line = next(csv.DictReader(exported("csv").splitlines())), json.loads(exported("jsonl"))

        assert (
            (row["id"], json.loads(row["choices"]))
            == (line["id"], line["choices"])
            == ("q7", ["Quito", "Lima", "La Paz"])
        )


def test_a_rater_gets_markdown_only_of_a_text_that_has_some_and_no_marks_on_unlike_answers(api):
    setup = {"name": "Study", "task": "mt", "set": "chats", "annotators": ["annotator"], "slice": "index=1"}
    created = api("manager").post("/api/v1/sessions/", {**setup, "protocol": "pairwise"}, format="json").json()

    (item,) = (
        api("annotator").post(f"/api/v1/sessions/{created['id']}/items/", {"have": []}, format="json").json()["items"]
    )

    assert item["html"].count('class="formatted"') == 1
    assert "<strong>this</strong>" in item["html"]
    assert "is-changed" not in item["html"]


def test_a_paragraph_is_folded_only_when_it_is_very_long(task, read):
    outputs = [Output("Ein Satz. " * count) for count in (100, 0, 200, 0, 0, 0)]
    import_runs(eval_set=task.sets.get(slug="chats"), systems=[SystemOutputs("third", outputs)], user=None)

    assert ['class="fold"' in read(f"{CHATS}examples/", systems="third", index=at) for at in (0, 2)] == [False, True]
