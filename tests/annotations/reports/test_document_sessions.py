"""The results of a session of whole documents."""

import pytest

from annotations.models import Assignment
from tests.annotations.sessions.helpers import SYSTEMS, example_of, set_with_documents


@pytest.mark.exhaustive
def test_the_estimate_takes_documents_as_its_unit_in_a_set_that_has_few(start, store):
    store(set_with_documents({f"d{number}": range(2) for number in range(12)}))
    study = start(set="campaign", systems=SYSTEMS[:1], protocol="esa", sample_documents=9, seed=1)
    while item := study.first.next():
        study.first.submit(item, score=example_of(item["text"]))
    estimates = study.lead.get(study.url + "report/").json()["estimates"]
    assert (estimates["resample"], estimates["examples"]) == ("document", 24)
    alone = estimates["systems"][SYSTEMS[0]]["labels_only"]["score"]
    assert alone == pytest.approx(sum(study.session.positions) / 18)


def test_one_segment_is_adjudicated_and_the_rest_keep_their_ratings(start, store, signed_in):
    store(set_with_documents({"harbour": range(2)}), score=False)
    study = start(set="campaign", systems=SYSTEMS[:1], protocol="esa", whole_documents=True, overlap=2)
    study.first.items(score=20)
    study.second.items(score=80)
    chosen = Assignment.objects.get(rater__user__username="rater2", position=0)
    signed_in("manager").post(study.page + "adjudicate/", {"item": chosen.item, "accept": chosen.pk})
    assert study.lead.get(study.url + "report/").json()["systems"][SYSTEMS[0]]["score"] == (80 + 50) / 2
