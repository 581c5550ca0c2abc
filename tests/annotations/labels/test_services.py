from uuid import uuid4

import pytest

from annotations.labels.outputs import get_output
from annotations.labels.services import Draft, add_label
from annotations.labels.standing_session import label_output
from annotations.labels.targets import Place
from annotations.models import Assignment, Rater, Taxonomy
from annotations.sessions.assignments import assign
from evalhub.benchmarks.models import GoldRelation
from scoring.data import Part, Relation
from scoring.errors import InputError
from tests.annotations.helpers import exported


def test_tuples_their_parts_and_missed_relations_keep_their_text(eval_set, people):
    prediction = get_output(people["viewer"], eval_set, "poor", 0)
    prediction.data = {"tuples": [Relation(Part("leaves"), (Part("ferry"), Part("at nine"))).to_json()]}
    gold = GoldRelation.objects.create(
        eval_set=eval_set, position=0, order=0, predicate={"text": "sails"}, arguments=[{"text": "boat"}]
    )

    def text_at(target, **place):
        return label_output(user=people["viewer"], prediction=prediction, draft=Draft(Place(target, **place)))[0].text

    assert text_at("tuple", tuple_index=0) == "(ferry; leaves; at nine)"
    assert [text_at("part", tuple_index=0, part_index=part) for part in range(3)] == ["leaves", "ferry", "at nine"]
    assert text_at("relation", relation_key=gold.key) == "(boat; sails)"
    with pytest.raises(InputError, match="no part 3"):
        text_at("part", tuple_index=0, part_index=3)
    with pytest.raises(InputError, match="no gold relation"):
        text_at("relation", relation_key=uuid4())


@pytest.fixture
def rating(eval_set, people):
    session = eval_set.sessions.create(name="Team", taxonomy=Taxonomy.objects.get(slug="mqm"), blind=True)
    prediction = get_output(people["viewer"], eval_set, "poor", 0)
    assignment = assign(session=session, rater=Rater.objects.of(people["annotator"]), predictions=[prediction])
    add_label(assignment=assignment, prediction=prediction, draft=Draft(Place(start=0, end=3)))
    return assignment


def test_only_managers_see_the_labels_of_a_team_and_only_once_submitted(api, rating):
    assert exported(api("manager")) == []
    Assignment.objects.update(state="submitted")
    assert [len(exported(api(name))) for name in ("manager", "viewer")] == [1, 0]


def test_a_manager_who_rates_blind_sees_no_label_of_that_session(api, people, rating):
    Assignment.objects.update(state="submitted")
    rating.session.participants.create(rater=Rater.objects.of(people["manager"]))
    assert exported(api("manager")) == []


def test_the_labels_of_an_excluded_rater_are_left_out(api, people, rating):
    Assignment.objects.update(state="submitted")
    rating.session.participants.create(rater=rating.rater, excluded=True)
    assert exported(api("manager")) == []
