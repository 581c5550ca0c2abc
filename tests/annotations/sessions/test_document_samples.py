"""Setting up and extending a session of whole documents."""

import pytest

from annotations.sessions import documents
from tests.annotations.sessions.helpers import DOCUMENTS, SYSTEMS, set_with_documents

SAMPLED = [examples for name, examples in DOCUMENTS.items() if name != "canary"]


@pytest.fixture
def start(start, store):
    store(set_with_documents(), score=False)
    return lambda **changes: start(set="campaign", **changes)


def whole(positions):
    """The documents among these examples, which must hold no part of one."""
    found = [document for document in SAMPLED if document[0] in positions]
    assert positions == [position for document in found for position in document]
    return found


def test_a_seed_draws_the_same_whole_documents_and_more_of_them_continue_the_draw(start):
    two, three = (start(sample_documents=count, seed=5) for count in (2, 3))
    assert [len(whole(study.session.positions)) for study in (two, three)] == [2, 3]
    assert start(sample_documents=2, seed=5).session.positions == two.session.positions
    assert two.post("extend/", documents=1).json()["documents"] == 3
    assert (two.session.positions, two.session.sample_seed) == (three.session.positions, 5)
    two.post("extend/", documents=9)
    assert sorted(two.first.rate()) == sorted(start(whole_documents=True).first.rate())
    assert "in the session already" in two.post("extend/", documents=1).json()["detail"]


def test_the_canary_is_left_out_and_a_long_document_is_cut_to_its_first_segments(start):
    study = start(first_segments=2, overlap=2)
    assert study.session.positions == [1, 2, 4, 5, 10, 11, 12]
    assert (study.answer["documents"], study.answer["examples"], study.answer["seed"]) == (4, 7, None)
    assert study.ratings()["wanted"] == 7 * 3 * 2


def test_a_slice_chooses_documents_and_cuts_none(start):
    study = start(whole_documents=True, slice="tag=odd")
    assert whole(study.session.positions) == [DOCUMENTS[name] for name in ("harbour", "storm", "ferry")]
    assert study.post("extend/", documents=1, whole_set=True).json()["examples"] == 12


def test_a_sample_of_examples_takes_no_more_documents_than_it_needs():
    for seed in range(20):
        drawn = documents.draw(SAMPLED, seed=seed, examples=5)
        fewer = documents.draw(SAMPLED, seed=seed, documents=len(drawn) - 1)
        assert sum(map(len, fewer)) < 5 <= sum(map(len, drawn))


def test_what_cannot_be_rated_by_document_is_refused(start, api, monkeypatch):
    def refusal(**changes):
        setup = {"name": "Study", "task": "mt", "set": "campaign", "whole_documents": True, **changes}
        response = api("manager").post("/api/v1/sessions/", setup, format="json")
        assert response.status_code == 400
        return response.json()["detail"]

    assert "no documents" in refusal(set="numbered")
    assert "not both" in refusal(sample=3, sample_documents=2)
    assert "nothing to rate" in refusal(slice="index=0")
    assert "single examples" in start().post("extend/", documents=1).json()["detail"]
    monkeypatch.setattr(documents, "MAX_SEGMENTS", 5)
    assert "has 6 segments" in refusal()


def test_the_form_counts_the_work_and_ignores_the_sizes_that_it_hides(start, signed_in):
    page, lead = "/tasks/mt/campaign/sessions/", signed_in("manager")
    form = {"name": "Study", "systems": SYSTEMS, "protocol": "esa", "taxonomy": "mqm", "overlap": 1, "seed": 1}
    form |= {"sample": 1, "sample_documents": 20, "first_segments": 2}
    assert "3 ratings" in lead.post(page + "estimate/", form).text
    assert "21 ratings" in lead.post(page + "estimate/", form | {"whole_documents": "on"}).text
    started = lead.post(page + "new/", form | {"whole_documents": "on"}, follow=True).text
    assert "4, each rated on one page, up to segment 2" in started
    assert "More documents" in started
    assert "whole_documents" not in lead.get("/tasks/mt/numbered/sessions/new/").text
