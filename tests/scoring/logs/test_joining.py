"""How the logs of several models and runs become sets, by each way of handing them over."""

import pytest

from scoring.errors import InputError
from scoring.evaluation.datasets import score_dataset
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions
from scoring.formats.reading import Handed, read
from tests.fixtures.files import flat_set, tree, write_folder, zipped
from tests.fixtures.lm_eval import TIME, Task, generated, run, sums
from tests.fixtures.reading import read_tree

LATER = "2025-03-02T09-30-00.000001"
QWEN = "ollama/qwen2.5:0.5b"


def one(files, **options):
    (dataset,) = read_tree(tree(files), ReadOptions(**options))
    return dataset


def values(dataset):
    return {system.name: system.scores[0].values for system in dataset.systems}


def named(*paths):
    return read(Handed(predictions=[InputFile.from_path(path) for path in paths]), ReadOptions()).sets


def test_logs_join_on_ids_in_any_order_and_a_shorter_one_is_partial():
    dataset = one(run("a", {"sums": sums({0}, 2)}) | run(QWEN, {"sums": Task(sums({1, 2}, 3).lines[::-1])}))

    assert values(dataset) == {"a": [100, 0, None], QWEN: [0, 100, 100]}
    assert (dataset.systems[0].outputs[2], dataset.warnings) == (None, [])
    assert list(score_dataset(dataset, 1).to_json()["partial"]) == ["a"]


def test_a_log_with_one_other_prompt_among_the_same_ones_is_refused():
    other = sums({0})
    other.lines[3]["arguments"]["gen_args_0"]["arg_0"] = "What is 9 + 9?"

    with pytest.raises(InputError, match="another input for the example 3"):
        one(run("a", {"sums": sums({0})}) | run("b", {"sums": other}))


def test_shares_show_two_decimals_and_a_whole_score_is_not_signed_as_a_mean():
    task = Task([generated(at, "x", acc=float(at == 0), f1=[0, 1]) for at in range(12)], reported={"f1,none": 0.5})

    report = score_dataset(one(run("a", {"t": task})), 1)

    assert [measure.decimals for measure in report.measures] == [2, 2]
    assert report.to_json()["signatures"]["f1"] == "outside:f1|level:set|better:higher"


def test_no_text_metric_is_added_unless_it_is_asked_for():
    files = run("a", {"sums": sums({0}, 2)})

    assert score_dataset(one(files), 1).to_json()["systems"] == {"a": {"acc": 50}}
    assert score_dataset(one(files, metrics=("chrf",)), 1).to_json()["systems"]["a"].keys() == {"acc", "chrf"}


def test_the_same_id_with_another_input_is_refused_by_name():
    other = sums({0})
    other.lines[4]["doc"]["question"] = "What is 2 + 2?"

    with pytest.raises(InputError, match=r"b/samples_sums.*line 5: .* example 4 of sums than a/samples_sums"):
        one(run("a", {"sums": sums({0})}) | run("b", {"sums": other}))


@pytest.mark.parametrize(
    ("template", "warnings"), [("<s>", []), (None, ["b had other prompts than the set shows: 6, first at id 0."])]
)
def test_other_prompts_for_the_same_documents_join(template, warnings):
    other = run("b", {"sums": sums({0}, prompt="<s>{} + 1 =")}, chat_template=template)

    dataset = one(run("a", {"sums": sums({0})}) | other)

    assert (list(values(dataset)), dataset.warnings) == (["a", "b"], warnings)


def test_a_score_is_a_share_for_all_models_or_for_none():
    def steps(model, count):
        return run(model, {"t": Task([generated(0, "x", steps=count)])})

    assert values(one(steps("a", 1) | steps("b", 0.5))) == {"a": [100], "b": [50]}
    assert values(one(steps("a", 1) | steps("b", 3))) == {"a": [1], "b": [3]}


def test_of_two_runs_in_a_folder_the_newest_is_read_and_the_other_is_named():
    dataset = one(run("a", {"sums": sums({1}, 2)}, LATER) | run("a", {"sums": sums({0}, 2)}))

    assert values(dataset) == {"a": [0, 100]}
    assert f"Not read: a/samples_sums_{TIME}.jsonl" in dataset.warnings[0]


def test_runs_with_other_settings_are_systems_of_their_own():
    later = run("a", {"sums": sums({1}, 2)}, LATER, **{"n-shot": {"sums": 5}})

    assert values(one(run("a", {"sums": sums({0}, 2)}) | later)) == {"a (shots=0)": [100, 0], "a (shots=5)": [0, 100]}


def test_runs_that_are_named_one_by_one_are_all_kept(tmp_path):
    write_folder(tmp_path, run("org/a", {"sums": sums({1}, 2)}, LATER) | run("org/a", {"sums": sums({0}, 2)}))

    (dataset,) = named(*tmp_path.glob("*/samples_*"))

    assert values(dataset) == {"org/a": [0, 100], "org/a (2025-03-01 10:00:00)": [100, 0]}


def test_a_single_file_brings_the_rest_of_its_run(tmp_path):
    write_folder(tmp_path, run(QWEN, {"sums": sums({0}), "more_sums": sums({1})}))
    (samples,), (results,) = tmp_path.glob("*/samples_sums*"), tmp_path.glob("*/results*")

    (dataset,) = read(Handed(InputFile.from_path(samples)), ReadOptions()).sets

    assert (dataset.name, list(values(dataset)), dataset.warnings) == ("sums", [QWEN], [])
    assert [each.name for each in named(results)] == ["more_sums", "sums"]


def test_outputs_may_be_a_folder_or_a_zip_for_each_model(tmp_path):
    write_folder(tmp_path, run("a", {"sums": sums({0}, 2)}) | {"b.zip": zipped(run("b", {"sums": sums({1}, 2)}))})

    (dataset,) = named(tmp_path / "a", tmp_path / "b.zip")

    assert values(dataset) == {"a": [100, 0], "b": [0, 100]}


def test_logs_beside_other_sets_are_sets_too():
    assert [each.name for each in read_tree(tree(flat_set() | run("a", {"sums": sums({0})})), ReadOptions())] == [
        "ferry",
        "sums",
    ]


def test_two_harnesses_with_a_task_of_one_name_get_a_set_each(shared_data):
    paths = [*(shared_data / "llm" / "lm-eval").glob("*/*"), *(shared_data / "llm" / "inspect").glob("sums_*")]

    datasets = read_tree(tree({path.name: path.read_bytes() for path in paths}), ReadOptions())

    assert {each.name: len(each.systems) for each in datasets} == {"capitals": 2, "sums-inspect": 2, "sums-lm-eval": 2}


def test_samples_are_a_table_to_whoever_names_their_columns():
    file = InputFile.from_bytes("t.jsonl", run("a", {"t": sums({0}, 2)})[f"a/samples_t_{TIME}.jsonl"].encode())

    (dataset,) = read(Handed(file), ReadOptions(columns="src=doc.subject,ref=target,pred=resps.0.0,skip=doc")).sets

    assert [example.sources for example in dataset.examples] == [("addition",), ("doubling",)]
