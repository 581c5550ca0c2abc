"""Inspect's logs give its own scores, and say what they lack."""

import codecs
import json
import tracemalloc
import zipfile
from io import BytesIO

import pytest

from scoring.data import Output
from scoring.errors import InputError
from scoring.formats import limits
from scoring.formats.files import InputFile, Tree
from scoring.formats.inputs import ReadOptions
from scoring.formats.messages import turns_of
from scoring.formats.reading import Handed, read
from scoring.outside.numbers import mean_of
from scoring.stats.units import Resampling
from tests.fixtures.inspect_logs import as_eval, as_json, failed, log, result, sample

NAN = float("nan")
TWO = log([sample(1, "C"), sample(2, "I")], result(accuracy=0.5))


def read_files(files):
    tree = Tree.of("logs", [(name, InputFile.from_bytes(name, content)) for name, content in files.items()])
    return read(Handed(tree), ReadOptions()).sets


def read_set(*logs):
    (dataset,) = read_files({f"{at}.eval": as_eval(each) for at, each in enumerate(logs)})
    return dataset


def means(system):
    return {score.name: mean_of(score) for score in system.scores}


def repeated(*values):
    """Each sample's values, by epoch."""
    return [sample(id, each, epoch=epoch) for id, own in enumerate(values, 1) for epoch, each in enumerate(own, 1)]


def test_the_shared_logs_give_the_figures_that_inspect_reported(shared_data):
    expected = json.loads((shared_data / "llm/expected.json").read_text())["inspect"]

    arc, unscored, sums = read(Handed(Tree.from_path(shared_data / "llm/inspect")), ReadOptions()).sets

    for dataset, figures in ((arc, expected["arc_qwen.json"]), (sums, expected["sums"])):
        assert {each.name: means(each) for each in dataset.systems} == {
            model: pytest.approx(own) for model, own in figures.items()
        }
    assert [(each.name, len(each.examples), each.warnings) for each in (arc, unscored, sums)] == [
        ("arc_easy", 3, []),
        ("popularity", 10, []),
        ("sums", 24, []),
    ]
    assert not unscored.systems[0].scores


