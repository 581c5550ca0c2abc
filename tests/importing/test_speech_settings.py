"""A new set of speech is normalised by every door, and a stored one keeps its scores."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from evalhub.benchmarks.loading import load_examples, load_outputs
from evalhub.importing.gold import GoldChanged
from evalhub.scores.scheduling import configure_set
from scoring.data import Settings
from tests.fixtures.tabs import Tab
from tests.scoring.speech.reading import manifest

# Two of the four words differ as they are written, and none as they are heard.
REFERENCES = {"ref_A.txt": "Turn the lights off."}
HEARD = {"src_audio.txt": "0.wav", "pred_x.txt": "turn the lights off"}
CALL = REFERENCES | HEARD


@pytest.fixture
def scores(api, run_jobs):
    def of(eval_set):
        run_jobs()
        found = api("manager").get(f"/api/v1/tasks/{eval_set.task.slug}/sets/{eval_set.slug}/scores/").json()
        return {name: own["score"] for name, own in found["systems"]["x"].items()}

    return of


def test_a_stored_set_keeps_its_scores_until_a_normaliser_is_named(store, scores):
    eval_set = store(CALL)
    assert scores(eval_set) == {"wer": 0, "cer": 0}
    configure_set(eval_set=eval_set, metrics=["wer"], settings=Settings())

    assert scores(store(CALL)) == scores(store(CALL, metrics=("wer",))) == {"wer": 50}
    assert scores(store(CALL, normalize="basic")) == {"wer": 0}


def test_the_metrics_of_a_task_go_before_those_of_speech(task, store, scores):
    task.metrics = ["chrf"]
    task.save()

    assert list(scores(store(CALL))) == ["chrf"]


def test_references_that_come_after_the_audio_make_a_set_of_speech(store, scores):
    store(HEARD)

    assert scores(store(REFERENCES)) == {"wer": 0, "cer": 0}


def test_the_settings_change_the_normaliser_and_keep_other_options(store, scores, signed_in):
    eval_set = store(CALL)
    tab = Tab(signed_in("manager"), f"{eval_set.get_absolute_url()}settings/")

    tab.press("Save", options=['{"bleu": {"lowercase": true}}'])
    assert scores(eval_set)["wer"] == 0
    tab.press("Save", normalize=["none"])

    eval_set.refresh_from_db()
    assert (scores(eval_set)["wer"], eval_set.options["bleu"]) == (50, {"lowercase": True})


def test_rest_takes_a_normaliser_and_a_player_gets_its_stretch(task, api, scores, signed_in):
    row = {"audio_filepath": "0.wav", "offset": 2, "duration": 1.5, "text": "Lights off.", "pred_text": "lights off"}
    files = [SimpleUploadedFile("x.json", json.dumps(row).encode()), SimpleUploadedFile("0.wav", b"RIFF")]

    answer = api("manager").post(f"/api/v1/tasks/{task.slug}/sets/", {"file": files, "normalize": "none"})

    assert answer.json()["read"][0]["normalizer"] == "none"
    eval_set = task.sets.get()
    assert scores(eval_set)["wer"] == 100
    player = Tab(signed_in("manager"), f"{eval_set.get_absolute_url()}examples/").page.audio
    assert player["src"].endswith("#t=2.0,3.5")


def test_a_reference_that_is_replaced_loses_its_alternatives_and_the_others_keep_theirs(store, scores):
    heard = {"pred_x.trn": "a cat (s_1)"}
    eval_set = store({"ref_A.trn": "{ the / a } cat (s_1)"} | heard, score=False)
    store({"ref_B.trn": "one { dog / rat } (s_1)"}, score=False)
    assert scores(eval_set)["wer"] == 0

    with pytest.raises(GoldChanged, match="stored alternatives"):
        store({"ref_A.trn": "the cat (s_1)"})
    store({"ref_A.trn": "the cat (s_1)"}, score=False, replace_references=True)

    assert scores(eval_set)["wer"] == 50
    assert load_examples(eval_set)[0].facts["alternatives"] == ["one { dog / rat }"]


def test_manifests_in_another_order_join_their_stored_set(store):
    rows = [{"audio_filepath": f"{word}.wav", "text": word, "pred_text": word} for word in ("one", "two", "three")]
    store({"b.json": manifest(*rows), "c.json": manifest(*rows)}, score=False)

    eval_set = store({"a.json": manifest(*rows[::-1]), "b.json": manifest(*rows)}, score=False)

    outputs = {run.system.name: [each.text for each in load_outputs(run)] for run in eval_set.runs.live()}
    assert (eval_set.runs.count(), outputs) == (3, {name: ["one", "two", "three"] for name in "abc"})
