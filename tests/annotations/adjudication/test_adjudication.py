import re

import pytest

from annotations.adjudication.services import disagreements
from annotations.models import Assignment
from tests.annotations.sessions.helpers import SYSTEMS, label, numbered_set, system_of


@pytest.fixture
def lead(signed_in):
    return signed_in("manager")


@pytest.fixture
def study(start):
    """By example, the raters' penalties are 0 and 0, 1 and 0, and 6 and 1. Both found the last minor error."""
    study = start(systems=SYSTEMS[:1], overlap=2, slice="index=0&index=1&index=2")
    minor = {"start": 4, "end": 6, "severity": "minor"}
    work = [
        (study.first, [[], [label(**minor)], [label(), label(**minor)]]),
        (study.second, [[], [], [label(**minor)]]),
    ]
    for rater, ratings in work:
        for labels in ratings:
            rater.save(rater.held()[0], labels, submit=True)
    return study


def rating(name, position):
    return Assignment.objects.get(rater__user__username=name, position=position, purpose="rating")


def report(study):
    return study.lead.get(study.url + "report/").json()


def accept(lead, study, chosen):
    return lead.post(study.page + "adjudicate/", {"item": chosen.item, "accept": chosen.pk})


def test_the_worst_disagreement_comes_first_with_what_both_found_ticked(study, lead):
    page = lead.get(study.page + "adjudicate/")
    assert [(each.position, each.gap) for each in page.context["disputes"]] == [(2, 5), (1, 1)]
    assert [row["verdict"] for row in page.context["ratings"]] == ["Penalty 6", "Penalty 1"]
    (ticked,) = page.context["state"]["ticked"]
    assert rating("rater1", 2).labels.get(key=ticked).text == "a2"
    assert SYSTEMS[0] not in page.text


def raters_work(rows):
    """Their labels and their ratings. An export spreads all ratings over its rows, so a further one moves them."""
    labels = [{**row, "for_import": None, "superseded": None} for row in rows if row["purpose"] == "rating"]
    ratings = [rating for row in rows for rating in row["for_import"]["ratings"]]
    return labels, [rating for rating in ratings if not rating["rater"].endswith("(adjudication)")]


def test_the_adjudicator_changes_the_score_but_is_no_rater(study, lead):
    before, originals = report(study), study.exported()
    assert before["systems"][SYSTEMS[0]]["mqm"] == pytest.approx((0 + 0.5 + 3.5) / 3)
    accept(lead, study, rating("rater2", 2))

    after = report(study)
    assert after["systems"][SYSTEMS[0]]["mqm"] == pytest.approx((0 + 0.5 + 1) / 3)
    assert (after["agreement"], after["ratings"]) == (before["agreement"], 6)
    assert raters_work(study.exported()) == raters_work(originals)
    assert [each.raters for each in lead.get(study.page + "adjudicate/").context["disputes"]] == [2, 2]


@pytest.mark.database
def test_a_double_click_settles_once_and_withdrawing_restores_the_score(study, lead):
    before, chosen = report(study)["systems"], rating("rater1", 2)
    for _ in range(2):
        accept(lead, study, chosen)
    assert sorted(row["text"] for row in study.exported() if row["purpose"] == "adjudication") == ["2", "a2"]
    lead.post(study.page + "adjudicate/", {"item": chosen.item, "withdraw": "1"})
    assert report(study)["systems"] == before


@pytest.mark.database
def test_a_rating_cannot_be_changed_under_its_adjudication(study, lead):
    chosen = rating("rater1", 2)
    accept(lead, study, chosen)
    assert study.first.save({"id": chosen.pk, "version": chosen.version}, [], reopen=True).status_code == 409


def test_a_rating_or_label_of_another_item_is_refused(study, lead):
    item, other = rating("rater1", 2).item, rating("rater1", 1)
    for fields in ({"accept": other.pk}, {"labels": other.labels.get().key}, {"item": "none"}, {"response": "["}):
        assert lead.post(study.page + "adjudicate/", {"item": item, **fields}).status_code == 400
    assert report(study)["adjudicated"] == 0


def test_only_a_manager_adjudicates(study, signed_in):
    for name in ("rater1", "viewer", "outsider"):
        assert accept(signed_in(name), study, rating("rater1", 2)).status_code == 404


def test_preferences_are_compared_by_output_and_not_by_side(start, lead):
    study = start(systems=SYSTEMS[:2], protocol="pairwise", overlap=3)
    for rater in (study.first, study.second, study.third):
        while item := rater.next():
            is_dissent = rater is study.third and item["text"].startswith("4")
            rater.submit(item, preferred=item["texts"].index((max if is_dissent else min)(item["texts"])))
    page = lead.get(study.page + "adjudicate/")
    assert [each.position for each in page.context["disputes"]] == [4]
    winner, loser = "AB" if system_of(page.context["columns"][0].prediction.text) == 0 else "BA"
    verdicts = [row["verdict"] for row in page.context["ratings"]]
    assert verdicts == [f"{side} is better" for side in (winner, winner, loser)]


def test_raters_who_share_no_item_have_no_agreement_and_nothing_to_settle(start, lead):
    study = start(systems=SYSTEMS[:1], overlap=1)
    for rater in (study.first, study.second):
        rater.save(rater.held()[0], [label()], submit=True)
        rater.items(1)
    assert [report(study)["agreement"][name] for name in ("alpha", "kappa", "span_f1")] == [None] * 3
    assert "Nothing to adjudicate" in lead.get(study.page + "adjudicate/").text


def test_a_metric_is_compared_with_people_under_its_settings(study, lead, run_jobs):
    run_jobs()
    assert "tok:13a" in lead.get(study.page + "report/?metric=bleu").text


@pytest.mark.parametrize(
    ("first", "second", "status"),
    [
        ([{}], [{"severity": "minor"}], 400),
        ([{}], [{"classes": ["grammar", "spelling"]}], 400),
        ([{"classes": [], "comment": "odd"}], [{"classes": [], "comment": "strange"}], 400),
        ([{}], [{"classes": ["spelling"]}], 302),
        ([{}], [{"end": 3}], 302),
        ([{}, {"severity": "minor"}], [], 302),
    ],
)
def test_two_raters_labels_for_one_error_cannot_both_be_kept(start, lead, first, second, status):
    study = start(systems=SYSTEMS[:1], overlap=2, slice="index=0")
    work = [[label(**changes) for changes in each] for each in (first, second)]
    for rater, labels in zip((study.first, study.second), work, strict=True):
        assert rater.save(rater.held()[0], labels, submit=True).status_code == 200
    ticks = {"item": rating("rater1", 0).item, "labels": [each["key"] for labels in work for each in labels]}
    assert lead.post(study.page + "adjudicate/", ticks).status_code == status
    assert report(study)["adjudicated"] == (status == 302)


def test_a_blind_list_tells_outputs_apart_by_letters_that_follow_no_system(start, store, lead):
    store(numbered_set(20, "long"), score=False)
    study = start(set="long", systems=SYSTEMS[:2], protocol="esa", overlap=2)
    study.first.items(score=50)
    study.second.items(score=54)
    page = lead.get(study.page + "adjudicate/")
    rows = re.findall(r'Example (\d+) <span class="muted">output (\w)</span>', page.text)
    assert rows == [(str(example), letter) for example in range(1, 11) for letter in "AB"]
    assert {each.systems for each in disagreements(study.session)[::2]} == {(name,) for name in SYSTEMS[:2]}
    assert [name for name in SYSTEMS if name in page.text] == []
