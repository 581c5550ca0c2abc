import json
import random

import pytest

from evalhub.benchmarks import tasks
from evalhub.benchmarks.models import EvalSet, Job
from evalhub.importing.services import import_datasets
from evalhub.kinds.interactive.simulated_log import simulated_set
from tests.annotations.helpers import body
from tests.fixtures.files import uploaded
from tests.fixtures.interactive import DOG, LOG, LONE, SCORES, SIR, as_csv, as_jsonl, assert_reports, expected_reports

SET, PAGES = "/api/v1/tasks/mt/sets/log/", "/tasks/mt/log/"


@pytest.fixture
def task(db):
    return tasks.create_task(name="mt", kind="interactive", creator=None)


@pytest.fixture
def client(api):
    return api("manager")


@pytest.fixture
def send(client, run_jobs):
    def post(events):
        response = client.post(SET + "events/", events, format="json")
        run_jobs()
        assert not Job.objects.filter(state="failed").exists()
        return response

    return post


def assert_scores(client):
    served = client.get(SET + "scores/").json()["systems"]
    scores = {variant: {name: served[variant][name]["score"] for name in own} for variant, own in SCORES.items()}
    assert scores == {variant: pytest.approx(own) for variant, own in SCORES.items()}


def versions(client):
    return client.get(SET + "scores/").json()["versions"]


def test_the_shared_log_gives_its_reports_in_shuffled_batches(shared_data, client, send):
    events = [json.loads(line) for line in (shared_data / "adaptation/events.jsonl").read_text().splitlines()]
    random.Random(1).shuffle(events)
    for start in range(0, len(events), 50):
        send(events[start : start + 60])
    for expected in expected_reports(shared_data):
        assert_reports(*client.get(SET + "adaptation/", expected["filters"]).json()["backends"], expected)


@pytest.mark.database
def test_batches_in_order_grow_the_same_runs(client, send):
    answers = [send(LOG[start : start + 9]) for start in range(0, len(LOG), 9)]
    assert [each.status_code for each in answers] == [201, 200, 200, 200, 200]
    assert_scores(client)
    assert versions(client) == {"adapted": 1, "unadapted": 1}
    exported = [json.loads(line) for line in body(client.get(SET + "events/")).splitlines()]
    assert sorted(sorted(each.items()) for each in exported) == sorted(sorted(each.items()) for each in LOG)


@pytest.mark.database
def test_a_batch_sent_again_changes_nothing(client, send):
    send(DOG)
    assert send(LOG).json() == {"added": 16, "known": 24, "segments": 3, "warnings": []}
    before = (EvalSet.objects.get().stamp, Job.objects.count())
    assert send(LOG).json() == {"added": 0, "known": 40, "segments": 3, "warnings": []}
    assert (EvalSet.objects.get().stamp, Job.objects.count()) == before
    assert_scores(client)


@pytest.mark.database
def test_a_segment_whose_id_holds_a_nul_is_known_again(send):
    events = [{**each, "segment_id": "a\0b"} for each in DOG]
    send(events[:3])
    assert send(events).json() == {"added": 21, "known": 3, "segments": 1, "warnings": []}


def test_a_space_that_one_batch_has_lost_is_shown_by_another(client, send):
    events = [{**each, "prefix": each["prefix"].strip()} for each in LOG]
    send(events[3:4])
    answer = send(events).json()
    assert (answer["added"], answer["known"], "is put back" in answer["warnings"][0]) == (39, 1, True)
    assert_scores(client)


@pytest.mark.parametrize(
    ("bad", "message"),
    [({**DOG[0], "suggestion": "a"}, "already has another unadapted event"), ({**DOG[0], "date": "?"}, "event 15")],
)
@pytest.mark.database
def test_a_batch_with_a_bad_event_stores_nothing(send, bad, message):
    send(DOG)
    response = send([*SIR, bad])
    assert (response.status_code, message in response.json()["detail"]) == (400, True)
    assert EvalSet.objects.get().examples.count() == 1


