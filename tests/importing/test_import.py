import re

import pytest
from django.core.files.storage import default_storage
from sacrebleu import CHRF

from evalhub.benchmarks.models import EvalSet, Example, Job, Prediction, Run, Score, System, Tag, Task
from evalhub.importing import services, staging
from scoring import InputError
from tests.fixtures.files import GOOD, POOR, REFERENCES, SOURCES, flat_set, lines, uploaded, zipped
from tests.fixtures.uploading import previewed, through_page

SETS = "/api/v1/tasks/mt/sets/"
RUNS = f"{SETS}ferry/runs/"


def stored_rows():
    return [model.objects.count() for model in (Task, EvalSet, Example, Tag, System, Run, Prediction, Score, Job)]


def versions(eval_set):
    return sorted(map(str, eval_set.runs.live()))


def chrf(eval_set, run):
    return next(
        score.value for score in Score.objects.filter(run__eval_set=eval_set, name="chrf") if str(score.run) == run
    )


def post_zip(client, files, **fields):
    return client.post(SETS, {"file": uploaded("sets.zip", zipped(files)), **fields})


@pytest.mark.database
def test_importing_again_changes_nothing(eval_set, store):
    before = stored_rows()
    again = store({path: "\ufeff" + text.replace("\n", "\r\n") for path, text in flat_set().items()})
    assert (stored_rows(), again.revision, again.stamp) == (before, 1, eval_set.stamp)


@pytest.mark.database
def test_changed_outputs_make_a_new_version_and_keep_the_old(eval_set, store):
    store(flat_set(pred_poor=REFERENCES))
    assert versions(eval_set) == ["good@1", "poor@1", "poor@2"]
    assert chrf(eval_set, "poor@1") == pytest.approx(CHRF().corpus_score(POOR, [REFERENCES]).score)
    assert chrf(eval_set, "poor@2") == 100


@pytest.mark.database
def test_replaced_references_raise_the_revision_and_rescore_systems_that_were_not_sent(eval_set, store):
    again = store(flat_set(ref_A=GOOD, pred_good=None, pred_poor=None), replace_references=True)
    assert (again.revision, chrf(eval_set, "good@1")) == (2, 100)
    assert list(again.examples.order_by("position").values_list("revision", flat=True)) == [1, 2, 1, 1]


@pytest.mark.database
def test_new_tags_join_the_old_without_rescoring(eval_set, store, api):
    jobs = Job.objects.count()
    store(flat_set(tag_topic=["sea", "sea", "sea", ""]))
    assert api("viewer").get(f"{SETS}ferry/scores/?tag=sea").json()["examples"] == 3
    assert ([tag.name for tag in eval_set.tags.all()], Job.objects.count()) == (["advice", "sea", "travel"], jobs)


def test_metrics_given_to_an_import_hold_for_later_runs(store):
    store(flat_set(), metrics=("ter",))
    eval_set = store(flat_set(pred_new=REFERENCES))
    assert [score.name for score in eval_set.runs.get(system__name="new").scores.all()] == ["ter"]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (flat_set(src_en=[*SOURCES[:2], "Other", SOURCES[3]]), "line 3: has another source"),
        ({"ferry/ref_A.txt": "a\n"}, "has 1 examples, but the stored set 'ferry' has 4"),
    ],
)
def test_other_examples_under_a_stored_name_are_refused(eval_set, store, files, message):
    before = stored_rows()
    with pytest.raises(InputError, match=message):
        store(flat_set("another") | files)
    assert stored_rows() == before


@pytest.mark.database
def test_a_failure_while_publishing_the_second_set_leaves_nothing_of_the_first(task, store, monkeypatch):
    publish = services._publish_set

    def fail_on_second(eval_set, *rest, **options):
        if eval_set.slug == "two":
            raise OSError("disk full")
        return publish(eval_set, *rest, **options)

    monkeypatch.setattr(services, "_publish_set", fail_on_second)
    with pytest.raises(OSError, match="disk full"):
        store(flat_set("one") | flat_set("two"))
    assert stored_rows() == [1, 0, 0, 0, 0, 0, 0, 0, 0]


@pytest.mark.database
def test_a_set_is_invisible_while_it_is_written_and_a_rival_import_makes_no_twin(task, store, api, monkeypatch):
    add_run, seen = staging.Stage.add_run, []

    def interrupted(*arguments):
        monkeypatch.undo()
        seen.append(api("manager").get(SETS).json()["count"])
        store(flat_set())
        return add_run(*arguments)

    monkeypatch.setattr(staging.Stage, "add_run", interrupted)
    eval_set = store(flat_set())
    assert (seen, EvalSet.objects.count(), versions(eval_set)) == ([0], 1, ["good@1", "poor@1"])


