"""A harness's logs reach the site by each door, and later ones join the stored set."""

import pytest

from evalhub.benchmarks.models import EvalSet, ReplacedGold, Run, WatchedFolder
from evalhub.importing.reading import read_for_set
from evalhub.importing.services import import_datasets
from evalhub.importing.watching.storing import Watch
from evalhub.importing.watching.watcher import QUIET_SECONDS, Watcher
from evalhub.scores import scheduling
from scoring.errors import InputError
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions
from scoring.formats.reading import Handed
from tests.fixtures import inspect_logs
from tests.fixtures.files import lines, tree, uploaded, write_folder, zipped
from tests.fixtures.lm_eval import Task, generated, run, sums
from tests.fixtures.reading import read_tree
from tests.fixtures.uploading import previewed

SET, QWEN = "/api/v1/tasks/mt/sets/sums/", "ollama/qwen2.5:0.5b"
FIRST = run("org/first", {"sums": sums({0, 1, 2})})


@pytest.fixture(autouse=True)
def _own_storage(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "media"


@pytest.fixture
def add(task):
    def import_files(files, replace_references=False):
        datasets = read_tree(tree(files), ReadOptions())
        return import_datasets(task=task, datasets=datasets, user=None, replace_references=replace_references)[0]

    return import_files


@pytest.fixture
def manager(task, signed_in):
    return signed_in("manager")


def scores(client, query=""):
    systems = client.get(f"{SET}scores/?{query}").json()["systems"]
    return {name: {score: round(own["score"], 6) for score, own in each.items()} for name, each in systems.items()}


def test_a_later_model_joins_by_id_with_its_own_prompts_and_keeps_its_name(add, manager):
    add(FIRST)

    imported = add(run(QWEN, {"sums": Task(sums({1, 3}, 4, "<s>{} + 1 =").lines[::-1])}, chat_template="<s>"))

    assert (imported.warnings, EvalSet.objects.get().revision) == ([], 1)
    assert scores(manager, "tag=doubling") == {"org/first": {"acc": 33.333333}, QWEN: {"acc": 100}}
    examples = manager.get(f"{SET}examples/", {"sort": f"-acc:{QWEN}", "systems": QWEN}).json()["results"]
    assert [each["predictions"][QWEN]["text"] for each in examples[:2]] == ["2", "4"]
    assert manager.get(f"{SET}compare/", {"a": QWEN, "b": "org/first", "metric": "acc"}).json()["delta"] == -25


def test_a_task_of_the_same_name_from_another_harness_gets_a_set_of_its_own(add):
    add(FIRST)
    EvalSet.objects.update(report={"harness": "inspect"})

    assert [add(run(model, {"sums": sums({0})})).slug for model in "ab"] == ["sums-lm-eval", "sums-lm-eval"]


def test_the_same_logs_again_change_nothing(add):
    add(FIRST)

    assert add(FIRST).summary == "sums: nothing has changed."


def test_a_later_log_with_another_input_is_refused(add):
    add(FIRST)
    other = sums({0})
    other.lines[2]["doc"]["question"] = "What is 2 + 2?"

    with pytest.raises(InputError, match=r"samples_sums.*another input for the example 2 than the stored set 'sums'"):
        add(run("other", {"sums": other}))
    assert Run.objects.count() == 1


def test_a_longer_log_is_stored_whole_as_a_set_that_later_logs_join(add, manager):
    add(FIRST)

    longer = add(run("longer", {"sums": sums({0, 1, 2, 6, 7}, 8)}))
    later = [add(run(f"on{count}", {"sums": sums({0}, count)})).slug for count in (8, 7, 6)]

    assert (longer.slug, later) == ("sums-8", ["sums-8", "sums-8", "sums"])
    assert "a set of their own, 'sums-8'" in longer.warnings[0]
    assert manager.get("/api/v1/tasks/mt/sets/sums-8/scores/").json()["systems"]["longer"]["acc"]["score"] == 62.5


def test_a_set_with_its_size_in_its_name_takes_its_task_from_the_logs_of_several(add):
    add(FIRST)
    add(run("longer", {"sums": sums({0}, 8)}))
    file = InputFile.from_bytes("m.zip", zipped(run("m", {"other": sums({0}, 2), "sums": sums({0}, 7)})))

    reading = read_for_set(
        EvalSet.objects.get(size=8), Handed(predictions=[file], set_name="sums-8"), ReadOptions(), None
    )

    assert reading.systems[0].scores[0].values == [100, 0, 0, 0, 0, 0, 0, None]


def test_a_longer_log_does_not_show_hidden_references_in_a_new_set(add):
    add(FIRST)
    EvalSet.objects.update(hidden_references=True)

    with pytest.raises(InputError, match="Its references are hidden"):
        add(run("longer", {"sums": sums({0}, 8)}))


def test_a_longer_log_is_refused_as_the_outputs_for_one_set(add, manager):
    add(FIRST)

    answer = manager.post(
        f"{SET}runs/", {"system": "m", "file": uploaded("m.zip", zipped(run("m", {"sums": sums({0}, 8)})))}
    )

    assert (answer.status_code, Run.objects.count()) == (400, 1)
    assert "has 8 examples, of which the stored set 'sums' lacks 2" in answer.text


def test_the_upload_page_names_the_runs_that_are_partial_on_the_stored_set(add, manager):
    add(FIRST)

    tab = previewed(manager, file=uploaded("out.zip", zipped(run("trial", {"sums": sums({0}, 2)}))), task="mt")

    assert "trial (2 of 6)" in tab.page.text


def test_a_later_log_follows_the_scale_of_the_stored_score(add, manager):
    add(run("a", {"sums": Task([generated(0, "x", steps=3)])}))
    add(run("b", {"sums": Task([generated(0, "x", steps=1)])}))

    assert scores(manager) == {"a": {"steps": 3}, "b": {"steps": 1}}


def test_new_references_bring_no_metric_and_the_old_ones_are_kept(add):
    add(FIRST)

    add({"sums/ref_target.txt": lines("abcdef"), "sums/pred_plain.txt": lines("abcdef")}, replace_references=True)

    assert (EvalSet.objects.get().metrics, ReplacedGold.objects.count()) == ([], 1)


def test_a_metric_that_was_added_can_be_taken_away_again(add):
    add(FIRST)
    eval_set = EvalSet.objects.get()

    for metrics in (["chrf"], []):
        scheduling.configure_set(eval_set=eval_set, metrics=metrics, settings=eval_set.settings)

    assert EvalSet.objects.get().metrics == []


def test_a_submitter_adds_a_zipped_run_to_the_set_of_its_task(add, signed_in, manager):
    add(FIRST)
    file = uploaded("run.zip", zipped(run(QWEN, {"other": sums({0}, 2), "sums": sums({0, 1, 2, 3, 4, 5})})))

    assert signed_in("submitter").post(f"{SET}runs/", {"system": "mine", "file": file}).status_code == 202
    assert scores(manager)["mine"] == {"acc": 100}


def test_a_refusal_does_not_tell_a_submitter_whether_a_hidden_answer_was_guessed(add, signed_in):
    add(FIRST)
    EvalSet.objects.update(hidden_references=True)
    guessed = sums({0})
    guessed.lines[0]["doc"]["answer"] = "9"

    file = uploaded("run.zip", zipped(run("m", {"sums": guessed})))

    assert signed_in("submitter").post(f"{SET}runs/", {"system": "mine", "file": file}).status_code == 202
    assert Run.objects.get(system__name="mine").scores.get().options["self_reported"]


def test_the_upload_page_says_what_it_read_and_offers_the_fields_as_tags(manager):
    tab = previewed(manager, file=uploaded("out.zip", zipped(FIRST)), task="mt")

    offered = {each["aria-label"]: each.select_one("[selected]").text for each in tab.page.select("select[id^=field]")}
    assert offered == {"Role of subject": "Tag", "Role of writer": "Not read"}
    assert "lm-evaluation-harness" in tab.page.text
    assert not EvalSet.objects.exists()

    tab.press("Store and score", columns="tag=writer,skip=subject")

    eval_set = EvalSet.objects.get()
    assert (sorted(tag.name for tag in eval_set.tags.all()), eval_set.metrics) == (["writer: 0", "writer: 1"], [])


@pytest.mark.django_db
def test_a_watched_output_folder_is_one_task_and_a_new_run_is_a_new_version(tmp_path):
    root, now = tmp_path / "out", [0]
    watcher = Watcher(Watch(root), lambda text: None, lambda: now[0])

    for files in (
        FIRST,
        run(QWEN, {"sums": sums({0}, 3)}),
        run("org/first", {"sums": sums({5})}, "2025-04-01T00-00-00"),
    ):
        write_folder(root, files)
        watcher.look()
        now[0] += QUIET_SECONDS
        assert watcher.look()

    runs = Run.objects.live().values_list("eval_set__task__slug", "eval_set__slug", "system__name", "version")
    assert sorted(runs) == [("out", "sums", QWEN, 1), ("out", "sums", "org/first", 1), ("out", "sums", "org/first", 2)]
    assert WatchedFolder.objects.get().problems == []


@pytest.mark.django_db
def test_a_watched_log_of_inspect_is_stored_once_its_run_has_ended(tmp_path):
    root, now, sizes = tmp_path / "logs", [0], []
    watcher = Watcher(Watch(root), lambda text: None, lambda: now[0])

    for count in (2, 3):
        log = inspect_logs.log([inspect_logs.sample(at, "C") for at in range(count)])
        write_folder(root, {"run.eval": inspect_logs.as_eval(log, is_finished=count == 3)})
        watcher.look()
        now[0] += QUIET_SECONDS
        watcher.look()
        sizes.append(list(EvalSet.objects.values_list("slug", "size")))

    assert sizes == [[], [("sums", 3)]]
