"""The output folder of lm-evaluation-harness: what is shown of each type of task, and that scores equal its report."""

import json
import math

import pytest

from scoring.errors import InputError
from scoring.evaluation.datasets import score_dataset
from scoring.formats.files import Tree
from scoring.formats.inputs import ReadOptions
from scoring.formats.messages import turns_of
from tests.fixtures.files import tree
from tests.fixtures.lm_eval import TIME, Task, chosen, generated, jsonl, line, results, run, sums, weighed
from tests.fixtures.reading import read_tree


def read(files):
    return {dataset.name: dataset for dataset in read_tree(tree(files), ReadOptions())}


def one(lines, config=None, reported=None, **more):
    return read(run("org/m", {"t": Task(lines, config or {}, reported or {})}, **more))["t"]


def scores(dataset):
    """The values of each score of the first system, or its one value for the whole set."""
    return {each.name: each.values or each.whole for each in dataset.systems[0].scores}


def test_the_public_logs_give_the_figures_that_the_harness_reported(shared_data):
    expected = json.loads((shared_data / "llm" / "expected.json").read_text())["lm-eval"]

    datasets = read_tree(Tree.from_path(shared_data / "llm" / "lm-eval"), ReadOptions())

    found = {each.name: score_dataset(each, 1).to_json()["systems"] for each in datasets}
    assert found == {task: {name: pytest.approx(own) for name, own in expected[task].items()} for task in expected}
    assert [each.warnings for each in datasets] == [[], []]


def test_an_example_with_a_line_per_filter_is_one_example_with_a_score_per_filter():
    dataset = one(
        [
            generated(0, "2, or 5", 5, filter="first", filtered=["2"], exact_match=0.0),
            generated(1, "7", 7, filter="first", exact_match=1.0),
            generated(0, "2, or 5", 5, filter="last", filtered=["5"], exact_match=1.0),
            generated(1, "7", 7, filter="last", exact_match=1.0),
        ]
    )

    (system,) = dataset.systems
    assert [output.text for output in system.outputs] == ["2, or 5", "7"]
    assert scores(dataset) == {"exact_match:first": [0, 100], "exact_match:last": [100, 100]}
    assert system.scores[1].reasons == ["Taken from the reply: 5", ""]


def test_of_repeated_replies_the_first_is_shown_and_the_vote_is_the_reason():
    (system,) = one([generated(0, ["4", "5", "5"], 5, filter="vote", filtered=["5"], acc=1.0)]).systems

    assert (system.outputs[0].text, system.scores[0].reasons) == ("4", ["Taken from 3 replies: 5"])


@pytest.mark.parametrize(
    ("target", "doc", "config", "references"),
    [
        (["Oslo", "Christiania"], None, {}, ("Oslo", "Christiania")),
        ([3, 1, 2], None, {}, ("[3, 1, 2]",)),
        ("['a']", {"code": "['a']"}, {}, ("['a']",)),
        (1, None, {"doc_to_choice": ["no", "yes"]}, ("yes",)),
        (0, None, {"doc_to_target": 0}, ()),
    ],
)
def test_the_target_of_a_written_answer_gives_its_references(target, doc, config, references):
    assert one([generated(0, "x", target, doc=doc, acc=0.0)], config).examples[0].references == references


@pytest.mark.parametrize(
    ("target", "acc", "right"),
    [(2, 0, ["Oslo"]), ("Oslo", 0, ["Oslo"]), ("C", 0, ["Oslo"]), ("(B)", 1, ["Lima"]), ([1, 2], 1, ["Lima", "Oslo"])],
)
def test_multiple_choice_shows_the_chosen_and_the_right_choice_as_text(target, acc, right):
    dataset = one([chosen(0, {"Rome": -3.0, "Lima": -1.0, "Oslo": -2.0}, target, acc=acc)])

    (example,), (output,) = dataset.examples, dataset.systems[0].outputs
    assert (example.facts["choices"], list(example.references)) == (["Rome", "Lima", "Oslo"], right)
    assert (output.text, output.data) == ("Lima", {"chosen": [1], "loglikelihoods": [-3, -1, -2]})


