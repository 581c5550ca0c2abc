"""Ranking sets on the site, and relevance sessions."""

import json
import math
from pathlib import Path

import pytest
from django.apps import apps

from annotations.adjudication import services as adjudication
from annotations.models import AnnotationSession
from annotations.sessions import services
from evalhub.benchmarks import tasks
from evalhub.benchmarks.loading import load_resampling
from evalhub.benchmarks.models import System
from evalhub.importing.baselines import run_baseline
from scoring.errors import InputError
from tests.fixtures.files import uploaded
from tests.fixtures.ranking import ANSWERS, DENSE, OTHER, OURS, dialogs, entries, folder

PAGE, SET = "/tasks/mt/talks/", "/api/v1/tasks/mt/sets/talks/"
# For the last round: shares of 1, 0, 0.5 and 0.5.
TICKS = {"annotator": [1, 0, 1, 0], "viewer": [1, 0, 0, 1]}
# `ours` ranks those candidates 2, 1, 4 and 3.
OUR_NDCG = 100 * (1 / math.log2(3) + 0.5 / 2) / (1 + 0.5 / math.log2(3) + 0.5 / 2)


@pytest.fixture
def task(db):
    return tasks.create_task(name="mt", kind="ranking", creator=None)


@pytest.fixture
def eval_set(store):
    return store(folder())


def scores(api, query=""):
    systems = api("manager").get(f"{SET}scores/{query}").json()["systems"]
    return {name: cell and cell["score"] for name, cell in systems["ours"].items()}


def test_single_files_with_dense_relevance_and_a_later_run_over_rest(api, run_jobs):
    files = {"gold": ("talks.json", dialogs()), "dense": ("dense.json", DENSE)}
    sent = {field: uploaded(name, json.dumps(content)) for field, (name, content) in files.items()}
    assert api("manager").post("/api/v1/tasks/mt/sets/", sent).status_code < 300
    run = {"system": "ours", "file": uploaded("ranks.json", json.dumps(entries(OURS)))}
    assert api("submitter").post(f"{SET}runs/", run).status_code == 202
    run_jobs()
    assert (scores(api)["mrr"], scores(api)["ndcg"]) == pytest.approx((68.75, 58.9734), abs=1e-4)
    assert scores(api, "?tag=round 1")["mean_rank"] == 2.5


def test_intervals_resample_whole_dialogs(eval_set, api):
    """The dialogs' mean ranks are 1.5 and 2.5. Single rounds would reach from 1 to 4."""
    cell = api("viewer").get(f"{SET}scores/").json()["systems"]["ours"]["mean_rank"]
    assert (load_resampling(eval_set).groups.tolist(), cell["low"], cell["high"]) == ([0, 0, 2, 2], None, None)


def test_the_leaderboard_warns_when_ndcg_prefers_another_system(store, signed_in):
    store(folder(dense=[{**DENSE[0], "gt_relevance": [0, 0, 1, 0]}]))
    assert "The metrics disagree" in signed_in("viewer").get(PAGE).text


def test_the_leaderboard_warns_of_a_swap_below_first_place_too(store, signed_in):
    best = {(7, 1): [1, 2, 3, 4], (7, 2): [2, 3, 1, 4], (9, 1): [2, 3, 4, 1], (9, 2): [3, 1, 2, 4]}
    dense = [{**DENSE[0], "gt_relevance": [0, 1, 1, 0]}]
    # `ours` ranks the true answers 2, 2, 2 and 1, and `rival` 3, 4, 1 and 1: a worse mean rank, but a better R@1.
    rival = {**best, (7, 1): [3, 1, 2, 4], (7, 2): [2, 3, 4, 1], (9, 2): OURS[9, 2]}
    ours = {**OURS, (7, 1): [2, 1, 3, 4], (9, 1): [4, 1, 3, 2]}
    store(folder(dense=dense, best=entries(best), ours=entries(ours), rival=entries(rival)))
    assert "The metrics disagree" in signed_in("viewer").get(PAGE).text


def test_the_leaderboard_names_every_pair_that_swaps_places(store, signed_in):
    twins = {f"{name}{copy}": entries(own) for name, own in (("ours", OURS), ("other", OTHER)) for copy in "12"}
    store(folder(dense=[{**DENSE[0], "gt_relevance": [0, 0, 1, 0]}], **twins))
    page = signed_in("viewer").get(PAGE).text
    assert (page.count("</bdi> leads on NDCG"), page.count("in 4 pairs of systems.<")) == (4, 1)


def test_the_settings_cannot_hide_a_metric(eval_set, signed_in):
    assert signed_in("manager").post(f"{PAGE}settings/", {"name": "Talks", "metrics": ["mrr"]}).status_code == 302
    eval_set.refresh_from_db()
    assert (eval_set.name, len(eval_set.metrics)) == ("Talks", 6)


def test_an_example_shows_its_dialog_and_each_top_with_relevance(eval_set, signed_in):
    page = signed_in("viewer").get(f"{PAGE}examples/?index=3&systems=other").text
    for part in ("a sofa", "who is on it <b>two &lt;b&gt;cats", "are they awake", "0.40", "at rank 4 of 4"):
        assert part in page


@pytest.mark.parametrize(
    "path", ["", "examples/", "compare/", "agreement/", "stats/", "ngrams/", "compare/?metric=mean_rank"]
)
def test_every_page_of_a_trec_set_opens_though_a_mean_rank_is_undefined(store, signed_in, path):
    qrels = "".join(f"{query} 0 x 1\n" for query in range(12))
    runs = {f"{name}.run": "".join(f"{q} Q0 x 1 1 t\n" for q in range(n)) for name, n in (("a", 12), ("b", 9))}
    store({"talks.qrels": qrels, **runs})
    assert signed_in("viewer").get(PAGE + path).status_code == 200


