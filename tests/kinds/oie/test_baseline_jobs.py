import sys

import pytest

from tests.fixtures.oie import install_plugin


@pytest.fixture(autouse=True)
def plugin(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(install_plugin(tmp_path))


def test_a_manager_runs_an_installed_extractor_through_the_workers(call, signed_in, run_jobs):
    client = signed_in("manager")
    assert b'value="second-word"' in client.get("/tasks/ie/news/runs/").content
    job_page = client.post("/tasks/ie/news/runs/baseline/", {"baseline": "second-word"}).url
    assert b"Waiting for a worker" in client.get(job_page).content
    run_jobs()

    assert b"added second-word" in client.get(job_page).content
    # Of its three tuples, only (Cy; left; town.) is a gold relation.
    assert call("get", "scores/")["systems"]["second-word"]["exact_r"]["score"] == 25


def test_asking_twice_makes_one_job(call):
    first, second = (call("post", "baselines/", {"name": "second-word"}, status=202) for _ in range(2))
    assert first["id"] == second["id"]


def test_an_unavailable_baseline_says_what_to_install(call, monkeypatch):
    monkeypatch.setitem(sys.modules, "en_core_web_sm", None)
    listed = {each["name"]: each["missing"] for each in call("get", "baselines/")["results"]}

    assert (listed["second-word"], "spacy download" in listed["spacy-nary"]) == ("", True)
    assert "spacy download" in call("post", "baselines/", {"name": "spacy-nary"}, status=400)["detail"]


def test_only_an_installed_name_is_run_and_only_by_a_manager(call, signed_in):
    call("post", "baselines/", {"name": "second_word:SecondWord"}, status=400)
    call("post", "baselines/", {"name": "second-word"}, who="submitter", status=403)
    assert signed_in("submitter").post("/tasks/ie/news/runs/baseline/", {"baseline": "second-word"}).status_code == 403