@pytest.mark.parametrize("name", ["a.eval", "a.json", "windows.json", "logs.zip"])
def test_a_log_reads_alike_in_each_container(name):
    zipped = BytesIO()
    with zipfile.ZipFile(zipped, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("logs/a.eval", as_eval(TWO))
    windows = codecs.BOM_UTF8 + as_json(TWO).replace(b"\n", b"\r\n")
    content = {"a.eval": as_eval(TWO), "a.json": as_json(TWO), "windows.json": windows, "logs.zip": zipped.getvalue()}

    (dataset,) = read(Handed(InputFile.from_bytes(name, content[name])), ReadOptions()).sets

    assert [(each.sources, each.references) for each in dataset.examples] == [
        (("Question 1?",), ("4",)),
        (("Question 2?",), ("4",)),
    ]
    (system,) = dataset.systems
    assert (system.name, system.outputs, means(system)) == ("mock/a", [Output("It is 4.")] * 2, {"match": 50})


def test_values_of_every_type_become_numbers_and_others_leave_their_example_unscored():
    given = ["C", "I", "N", "P", True, 0.25, "0.75", "Yes", "false", NAN, "inf", "good", [1]]

    dataset = read_set(log([sample(at, value) for at, value in enumerate(given)]))

    assert dataset.systems[0].scores[0].values == [100, 0, 0, 50, 100, 25, 75, 100, 0, None, None, None, None]
    assert "no number, such as 'inf'. Those examples are unscored: 3." in dataset.warnings[0]


def test_each_key_of_an_object_is_a_score_on_its_own_scale():
    def scores(ok, stars):
        return {"a": {"value": {"ok": ok, "stars": stars, "mood": "calm"}}, "b": {"value": {"ok": "C"}}}

    samples = [sample(1, scores=scores(True, 4)), sample(2, scores=scores(False, 1)), sample(3, scores=scores(None, 1))]

    dataset = read_set(log(samples, result("stars", "a", mean=2)))

    assert (means(dataset.systems[0]), dataset.warnings) == ({"a:ok": 50, "stars": 2, "b:ok": 100}, [])


def test_a_score_that_is_named_as_no_share_keeps_its_scale_unless_it_is_an_accuracy():
    scores = {"loss": {"value": 0.5}, "word_count": {"value": "C"}}

    dataset = read_set(log([sample(1, scores=scores)], result("word_count", "word_count", accuracy=1)))

    assert means(dataset.systems[0]) == {"loss": 0.5, "word_count": 100}


def test_explanations_are_reasons_unless_they_only_repeat_the_reply():
    unscored = {"match": {"value": NAN, "reason": "grader_failed", "explanation": "No grade \ud83d"}}
    samples = [sample(1, "I", explanation="Off by one."), sample(2, "C"), sample(3, scores=unscored)]

    (score,) = read_set(log(samples)).systems[0].scores

    assert score.reasons == ["Off by one.", "", "Grader failed. No grade \ufffd"]


def test_messages_become_turns_with_their_attachments_and_calls():
    asked = [
        {"role": "system", "content": "attachment://a1"},
        {"role": "user", "content": [{"type": "text", "text": "And this?"}, {"type": "image", "image": "tc://a2"}]},
        {"role": "assistant", "content": "", "tool_calls": [{"function": "look", "arguments": {"at": 1}}]},
    ]
    reply = [{"type": "reasoning", "reasoning": "Hm."}, {"type": "text", "text": "attachment://a3"}]
    attachments = {"a1": "Be brief.", "a2": "data:image/png;base64,AAAA", "a3": "A dot."}

    dataset = read_set(log([sample(1, reply=reply, input=asked, target=["dot", " spot"], attachments=attachments)]))

    (example,) = dataset.examples
    assert [(turn.role, example.sources[0][turn.start : turn.end]) for turn in turns_of(example)] == [
        ("system", "Be brief."),
        ("user", "And this?\n[image]"),
        ("assistant", 'look({"at": 1})'),
    ]
    assert (example.references, dataset.systems[0].outputs) == (("dot", "spot"), [Output("A dot.")])


@pytest.mark.parametrize(
    ("target", "reply", "answer", "right", "chosen"),
    [
        ("B", "ANSWER: A", "A", ("green",), {"chosen": [0]}),
        (["A", "C"], "ANSWER: A, C", "A, C", ("red", "blue"), {"chosen": [0, 2]}),
        ("B", "I would say answer: B or so", "", ("green",), {"chosen": []}),
        ("blue", "Let me see.\nAnswer: C", None, ("blue",), {"chosen": [2]}),
        ("D", "A hard one.", None, ("D",), None),
    ],
)
def test_letters_become_choices(target, reply, answer, right, chosen):
    scores = {} if answer is None else {"choice": {"value": "I", "answer": answer}}

    dataset = read_set(log([sample(1, reply=reply, choices=["red", "green", "blue"], target=target, scores=scores)]))

    assert (dataset.examples[0].references, dataset.systems[0].outputs) == (right, [Output(reply, chosen)])


def test_logs_with_shuffled_choices_join_and_keep_what_each_model_chose():
    dataset = read_set(
        log([sample(1, reply="ANSWER: A", choices=["red", "green", "blue"], target="B")]),
        log([sample(1, reply="ANSWER: A", choices=["blue", "red", "green"], target="C")], model="mock/b"),
    )

    choices = dataset.examples[0].facts["choices"]
    assert [choices[system.outputs[0].data["chosen"][0]] for system in dataset.systems] == ["red", "blue"]
    assert "other letters" in dataset.warnings[0]


def test_epochs_are_one_group_and_logs_with_fewer_still_join():
    dataset = read_set(log(repeated("CI", "II")[::-1]), log(repeated("C", "C"), model="mock/b"))

    assert [each.scores[0].values for each in dataset.systems] == [[100, 0, 0, 0], [100, None, 100, None]]
    assert Resampling.of_examples(dataset.examples).groups.tolist() == [0, 0, 2, 2]


def test_another_reducer_gets_its_own_score_and_the_mean_does_not_take_the_plain_name():
    reductions = [{"scorer": "match", "reducer": "max", "samples": [{"sample_id": 1, "value": "C"}]}]
    reductions[0]["samples"].append({"sample_id": 2, "value": 0})
    best, passed = result(reducer="max", accuracy=0.5), result(reducer="pass_at_2", accuracy=0.5)

    (system,) = read_set(log(repeated("CI", "II"), best, passed, reductions=reductions)).systems

    assert means(system) == {"match:mean": 25, "match:max": 50, "match:pass_at_2:accuracy": 50}
    assert [score.values for score in system.scores] == [[100, 0, 0, 0], [100, 100, 0, 0], ()]


def test_a_metric_that_is_no_mean_is_a_score_of_the_whole_set():
    (system,) = read_set(log([sample(1, 0.25), sample(2, 0.75)], result(worst=0.25))).systems

    assert {score.name: score.whole for score in system.scores} == {"match:mean": None, "match:worst": 25}


def test_failed_samples_are_missing_and_counted_by_cause():
    samples = [sample(1, "C"), failed(2), failed(3), failed(4, "CancelledError('scope 7f')"), sample(5, "I", reply="")]

    dataset = read_set(log(samples, result(accuracy=0.5)))

    (system,) = dataset.systems
    assert (system.outputs, means(system)) == ([Output("It is 4."), None, None, None, Output("")], {"match": 50})
    assert dataset.warnings == [
        "0.eval: 3 of 5 samples failed, and count as missing outputs: RuntimeError('Rate limit') (2); cancelled (1)."
    ]


def test_where_a_failed_epoch_changes_the_weights_the_report_stands_beside_the_mean():
    samples = [*repeated("II", "C"), failed(2, epoch=2)]

    dataset = read_set(log(samples, result(accuracy=0.5)))

    assert means(dataset.systems[0]) == {"match": pytest.approx(100 / 3), "match:accuracy": 50}
    assert "differs from Inspect's own figure, match:accuracy" in dataset.warnings[1]


def test_an_unfinished_log_is_read_from_its_journal_and_a_sample_that_ran_again_counts_once():
    unfinished = log([failed(1), sample(1, "C"), sample(2, "I")], run={"dataset": {"sample_ids": [1, 2, 3]}})

    (dataset,) = read_files({"a.eval": as_eval(unfinished, is_finished=False)})

    assert means(dataset.systems[0]) == {"match": 50}
    assert dataset.warnings == [
        "a.eval: The run has not finished. The log has 2 of its 3 samples, and its scores are only of those."
    ]


def test_the_folder_of_an_eval_set_gives_the_retry_without_a_warning():
    run = {"task_id": "t1"}
    first, retry = log([sample(1, "C"), failed(2)], run=run, status="error"), log(TWO["samples"], run=run)
    files = {"z.eval": as_eval(first), "a.eval": as_eval(retry), "logs.json": as_json({"a.eval": retry})}
    files["eval-set.json"] = as_json({"eval_set_id": "s", "tasks": [run]})
    files["a.shards/1/a.eval"] = as_eval(log([sample(1, "C")]))

    (dataset,) = read_files(files)

    assert ([means(each) for each in dataset.systems], dataset.warnings) == ([{"match": 50}], [])


def test_settings_tell_systems_apart_and_arguments_that_change_the_questions_tell_sets_apart():
    def run(lang, temperature):
        plan = {"config": {"temperature": temperature, "max_connections": temperature + 1}}
        return as_eval(log([sample(1, "C", input=lang)], run={"task_args": {"lang": lang}}, plan=plan))

    sets = read_files({"a.eval": run("de", 0), "b.eval": run("de", 1), "c.eval": run("fr", 0)})

    assert {each.name: [system.name for system in each.systems] for each in sets} == {
        "sums (lang=de)": ["mock/a (temperature=0)", "mock/a (temperature=1)"],
        "sums (lang=fr)": ["mock/a"],
    }


def test_metadata_can_become_tags():
    samples = [sample(at, "C", metadata={"subject": subject}) for at, subject in enumerate(["law", "law", "art"])]

    assert [each.tags for each in read_set(log(samples)).examples] == [("law",), ("law",), ("art",)]


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("a.eval", as_eval(TWO)[:-30], "a.eval: is not a zip file, or is damaged"),
        ("a.eval", as_eval(TWO).replace(b"\x28\xb5\x2f\xfd", b"\0\0\0\0"), "header.json: cannot be read"),
        ("a.eval", as_eval(log([sample(1, input=5)])), r"samples/1_epoch_1.json: input"),
        ("a.eval", as_eval(log([])), "--no-log-samples"),
        ("a.json", as_json(TWO)[:-200], r"a.json.*line \d+.*not valid JSON"),
        ("a.json", as_json(log([sample(1), sample(1)])), "second sample with the id 1"),
        ("logs.json", as_json({"a.eval": {"eval": {"task_id": "t"}}}), "only lists"),
    ],
    ids=["cut", "damaged", "shape", "empty", "cut JSON", "twice", "manifest"],
)
def test_a_log_that_cannot_be_read_is_refused_with_the_cause(name, content, said):
    with pytest.raises(InputError, match=said):
        read_files({name: content})


def test_a_log_is_held_to_the_limits_by_its_unpacked_size(monkeypatch):
    content = as_eval(log([sample(1, events="x" * 2**20)]))
    monkeypatch.setattr(limits, "MAX_TEXT_FILE_BYTES", 2**19)

    with pytest.raises(InputError, match=r"samples/1_epoch_1\.json: is larger than"):
        read_files({"a.eval": content})


def test_only_one_sample_is_in_memory_at_a_time():
    content = as_eval(log([sample(at, "C", events="x" * 2**19) for at in range(40)]))
    read_set(TWO)
    tracemalloc.start()
    try:
        read_files({"a.eval": content})
        assert tracemalloc.get_traced_memory()[1] < 10 * 2**19
    finally:
        tracemalloc.stop()
