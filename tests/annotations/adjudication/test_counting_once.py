from importlib import import_module

import pytest
from django.apps import apps

from annotations.models import Assignment, Participant
from tests.annotations.adjudication.helpers import SET, Desk, rating
from tests.annotations.sessions.helpers import SYSTEMS


@pytest.mark.database(exhaustive=True)
def test_an_adjudication_counts_in_place_of_its_ratings(desk):
    assert desk.labels() == 3 + 3
    desk.accept("rater1", 0)
    assert desk.labels() == 2 + 3
    assert [row["example"] for row in desk.study.exported() if row["superseded"]] == [0] * 3

    desk.press("adjudicate", item=rating("rater1", 0).item, withdraw="1")
    assert desk.labels() == 3 + 3


def test_a_filter_does_not_find_a_label_that_the_adjudication_rejected(desk):
    desk.accept("manager", 0)
    found = desk.study.lead.get(SET + "examples/", {"severity": "major"}).json()["results"]
    assert [each["index"] for each in found] == [1]


def test_of_two_leads_adjudications_only_the_later_counts(desk, signed_in):
    desk.accept("rater1", 0)
    Desk(desk.study, signed_in("admin")).accept("manager", 0)
    assert desk.labels() == 1 + 3
    assert [row["annotator"] for row in desk.study.exported() if row["purpose"] == "adjudication"] == ["admin"]

    # An earlier release left both submitted.
    Assignment.objects.filter(purpose="adjudication").update(state="submitted")
    import_module("annotations.migrations.0010_release_replaced_adjudications").release_replaced(apps, None)
    assert desk.labels() == 1 + 3


@pytest.mark.database(exhaustive=True)
def test_excluding_a_lead_as_a_rater_keeps_their_adjudications(desk):
    desk.accept("rater1", 0)
    desk.study.patch("people/manager/", excluded=True)
    assert (desk.report()["adjudicated"], desk.report()["ratings"], desk.labels()) == (1, 2, 2 + 2)
    assert [row["annotator"] for row in desk.study.exported() if row["purpose"] == "adjudication"] == ["manager"] * 2


def test_an_upgrade_brings_an_excluded_leads_adjudications_into_the_stored_scores(desk, run_jobs, monkeypatch):
    desk.accept("manager", 0)
    desk.study.patch("people/manager/", excluded=True)
    # As an earlier release stored it: without the adjudication, only rater1's penalties of 6 are left.
    adjudication = Assignment.objects.filter(purpose="adjudication")
    adjudication.update(state="released")
    run_jobs()
    adjudication.update(state="submitted")

    # The migration knows these fields by the names that they had then.
    for model, name in ((Assignment, "annotator"), (Participant, "user")):
        monkeypatch.setitem(model._meta._forward_fields_map, name, model._meta.get_field("rater"))
    import_module("annotations.migrations.0009_rescore_adjudications").queue_scores(apps, None)
    run_jobs()
    assert desk.study.lead.get(SET + "scores/").json()["systems"][SYSTEMS[0]]["mqm"]["score"] == (1 + 6) / 2
