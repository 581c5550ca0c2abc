"""The progress page says what its buttons really did, also in a tab that others have overtaken."""

import pytest

from tests.annotations.sessions.helpers import SYSTEMS
from tests.fixtures.tabs import Tab


@pytest.fixture
def tab_of(signed_in):
    return lambda study: Tab(signed_in("manager"), study.page)


def test_reassigning_work_that_was_finished_meanwhile_moves_nothing(start, tab_of):
    study = start(sample=1)
    study.first.next()
    tab = tab_of(study)
    study.first.rate()
    assert "Nothing was moved" in tab.press("Reassign", to="rater2").text


def test_reassigning_says_what_went_to_the_person_and_what_to_the_queue(start, numbered, tab_of):
    numbered.examples.filter(position__lt=3).update(document="story")
    study = start(systems=SYSTEMS[:1], overlap=2)
    study.second.rate(1)
    study.first.next()

    answer = tab_of(study).press("Reassign", to="rater2").text
    assert "Moved 2 examples from rater1 to rater2." in answer
    assert "Moved 1 example from rater1 to the queue, since rater2 cannot rate an item twice." in answer


def test_a_stale_tab_does_not_reopen_a_closed_session(start, tab_of):
    study = start()
    running, other = tab_of(study), tab_of(study)
    paused = tab_of(study).press("Pause")
    assert "The session is closed." in other.press("Close").text
    for answer in (running.press("Pause"), paused.press("Resume")):
        assert "The session is closed by now, so nothing was changed." in answer.text
    assert "was closed already" in paused.press("Close").text
    assert "is closed. Reopen it first" in running.press("Extend the session", annotators="nobody").text
    assert study.session.state == "closed"


def test_a_stale_tab_neither_ends_a_new_link_nor_revives_one_that_was_switched_off(start, tab_of):
    study = start()
    without_link = tab_of(study)
    link, with_link = study.post("invitation/").json()["invitation"], tab_of(study)
    assert "Someone has made a new link" in without_link.press("Make a link").text
    assert study.lead.get(study.url).json()["invitation"] == link

    study.lead.delete(study.url + "invitation/")
    assert "Someone has switched the link off" in with_link.press("Renew").text
    assert study.session.invite_token == ""


def test_a_stale_tab_saves_only_the_description_that_was_changed_in_it(start, tab_of):
    study = start()
    first, second, third = (tab_of(study) for _ in range(3))
    study.patch(guidelines="Mark the shortest span.")
    first.press("Save", name="Renamed")
    assert "no change to save" in second.press("Save").text
    assert "after you opened the page" in third.press("Save", guidelines="Mark whole words.").text
    assert (study.session.name, study.session.guidelines) == ("Renamed", "Mark the shortest span.")


def test_extending_says_what_was_added_beyond_what_others_added_meanwhile(start, tab_of):
    study = start(systems=SYSTEMS[:1], sample=4)
    first, second = tab_of(study), tab_of(study)
    study.post("extend/", overlap=2, systems=[SYSTEMS[1]])

    known = {"systems": SYSTEMS[1], "annotators": "rater1"}
    assert "Nothing was added" in first.press("Extend the session", **known).text
    answer = second.press("Extend the session", examples=5, systems=list(SYSTEMS[1:]), annotators="rater1 viewer").text
    assert f"Added 2 examples, 1 system and 1 person. The session now asks for {6 * 3 * 2} ratings." in answer


def test_excluding_twice_says_that_the_second_time_changed_nothing(start, tab_of):
    study = start()
    tab = tab_of(study)
    study.patch("people/rater1/", excluded=True)
    assert "rater1 was excluded already" in tab.press("Exclude").text
    assert study.people()["rater1"]["excluded"]