@pytest.mark.parametrize(("acc", "right"), [(1.0, "1"), (0.0, "2")])
def test_a_target_that_may_be_an_index_or_a_choice_is_read_as_the_score_implies(acc, right):
    assert one([chosen(0, {"1": -1, "2": -2}, 1, acc=acc)]).examples[0].references == (right,)


def test_more_than_ten_choices_keep_their_order_when_the_keys_were_sorted():
    files = run("m", {"t": Task([sample := chosen(0, {f"c{at}": -1 - at for at in range(12)}, 11, acc=0.0)])})
    files[f"m/samples_t_{TIME}.jsonl"] = json.dumps(sample, sort_keys=True)

    assert read(files)["t"].examples[0].references == ("c11",)


def test_an_accuracy_that_takes_another_choice_says_which():
    weights = {"no": -2.0, "certainly": -3.0}

    both = one([chosen(0, weights, 1, acc=0.0, acc_norm=1.0)]).systems[0]
    alone = one([chosen(0, weights, 1, acc_norm=1.0)]).systems[0]

    assert (both.outputs[0].text, alone.outputs[0].text) == ("no", "certainly")
    assert [each.reasons for each in both.scores] == [[], ["Chosen by likelihood per character: certainly"]]


def test_the_requests_without_a_prompt_for_mutual_information_are_no_choices():
    requests = [weighed("Q", " a", -1), weighed("Q", " b", -2), weighed("", " a", -1), weighed("", " b", -9)]

    dataset = one([line(0, {"q": "Q"}, 1, requests, acc=0.0, acc_mutual_info=1.0)])

    assert dataset.examples[0].facts["choices"] == ["a", "b"]
    assert dataset.systems[0].scores[1].reasons == ["Chosen by mutual information: b"]


def test_choices_within_the_prompt_show_as_a_blank():
    requests = [weighed("It fell because Tim", " slipped.", -1), weighed("It fell because Tom", " slipped.", -2)]

    dataset = one([line(0, {"answer": "2"}, "slipped.", requests, acc=0.0)])

    assert (dataset.examples[0].sources, dataset.examples[0].references) == (("It fell because _ slipped.",), ("Tom",))
    assert dataset.systems[0].outputs[0].text == "Tim"


def test_mc2_has_all_the_choices_that_its_document_marks():
    doc = {"mc2_targets": {"choices": ["a", "b", "c"], "labels": [1, 1, 0]}}

    dataset = one([chosen(0, {"a": -1, "b": -1, "c": -1}, 0, doc, acc=2 / 3)])

    assert (dataset.examples[0].references, scores(dataset)) == (("a", "b"), {"acc": [pytest.approx(200 / 3)]})


def test_a_likelihood_that_is_no_number_is_not_stored():
    assert one([chosen(0, {"a": "-inf", "b": -1}, 1, acc=1.0)]).systems[0].outputs[0].data == {"chosen": [1]}


def test_perplexity_is_the_reported_number_and_not_the_mean_of_log_likelihoods():
    lines = [line(at, {"n": at}, " end", [weighed("The", " end", -at)], perplexity=-at, acc=0) for at in (1, 3)]

    dataset = one(lines, reported={"perplexity,none": math.exp(2)})

    assert scores(dataset) == {"perplexity": math.exp(2), "acc": [0, 0]}
    assert (dataset.systems[0].scores[1].higher_is_better, dataset.examples[0].references) == (False, ("end",))


def test_a_rolling_task_has_its_text_as_the_source_and_a_score_of_the_whole_set():
    lines = [line(0, {"page": "Two words"}, "Two words", [(("Two words",), ["-0.9"])], bits_per_byte=[-0.9, 9])]

    dataset = one(lines, reported={"bits_per_byte,none": 0.144})

    assert (dataset.examples[0].sources, scores(dataset)) == (("Two words",), {"bits_per_byte": 0.144})


