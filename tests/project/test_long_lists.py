"""No query fails because a list in it has grown with the data."""

import sqlite3

import pytest
from django.db import connection

from annotations.models import Rater
from annotations.sessions.rater_names import rater_names
from evalhub.accounts.models import User
from evalhub.benchmarks import tasks
from evalhub.benchmarks.models import GoldRelation, Prediction
from tests.fixtures.oie import news, tabbed

# It is the lowest limit that SQLite has had, and the one that Django sizes its own batches for.
LIMIT = 999
SIZE = 1_100


@pytest.fixture
def low_limit(db):
    connection.ensure_connection()
    usual = connection.connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, LIMIT)
    yield
    connection.connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, usual)


@pytest.mark.only_on("sqlite")
def test_the_relations_and_tuples_of_a_large_slice_are_listed(low_limit, store, api):
    gold = [(f"Ann sold car {number} .", "sold", "Ann", f"car {number}") for number in range(SIZE)]
    system = [(sentence, "1", *parts) for sentence, *parts in gold]
    files = {
        "news/gold.carb.tsv": tabbed([("Cy left town .", "left", "Cy", "town"), *gold]),
        "news/__cfg__.json": '{"metrics": ["exact"]}',
        "news/systems/keen.tabbed.txt": tabbed(system),
    }
    store(files, into=tasks.create_task(name="ie", kind="oie", creator=None))

    def listed(path):
        return api("admin").get(f"/api/v1/tasks/ie/sets/news/{path}").json()

    relations = listed("relations/?q=sold&page=22")
    assert (relations["count"], relations["results"][-1]["example"]) == (SIZE, SIZE)
    assert listed("relations/?q=sold&history=true")["count"] == SIZE
    assert len(listed("tuples/?page_size=1000")["results"]) == 1000


@pytest.mark.only_on("sqlite")
def test_many_rows_are_prefetched_named_and_deleted(low_limit):
    names = [f"Zoë's {number}" for number in range(SIZE)]
    User.objects.bulk_create(User(username=name) for name in names)
    many = User.objects.filter(username__startswith="Zoë")

    assert [list(user.tokens.all()) for user in many.prefetch_related("tokens")] == [[]] * SIZE
    bo, *namesakes = Rater.objects.bulk_create(Rater(kind="imported", name=name) for name in ["bo", *names])
    assert rater_names(each.pk for each in [bo, *namesakes]) == {
        bo.pk: "bo",
        **{each.pk: f"imported:{each.name}" for each in namesakes},
    }
    assert many.delete()[0] == SIZE


@pytest.mark.database
def test_a_list_may_be_longer_than_postgresqls_limit_on_parameters(store):
    eval_set = store(news(), into=tasks.create_task(name="ie", kind="oie", creator=None))
    absent = range(-70_000, 0)
    relation, run = eval_set.relations.last(), eval_set.runs.first()

    assert list(eval_set.relations.filter(position__in=[*absent, 2]).iterator()) == [relation]
    assert list(GoldRelation.objects.filter(key__in=[*range(200), relation.key])) == [relation]
    assert {each.run for each in Prediction.objects.exclude(run__in=[*absent[:200], run])} == {eval_set.runs.last()}
