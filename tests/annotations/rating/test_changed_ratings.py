"""A submitted rating stands until its changes are submitted too."""

import pytest

from annotations.models import Assignment, ErrorLabel
from tests.annotations.sessions.helpers import SYSTEMS, abandon, label

MAJOR = label(severity="major")
MINOR = {**MAJOR, "severity": "minor"}


@pytest.fixture
def study(start):
    return start(systems=SYSTEMS[:1], slice="index=0")


@pytest.fixture
def item(study):
    """It was submitted with a major error, which its rater has made a minor one since."""
    item = study.first.held()[0]
    item |= study.first.save(item, [MAJOR], submit=True).json()
    return item | study.first.save(item, [MINOR], reopen=True).json()


def severities(rows):
    return [row["severity"] for row in rows]


def results(study):
    report = study.lead.get(study.url + "report/").json()
    exported = study.lead.get(study.url + "labels/?format=ratings").getvalue()
    return report["systems"], report["ratings"], study.ratings(), exported


@pytest.mark.parametrize(
    ("protocol", "first", "second"),
    [
        ("mqm", {"labels": [MAJOR]}, {"labels": []}),
        ("esa", {"response": {"score": 20}}, {"response": {"score": 90}, "labels": [label(classes=[])]}),
        ("pairwise", {"response": {"preferred": 0}}, {"response": {"preferred": 1}}),
    ],
)
@pytest.mark.database(exhaustive=True)
def test_a_rating_stands_until_its_changes_are_submitted(start, protocol, first, second):
    study = start(protocol=protocol, systems=SYSTEMS[:2], slice="index=0")
    item = study.first.held()[0]
    item |= study.first.save(item, submit=True, **first).json()
    before = results(study)
    assert study.first.save(item, **second).json()["code"] == "submitted"

    assert study.first.save(item, reopen=True, **second).status_code == 200
    assert results(study) == before

    assert study.first.submit(item).status_code == 200
    assert results(study)[0] != before[0]
    assert results(study)[1:3] == before[1:3]
    shown = study.first.draft(item)
    assert shown["rating"] == shown["draft"]
    assert shown["rating"]["response"] == second.get("response", {})


def test_a_changed_item_goes_to_nobody_else_and_comes_first_for_its_rater(study, item):
    abandon("rater1")
    study.patch(state="closed")
    study.patch(state="open")
    assert study.second.next() is None
    (again,) = study.first.held()
    assert [severities(again[name]["labels"]) for name in ("rating", "draft")] == [["major"], ["minor"]]


@pytest.mark.database(exhaustive=True)
def test_discarded_changes_leave_no_trace_in_the_rating(study, item):
    answer = study.first.client.delete(f"/api/v1/assignments/{item['id']}/draft/").json()
    assert severities(answer["draft"]["labels"]) == severities(study.exported()) == ["major"]
    assert study.first.held() == []
    assert ErrorLabel.objects.get().revisions.count() == 1


@pytest.mark.database(exhaustive=True)
def test_changing_it_back_leaves_nothing_to_submit(study, item):
    study.first.save(item, [MAJOR])
    assert study.first.held() == []


def test_a_script_adds_a_label_to_the_changes_and_submits_them(study, item):
    url, added = f"/api/v1/assignments/{item['id']}/labels/", label(start=2, end=3, severity="critical")
    assert [study.first.client.post(url, added, format="json").status_code for _ in range(2)] == [201, 200]
    assert severities(study.exported()) == ["major"]
    study.first.submit(item)
    assert severities(study.exported()) == ["minor", "critical"]


@pytest.mark.database(exhaustive=True)
def test_bad_or_stale_changes_are_refused_at_once(study, item):
    assert study.first.save(item, [label(end=999)]).status_code == 400
    assert study.first.save({**item, "version": 1}, [MAJOR], submit=True).json()["code"] == "stale"
    assert severities(study.first.draft(item)["draft"]["labels"]) == ["minor"]


def test_adjudication_takes_the_submitted_rating_and_its_changes_can_then_only_be_discarded(study, item, signed_in):
    rating = Assignment.objects.get(pk=item["id"])
    study.post("extend/", overlap=2)
    study.second.rate()
    signed_in("manager").post(study.page + "adjudicate/", {"item": rating.item, "accept": rating.pk})
    assert severities(row for row in study.exported() if row["purpose"] == "adjudication") == ["major"]
    assert study.first.save(item, [MINOR], submit=True).json()["code"] == "adjudicated"
    assert study.first.save(item, [MAJOR]).status_code == 200
