"""The errors that a model marked, as suggestions for people."""

import json

import pytest

from annotations.models import Assignment, ErrorLabel
from evalhub.benchmarks.models import EvalSet, Score
from tests.annotations.model_raters.helpers import ask
from tests.annotations.reports.helpers import export, imported
from tests.annotations.sessions.helpers import SYSTEMS, label, numbered_set, output
from tests.fixtures.judge import material
from tests.fixtures.remarks import judge_set

NAMED = "Judge (stand-in)"


def verdict(example):
    errors = [
        {"text": f"a{example}", "class": "Accuracy/Mistranslation", "severity": "critical"},
        {"text": f"h{example}", "class": "No such class", "severity": "odd"},
        {"text": "SECRET reference", "class": "Style", "severity": "minor"},
    ]
    return {"score": 30, "reason": "SECRET reason", "errors": errors}


@pytest.fixture
def numbered(store, judge):
    """Without references. The judge has marked the second and the last word of each output of the first system."""
    files = {name: text for name, text in numbered_set().items() if "ref_" not in name}
    eval_set = store(files, score=False)
    judge_set(eval_set, judge, {output(example, 0): verdict(example) for example in range(6)})
    return eval_set


@pytest.fixture
def begin(start):
    return lambda **changes: start(**{"systems": SYSTEMS[:1], "suggested_by": ["judge"], **changes})


def places(item):
    return [(each["label"].get("start"), each["label"].get("end")) for each in item["suggestions"]]


def accept_first(rater, item, **more):
    offer = item["suggestions"][0]
    response = rater.save(item, [label(**offer["label"], suggestion=offer["id"])], submit=True, **more)
    assert response.status_code == 200, response.content


def test_an_accepted_one_is_a_persons_label_and_the_report_warns(begin, signed_in):
    study = begin()
    item = study.first.held()[0]
    # An output is like "3~0 a3 b3 … h3".
    assert places(item) == [(4, 6), (25, 27)]
    labels = [(each["label"]["classes"], each["label"]["severity"], each["by_model"]) for each in item["suggestions"]]
    assert labels == [(["mistranslation"], "critical", True), ([], "minor", True)]
    assert not any(word in json.dumps(item) for word in ("SECRET", "stand-in", "judge", SYSTEMS[0]))
    assert "judge" not in study.first.client.get(study.url).text

    accept_first(study.first, item)
    study.second.items(1)

    (row,) = study.exported()
    assert (row["annotator"], row["origin"], ErrorLabel.objects.get().extra["suggested_by"]) == (
        "rater1",
        "suggestion",
        [NAMED],
    )
    report = study.lead.get(study.url + "report/").json()
    assert (report["ratings"], report["model_suggestions"]["models"]) == (2, {NAMED: 1})
    assert report["suggestions"] == {f"{NAMED}, model-labelled": {"kept": 1, "edited": 0, "deleted": 0, "ignored": 1}}
    warning = f"shown on 1 rating, and they sway raters. They came from {NAMED}."
    assert warning in signed_in("manager").get(study.page + "report/").text
    assert warning in study.lead.get(study.url + "report/", {"format": "latex"}).text


def test_the_score_and_the_exports_say_so_and_an_import_keeps_it(begin, api, run_jobs):
    study, admin = begin(blind=False), api("admin")
    accept_first(study.first, study.first.held()[0])
    study.second.save(study.second.held()[0], [label(start=8, end=9)], submit=True)

    copy = imported(admin, export(admin, study.id, "mqm"))
    run_jobs()

    for session in (study.id, copy):
        rows = map(json.loads, export(admin, session, "jsonl").splitlines())
        assert {row["start"]: row["suggested_by_model"] for row in rows} == {4: True, 8: False}
        score = Score.objects.get(name=f"human:{session}")
        assert score.get_metric().measures[0].label.endswith(", with a model's suggestions")
        assert "|model-suggestions:2|" in score.signature
    assert "stand-in" not in study.first.client.get(study.url + "labels/").getvalue().decode()


def test_in_esa_they_have_no_class_and_a_critical_one_is_major(begin):
    study = begin(protocol="esa")
    item = study.first.held()[0]

    assert [(each["label"]["classes"], each["label"]["severity"]) for each in item["suggestions"]] == [
        ([], "major"),
        ([], "minor"),
    ]
    accept_first(study.first, item, response={"score": 40})


def test_none_are_shown_until_the_lead_chooses_and_none_on_what_was_rated_before(start, signed_in):
    study = start(systems=SYSTEMS[:1])
    rated = study.first.held()[0]
    assert rated["suggestions"] == []
    study.first.submit(rated)

    signed_in("manager").post(study.page + "describe/", {"name": "Study", "suggested_by": "judge"})

    assert study.lead.get(study.url).json()["suggested_by"] == ["judge"]
    assert study.first.draft(rated)["suggestions"] == []
    assert places(study.second.held()[0]) == [(4, 6), (25, 27)]
    assert study.lead.get(study.url + "report/").json()["model_suggestions"] == {
        "ratings": 0,
        "models": {},
        "warning": "",
    }


def test_a_source_without_errors_and_a_session_without_spans_are_refused(start):
    for study, source, said in (
        (start(), "comet", "Those that have are: judge."),
        (start(protocol="pairwise"), "judge", "mark no errors"),
    ):
        response = study.lead.patch(study.url, {"suggested_by": [source]}, format="json")
        assert (response.status_code, said in response.text) == (400, True)


def test_with_hidden_references_a_rater_gets_none(begin):
    study = begin()
    EvalSet.objects.update(hidden_references=True)

    assert [item["suggestions"] for item in study.first.held()[:1]] == [[]]


def test_on_an_attention_check_they_stay_on_their_words(begin):
    study = begin()
    item = study.first.next()
    stored = Assignment.objects.filter(pk=item["id"])
    text = item["text"].replace(" c", " much longer c")
    damaged = {"prediction": stored.get().outputs.get().prediction_id, "place": 0, "text": text, "start": 10, "end": 21}
    stored.update(purpose=Assignment.Purpose.CHECK, private=damaged)

    assert [text[start:end][0] for start, end in places(study.first.draft(item))] == ["a", "h"]


def test_a_model_that_rated_the_output_elsewhere_is_a_source_and_one_place_is_offered_once(
    start, begin, judge, run_jobs
):
    def verdict_in_session(request):
        quotes = [*material(request)["output"].split()[1:3], "SECRET reference"]
        errors = [{"text": quote, "class": "Fluency/Spelling", "severity": "major"} for quote in quotes]
        return {"reason": "SECRET reason", "errors": errors, "score": 50}

    judge.answer = verdict_in_session
    for protocol in ("mqm", "esa"):
        ask(start(systems=SYSTEMS[:1], annotators=[], protocol=protocol))
    run_jobs()
    study = begin(suggested_by=["model:stand-in", "judge"])

    item = study.first.held()[0]
    accept_first(study.first, item)

    assert places(item) == [(4, 6), (7, 9), (25, 27)]
    assert item["suggestions"][0]["label"]["classes"] == ["spelling"]
    assert not any(word in json.dumps(item) for word in ("SECRET", "stand-in"))
    assert study.lead.get(study.url + "report/").json()["model_suggestions"]["models"] == {NAMED: 1, "stand-in": 1}
