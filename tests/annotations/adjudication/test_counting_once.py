import pytest

from tests.annotations.adjudication.helpers import SET, Desk, rating


@pytest.mark.database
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


@pytest.mark.database
def test_excluding_a_lead_as_a_rater_keeps_their_adjudications(desk):
    desk.accept("rater1", 0)
    desk.study.patch("people/manager/", excluded=True)
    assert (desk.report()["adjudicated"], desk.report()["ratings"], desk.labels()) == (1, 2, 2 + 2)
    assert [row["annotator"] for row in desk.study.exported() if row["purpose"] == "adjudication"] == ["manager"] * 2
