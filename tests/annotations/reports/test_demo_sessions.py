import csv

import pytest

from annotations.models import AnnotationSession, ErrorLabel
from annotations.sessions import samples
from evalhub.demo import loading
from evalhub.demo.sessions import LABELS, TRANSLATION_DEMO
from tests.annotations.reports.helpers import export, report
from tests.annotations.sessions.helpers import Rater


@pytest.fixture
def sessions(db, monkeypatch):
    monkeypatch.setattr(loading, "demos", lambda: {"translation": TRANSLATION_DEMO})
    loading.load_demo()
    loading.load_demo()
    return list(AnnotationSession.objects.order_by("pk"))


def test_the_finished_session_is_the_random_sample_it_claims_to_be_with_its_labels_in_place(sessions, api, run_jobs):
    finished, _ = sessions
    with LABELS.open(encoding="utf-8", newline="") as file:
        marked = [row["text"] for row in csv.DictReader(file) if row["text"]]
    run_jobs()

    assert finished.positions == samples.draw(samples.frame_of(finished), 32, finished.sample_seed)
    assert sorted(ErrorLabel.objects.values_list("text", flat=True)) == sorted(marked)
    assert len(report(api("admin"), finished.pk)["estimates"]["systems"]) == 3
    assert export(api("admin"), finished.pk, "brat").startswith(b"PK")


def test_the_admin_can_start_on_the_open_session(sessions, api, signed_in):
    _, waiting = sessions
    signed_in("admin").post(f"/sessions/{waiting.pk}/take-part/")
    assert len(Rater(api("admin"), f"/api/v1/sessions/{waiting.pk}/").rate()) == 30
