"""OpenAI's batches and AlpacaEval's outputs reach the site and the command, and later ones join the stored set."""

import json

import pytest

from evalhub.benchmarks.loading import load_outputs
from evalhub.benchmarks.models import Run
from evalhub.importing.services import import_datasets
from scoring.errors import InputError
from scoring.formats.inputs import ReadOptions
from tests.fixtures.files import tree, uploaded, write_folder
from tests.fixtures.reading import read_tree
from tests.scoring.formats.ferry_table import FRENCH, OURS, RIGHT
from tests.scoring.formats.test_alpaca_eval import BIG, SMALL, saved
from tests.scoring.formats.test_openai_batch import FILES, IDS, batch


@pytest.fixture
def add(task, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "media"

    def import_files(files):
        return import_datasets(task=task, datasets=read_tree(tree(files), ReadOptions()), user=None)[0]

    return import_files


def stored():
    return {run.system.name: [each and each.text for each in load_outputs(run)] for run in Run.objects.all()}


def test_a_folder_with_a_further_model_in_another_order_joins_the_stored_set(add):
    add({"b/model_outputs.json": saved(BIG)})

    add({"a/model_outputs.json": saved(SMALL), "b/model_outputs.json": saved(BIG)})

    assert (stored(), Run.objects.count()) == ({"big": OURS, "small": RIGHT}, 2)


def test_a_batch_that_lacks_some_examples_and_its_requests_joins_the_stored_set(add):
    add(FILES)

    add({"b.jsonl": batch(IDS[1:], RIGHT[1:], "small")})

    assert stored() == {"big": [*OURS[:2], None], "small": [None, *RIGHT[1:]]}


def test_a_batch_with_other_ids_is_refused(add):
    add(FILES)

    with pytest.raises(InputError, match="has examples that the stored set lacks: 1, first the id mast"):
        add({"b.jsonl": batch(["mast", *IDS[1:]], model="small")})


def test_a_batch_is_sent_as_a_run(add, signed_in):
    add(FILES)
    stored_set = Run.objects.all()[0].eval_set

    sent = {"system": "mine", "file": uploaded("b.jsonl", batch(texts=FRENCH))}
    response = signed_in("manager").post(f"/api/v1/tasks/mt/sets/{stored_set.slug}/runs/", sent)

    assert (response.status_code, stored()["mine"]) == (202, FRENCH)


def test_without_references_the_command_counts_the_outputs_and_says_how_to_score_them(installation, tmp_path):
    done = installation.run("score", write_folder(tmp_path / "run", FILES), "--json")

    (entry,) = json.loads(done.stdout)
    assert (entry["examples"], entry["systems"], entry["covered"], entry["partial"]) == (
        3,
        {"big": {}},
        {"big": 2},
        ["big"],
    )
    assert "batch_expired (1)" in done.stderr
    assert "Add references (--gold)" in done.stderr
