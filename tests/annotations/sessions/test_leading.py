import pytest

from annotations.models import AnnotationSession, Assignment, ErrorLabel
from evalhub.benchmarks.models import Membership, Task
from tests.annotations.sessions.helpers import SYSTEMS, example_of, outputs

SESSIONS = "/api/v1/sessions/"
SETUP = {"name": "Study", "task": "mt", "set": "numbered"}


def test_named_people_become_annotators_and_nothing_more(start):
    start(annotators=["rater1", "manager"])
    roles = Membership.objects.filter(user__username__in=["rater1", "rater2", "manager"])
    assert set(roles.values_list("user__username", "role")) == {("rater1", "annotator"), ("manager", "manager")}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"systems": ["Dodo"]}, "no system named 'Dodo'"),
        ({"annotators": ["nobody"]}, "no user named 'nobody'"),
        ({"taxonomy": "none"}, "no taxonomy"),
        ({"protocol": "none"}, "no protocol"),
        ({"protocol": "pairwise", "systems": SYSTEMS[:1]}, "at least 2"),
        ({"options": {"spans": False}}, "no option"),
        ({"slice": "q=absent"}, "nothing to rate"),
        ({"overlap": 0}, "overlap"),
        ({"sample": 0}, "sample"),
        ({"name": "two\nlines"}, "control character"),
    ],
)
@pytest.mark.database
def test_a_bad_set_up_is_refused_with_its_cause_and_leaves_nothing(numbered, api, changes, cause):
    response = api("manager").post(SESSIONS, {**SETUP, **changes}, format="json")
    assert response.status_code == 400
    assert cause in response.content.decode()
    assert not AnnotationSession.objects.exists()


def test_a_seed_gives_the_same_sample_of_a_slice_and_the_draw_is_recorded(start):
    one, again = (start(slice="tag=odd", sample=2, seed=7) for _ in range(2))
    assert one.session.positions == again.session.positions
    assert set(one.session.positions) < {1, 3, 5}
    assert [one.answer[name] for name in ("examples", "seed", "sampled_from", "slice")] == [2, 7, 3, "tag=odd"]
    assert one.answer["sampled_at"]
    assert len({tuple(start(sample=2, seed=seed).session.positions) for seed in range(5)}) > 1


def test_all_of_a_slice_is_no_random_sample(start):
    assert start(slice="tag=odd", seed=7).answer["seed"] is None


def test_more_examples_continue_the_same_draw(start):
    study = start(sample=2, seed=7)
    done = study.first.rate()
    assert study.post("extend/", examples=2).json()["seed"] == 7
    assert sorted(done + study.first.rate()) == outputs(start(sample=4, seed=7).session.positions)


def test_examples_from_outside_the_slice_end_the_random_sample(start):
    study = start(slice="tag=odd", sample=3)
    assert study.post("extend/", examples=1).status_code == 400
    answer = study.post("extend/", examples=1, whole_set=True).json()
    assert (answer["examples"], answer["seed"], answer["sampled_at"]) == (4, None, None)


def test_a_system_with_examples_that_were_never_in_the_draw_ends_the_random_sample(start, numbered):
    numbered.runs.get(system__name=SYSTEMS[0]).predictions.filter(position__gte=3).delete()
    assert start(systems=SYSTEMS[:1], sample=2).post("extend/", systems=SYSTEMS[1:2]).json()["seed"] is None
    assert start(systems=SYSTEMS[1:2], sample=2, seed=1).post("extend/", systems=SYSTEMS[:1]).json()["seed"] == 1


@pytest.mark.database(exhaustive=True)
def test_an_added_system_goes_to_whoever_rated_the_others(start):
    study = start(systems=SYSTEMS[:2])
    first, second = study.first.rate(6), study.second.rate(6)
    study.post("extend/", systems=SYSTEMS[2:])
    assert set(map(example_of, study.second.rate(3))) == set(map(example_of, second))
    assert set(map(example_of, study.first.rate())) == set(map(example_of, first))


def test_raters_per_item_can_rise_but_not_fall(start):
    study = start(annotators=["rater1"])
    study.first.rate()
    assert "team has 1" in study.post("extend/", overlap=2).json()["warnings"][0]
    assert study.post("extend/", annotators=["rater2"]).json()["warnings"] == []
    assert (study.first.rate(), len(study.second.rate())) == ([], 18)
    assert study.post("extend/", overlap=1).status_code == 400


def test_a_blind_session_warns_of_a_public_task_and_of_a_second_role(start, signed_in):
    assert start().answer["warnings"] == []
    Task.objects.update(public=True)
    study = start(annotators=["viewer", "rater1"])
    public, second_role = study.answer["warnings"]
    assert "public" in public
    assert "not blind to viewer:" in second_role
    assert second_role in signed_in("manager").get(study.page).text
    assert start(annotators=["viewer"], blind=False).answer["warnings"] == []


