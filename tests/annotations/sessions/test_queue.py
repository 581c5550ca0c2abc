import random
from collections import Counter
from itertools import combinations, groupby

import pytest
from django.db import IntegrityError, connection

from annotations.models import Assignment
from annotations.sessions import queue
from evalhub.benchmarks import tasks
from tests.annotations.sessions.helpers import SYSTEMS, abandon, example_of, numbered_set, output, outputs, system_of
from tests.fixtures.oie import news
from tests.fixtures.tiers import cases, exhaustive


@pytest.mark.parametrize("overlap", [1, 2, exhaustive(3)])
def test_each_output_is_rated_by_the_asked_number_of_people(start, overlap):
    study = start(overlap=overlap)
    assert study.finish() == dict.fromkeys(outputs(range(6)), overlap)
    assert study.ratings() == {"wanted": 18 * overlap, "done": 18 * overlap, "claimed": 0}


@pytest.mark.database
def test_two_people_never_receive_an_item_meant_for_one(start):
    study = start(sample=1, systems=SYSTEMS[:1])
    assert study.first.next()
    assert study.second.next() is None


@pytest.mark.database
def test_the_database_refuses_a_second_person_in_one_slot(start, people):
    taken = Assignment.objects.get(pk=start().first.next()["id"])
    taken.pk, taken.rater = None, people["rater2"].rater
    with pytest.raises(IntegrityError):
        taken.save()


def test_a_submission_leaves_the_item_in_the_second_raters_queue(start):
    study = start(overlap=2)
    assert sorted(study.first.rate()) == sorted(study.second.rate()) == outputs(range(6))
    assert study.third.next() is None


@pytest.mark.database
def test_the_same_item_comes_until_it_is_submitted_and_submitting_twice_changes_nothing(start):
    study = start()
    item = study.first.next()
    assert study.first.next() == item
    assert [study.first.submit(item, seconds=seconds).status_code for seconds in (4, 9)] == [200, 200]
    assert study.first.next()["id"] != item["id"]
    assert (study.people()["rater1"]["done"], study.people()["rater1"]["seconds"]) == (1, 4)


@pytest.mark.database
def test_a_score_is_checked_and_a_stale_one_cannot_replace_it(start):
    rater = start(protocol="esa").first
    item = rater.next()
    bodies = [{}, {"score": 101}, {"score": 0}, {"response": {"score": 0}}, {"score": 50}]
    assert [rater.submit(item, **body).status_code for body in bodies] == [400, 400, 200, 200, 409]


def test_one_person_gets_all_systems_of_an_example_in_orders_that_vary(start):
    texts = start().first.rate()
    orders = [tuple(map(system_of, group)) for _, group in groupby(texts, example_of)]
    assert [sorted(order) for order in orders] == [[0, 1, 2]] * 6
    assert len(set(orders)) > 2


def test_the_order_is_the_same_when_an_example_is_dealt_again(start):
    study = start()

    def dealt():
        study.first.next()
        claimed = Assignment.objects.filter(state="open").order_by("order")
        return list(claimed.values_list("item", flat=True))

    order = dealt()
    study.second.rate(15)
    study.post("people/rater1/reassign/")
    Assignment.objects.filter(state="released").delete()
    assert dealt() == order


def test_pairwise_gives_every_pair_once_on_sides_that_vary(start):
    pairs = [item["texts"] for item in start(protocol="pairwise").first.items(preferred=None)]
    expected = [list(pair) for example in range(6) for pair in combinations(outputs([example]), 2)]
    assert sorted(map(sorted, pairs)) == expected
    assert 3 <= sum(left < right for left, right in pairs) <= 15


@pytest.mark.database
def test_a_system_is_rated_only_where_it_has_outputs(start, numbered):
    numbered.runs.get(system__name=SYSTEMS[2]).predictions.filter(position__gte=2).delete()
    assert sorted(start().finish()) == outputs(range(2)) + outputs(range(2, 6), systems=2)
    assert start(systems=SYSTEMS[1:], protocol="pairwise").answer["examples"] == 2


def test_tuples_are_queued_like_text(start, store, people):
    store(news(), into=tasks.create_task(name="ie", kind="oie", creator=people["manager"]), score=False)
    study = start(task="ie", set="news", systems=["keen"], taxonomy="oie")
    assert any("turned off" in text for text in study.first.rate())
    assert study.ratings()["done"] == study.ratings()["wanted"] > 0


@pytest.mark.database
def test_the_examples_of_a_document_stay_with_one_person(start, numbered):
    for document, positions in {"a": [0, 1], "b": [2, 3], "c": [4, 5]}.items():
        numbered.examples.filter(position__in=positions).update(document=document)
    study = start(systems=SYSTEMS[:1])
    turns = [[example_of(rater.rate(1)[0]) for rater in (study.first, study.second, study.third)] for _ in range(2)]
    assert turns == [[0, 2, 4], [1, 3, 5]]


