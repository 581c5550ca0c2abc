import pytest

from evalhub.benchmarks.models import EvalSet
from tests.annotations.adjudication.helpers import Desk, rating
from tests.annotations.sessions.helpers import label
from tests.fixtures.tabs import Tab


def opened(desk):
    return Tab(desk.browser, desk.study.page + "adjudicate/", desk.open(0))


def accept(tab, name):
    return tab.press("Accept this rating1", accept=rating(name, 0).pk).text


def test_a_fresh_page_settles_its_item_although_another_has_changed(desk):
    tab = opened(desk)
    desk.accept("rater1", 1)
    accept(tab, "manager")
    assert desk.score() == (1 + 6) / 2


@pytest.mark.database(exhaustive=True)
def test_a_lead_does_not_unknowingly_replace_or_withdraw_anothers_adjudication(desk, signed_in):
    unsettled = opened(desk)
    desk.accept("manager", 0)
    settled = opened(desk)
    Desk(desk.study, signed_in("admin")).accept("rater1", 0)

    for answer in (accept(unsettled, "manager"), settled.press("Withdraw").text):
        assert "admin has settled this item since you opened the page" in answer
    assert desk.score() == (6 + 3.5) / 2


def test_a_rating_that_was_submitted_anew_is_not_accepted_unseen(desk):
    tab, changed = opened(desk), rating("rater1", 0)
    item = {"id": changed.pk, "version": changed.version}
    assert desk.study.first.save(item, [label()], reopen=True, submit=True).status_code == 200
    assert "The ratings of this item have changed" in accept(tab, "rater1")
    assert desk.report()["adjudicated"] == 0


def test_the_work_of_a_rater_who_was_excluded_meanwhile_is_not_accepted_unseen(desk):
    tab = opened(desk)
    desk.study.patch("people/rater1/", excluded=True)
    assert "The ratings of this item have changed" in accept(tab, "rater1")
    assert desk.report()["adjudicated"] == 0


def test_what_was_withdrawn_meanwhile_is_not_withdrawn_again(desk):
    desk.accept("rater1", 0)
    first, second = opened(desk), opened(desk)
    assert "Withdrawn." in first.press("Withdraw").text
    assert "has been withdrawn since you opened the page" in second.press("Withdraw").text


def test_a_page_of_an_archived_set_says_so(desk):
    tabs = {"Accept this rating1": opened(desk), "Pause": Tab(desk.browser, desk.study.page)}
    EvalSet.objects.update(archived=True)
    for button, tab in tabs.items():
        assert "has been archived" in tab.press(button).text