def test_a_stored_set_refuses_other_candidates(eval_set, store):
    gold = dialogs()
    gold["data"]["dialogs"][0]["dialog"][0]["answer_options"] = [0, 2, 1, 3]
    with pytest.raises(InputError, match="other candidates"):
        store(folder(gold=gold))


@pytest.fixture
def rate(api, run_jobs):
    """Two people tick the last round, in a blind session."""

    def run():
        setup = {"name": "Ticks", "task": "mt", "set": "talks", "protocol": "relevance", "slice": "index=3"}
        made = api("manager").post("/api/v1/sessions/", {**setup, "annotators": list(TICKS), "overlap": 2}, "json")
        session = AnnotationSession.objects.get(pk=made.json()["id"])
        for name, ticks in TICKS.items():
            rater, following = api(name), f"/api/v1/sessions/{session.pk}/next/"
            item = rater.post(following).json()
            assert (item["candidates"], item["texts"], item["references"]) == (ANSWERS, [], [])
            submit = f"/api/v1/assignments/{item['id']}/submit/"
            assert rater.post(submit, {"ticks": ticks[1:]}, "json").status_code == 400
            assert rater.post(submit, {"ticks": ticks}, "json").status_code == 200
            assert rater.post(following).status_code == 204
        run_jobs()
        return session

    return run


def close(session, run_jobs):
    services.set_state(session=session, state="closed")
    run_jobs()


def test_the_shares_of_ticks_become_relevance_when_a_blind_session_closes(store, rate, api, run_jobs):
    store(folder(dense=None))
    session = rate()
    assert "ndcg" not in scores(api)
    close(session, run_jobs)
    assert scores(api)["ndcg"] == pytest.approx(OUR_NDCG)


def test_a_sessions_relevance_outlasts_new_gold_and_an_archived_system(eval_set, store, rate, api, run_jobs):
    session = rate()
    assert System.objects.filter(name="other", pk=session.runs.get().system_id).update(archived=True)
    close(session, run_jobs)
    store(folder(dense=[{**DENSE[0], "gt_relevance": [0, 1, 0, 0]}], ours=entries(OURS)), replace_references=True)
    assert scores(api)["ndcg"] == pytest.approx(OUR_NDCG)


def test_the_report_has_every_systems_ndcg_and_the_agreement_on_ticks(eval_set, rate, api, signed_in):
    session = rate()
    report = api("manager").get(f"/api/v1/sessions/{session.pk}/report/").json()
    assert set(report["systems"]) == {"ours", "other"}
    assert report["systems"]["ours"]["ndcg"] == pytest.approx(OUR_NDCG)
    # Four of each value, and two candidates in dispute: 1 - (n - 1) * 2 / (4 * 4).
    assert report["agreement"]["alpha"] == pytest.approx(1 - 7 * 2 / 16)
    for page in ("", "report/", "adjudicate/"):
        assert signed_in("manager").get(f"/sessions/{session.pk}/{page}").status_code == 200


def test_the_ticks_leave_as_rows_and_as_dense_annotations_that_follow_adjudication(eval_set, rate, api, people):
    session = rate()

    def exported(file_format):
        response = api("manager").get(f"/api/v1/sessions/{session.pk}/labels/?format={file_format}")
        return b"".join(response.streaming_content).decode()

    rows = [json.loads(line) for line in exported("jsonl").splitlines()]
    assert {row["annotator"]: row["ticks"] for row in rows} == TICKS
    assert len(exported("csv").splitlines()) == 1 + 2 * len(ANSWERS)
    assert json.loads(exported("dense")) == [{"image_id": 9, "round_id": 2, "gt_relevance": [1, 0, 0.5, 0.5]}]
    (dispute,) = adjudication.disagreements(session)
    adjudication.adjudicate(
        session=session, user=people["manager"], item=dispute.item, response={"ticks": [1, 0, 1, 1]}
    )
    assert (dispute.gap, json.loads(exported("dense"))[0]["gt_relevance"]) == (2, [1, 0, 1, 1])


def test_the_dense_export_gives_the_sessions_ndcg_to_another_task(eval_set, rate, api, store):
    exported = api("manager").get(f"/api/v1/sessions/{rate().pk}/labels/?format=dense").getvalue()
    store(folder(dense=json.loads(exported)), into=tasks.create_task(name="copy", kind="ranking", creator=None))

    found = api("admin").get("/api/v1/tasks/copy/sets/talks/scores/").json()
    assert found["systems"]["ours"]["ndcg"]["score"] == pytest.approx(OUR_NDCG)


def test_a_set_without_candidates_takes_no_relevance_session(store):
    eval_set = store({"a.qrels": "1 0 x 1\n", "ours.run": "1 Q0 x 1 1 t\n"})
    with pytest.raises(InputError, match="does not suit"):
        services.create_session(eval_set=eval_set, creator=None, name="Ticks", protocol="relevance")


def test_the_demo_has_pictures_and_its_stored_ranks_are_what_the_baselines_give(store):
    root = Path(apps.get_app_config("ranking").path, "demo")
    eval_set = store({str(path.relative_to(root)): path.read_bytes() for path in root.rglob("*.*")})
    assert eval_set.media_names == ["image"]
    for name in ("answer-frequency", "nearest-questions"):
        (run,) = run_baseline(eval_set=eval_set, name=name, user=None, progress=lambda done, total: None).runs
        assert not run.created
