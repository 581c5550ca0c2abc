"""A model's work enters nothing of people's, on the site and in files."""

import csv
import io
import json
import re
import zipfile
from collections import defaultdict

import pytest

from annotations.models import AnnotationSession, Assignment, Participant, UnclaimedWork
from evalhub.benchmarks.models import Score
from tests.annotations.model_raters.helpers import MQM, SET, leaderboard
from tests.annotations.reports.helpers import assert_same_report, export, imported, lenient, report, strict, work
from tests.fixtures.files import uploaded
from tests.fixtures.tabs import Tab


def peoples_figures(study, browser):
    found = report(study.lead, study.id)
    pages = [study.page + "adjudicate/", "/tasks/mt/numbered/labels/"]
    routes = [study.url, study.url + "people/", SET + "examples/?label=spelling", SET + f"examples/?session={study.id}"]
    answers = [study.lead.get(route).json() for route in routes]
    return {
        "report": {name: part for name, part in found.items() if name != "model_labelled"},
        "routes": [[row["index"] for row in each["results"]] for each in answers[2:]] + answers[:2],
        "pages": [re.sub(r"(\w+ \w+ ago|now)\b", "", Tab(browser, page).text) for page in pages],
        "own": [rater.client.get(study.url).json() for rater in (study.first, study.second, study.third)],
        "own labels": study.first.client.get(study.url + "labels/").getvalue(),
        "export": study.lead.get(study.url + "labels/", {"format": "mqm", "by": "people"}).getvalue(),
        "scores": list(Score.objects.filter(origin="people").values_list("run", "value", "covered", "signature")),
        "queue": [list(model.objects.order_by("pk").values()) for model in (UnclaimedWork, Participant)],
        "work": list(Assignment.objects.filter(rater__kind="person").order_by("pk").values()),
    }


def test_peoples_figures_and_queues_are_the_same_after_a_model_has_rated(start, rate, run_jobs, signed_in):
    study, browser = start(overlap=2, blind=False, sample=3, seed=1), signed_in("manager")
    work(study.first, strict, 6)
    work(study.second, lenient, 4)
    run_jobs()
    before = peoples_figures(study, browser)

    rate(study)

    assert report(study.lead, study.id)["model_labelled"]["stand-in"]["rated"] == 9
    assert peoples_figures(study, browser) == before
    assert study.finish().total() == 2 * 9 - 10


def test_a_blind_sessions_model_is_shown_when_its_people_are(start, rate, run_jobs, signed_in):
    study, browser = rate(start(annotators=["rater1", "manager"], sample=1)), signed_in("manager")

    assert leaderboard(study.lead) == {}
    assert study.lead.get(SET + "labels/").json()["count"] == 0
    assert study.lead.get(SET + "labels/", {"format": "ratings"}).getvalue() == b""
    for page in ("/tasks/mt/numbered/examples/", study.page + "report/", study.page + "model/"):
        assert not any(words in Tab(browser, page).text for words in ("It was read", "Spelling Major", "Systems, "))
    assert "It was read" not in json.dumps(study.first.held())

    study.patch(state="closed")
    run_jobs()
    assert list(leaderboard(study.lead)) == [MQM]
    assert {row["annotator"] for row in study.lead.get(SET + "labels/").json()["results"]} == {
        "stand-in (model-labelled)"
    }

    study.patch(state="open")
    assert leaderboard(study.lead) == {}


def test_a_manager_takes_its_column_off_the_leaderboard_and_puts_it_back(start, rate, run_jobs, signed_in):
    study = rate(start(annotators=[], blind=False, sample=1))

    signed_in("manager").post(study.page + "model/leaderboard/", {"model": "stand-in"})
    run_jobs()
    assert leaderboard(study.lead) == {}

    study.patch("model/", model="stand-in", on_leaderboard=True)
    run_jobs()
    assert leaderboard(study.lead) == {MQM: {"Quokka": 0, "Narwhal": 5, "Axolotl": 10}}


@pytest.fixture
def both(start, rate):
    """`both(protocol)` is rated by a person and by the model."""

    def make(protocol="mqm"):
        study = start(annotators=["rater1"], blind=False, sample=2, seed=1, protocol=protocol)
        work(
            study.first,
            {"mqm": lenient, "esa": lambda *_: {"score": 7}, "pairwise": lambda *_: {"preferred": None}}[protocol],
        )
        return rate(study)

    return make


def test_a_scorer_of_mqm_files_finds_the_models_ratings_under_other_systems(both):
    study, penalties = both(), defaultdict(float)

    rows = csv.DictReader(io.StringIO(export(study.lead, study.id, "mqm").decode()), delimiter="\t", quoting=3)
    for row in rows:
        penalties[row["system"]] += {"Major": 5, "Minor": 1, "No-error": 0}[row["severity"]] / 2

    by_model = {"Quokka": 0, "Narwhal": 5, "Axolotl": 10}
    assert penalties == {"Quokka": 0, "Narwhal": 0, "Axolotl": 1} | {
        f"{system} (model-labelled by stand-in)": penalty for system, penalty in by_model.items()
    }
    files = zipfile.ZipFile(io.BytesIO(export(study.lead, study.id, "brat"))).namelist()
    assert {name.split("/")[0] for name in files} == {"rater1", "stand-in__model-labelled_", "annotation.conf"}


@pytest.mark.parametrize(
    ("protocol", "file_format", "name"),
    [
        ("mqm", "mqm", "copy.tsv"),
        ("pairwise", "ratings", "copy.jsonl"),
        pytest.param("mqm", "csv", "copy.csv", marks=pytest.mark.exhaustive),
        pytest.param("mqm", "jsonl", "copy.jsonl", marks=pytest.mark.exhaustive),
        pytest.param("pairwise", "mqm", "copy.tsv", marks=pytest.mark.exhaustive),
    ],
)
def test_an_imported_export_keeps_it_a_models_work(both, api, run_jobs, protocol, file_format, name):
    study, admin = both(protocol), api("admin")

    copy = imported(admin, export(admin, study.id, file_format), name)

    found, original = report(admin, copy), report(admin, study.id)
    assert_same_report(found, original)
    assert found["model_labelled"]["stand-in"]["systems"] == original["model_labelled"]["stand-in"]["systems"]
    said = [
        sorted(map(json.dumps, Assignment.objects.filter(session=pk, rater__kind="model").values_list("private")))
        for pk in (copy, study.id)
    ]
    assert said[0] == said[1]
    run_jobs()
    assert set(Score.objects.filter(name__startswith=f"model:{copy}:").values_list("origin", flat=True)) == {"model"}


@pytest.mark.exhaustive
def test_a_sets_ratings_from_appraise_gain_the_models_from_a_later_export_once(both, api):
    study, admin = both("esa"), api("admin")
    AnnotationSession.objects.update(options={"appraise": True})
    early = admin.get(study.url + "labels/", {"format": "ratings", "by": "people"}).getvalue()
    copy = AnnotationSession.objects.get(pk=imported(admin, early, "copy.jsonl"))

    for _ in range(2):
        file = uploaded("copy.jsonl", export(admin, study.id, "ratings"))
        assert admin.post(f"/api/v1/tasks/{copy.eval_set.task.slug}/sets/", {"file": file}).status_code < 300

    found = report(admin, copy.pk)
    assert (found["ratings"], found["model_labelled"]["stand-in"]["rated"]) == (6, 6)
