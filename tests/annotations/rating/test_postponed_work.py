"""Work that reaches a paused or closed session is kept, and its results stand still."""

import pytest

from tests.annotations.sessions.helpers import SYSTEMS, abandon, label

LATE = {"submit": True, "postpone": True}


@pytest.fixture
def study(start):
    return start(systems=SYSTEMS[:1], slice="index=0")


def severities(study):
    return sorted(row["severity"] for row in study.exported())


@pytest.fixture
def lead_is_told(study, signed_in):
    return lambda: (
        "1 rating arrived after the work was stopped. It counts once" in signed_in("manager").get(study.page).text
    )


@pytest.mark.database(exhaustive=True)
@pytest.mark.parametrize("states", [["paused"], ["closed"], ["paused", "closed"]])
def test_it_counts_once_the_session_opens_again_and_the_lead_is_told(study, lead_is_told, states):
    item = study.first.held()[0]
    abandon("rater1")
    study.second.save(study.second.held()[0], [label(severity="minor")], submit=True)
    study.patch(state=states[0])

    assert study.first.save(item, [label()], **LATE).json()["postponed"]

    study.patch(state=states[-1])
    assert (severities(study), lead_is_told()) == (["minor"], True)
    study.patch(state="open")
    assert (severities(study), lead_is_told()) == (["major", "minor"], False)


def test_an_unfinished_draft_is_kept_but_not_submitted(study):
    item = study.first.held()[0]
    study.patch(state="closed")
    assert study.first.save(item, [label()], postpone=True).status_code == 200
    study.patch(state="open")
    assert (severities(study), len(study.first.held()[0]["draft"]["labels"])) == ([], 1)


def test_only_another_submission_replaces_a_postponed_one(study):
    item, minor = study.first.held()[0], [label(severity="minor")]
    study.patch(state="paused")
    item |= study.first.save(item, [label()], **LATE).json()
    assert study.first.save(item, minor, postpone=True).json()["code"] == "paused"
    assert study.first.save(item, minor, **LATE).status_code == 200
    study.patch(state="open")
    assert severities(study) == ["minor"]


@pytest.mark.parametrize(("discards", "counts"), [(False, "minor"), (True, "major")])
def test_a_changed_rating_waits_too(study, lead_is_told, discards, counts):
    item = study.first.held()[0]
    item |= study.first.save(item, [label()], submit=True).json()
    study.patch(state="closed")
    study.first.save(item, [label(severity="minor")], reopen=True, **LATE)
    if discards:
        study.first.client.delete(f"/api/v1/assignments/{item['id']}/draft/")
    assert (severities(study), lead_is_told()) == (["major"], not discards)
    study.patch(state="open")
    assert severities(study) == [counts]


def test_a_rating_without_its_score_is_refused_at_once(start):
    study = start(protocol="esa")
    item = study.first.held()[0]
    study.patch(state="closed")
    assert study.first.save(item, **LATE).status_code == 400
