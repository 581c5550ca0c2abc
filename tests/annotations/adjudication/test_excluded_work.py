"""On each of the desk's two examples, rater1 gave the penalty 6 and the manager 1."""

import pytest

from evalhub.benchmarks.models import System
from tests.annotations.adjudication.helpers import MINOR, SET, Desk, rating
from tests.annotations.reports.helpers import export, imported, report
from tests.annotations.sessions.helpers import SYSTEMS, label
from tests.fixtures.tabs import Tab


@pytest.fixture
def outcome(desk, run_jobs):
    """The score, which the report and the leaderboard must agree on, and the number of labels that count."""

    def read():
        run_jobs()
        shown = desk.study.lead.get(SET + "scores/").json()["systems"][SYSTEMS[0]]["mqm"]["score"]
        assert shown == pytest.approx(desk.score())
        return shown, desk.labels()

    return read


@pytest.mark.database(exhaustive=True)
def test_the_lead_chooses_whether_accepted_work_counts_and_can_take_it_all_back(desk, outcome):
    desk.accept("rater1", 0)
    before = desk.study.exported()
    assert outcome() == ((6 + 3.5) / 2, 2 + 3)

    question = Tab(desk.browser, "", desk.press("exclude", name="rater1"))
    assert "1 adjudication accepted their work" in question.text
    assert not desk.study.people()["rater1"]["excluded"]

    assert "1 adjudication that accepted their work still counts" in question.press("Exclude", accepted="keep").text
    assert outcome() == ((6 + 1) / 2, 2 + 1)
    assert "accepted their work still counts" in Tab(desk.browser, desk.study.page + "report/").text

    review = Tab(desk.browser, desk.study.page + "exclude/?name=rater1")
    assert "accepted their work is set aside" in review.press("Save", accepted="set-aside").text
    assert outcome() == (1, 1 + 1)
    assert {row["annotator"] for row in desk.study.exported()} == {"manager"}
    assert desk.report()["raters"]["rater1"].items() >= {"accepted": 0, "set_aside": 1}.items()

    desk.press("exclude", name="rater1", undo="")
    assert (outcome(), desk.study.exported()) == (((6 + 3.5) / 2, 2 + 3), before)
    assert "has been included again" in review.press("Save", accepted="keep").text
    assert not desk.study.people()["rater1"]["excluded"]


def test_over_rest_accepted_work_counts_until_the_lead_says_otherwise(desk):
    desk.accept("rater1", 0)
    seen = []
    for choice in ({}, {"accepted_counts": False}, {}, {"accepted_counts": True}):
        person = desk.study.lead.patch(desk.study.url + "people/rater1/", {"excluded": True, **choice}).json()
        seen.append((person["accepted"], person["set_aside"], desk.report()["adjudicated"]))
    assert seen == [(1, 0, 1), (0, 1, 0), (0, 1, 0), (1, 0, 1)]


def test_a_rater_whose_work_was_not_accepted_is_excluded_without_a_question(desk):
    desk.accept("rater1", 0)
    page = desk.press("exclude", name="manager").text
    assert "2 ratings are kept, but do not count. 1 adjudication that they made still counts." in page


def test_an_adjudication_of_ticked_labels_accepts_work_of_each_rater_who_gave_one(desk):
    major = rating("rater1", 0).labels.get(severity__slug="major")
    desk.press("adjudicate", item=major.assignment.item, labels=[major.key])
    assert [desk.study.people()[name]["accepted"] for name in ("rater1", "manager")] == [1, 0]


def test_an_adjudication_that_came_after_the_exclusion_accepted_nothing_of_it(desk):
    desk.study.patch("people/manager/", excluded=True)
    third = desk.study.third
    third.save(third.held()[0], [label(**MINOR)], submit=True)
    desk.press("adjudicate", item=rating("rater3", 0).item, labels=[rating("rater3", 0).labels.get().key])
    assert [desk.study.people()[name]["accepted"] for name in ("manager", "rater3")] == [0, 1]


def test_an_item_stays_set_aside_while_any_of_its_accepted_raters_is(desk):
    first, second = rating("rater1", 0), rating("manager", 0)
    desk.press("adjudicate", item=first.item, labels=[second.labels.get().key])
    for name in ("rater1", "manager"):
        desk.study.patch(f"people/{name}/", excluded=True, accepted_counts=False)
    desk.study.patch("people/rater1/", excluded=False)
    assert desk.report()["adjudicated"] == 0
    desk.study.patch("people/manager/", excluded=False)
    assert desk.report()["adjudicated"] == 1


def test_setting_an_adjudication_aside_does_not_revive_the_one_that_it_replaced(desk, signed_in):
    Desk(desk.study, signed_in("admin")).accept("manager", 0)
    desk.accept("rater1", 0)
    desk.study.patch("people/rater1/", excluded=True, accepted_counts=False)
    assert desk.report()["adjudicated"] == 0


def test_setting_work_aside_holds_for_a_system_that_comes_back_from_the_archive(desk):
    desk.accept("rater1", 0)
    System.objects.update(archived=True)
    assert desk.study.people()["rater1"]["accepted"] == 0
    desk.study.patch("people/rater1/", excluded=True, accepted_counts=False)
    System.objects.update(archived=False)
    assert desk.report()["adjudicated"] == 0


@pytest.mark.parametrize("counts", [True, False])
def test_an_adjudication_can_be_seen_and_withdrawn_when_all_its_raters_are_excluded(desk, counts):
    desk.accept("rater1", 0)
    for name in ("rater1", "manager"):
        desk.study.patch(f"people/{name}/", excluded=True, accepted_counts=counts)
    assert desk.browser.get(desk.study.page + "report/").status_code == 200
    assert desk.report()["adjudicated"] == counts

    page = desk.open(0)
    assert [(row["excluded"], row["accepted"]) for row in page.context["ratings"]] == [(True, False), (True, True)]
    assert "Withdrawn" in Tab(desk.browser, desk.study.page + "adjudicate/", page).press("Withdraw").text
    desk.study.patch("people/rater1/", excluded=False)
    assert desk.report()["adjudicated"] == 0


def test_an_export_with_an_excluded_raters_accepted_work_imports_to_the_same_score(desk, api):
    desk.accept("rater1", 0)
    for name in ("rater1", "manager"):
        desk.study.patch(f"people/{name}/", excluded=True)
    copy = imported(api("admin"), export(api("admin"), desk.study.id, "ratings"), "ratings.jsonl")
    assert report(api("admin"), copy)["systems"][SYSTEMS[0]]["mqm"] == desk.score() == 6
    assert "Settled by" in desk.browser.get(desk.study.page + "adjudicate/?item=" + rating("rater1", 0).item).text


def test_a_preference_is_traced_to_its_raters_whichever_side_they_saw_it_on(start, signed_in):
    study = start(systems=SYSTEMS[:2], protocol="pairwise", overlap=3)
    for rater, best in ((study.first, min), (study.second, max), (study.third, min)):
        while item := rater.next():
            rater.submit(item, preferred=item["texts"].index(best(item["texts"])))
    desk = Desk(study, signed_in("manager"))
    for position in range(6):
        model = rating("rater1", position)
        desk.press("adjudicate", item=model.item, response=f'{{"preferred": {model.response["preferred"]}}}')
    assert [person["accepted"] for person in study.people().values()] == [6, 0, 6]
