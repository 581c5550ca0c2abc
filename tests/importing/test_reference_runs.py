"""A reference that is rated like a system."""

from dataclasses import replace

import pytest

from annotations.sessions import services as sessions
from evalhub.benchmarks import submissions
from evalhub.benchmarks.models import Job, ReplacedGold
from evalhub.importing import gold
from evalhub.importing.services import import_datasets
from scoring.errors import InputError
from scoring.evaluation.datasets import score_dataset
from scoring.formats.folders import read_tree
from scoring.formats.inputs import ReadOptions
from tests.fixtures.files import GOOD, REFERENCES, flat_set, tree

SET = "/api/v1/tasks/mt/sets/ferry"


def with_rated_reference(reference="A", **files):
    (dataset,) = read_tree(tree(flat_set(pred_human=REFERENCES, **files)), ReadOptions())
    systems = [replace(each, reference=reference) if each.name == "human" else each for each in dataset.systems]
    return replace(dataset, systems=systems)


@pytest.fixture
def store_rated(task, run_jobs):
    def store(**changes):
        import_datasets(task=task, datasets=[with_rated_reference(**changes)], user=None)
        run_jobs()
        return task.sets.get()

    return store


def bleu_of(client, system):
    scores = client.get(f"{SET}/scores/").json()
    assert scores["pending"] == 0
    return (scores["systems"][system].get("bleu") or {}).get("score")


def test_score_leaves_it_unscored_and_last():
    report = score_dataset(with_rated_reference())

    assert report.scores["human"] == {"bleu": None, "chrf": None}
    assert (report.ranking, report.partial) == (["good", "poor", "human"], {})


def test_site_neither_scores_nor_awaits_it_and_says_what_it_is(store_rated, api, signed_in):
    eval_set = store_rated()

    assert bleu_of(api("viewer"), "human") is None
    assert not Job.objects.filter(action="score", run__system__name="human").exists()
    assert signed_in("viewer").get(eval_set.get_absolute_url()).text.count(">reference</span>") == 1


def test_stored_system_that_turns_out_to_be_a_reference_loses_its_scores(store, store_rated, api):
    store(flat_set(pred_human=REFERENCES))
    assert bleu_of(api("viewer"), "human") == pytest.approx(100)

    eval_set = store_rated(reference="named otherwise")

    assert bleu_of(api("viewer"), "human") is None
    assert eval_set.runs.get(system__name="human").reference == "A"


def test_a_corrected_version_is_still_the_reference(store_rated, store, api):
    store_rated()

    eval_set = store(flat_set(pred_human=[*REFERENCES[:3], "Berichtigt."]))

    assert eval_set.runs.get(system__name="human", version=2).reference == "A"
    assert bleu_of(api("viewer"), "human") is None


def test_it_is_scored_only_while_its_reference_is_out_of_the_set(store_rated, api, people, run_jobs):
    eval_set = store_rated(ref_B=GOOD)

    gold.remove_reference(eval_set=eval_set, name="A", user=people["manager"])
    run_jobs()
    assert 0 < bleu_of(api("viewer"), "human") < 100

    gold.restore_gold(replaced=ReplacedGold.objects.get(), user=people["manager"])
    run_jobs()
    assert bleu_of(api("viewer"), "human") is None


def test_only_managers_rate_a_hidden_reference(store_rated, people):
    eval_set = store_rated()
    submissions.set_hidden(eval_set=eval_set, hidden=True, user=None)
    given = {"eval_set": eval_set, "creator": people["manager"], "name": "s", "annotators": [people["annotator"]]}

    with pytest.raises(InputError, match="human is a hidden reference"):
        sessions.create_session(**given)
    session = sessions.create_session(**given, systems=["good"])
    with pytest.raises(InputError, match="human is a hidden reference"):
        sessions.extend(session=session, systems=["human"])


def test_hiding_the_references_takes_them_from_raters_and_from_every_open_page(store_rated, people, api, signed_in):
    eval_set = store_rated()
    session = sessions.create_session(
        eval_set=eval_set, creator=people["manager"], name="s", systems=["human"], annotators=[people["annotator"]]
    )
    assert api("annotator").post(f"/api/v1/sessions/{session.pk}/next/").json()["text"] in REFERENCES

    submissions.set_hidden(eval_set=eval_set, hidden=True, user=None)

    assert api("annotator").post(f"/api/v1/sessions/{session.pk}/next/").status_code == 404
    for page in ("", "examples/", "compare/", "stats/", "ngrams/", "labels/"):
        for root in ("/tasks/mt/ferry", SET):
            shown = signed_in("viewer").get(f"{root}/{page}?systems=human").text
            assert not any(text in shown for text in REFERENCES)
