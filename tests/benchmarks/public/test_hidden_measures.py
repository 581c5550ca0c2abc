"""An upload that answers one example must not read that example's own score off any page."""

import pytest

from evalhub.benchmarks.models import EvalSet, Task
from scoring import register_scorer, registry
from scoring.plugins import tables
from tests.fixtures import correction, oie
from tests.fixtures.files import flat_set, uploaded

TASK = "/api/v1/tasks/mt/"
# One of its three tuples is right, of four in the gold: precision 1/3, recall 1/4 and F1 2/7.
PROBE = [(oie.SOLD, "0.5", *parts) for parts in (("sold", "Ann", "the car"), ("x", "y", "z"), ("u", "v", "w"))]
WITHHELD = {
    *("bp", "wer_ins", "wer_del", "wer_sub", "bert_score_p", "bert_score_r"),
    *(f"{name}_{end}" for name in ("exact", "containment", "relaxed", "benchie") for end in ("p", "r", "f2")),
    *(f"{name}_{end}" for name in ("carb", "oie2016") for end in ("p", "r", "auc")),
    *(f"{name}_{end}" for name in ("micro", "binary") for end in ("precision", "recall")),
    *(f"{name}_{end}_f1" for name in ("insertions", "deletions") for end in ("micro", "sequence")),
}


@pytest.fixture
def hidden_set(task, store):
    def make(kind, files, **options):
        Task.objects.update(kind=kind, public=True)
        task.refresh_from_db()
        eval_set = store(files, **options)
        EvalSet.objects.update(hidden_references=True)
        return eval_set

    return make


def scores(client, eval_set, query=""):
    return client.get(f"{TASK}sets/{eval_set.slug}/scores/{query}").json()


def everything(client, eval_set):
    pages = [f"/tasks/mt/{eval_set.slug}/?measures=all", f"{TASK}sets/{eval_set.slug}/scores/?"]
    pages += ["/tasks/mt/-/scores/?", f"{TASK}scores/?"]
    addresses = [f"{page}&format={name}" for page in pages for name in ("", "csv", "latex")]
    addresses += ["/", "/tasks/mt/", "/tasks/mt/-/dashboard/?measure=p", f"{TASK}dashboard/?measure=p"]
    return "".join(client.get(address).text for address in addresses)


def test_of_the_built_in_measures_just_these_are_withheld():
    metrics = [
        registry.create_metric(name) for name, each in registry.metrics().items() if "plugins" not in each.__module__
    ]
    shown = {measure.name for metric in metrics for measure in metric.shown_measures(hides_gold=True)}
    assert {measure.name for metric in metrics for measure in metric.measures} - shown == WITHHELD


def test_an_open_ie_probe_gets_f1_and_nothing_that_gives_its_precision(hidden_set, api, signed_in, run_jobs):
    eval_set, owner = hidden_set("oie", oie.news(), metrics=("exact", "carb")), signed_in("submitter")
    fields = {"system": "probe", "file": uploaded("probe.tabbed.txt", oie.tabbed(PROBE))}
    assert owner.post(f"{TASK}sets/news/runs/", fields).status_code == 202
    run_jobs()
    own = scores(owner, eval_set)["systems"]["probe"]
    assert (list(own), own["exact_f1"]["score"]) == (["exact_f1", "carb_f1"], 28.57)
    assert scores(api("manager"), eval_set)["systems"]["probe"]["exact_p"]["score"] == pytest.approx(100 / 3)
    assert ["precision<" in everything(client, eval_set) for client in (owner, signed_in("manager"))] == [False, True]
    asks = [
        f"{TASK}sets/news/scores/?sort=-exact_p",
        "/tasks/mt/news/?metric=carb_auc",
        f"{TASK}scores/?metric=exact_r",
    ]
    assert [owner.get(address).status_code for address in asks] == [400] * 3


def test_a_correction_probe_gets_neither_precision_nor_recall(hidden_set, api):
    files = correction.benchmark("sec/notes", ["a tset", "teh end"], ["a test", "the end"], probe=["a test", "teh end"])
    own = scores(api("viewer"), hidden_set("sec", files))["systems"]["probe"]
    assert (own["micro_f1"]["score"], {"micro_precision", "micro_recall"} & set(own)) == (66.67, set())


def test_a_diagnostic_is_left_out_even_as_the_first_metric(hidden_set, signed_in):
    eval_set = hidden_set("generation", flat_set(), metrics=("wer_sub", "chrf"))
    assert list(scores(signed_in("viewer"), eval_set)["signatures"]) == ["chrf"]
    for name, expected in (("viewer", False), ("manager", True)):
        assert ("WER substitutions" in everything(signed_in(name), eval_set)) == expected


def test_a_set_with_nothing_safe_to_show_still_lists_its_systems(hidden_set, signed_in):
    eval_set, viewer = hidden_set("generation", flat_set(), metrics=("bp",)), signed_in("viewer")
    answer = scores(viewer, eval_set)
    assert (answer["pending"], answer["systems"]) == (0, {"good": {}, "poor": {}})
    assert "could single an example out" in viewer.get("/tasks/mt/ferry/").text


def test_a_plug_in_is_withheld_until_its_author_vouches_for_it(hidden_set, api, monkeypatch):
    monkeypatch.setattr(tables, "metrics", registry.metrics())
    for name, options in (("unknown", {}), ("vouched", {"weighs_all_examples": True})):
        register_scorer(name, **options)(lambda hypothesis, references: (None, list(map(len, hypothesis))))
    eval_set = hidden_set("generation", flat_set(), metrics=("unknown", "vouched"))
    assert list(scores(api("viewer"), eval_set)["systems"]["good"]) == ["vouched"]


def test_a_partial_run_from_before_the_hiding_shows_no_score(hidden_set, signed_in):
    typed, correct = ["a tset", "teh end", "go hme"], ["a test", "the end", "go home"]
    eval_set = hidden_set("sec", correction.benchmark("sec/notes", typed, correct, probe=["a test"], idle=typed))
    answer = scores(signed_in("viewer"), eval_set)
    assert (answer["pending"], answer["systems"].get("probe", {})) == (0, {})
    assert "100.00" not in everything(signed_in("viewer"), eval_set)
    assert "100.00" in everything(signed_in("manager"), eval_set)
