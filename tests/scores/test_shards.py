from datetime import timedelta

import numpy as np
import pytest
from django.utils import timezone

from evalhub.benchmarks import tasks
from evalhub.benchmarks.loading import load_examples, load_outputs
from evalhub.benchmarks.models import Job, Score, Shard, Worker
from evalhub.jobs import health, queue
from evalhub.scores import matrices, shards
from scoring.metric import Gold
from tests.fixtures.files import flat_set
from tests.fixtures.oie import news

pytestmark = pytest.mark.database


@pytest.fixture(autouse=True)
def sharded(db, settings, monkeypatch):
    """The names of the metrics of which a shard was scored."""
    settings.SHARD_EXAMPLES = 1
    for name in ("one", "two"):
        health.report_alive(name=name, queue="default")
    Worker.objects.update(seen_at=timezone.now() + timedelta(hours=1))
    names, score_part = set(), shards.score_part

    def spy(lease, run, metric, gold):
        names.add(metric.name)
        score_part(lease, run, metric, gold)

    monkeypatch.setattr(shards, "score_part", spy)
    return names


def assert_equal_to_one_piece(eval_set):
    gold = Gold(list(load_examples(eval_set).values()))
    assert Score.objects.count() == eval_set.runs.count() * len(eval_set.metrics)
    for score in Score.objects.defer(None):
        stored, whole = matrices.unpack(bytes(score.matrix)), score.get_metric().evaluate(gold, load_outputs(score.run))
        np.testing.assert_equal(vars(stored), vars(whole), err_msg=score.name)


@pytest.mark.parametrize("size", [1, 3])
def test_text_scored_in_shards_equals_one_piece(store, sharded, settings, size):
    settings.SHARD_EXAMPLES = size
    alone = ("bleu", "chrf++", "ter", "gleu", "ribes", "wer")
    # With a second reference for one example only, shards differ in how many they have.
    files = flat_set(ref_B=["", "", "", "Karten gibt es an Bord."])
    assert_equal_to_one_piece(store(files, metrics=(*alone, "nist", "cider")))
    assert sharded == set(alone)
    assert not Shard.objects.exists()


def test_tuples_scored_in_shards_equal_one_piece(store, sharded):
    assert_equal_to_one_piece(store(news(), into=tasks.create_task(name="facts", kind="oie", creator=None)))
    assert "carb" in sharded


def test_one_cluster_does_not_shard(store, sharded):
    health.report_stopped(name="two")
    store(flat_set())
    assert not sharded


def test_a_failed_shard_fails_its_score_with_the_reason(store, monkeypatch):
    monkeypatch.setattr(shards, "score_part", lambda lease, *rest: queue.cancel(job=lease.job, by="lead"))
    store(flat_set(pred_poor=None), metrics=("chrf",))
    assert list(Job.objects.filter(action__startswith="score").values_list("reason")) == [("Cancelled by lead.",)]
    assert not Score.objects.exists()