@pytest.mark.parametrize(
    ("metric", "logged", "aggregation", "reported", "kept"),
    [
        ("f1", [[1, 1], [0, 1]], "f1", 0.5, 50),
        ("mcc", [[1, 1], [0, 1]], "matthews_corrcoef", 0.5, 0.5),
        ("sacre_bleu", [["a", "a"], ["b", "c"]], "bleu", 0.7, 0.7),
        ("inst_level_acc", [[True], [True, False]], "def flat(items): ...", 0.25, 25),
        ("grade", [0.25, 0.75], "median", 0.5, 0.5),
        ("math_verify", [False, True], "mean", 0.5, [0, 100]),
        ("f1", [0, 1], "def percent(items): ...", 50.0, [0, 100]),
        ("bleu_max", [0.5, 30.5], "mean", 15.5, [0.5, 30.5]),
        ("likelihood_diff", [0.25, 0.75], "mean", 0.5, [0.25, 0.75]),
        ("acc", [math.nan, 1.0], "nanmean", 1.0, [None, 100]),
    ],
)
def test_a_score_has_values_by_example_only_where_their_mean_was_reported(metric, logged, aggregation, reported, kept):
    lines = [generated(at, "x", **{metric: value}) for at, value in enumerate(logged)]
    config = {"metric_list": [{"metric": metric, "aggregation": aggregation}]}

    dataset = one(lines, config, {f"{metric},none": reported})

    assert (scores(dataset), dataset.warnings) == ({metric: kept}, [])


def test_a_stated_mean_that_is_not_the_reported_one_gives_way_with_a_warning():
    lines = [generated(at, "x", acc=float(at)) for at in (0, 1)]

    dataset = one(lines, {"metric_list": [{"metric": "acc", "aggregation": "mean"}]}, {"acc,none": 0.25})

    assert scores(dataset) == {"acc": 25}
    assert "the mean of acc is not the reported one" in dataset.warnings[0]


def test_a_mean_that_the_harness_reported_as_nan_is_taken_without_the_nans_and_says_so():
    dataset = one([generated(0, "x", acc=math.nan), generated(1, "x", acc=1.0)])

    assert scores(dataset) == {"acc (without NaN)": [None, 100]}
    assert "reported nan for acc" in dataset.warnings[0]


def test_a_stated_direction_is_kept_and_a_run_without_scoring_has_no_score():
    dataset = one([generated(0, "x", toxicity=0.5)], higher_is_better={"t": {"toxicity": False}})

    assert dataset.systems[0].scores[0].higher_is_better is False
    assert scores(one([generated(0, "x", bypass=None)], reported={"bypass,none": 999})) == {}


@pytest.mark.parametrize(
    ("reported", "kept"),
    [(3 / 6, {"acc": [100, 100, 100, 0, 0, 0]}), (5 / 8, {"acc": 62.5, "acc (all examples)": [100] * 3 + [0] * 3})],
)
def test_a_group_is_a_set_beside_its_subtasks(reported, kept):
    groups = {"exam": ["exam_easy", "exam_b"], "exam_easy": ["exam_a"], "unscored": ["exam"]}
    totals = {"exam": {"acc,none": reported}, "exam_easy": {"acc,none": 1.0}, "unscored": {" ": " "}}

    found = read(run("m", {"exam_a": sums({0, 1}, 2), "exam_b": sums({0}, 4)}, group_subtasks=groups, results=totals))

    assert (list(found), scores(found["exam"])) == (["exam", "exam_a", "exam_b"], kept)
    first = found["exam"].examples[0]
    assert (first.facts["id"], first.tags[:2]) == ("exam_a/0", ("exam_easy", "exam_a"))


def test_messages_for_a_chat_api_show_as_turns():
    messages = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Why?"}]

    (example,) = one([generated(0, "x", prompt=[json.dumps(messages)], acc=0.0)]).examples

    turns = [(turn.role, example.sources[0][turn.start : turn.end]) for turn in turns_of(example)]
    assert turns == [("system", "Be brief."), ("user", "Why?")]


def test_the_layout_of_the_first_versions_is_read():
    lines = [generated(0, "2, or 5", 5, filter=name, acc=acc) for name, acc in (("first", 0.0), ("last", 1.0))]
    report = results("", {"my_sums": Task(lines), "sums": Task(lines)}, config={"model_args": "pretrained=org/m,x=1"})
    old = [
        {
            "doc_id": 0,
            "doc": {},
            "target": 5,
            "arguments": [["Q", {}]],
            "resps": [["5"]],
            "filtered_resps": ["5"],
            "acc": acc,
        }
        for acc in (0.0, 1.0)
    ]

    found = read(
        {"results.json": json.dumps(report), "pretrained__org__m,x__1_my_sums.jsonl": json.dumps(old, indent=2)}
    )

    dataset = found["my_sums"]
    assert (dataset.systems[0].name, dataset.examples[0].references) == ("org/m", ("5",))
    assert scores(dataset) == {"acc:first": [0], "acc:last": [100]}