def test_a_pause_stops_work_and_keeps_claims(start):
    study = start()
    item = study.first.next()
    study.patch(state="paused")
    refused = [study.first.client.post(study.url + "next/"), study.first.label(item), study.first.submit(item)]
    assert [response.status_code for response in refused] == [409] * 3
    study.patch(state="open")
    assert study.first.next() == item


def test_closing_ends_work_and_invitation_and_reopening_loses_nothing(start):
    study = start(invite=True)
    done, item = study.first.rate(1), study.first.next()
    study.first.label(item)
    study.patch(state="closed")
    assert (study.first.next(), study.first.submit(item).status_code) == (None, 409)
    assert study.lead.get(study.url).json()["invitation"] is None
    study.patch(state="open")
    assert sorted(done + study.first.rate()) == outputs(range(6))
    assert ErrorLabel.objects.get().assignment.state == "submitted"


@pytest.mark.database
def test_reassigned_work_comes_next_for_its_new_owner(start):
    study = start()
    item = study.first.next()
    assert study.post("people/rater1/reassign/", to="rater2").json() == {"examples": 1, "to_person": 1, "to_queue": 0}
    assert study.first.next()["text"] not in outputs([0])
    assert item["text"] in study.second.rate(3)


def test_work_is_not_reassigned_to_somebody_who_has_rated_it(start):
    study = start(sample=1, overlap=2)
    study.second.rate()
    study.first.next()
    study.post("people/rater1/reassign/", to="rater2")
    assert (study.second.rate(), len(study.third.rate())) == ([], 3)


@pytest.mark.database(exhaustive=True)
def test_others_rate_the_items_of_an_excluded_rater(start):
    study = start()
    study.first.rate(4)
    study.patch("people/rater1/", excluded=True)
    assert (study.first.next(), study.ratings()["done"]) == (None, 0)
    assert sorted(study.second.rate()) == outputs(range(6))
    assert Assignment.objects.filter(rater__user__username="rater1", state="submitted").count() == 4


def test_including_a_rater_again_withdraws_their_items_from_the_queue(start):
    study = start()
    done = study.first.rate(4)
    study.patch("people/rater1/", excluded=True)
    study.patch("people/rater1/", excluded=False)
    assert sorted(done + study.second.rate()) == outputs(range(6))


@pytest.mark.database
def test_the_lead_sees_progress_and_time_per_person(start, signed_in):
    study = start()
    for seconds in (10, 20, 90):
        study.first.submit(study.first.next(), seconds=seconds)
    study.first.next()
    person = study.people()["rater1"]
    assert [person[name] for name in ("done", "claimed", "seconds", "median_seconds")] == [3, 3, 120, 20]
    assert "2 min" in signed_in("manager").get(study.page).text


@pytest.mark.parametrize(
    ("name", "status"), [("viewer", 403), ("submitter", 403), ("annotator", 404), ("outsider", 404), ("anonymous", 401)]
)
def test_only_a_manager_starts_a_session(numbered, api, name, status):
    assert api(name).post(SESSIONS, SETUP, format="json").status_code == status


@pytest.mark.parametrize("name", ["rater1", "viewer", "outsider"])
def test_only_a_manager_leads_a_session(start, api, signed_in, name):
    study, rest, browser = start(), api(name), signed_in(name)
    responses = [
        rest.patch(study.url, {"state": "closed"}),
        rest.get(study.url + "people/"),
        rest.patch(study.url + "people/rater2/", {"excluded": True}),
        rest.delete(study.url + "invitation/"),
        *(rest.post(study.url + path) for path in ("extend/", "invitation/", "people/rater2/reassign/")),
        *(
            browser.post(f"{study.page}{path}/")
            for path in ("state", "invitation", "take-part", "extend", "describe", "reassign", "exclude")
        ),
    ]
    assert {response.status_code for response in responses} == {404}


def test_nobody_else_submits_a_persons_work_or_draws_from_the_queue(start, api):
    study = start(annotators=["rater1", "rater2"])
    item = study.first.next()
    assert study.second.submit(item).status_code == 404
    assert study.lead.post(f"/api/v1/assignments/{item['id']}/submit/").status_code == 404
    assert [api(name).post(study.url + "next/").status_code for name in ("annotator", "viewer")] == [404, 404]
    assert api("annotator").get(SESSIONS).json()["count"] == 0


def test_somebody_removed_from_the_task_loses_access_and_their_ratings_stay(start):
    study = start()
    study.first.rate(1)
    item = study.first.next()
    Membership.objects.filter(user__username="rater1").delete()
    refused = [study.first.client.post(study.url + "next/"), study.first.label(item), study.first.submit(item)]
    assert [response.status_code for response in refused] == [404] * 3
    assert (study.ratings()["done"], study.people()["rater1"]["has_access"]) == (1, False)
