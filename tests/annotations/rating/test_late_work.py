"""Work that reaches the server after its claim was taken back."""

import pytest

from tests.annotations.sessions.helpers import SYSTEMS, abandon, label, output


@pytest.fixture
def study(start):
    return start(systems=SYSTEMS[:1], slice="index=0")


def report(study):
    return study.lead.get(study.url + "report/").json()


@pytest.mark.database
def test_a_late_rating_is_an_extra_one_in_scores_agreement_and_exports_but_not_in_progress(study):
    late = study.first.held()[0]
    abandon("rater1")
    study.second.save(study.second.held()[0], [label(severity="minor")], submit=True)

    answer = study.first.save(late, [label(severity="major")], submit=True)

    assert answer.json()["progress"] == {"done": 1, "total": 1, "estimated": False}
    assert sorted(row["annotator"] for row in study.exported()) == ["rater1", "rater2"]
    assert report(study)["systems"][SYSTEMS[0]]["mqm"] == (1 + 5) / 2
    assert report(study)["agreement"]["items"] == 1
    assert study.ratings() == {"wanted": 1, "done": 1, "claimed": 0}
    assert study.third.next() is None


@pytest.mark.database
def test_a_script_finishes_a_reassigned_item_and_its_new_rater_keeps_it_too(study):
    item = study.first.next()
    study.post("people/rater1/reassign/", to="rater2")
    assert [study.first.label(item).status_code, study.first.submit(item).status_code] == [201, 200]
    assert study.second.rate() == [item["text"]]
    assert (report(study)["ratings"], len(study.exported())) == (2, 1)


def test_a_late_draft_returns_to_its_raters_queue_and_counts_nowhere_yet(study):
    late, content = study.first.held()[0], label()
    abandon("rater1")
    study.second.rate()
    assert study.first.save(late, [content]).status_code == 200
    (again,) = study.first.held()
    assert [each["key"] for each in again["draft"]["labels"]] == [content["key"]]
    assert study.exported() == []


@pytest.mark.database
def test_an_extra_rating_hides_no_work_that_is_left(start):
    study = start(systems=SYSTEMS[:1], slice="index=0&index=1")
    late = study.first.next()
    study.post("people/rater1/reassign/", to="rater2")
    study.second.rate(1)
    assert study.first.submit(late).status_code == 200
    assert study.third.client.get(study.url).json()["progress"] == {"done": 0, "left": 1}
    assert study.third.rate() == [output(1, 0)]


def test_an_extra_rating_fills_a_place_when_more_raters_are_asked_for(study):
    late = study.first.next()
    abandon("rater1")
    study.second.rate()
    study.first.submit(late)
    study.post("extend/", overlap=2)
    assert (study.third.next(), study.ratings()["done"]) == (None, 2)


def test_an_excluded_raters_late_work_is_kept_and_counts_once_they_are_included(study):
    late = study.first.held()[0]
    study.patch("people/rater1/", excluded=True)
    assert study.first.save(late, [label()], submit=True).status_code == 200
    assert (study.exported(), study.ratings()["done"]) == ([], 0)
    study.patch("people/rater1/", excluded=False)
    assert (len(study.exported()), study.ratings()["done"], study.second.next()) == (1, 1, None)


def test_a_late_attention_check_is_taken_like_any_item(start):
    study = start(systems=SYSTEMS[:1], slice="index=0", check_share=1)
    late = study.first.held()
    abandon("rater1")
    study.second.rate()
    assert [study.first.save(item, submit=True).status_code for item in late] == [200, 200]
    assert report(study)["ratings"] == 2