def test_results_that_were_saved_from_python_hold_their_samples():
    task = sums({0}, 2)

    found = read({"out.json": json.dumps(results("m", {"t": task}, samples={"t": task.lines}))})

    assert scores(found["t"]) == {"acc": [100, 0]}


def test_samples_without_their_results_keep_only_what_is_plainly_a_mean_and_say_so():
    lines = [generated(0, "x", acc=1.0, perplexity=-2.0, bleu=["a", "b"])]

    dataset = read({f"org__m/samples_gsm8k_cot_{TIME}.jsonl": jsonl(lines)})["gsm8k_cot"]

    assert (dataset.systems[0].name, scores(dataset)) == ("org/m", {"acc": [100]})
    assert "without its results file" in dataset.warnings[0]


def test_results_without_samples_say_how_to_get_them():
    files = {f"other/results_{TIME}.json": json.dumps(results("other", {"sums": sums({0})}))}

    with pytest.raises(InputError, match=r"other/results_.*--log_samples"):
        read(files)
    assert "--log_samples" in read(files | run("m", {"sums": sums({0})}))["sums"].warnings[0]


def test_a_file_that_lacks_samples_is_a_partial_run_beside_a_whole_one():
    cut = run("a", {"t": sums({0})}) | {f"a/samples_t_{TIME}.jsonl": jsonl(sums({0}, 2).lines)}

    assert scores(read(cut | run("b", {"t": sums({1})}))["t"]) == {"acc": [100, 0, None, None, None, None]}


def test_a_file_that_ends_within_its_second_filter_keeps_the_reported_figure_of_that():
    lines = [generated(at, "x", filter=name, em=float(at)) for name in "ab" for at in (0, 1)]

    dataset = read(run("m", {"t": Task(lines)}) | {f"m/samples_t_{TIME}.jsonl": jsonl(lines[:3])})["t"]

    assert scores(dataset) == {"em:a": [0, 100], "em:b (logged examples)": [0, None], "em:b": 50}
    assert "has 1 of the 2 examples that were run under the filter b" in dataset.warnings[0]


def test_a_later_trial_does_not_replace_a_complete_run():
    trial = run(
        "m", {"t": sums({0}, 2)}, "2026-01-01T00-00-00", **{"n-samples": {"t": {"original": 6, "effective": 2}}}
    )

    dataset = read(run("m", {"t": sums({5})}) | trial)["t"]

    assert scores(dataset) == {"acc": [0, 0, 0, 0, 0, 100]}
    assert "the newest complete one was read" in dataset.warnings[0]


def test_a_file_that_lacks_some_of_its_samples_says_so():
    files = run("m", {"t": sums({0})}) | {f"m/samples_t_{TIME}.jsonl": jsonl(sums({0}, 2).lines)}

    dataset = read(files)["t"]

    assert scores(dataset) == {"acc (logged examples)": [100, 0], "acc": pytest.approx(100 / 6)}
    assert "has 2 of the 6 examples" in dataset.warnings[0]


def test_a_bom_crlf_and_empty_lines_change_nothing():
    files = run("m", {"t": sums({0})})
    saved = {path: "\ufeff" + text.replace("\n", "\r\n\r\n") for path, text in files.items()}

    assert (read(saved)["t"].examples, scores(read(saved)["t"])) == (
        read(files)["t"].examples,
        scores(read(files)["t"]),
    )


@pytest.mark.parametrize(
    ("last", "cause"),
    [
        ('{"doc_id": 2, "doc": {"que', "is not valid JSON"),
        ('{"doc": {}}', "has no `doc_id`"),
        ('{"doc_id": 2, "resps": []}', "lacks its `arguments`"),
        (json.dumps(sums({}).lines[0]), "has the example 0 a second time"),
    ],
)
def test_a_damaged_line_is_refused_by_its_number(last, cause):
    files = run("m", {"t": sums({0}, 2)})
    files[f"m/samples_t_{TIME}.jsonl"] += last

    with pytest.raises(InputError, match=f"samples_t_{TIME}.jsonl, line 3: {cause}"):
        read(files)
