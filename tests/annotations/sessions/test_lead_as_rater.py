import pytest

from tests.annotations.sessions.helpers import SYSTEMS, Rater, label
from tests.fixtures.tabs import Tab


@pytest.fixture
def study(start):
    return start(systems=SYSTEMS[:1], invite=True)


@pytest.fixture
def lead(signed_in):
    return signed_in("manager")


def doors(study):
    """Whether the report and the export are open to the manager."""
    return [study.lead.get(study.url + path).status_code == 200 for path in ("report/", "labels/")]


def follow(tab, text):
    return Tab(tab.client, next(link["href"] for link in tab.page.select("a") if link.get_text() == text))


def test_every_way_into_a_blind_session_warns_its_lead_first(study, lead):
    warning = "you cannot see its report"
    question = follow(Tab(lead, study.page), "Rate too…")
    assert warning in question.text
    assert warning in Tab(lead, study.answer["invitation"]).text
    assert doors(study) == [True, True]

    question.press("Start rating")
    assert doors(study) == [False, False]


@pytest.mark.database(exhaustive=True)
def test_stopping_opens_the_results_and_loses_no_work(study, lead):
    lead.post(study.page + "take-part/")
    own = Rater(study.lead, study.url)
    done, begun, *_ = own.held()
    own.save(done, [label()], submit=True)
    own.save(begun, [label(comment="half done")])

    report = follow(Tab(lead, study.page + "report/"), "Stop rating…").press("Stop rating")
    assert "1 rating of 1 item" in report.text
    assert (doors(study), lead.get(study.page + "adjudicate/").status_code) == ([True, True], 200)
    assert [row["annotator"] for row in study.exported()] == ["manager"]
    assert study.lead.get("/api/v1/tasks/mt/sets/numbered/labels/").json()["count"] == 1
    assert (own.next(), study.ratings()["claimed"]) == (None, 0)

    follow(Tab(lead, study.page), "Rate too…").press("Start rating")
    assert doors(study) == [False, False]
    assert begun["id"] in [item["id"] for item in own.items()]
    study.patch(state="closed")
    assert sorted(row["comment"] for row in study.exported()) == ["", "half done"]


def test_a_lead_who_could_see_the_results_cannot_change_their_earlier_ratings(study, lead):
    own = Rater(study.lead, study.url)

    def change(item):
        return own.save({**item, "version": own.draft(item)["version"]}, [label()], reopen=True, submit=True)

    lead.post(study.page + "take-part/")
    (earlier,) = own.items(1)
    assert study.lead.delete(study.url + "people/manager/").status_code == 204
    assert change(earlier).status_code == 409

    lead.post(study.page + "take-part/")
    (later,) = own.items(1)
    assert [change(earlier).status_code, change(later).status_code] == [409, 200]


def test_stopping_does_not_undo_an_exclusion_and_is_only_for_oneself(study, lead):
    lead.post(study.page + "take-part/")
    Rater(study.lead, study.url).items(1)
    study.patch("people/manager/", excluded=True)
    lead.post(study.page + "take-part/", {"stop": ""})
    assert study.lead.get(study.url + "report/").json()["ratings"] == 0
    assert study.lead.delete(study.url + "people/rater1/").status_code == 400
    assert study.first.client.delete(study.url + "people/rater1/").status_code == 404


def test_a_lead_who_has_stopped_gets_no_work_and_does_not_rejoin_by_opening_the_link(study, lead):
    lead.post(study.page + "take-part/")
    lead.post(study.page + "take-part/", {"stop": ""})
    study.first.next()
    assert study.post("people/rater1/reassign/", to="manager").status_code == 400

    invitation = Tab(lead, study.answer["invitation"])
    assert doors(study) == [True, True]
    invitation.press("Join as manager")
    assert doors(study) == [False, False]