def test_every_door_appends(client, signed_in, run_jobs):
    assert client.post(SET + "events/", as_csv(DOG[:5]), content_type="text/csv").status_code == 201
    client.post(SET + "events/", as_jsonl(DOG[5:10]), content_type="application/x-ndjson")
    client.post(SET + "events/", {"file": uploaded("more.csv", as_csv(DOG[10:]))})
    client.post("/api/v1/tasks/mt/sets/", {"file": uploaded("log.csv", as_csv(LONE))})
    assert signed_in("manager").post(PAGES + "runs/", {"file": uploaded("b.jsonl", as_jsonl(SIR))}).status_code == 302
    run_jobs()
    assert_scores(client)


@pytest.mark.parametrize("name", ["submitter", "viewer", "annotator", "outsider", "anonymous"])
def test_only_a_manager_appends(api, send, name):
    send(DOG)
    assert api(name).post(SET + "events/", SIR, format="json").status_code in (401, 403, 404)
    assert api(name).post(SET + "runs/", {"file": uploaded("a.csv", as_csv(SIR))}).status_code in (401, 403, 404)
    assert EvalSet.objects.get().size == 1


def test_a_late_word_makes_a_new_version_so_that_labels_stay_true(client, send):
    send(DOG[3:])
    label = {"system": "unadapted", "example": 0, "start": 0, "end": 3, "classes": ["mistranslation"]}
    assert client.post(SET + "labels/", {**label, "severity": "major"}, format="json").status_code == 201
    send(LOG)
    assert versions(client) == {"adapted": 1, "unadapted": 2}
    texts = client.get(SET + "examples/", {"systems": "unadapted@1,unadapted"}).json()["results"][0]["predictions"]
    assert [each["text"] for each in texts.values()] == ["cat sleeps", "the cat sleeps"]
    assert json.loads(body(client.get(SET + "labels/", {"format": "jsonl"})))["text"] == "cat"
    assert_scores(client)


def test_ratings_outlast_a_batch(client, api, send, signed_in, run_jobs):
    send(DOG)
    setup = {"name": "Why", "task": "mt", "set": "log", "annotators": ["annotator"], "blind": False}
    session, rater = client.post("/api/v1/sessions/", setup, format="json").json()["id"], api("annotator")
    for _ in range(2):
        rater.post(f"/api/v1/assignments/{rater.post(f'/api/v1/sessions/{session}/next/').json()['id']}/submit/")
    run_jobs()
    send(LOG)
    assert client.get(SET + "scores/").json()["systems"]["adapted"]["mqm"]["score"] == 0
    assert client.get(f"/api/v1/sessions/{session}/report/").status_code == 200
    for page in ("", "examples/", "compare/", "agreement/", "stats/", "ngrams/", "adaptation/"):
        assert signed_in("manager").get(PAGES + page).status_code == 200


@pytest.mark.database
def test_filters_slice_every_route(client, send):
    send(LOG)
    assert client.get(SET + "examples/", {"start_date": "2024-05-02"}).json()["count"] == 2
    compared = client.get(SET + "compare/", {"a": "adapted", "b": "unadapted", "end_date": "2024-05-01"}).json()
    assert compared["delta"] == pytest.approx(100 / 3)
    assert client.get(SET + "scores/", {"end_date": "soon"}).status_code == 400
    table = client.get(SET + "adaptation/", {"format": "csv", "tgt_lang": "EN"}).content.decode()
    assert table.splitlines()[1].startswith("v1,2,40.0,80.0,40.0,")


def test_one_variant_alone_is_stored_but_not_scored(send, signed_in):
    send(LONE)
    page = signed_in("viewer").get(PAGES + "adaptation/").content.decode()
    assert "nothing to compare" in page
    assert "1 segment logged under one variant only is left out" in page


def test_the_demo_shows_a_clear_gain(task, client, run_jobs):
    import_datasets(task=task, datasets=[simulated_set()], user=None)
    run_jobs()
    (block,) = client.get("/api/v1/tasks/mt/sets/coffee-machine/adaptation/").json()["backends"]
    assert (block["segments"], len(block["periods"])) == (48, 6)
    assert block["difference"]["wpa"]["low"] > 0
