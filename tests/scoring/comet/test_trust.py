"""Who may choose a model that is not Unbabel's."""

import json

import pytest
from click.testing import CliRunner

from evalhub.benchmarks.models import EvalSet
from evalhub.cli import main
from tests.fixtures.files import uploaded, zipped

TEXTS = {"src_de.txt": "eins\nzwei\n", "ref_A.txt": "one\ntwo\n", "pred_ours.txt": "one\nfour\n"}


def with_model(model):
    return {**TEXTS, "__cfg__.json": json.dumps({"metrics": ["comet"], "options": {"comet": {"model": model}}})}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "set").mkdir()
    (tmp_path / "link").symlink_to(tmp_path / "set")

    def write(model):
        for name, text in with_model(model.format(tmp_path)).items():
            (tmp_path / "set" / name).write_text(text)
        return "set"

    return write


def score(*arguments):
    return CliRunner().invoke(main, ["score", *arguments])


@pytest.mark.parametrize(
    "model", ["stranger/model", "m/c/a.ckpt", "~/m/c/a.ckpt", "{}/set/m/c/a.ckpt", "{}/link/a.ckpt"]
)
def test_a_folder_cannot_bring_its_own_model(comet, folder, model):
    refused = score(folder(model))
    assert (refused.exit_code, "--comet-model" in refused.stderr, comet.calls) == (2, True, [])


def test_the_user_can_name_any_model_and_a_folder_one_that_is_kept_apart(comet, folder, tmp_path):
    assert score(folder("{}/m/c/a.ckpt")).exit_code == 0
    assert score(folder("stranger/model"), "--comet-model", "set/b.ckpt").exit_code == 0
    assert [call["arguments"]["model"] for call in comet.calls] == [f"{tmp_path}/m/c/a.ckpt", f"{tmp_path}/set/b.ckpt"]

    assert score(folder("stranger/model"), "--metrics", "exact_match").exit_code == 0
    assert "--metrics comet" in score("set", "--metrics", "exact_match", "--comet-model", "a/b").stderr


def test_the_import_command_allows_its_users_model(comet, folder, installation, tmp_path):
    installation.env["EVALHUB_COMET"] = str(comet.program)
    installation.run("import", tmp_path / folder("{}/m/c/a.ckpt"), "--task", "mt", "--wait")
    assert [call["arguments"]["model"] for call in comet.calls] == [f"{tmp_path}/m/c/a.ckpt"]


def test_a_manager_is_refused_at_once(task, store, api, signed_in):
    files = {f"theirs/{name}": text for name, text in with_model("/srv/m/c/a.ckpt").items()}
    upload = api("manager").post("/api/v1/tasks/mt/sets/", {"file": uploaded("x.zip", zipped(files))})
    assert (upload.status_code, "EVALHUB_COMET_MODELS" in upload.text, EvalSet.objects.count()) == (400, True, 0)

    store({f"ferry/{name}": text for name, text in TEXTS.items()}, score=False, reuse=False)
    fields = {"name": "ferry", "metrics": ["comet"], "options": '{"comet": {"model": "stranger/model"}}'}
    assert "EVALHUB_COMET_MODELS" in signed_in("manager").post("/tasks/mt/ferry/settings/", fields).text
    assert EvalSet.objects.get().options == {}
