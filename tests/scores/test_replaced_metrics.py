"""A plug-in may have a name that became built in later."""

from dataclasses import dataclass

import numpy as np
import pytest

import scoring
from evalhub.benchmarks.models import Job
from evalhub.scores import scheduling
from scoring import registry
from scoring.data import Settings
from scoring.metric import Measure, Metric, Statistics, ratio
from scoring.plugins import discovery, tables

PAGE, SCORES = "/tasks/mt/ferry/", "/api/v1/tasks/mt/sets/ferry/scores/"
FILES = {"ferry/src_de.txt": "eins\nzwei\n", "ferry/ref_A.txt": "one\ntwo\n", "ferry/pred_ours.txt": "one\nx y z\n"}


@dataclass(frozen=True, kw_only=True)
class Words(Metric):
    """With only what release 0.1.0 asked of a metric."""

    name = "judge"
    label = "Our judge"
    kinds = ("generation",)

    rubric: str = ""

    @property
    def measures(self):
        return (Measure(self.name, self.label, lambda sums: ratio(sums[..., 0], sums[..., 1])),)

    def statistics(self, gold, outputs, threads=1):
        return Statistics.complete(np.array([(len(output.text.split()), 1) for output in outputs]))

    def signature(self, gold):
        return f"rubric:{self.rubric}"


def seven(hypothesis, references, **_options):
    return 7, [7] * len(hypothesis)


@pytest.fixture(autouse=True)
def built_in(monkeypatch):
    monkeypatch.setattr(tables, "metrics", registry.metrics())
    return registry.metrics()


def test_it_takes_the_place_of_ours_once_and_keeps_its_own_options():
    registry.register_metric(Words)
    result = scoring.score("judge", ["a b c"], ["a"], rubric="ours.txt")

    assert (result.corpus, result.signature) == (3, "rubric:ours.txt")
    with pytest.raises(ValueError, match="already registered"):
        scoring.register_scorer("judge")(seven)


def test_ours_does_not_pass_for_a_broken_one(tmp_path, monkeypatch):
    monkeypatch.setenv("EVALHUB_SCORERS", str(tmp_path / "comet.txt"))
    monkeypatch.setattr(registry, "_broken", discovery.load_plugins())
    with pytest.raises(scoring.InputError, match="does not load"):
        registry.create_metric("comet")


def test_a_site_scores_with_it_and_shows_none_of_its_scores_as_ours(store, run_jobs, api, signed_in, built_in):
    registry.register_metric(Words)
    for name in ("comet", "exact_match"):
        scoring.register_scorer(name)(seven)
    eval_set, manager = store(FILES, score=False, reuse=False), signed_in("manager")
    settings = Settings(options={"comet": {"extra_args": {"model": "x"}}})
    scheduling.configure_set(eval_set=eval_set, metrics=["judge", "comet", "exact_match"], settings=settings)
    run_jobs()

    def scores():
        return {name: own["score"] for name, own in api("viewer").get(SCORES).json()["systems"]["ours"].items()}

    assert scores() == {"judge": 2, "comet": 7, "exact_match": 7}
    assert (f"{PAGE}judge/" in manager.get(PAGE).text, manager.get(f"{PAGE}judge/").status_code) == (False, 404)

    tables.metrics.update(built_in)
    assert scores() == {}
    assert {manager.get(page).status_code for page in ("/", PAGE, f"{PAGE}judge/", f"{PAGE}settings/")} == {200}
    assert [job.params["metric"] for job in scheduling.start_scoring(eval_set=eval_set)] == ["exact_match"]
    run_jobs()
    assert (scores(), Job.objects.failed().count()) == ({"exact_match": 50}, 0)
