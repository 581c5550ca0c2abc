"""One job for all runs of a set, with COMET's stand-in as the metric that scores systems together."""

from unicodedata import normalize

import pytest

from evalhub.benchmarks.models import Job, Reason, Run, Score
from evalhub.jobs import queue
from evalhub.scores import joint_computing, joint_jobs, scheduling
from scoring.data import Settings

PAGE, SCORES = "/tasks/mt/ferry/", "/api/v1/tasks/mt/sets/ferry/scores/"
GOLD = {"ferry/src_de.txt": "eins zwei\ndrei\n", "ferry/ref_A.txt": "one two\ncafé\n"}
TWO = {**GOLD, "ferry/pred_good.txt": "one two\ncafé\n", "ferry/pred_poor.txt": "one x\nx\n"}
LATE = {**GOLD, "ferry/pred_late.txt": "one two\nx\n"}


@pytest.fixture
def upload(store):
    return lambda files, score=True: store(files, score=score, reuse=False, metrics=("exact_match", "comet"))


@pytest.fixture
def scores(api):
    def read():
        answer = api("viewer").get(SCORES).json()
        values = {name: own["comet"]["score"] for name, own in answer["systems"].items() if "comet" in own}
        return values, answer["pending"]

    return read


@pytest.fixture
def meanwhile(monkeypatch):
    """Does something once, after the worker has computed the scores and before it stores them."""
    evaluate_set, waiting = joint_computing.evaluate_set, []

    def evaluate_and_interfere(*arguments, **options):
        results = evaluate_set(*arguments, **options)
        while waiting:
            waiting.pop()()
        return results

    monkeypatch.setattr(joint_computing, "evaluate_set", evaluate_and_interfere)
    return waiting.append


def joint():
    return Job.objects.filter(action=joint_jobs.ACTION)


def choose(eval_set, model):
    scheduling.configure_set(
        eval_set=eval_set, metrics=["comet"], settings=Settings(options={"comet": {"model": model}})
    )


def test_one_neural_job_scores_all_runs_and_a_later_upload_only_its_own(comet, upload, scores, run_jobs):
    upload(TWO, score=False)
    assert ([job.queue for job in joint()], scores()) == ([queue.NEURAL], ({}, 4))
    run_jobs()
    upload(LATE)

    assert scores() == ({"good": 1, "poor": 0.25, "late": 0.5}, 0)
    assert [len(call["systems"]) for call in comet.calls] == [2, 1]


@pytest.mark.database
def test_runs_may_come_and_go_while_the_job_works(comet, upload, scores, meanwhile):
    meanwhile(lambda: upload(LATE, score=False))
    meanwhile(lambda: Run.objects.filter(system__name="poor").delete())

    upload(TWO)

    assert scores() == ({"good": 1, "late": 0.5}, 0)
    assert [job.state for job in joint()] == ["done", "done"]


def test_scores_under_options_that_changed_meanwhile_are_dropped(comet, upload, scores, meanwhile, run_jobs):
    eval_set = upload(TWO, score=False)
    meanwhile(lambda: choose(eval_set, "Unbabel/wmt22-cometkiwi-da"))
    run_jobs()

    assert scores() == ({"good": 0, "poor": 0}, 0)


def test_the_leaderboard_shows_the_jobs_progress_once(comet, upload, signed_in):
    upload(TWO, score=False)
    joint().update(state=Job.State.RUNNING, progress=0.37)

    assert signed_in("viewer").get(PAGE).text.count("37%") == 1


def test_without_the_program_the_others_go_on_and_a_retry_scores_all(
    comet, no_comet, upload, scores, signed_in, run_jobs, monkeypatch
):
    upload(TWO)
    assert (scores(), Score.objects.filter(name="exact_match").count()) == (({}, 0), 2)
    manager = signed_in("manager")
    assert manager.get(PAGE).text.count("COMET failed. COMET needs the program comet-score") == 1

    monkeypatch.setenv("EVALHUB_COMET", str(comet.program))
    manager.post(f"/jobs/{joint().get().pk}/retry/")
    assert scores() == ({}, 2)
    run_jobs()
    assert scores() == ({"good": 1, "poor": 0.25}, 0)


def test_a_failure_concerns_only_the_runs_that_lack_the_score_and_the_next_upload_tries_again(comet, upload, scores):
    upload(LATE)
    comet.behave("crash")
    upload(TWO)
    assert scores() == ({"late": 0.5}, 0)

    comet.behave()
    upload({**GOLD, "ferry/pred_last.txt": "x\ny\n"})
    assert (len(scores()[0]), len(comet.calls[-1]["systems"]), joint().failed().count()) == (4, 3, 0)


def test_scoring_again_takes_only_the_named_run_and_replaces_its_failure(comet, upload, scores, run_jobs):
    eval_set = upload(TWO)
    comet.behave("crash")
    scheduling.start_scoring(eval_set=eval_set, runs=list(Run.objects.filter(system__name="poor")), again=True)
    assert scores()[1] == 2
    run_jobs()
    assert (comet.calls[-1]["systems"], joint().failed().count()) == ([["one x", "x"]], 1)

    comet.behave()
    scheduling.start_scoring(eval_set=eval_set, again=True)
    run_jobs()
    assert (len(comet.calls[-1]["systems"]), joint().failed().count()) == (2, 0)


@pytest.mark.parametrize("model", ["stranger/model", "/srv/media/upload.ckpt", "Unbabel/model.ckpt"])
def test_a_worker_loads_another_model_than_unbabels_only_if_it_is_listed(comet, upload, run_jobs, monkeypatch, model):
    with monkeypatch.context() as on_the_site:
        on_the_site.setenv("EVALHUB_COMET_MODELS", model)
        choose(upload(LATE, score=False), model)
    run_jobs()
    failed = joint().failed().get()
    assert "EVALHUB_COMET_MODELS" in failed.reason
    assert not comet.calls

    monkeypatch.setenv("EVALHUB_COMET_MODELS", f"other/model, {model}")
    queue.retry(job=failed)
    run_jobs()
    assert Score.objects.filter(name="comet").count() == 1


def test_errors_are_stored_with_offsets_in_the_stored_text(comet, upload, run_jobs):
    decomposed = normalize("NFD", "café BAD")
    choose(upload({**GOLD, "ferry/pred_ours.txt": f"one\n{decomposed}\n"}, score=False), "Unbabel/XCOMET-XL")
    run_jobs()

    (error,) = Reason.objects.get(position=1).errors
    assert (decomposed[error["start"] : error["end"]], error["severity"]) == ("BAD", "major")
