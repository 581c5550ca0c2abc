import csv

import pytest

from annotations.models import AnnotationSession, ErrorLabel
from annotations.sessions import documents, samples
from evalhub.demo import loading
from evalhub.demo.sessions import DOCUMENT_LABELS, LABELS, TRANSLATION_DEMO
from tests.annotations.reports.helpers import export, report
from tests.annotations.sessions.helpers import Rater


@pytest.fixture
def sessions(db, monkeypatch):
    monkeypatch.setattr(loading, "demos", lambda: {"translation": TRANSLATION_DEMO})
    loading.load_demo()
    loading.load_demo()
    return {session.name: session for session in AnnotationSession.objects.all()}


def assert_labels_are_in_place(session, path):
    with path.open(encoding="utf-8", newline="") as file:
        marked = [row["text"] for row in csv.DictReader(file) if row["text"]]
    stored = ErrorLabel.objects.filter(assignment__session=session).values_list("text", flat=True)
    assert sorted(stored) == sorted(marked)


def test_the_finished_session_is_the_random_sample_it_claims_to_be_with_its_labels_in_place(sessions, api, run_jobs):
    finished = sessions["Model-labelled sample"]
    run_jobs()

    assert finished.positions == samples.draw(samples.frame_of(finished), 32, finished.sample_seed)
    assert_labels_are_in_place(finished, LABELS)
    assert len(report(api("admin"), finished.pk)["estimates"]["systems"]) == 3
    assert export(api("admin"), finished.pk, "brat").startswith(b"PK")


def test_the_documents_are_the_random_sample_they_claim_to_be_and_both_sets_rank_together(sessions, api, run_jobs):
    finished = sessions["Model-labelled documents"]
    run_jobs()

    assert finished.positions == sorted(finished.segments.values_list("position", flat=True))
    assert documents.count(finished) == 16
    assert_labels_are_in_place(finished, DOCUMENT_LABELS)
    estimates = report(api("admin"), finished.pk)["estimates"]
    assert (estimates["resample"], len(estimates["systems"])) == ("document", 3)
    for metric in ("chrf", "MiniLM-src", "mqm", "autorank"):
        standings = api("admin").get(f"/api/v1/tasks/demo-translation/standings/?metric={metric}").json()
        assert (sorted(standings["sets"]), len(standings["systems"])) == (["en-de", "en-fr"], 3)


def test_the_admin_can_start_on_the_open_sessions(sessions, api, signed_in):
    whole = sessions["Try rating documents"]
    signed_in("admin").post(f"/sessions/{whole.pk}/take-part/")
    assert documents.count(whole) == 2
    assert api("admin").post(f"/api/v1/sessions/{whole.pk}/next/").status_code == 200

    waiting = sessions["Try labelling"]
    signed_in("admin").post(f"/sessions/{waiting.pk}/take-part/")
    assert len(Rater(api("admin"), f"/api/v1/sessions/{waiting.pk}/").rate()) == 30
