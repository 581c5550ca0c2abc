"""A new set of speech is normalised by every door, and a stored one keeps its scores."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from evalhub.scores.scheduling import configure_set
from scoring.data import Settings
from tests.fixtures.tabs import Tab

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
