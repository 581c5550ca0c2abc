"""`evalhub import --metrics judge` is a request, for that import alone."""

import pytest

from tests.fixtures.files import flat_set, lines, write_folder
from tests.fixtures.judge import KEY, material
from tests.fixtures.server import Installation


@pytest.fixture
def importing(installation, judge, tmp_path):
    write_folder(tmp_path, {**flat_set(), "late.txt": lines("abcd")})
    installation.env.update(judge.environment)
    return lambda *arguments, **expected: installation.run("import", *arguments, "--task", "mt", "--wait", **expected)


def test_it_judges_its_own_runs_within_a_budget(importing, judge, tmp_path):
    whole = (tmp_path / "ferry", "--metrics", "judge", "--rubric", "summary", "--hide-references")
    said = importing(*whole, "--budget-requests", 5, status=1).stderr
    assert f"(not the references) go to stand-in at 127.0.0.1:{judge.server_port}, under the rubric summary" in said
    assert "about 8 requests" in said
    assert "The budget of 5 requests is spent." in said
    assert KEY not in said

    assert "nothing was sent" in importing("--pred", tmp_path / "late.txt", "--set", "ferry").stderr
    assert len(judge.requests) == 5
    assert "The judge took 3 requests and about 300 tokens." in importing(*whole).stderr
    assert not any("references" in material(request) for request in judge.requests)


def test_it_pays_only_for_what_the_score_command_has_not(importing, installation, judge, tmp_path):
    arguments = (tmp_path / "ferry", "--metrics", "judge")
    installation.run("score", *arguments, "--budget-requests", 5, status=2)
    assert "about 3 requests" in importing(*arguments).stderr
    assert len(judge.requests) == 8


@pytest.mark.exhaustive
def test_hidden_references_go_with_the_flag(importing, judge, tmp_path):
    importing(tmp_path / "ferry", "--metrics", "judge", "--hide-references", "--send-hidden-references")
    assert ["references" in material(request) for request in judge.requests] == [True] * 8


@pytest.mark.exhaustive
def test_without_a_judge_the_files_are_stored_and_scored_by_the_rest(importing, installation, tmp_path):
    del installation.env["EVALHUB_JUDGE_URL"]
    arguments = (tmp_path / "ferry", "--metrics", "chrf,judge")
    assert "but not judged" in installation.run("import", *arguments, "--task", "mt").stderr
    said = importing(*arguments, status=1).stderr
    assert "stored, but not judged" in said
    assert "EVALHUB_JUDGE_URL" in said
    assert installation.shell("print(*Score.objects.values_list('name', flat=True))").strip() == "chrf chrf"


@pytest.mark.exhaustive
def test_a_restored_site_does_not_go_on_with_a_queued_request(importing, installation, judge, tmp_path):
    installation.run("import", tmp_path / "ferry", "--task", "mt", "--metrics", "judge")
    installation.run("backup", tmp_path / "site.zip")
    restored = Installation(tmp_path / "restored", migrated=False)
    restored.env.update(judge.environment)
    restored.run("restore", tmp_path / "site.zip")
    restored.run("import", tmp_path / "ferry", "--task", "mt", "--wait")

    assert not judge.requests
    assert restored.shell("print(Job.objects.get(action='judge').state)").strip() == "done"