@pytest.mark.database
def test_somebody_with_nothing_to_do_gets_the_end_of_anothers_document(start, numbered):
    numbered.examples.update(document="one")
    study = start(systems=SYSTEMS[:1])
    study.first.next()
    assert [example_of(text) for text in study.second.rate(3)] == [3, 4, 5]
    assert [example_of(text) for text in study.first.rate()] == [0, 1, 2]


def test_nobody_is_starved_when_the_team_is_as_small_as_the_overlap(start, numbered):
    numbered.examples.filter(position__lt=4).update(document="one")
    study = start(overlap=3)
    study.first.next()
    done = study.second.rate(7)
    assert sorted(study.third.rate()) == sorted(done + study.second.rate()) == sorted(study.first.rate())
    assert study.ratings()["done"] == 54


def test_a_rater_who_must_rate_everything_is_told_so_however_far_the_others_are(start):
    study = start(overlap=3)
    study.first.rate(7)
    progress = [rater.client.get(study.url).json()["progress"] for rater in (study.first, study.second)]
    assert progress == [{"done": 7, "left": 11}, {"done": 0, "left": 18}]


@pytest.mark.database
def test_an_abandoned_claim_goes_to_somebody_else(start):
    study = start(sample=1)
    study.first.next()
    assert study.second.next() is None
    abandon("rater1")
    assert len(study.second.rate()) == 3
    assert study.first.next() is None
    assert study.ratings()["done"] == 3


@pytest.mark.database
def test_work_on_one_item_keeps_the_whole_claim(start):
    study = start(sample=1)
    item = study.first.next()
    abandon("rater1")
    assert study.first.label(item).status_code == 201
    assert study.second.next() is None


@pytest.mark.database
def test_a_claim_that_was_taken_back_is_revived_while_its_place_is_free(start):
    study = start(sample=1)
    item = study.first.next()
    study.post("people/rater1/reassign/")
    assert study.first.submit(item).status_code == 200
    assert study.finish() + Counter([item["text"]]) == dict.fromkeys(outputs([example_of(item["text"])]), 1)


@pytest.mark.database
def test_claiming_ahead_takes_nothing_from_others(start, numbered, people):
    numbered.examples.update(document="one")
    study = start(systems=SYSTEMS[:1], sample=2, seed=0)
    study.first.next()
    assert len(queue.claim(session=study.session, user=people["rater1"], ahead=1)) == 2
    abandon("rater1")
    study.post("extend/", examples=1)
    assert len(queue.claim(session=study.session, user=people["rater2"], ahead=5)) == 1


@pytest.mark.parametrize("seed", range(cases(4)))
@pytest.mark.database(exhaustive=True)
def test_any_history_ends_with_the_asked_number_of_ratings(start, numbered, seed):
    numbered.examples.filter(position__lt=3).update(document="one")
    chance, study = random.Random(seed), start(systems=SYSTEMS[:2], sample=4, seed=seed)
    raters = {"rater1": study.first, "rater2": study.second, "rater3": study.third}
    extensions = [{"overlap": 2}, {"examples": 2}, {"systems": SYSTEMS[2:]}]
    chance.shuffle(extensions)
    for step in range(30):
        name, other = chance.sample(sorted(raters), 2)
        if step % 10 == 5:
            assert study.post("extend/", **extensions.pop()).status_code == 200
        move = chance.choice(["rate", "rate", "claim", "abandon", "reassign"])
        if move == "abandon":
            abandon(name)
        elif move == "reassign":
            study.post(f"people/{name}/reassign/", to=chance.choice([other, None]))
        else:
            raters[name].rate(1) if move == "rate" else raters[name].next()
    study.finish()
    finished = Assignment.objects.filter(state="submitted").values_list("predictions__text", flat=True)
    assert Counter(finished) == dict.fromkeys(outputs(range(6)), 2)
    assert not study.session.unclaimed_work.exists()


@pytest.mark.only_on("sqlite")
def test_a_claim_costs_the_same_in_a_large_session_that_is_far_along(start, store, people):
    store(numbered_set(1500, "large"), score=False)

    def steps(study, done):
        """Of SQLite's virtual machine, for somebody who is far ahead of the second rater."""
        session, counted = study.session, []
        for _ in range(done):
            queue.claim(session=session, user=people["rater1"], ahead=0)
            Assignment.objects.filter(state="open").update(state="submitted")
        connection.connection.set_progress_handler(lambda: counted.append(1), 10)
        item = study.first.next()
        connection.connection.set_progress_handler(None, 0)
        assert item["text"] == output(done, system_of(item["text"]))
        return len(counted)

    assert steps(start(set="large", overlap=2), 100) < 1.5 * steps(start(overlap=2), 2)