def test_a_zip_over_rest_is_stored_and_queued(api):
    client = api("manager")
    first, second = post_zip(client, flat_set()), post_zip(client, flat_set())
    assert (first.status_code, first.json()["slug"], second.status_code) == (201, "ferry", 200)
    assert client.get(f"{SETS}ferry/scores/").json()["pending"] == 4


def test_single_files_over_rest(api):
    files = {
        "gold": uploaded("ref.de", lines(REFERENCES)),
        "pred": [uploaded("a.txt", lines(GOOD)), uploaded("b.txt", lines(POOR))],
    }
    answer = api("manager").post(SETS, {**files, "name": "my dev", "metrics": "chrf++,ter"}).json()
    assert [run["system"] for run in answer["sets"][0]["runs"]] == ["a", "b"]
    assert api("viewer").get(f"{SETS}my-dev/").json()["metrics"] == ["chrf++", "ter"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (zipped(flat_set(pred_poor=POOR[:3])), "ferry/pred_poor.txt: has 3 lines, but ferry/src_en.txt has 4"),
        (zipped({"notes.md": "hello"}), "holds no evaluation set"),
        (b"not a zip", "is not a zip file"),
        (b"", "is not a zip file"),
    ],
    ids=["short file", "no set", "no zip", "empty"],
)
def test_a_bad_upload_gets_a_400_and_stores_nothing(api, content, message):
    response = api("manager").post(SETS, {"file": uploaded("x.zip", content)})
    assert (response.status_code, stored_rows()) == (400, [1, 0, 0, 0, 0, 0, 0, 0, 0])
    assert message in response.json()["detail"]


def test_too_many_files_in_one_upload_are_refused_with_the_limit(task, api):
    files = [uploaded(f"pred_{number}.txt", "a") for number in range(901)]

    response = api("manager").post("/api/v1/tasks/mt/sets/", {"file": files})

    assert response.status_code == 400
    assert response.json() == {"detail": "An upload may have 900 files. Send more as a zip."}


@pytest.mark.database
def test_a_large_upload_is_checked_at_once_and_stored_by_a_worker(api, run_jobs, settings, tmp_path):
    settings.MAX_ROWS_STORED_IN_REQUEST, settings.MEDIA_ROOT = 5, tmp_path
    client = api("manager")
    assert post_zip(client, flat_set(pred_poor=POOR[:3])).status_code == 400
    response = post_zip(client, flat_set(), metrics="ter")
    assert (response.status_code, EvalSet.objects.count()) == (202, 0)
    run_jobs()
    job = client.get(f"/api/v1/jobs/{response.json()['job']}/").json()
    assert (job["state"], job["result"][0]["slug"]) == ("done", "ferry")
    assert list(client.get(f"{SETS}ferry/scores/").json()["systems"]["good"]) == ["ter"]
    assert default_storage.listdir("uploads") == ([], [])


def test_the_upload_page_lists_each_metric_once_under_its_kind_of_task(signed_in):
    page = previewed(signed_in("outsider"), file=uploaded("x.zip", zipped(flat_set()))).response.text
    parts = re.findall(r"<legend>(.*?)</legend>(.*?)</fieldset>", page, re.DOTALL)
    groups = {heading: re.findall(r'name="metrics" value="(.*?)"', boxes) for heading, boxes in parts}
    assert groups["Interactive translation"] == ["cpa", "wpa"]
    assert {"micro_f1", "mned", "word_accuracy"} <= set(groups["Text correction"])
    assert "bleu" in groups["Text generation"]
    assert (page.count('value="micro_f1"'), page.count('value="human"')) == (1, 0)


def test_the_upload_page_makes_no_task_for_a_bad_zip(signed_in):
    tab = through_page(signed_in("outsider"), file=uploaded("x.zip", zipped(flat_set(pred_poor=POOR[:3]))))
    assert (tab.response.status_code, Task.objects.count()) == (400, 1)


def test_the_same_run_again_makes_no_new_version(eval_set, api):
    responses = [api("submitter").post(RUNS, {"system": "mine", "file": uploaded("o.txt", lines(GOOD))}) for _ in "12"]
    assert [(one.status_code, one.json()["version"], one.json()["created"]) for one in responses] == [
        (202, 1, True),
        (202, 1, False),
    ]


def test_a_run_with_the_wrong_number_of_lines_is_refused_with_both_counts(eval_set, api):
    before = stored_rows()
    response = api("manager").post(RUNS, {"system": "mine", "file": uploaded("out.txt", lines(GOOD[:3]))})
    assert (response.status_code, stored_rows()) == (400, before)
    assert response.json()["detail"] == "out.txt: has 3 lines, but the set has 4 examples."


def test_the_runs_page_names_a_system_after_its_file(eval_set, signed_in):
    signed_in("submitter").post("/tasks/mt/ferry/runs/", {"file": uploaded("pred_v1.2.txt", lines(GOOD))})
    assert "v1.2@1" in versions(eval_set)
