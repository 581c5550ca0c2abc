import json
import math
import random

import pytest
import pytrec_eval

from scoring.baselines import get_baseline, with_options
from scoring.errors import InputError
from scoring.evaluation.datasets import score_dataset
from scoring.formats.files import InputFile, Tree
from scoring.formats.inputs import ReadOptions
from scoring.registry import get_kind
from tests.fixtures.files import tree
from tests.fixtures.ranking import DENSE, OTHER, OURS, dialogs, entries, folder, on_our_scales, published
from tests.fixtures.reading import read_files, read_tree


def report(files, **options):
    (dataset,) = read_tree(tree(files), ReadOptions(**options))
    return score_dataset(dataset)


def as_file(name, content):
    return InputFile.from_bytes(name, json.dumps(content).encode())


def test_every_published_value_is_reproduced(shared_data):
    datasets = read_tree(Tree.from_path(shared_data / "ranking"), ReadOptions())
    scores, expected = {each.name: score_dataset(each).scores for each in datasets}, published(shared_data)
    assert {name: set(systems) for name, systems in scores.items()} == {n: set(s) for n, s in expected.items()}
    for name, systems in expected.items():
        for system, values in systems.items():
            assert {measure: scores[name][system][measure] for measure in values} == pytest.approx(values, abs=1e-9)


def test_rounds_are_joined_by_their_keys_and_not_by_their_order():
    by_hand = {"mrr": 68.75, "r@1": 50, "r@5": 100, "r@10": 100, "mean_rank": 2, "ndcg": 58.9734}
    assert report(folder(ours=entries(OURS)[::-1])).scores["ours"] == pytest.approx(by_hand, abs=1e-4)


def test_naming_one_metric_only_puts_it_first():
    assert list(report(folder(), metrics=("ndcg",)).signatures) == ["ndcg", "mrr", "r@1", "r@5", "r@10", "mean_rank"]


def test_ndcg_is_absent_without_dense_annotations():
    assert "ndcg" not in report(folder(dense=None)).scores["ours"]


def test_asking_for_ndcg_without_dense_annotations_says_what_it_needs():
    (warning,) = report(folder(dense=None), metrics=("ndcg",)).warnings
    assert "NDCG needs dense relevance" in warning


def test_metrics_that_order_two_systems_differently_give_a_warning():
    """Only `other` ranks the one relevant candidate first. Everything else favours `ours`, or ties."""
    (warning,) = report(folder(dense=[{**DENSE[0], "gt_relevance": [0, 0, 1, 0]}])).warnings
    ours, other = warning.removeprefix("The metrics disagree about which system is better: ").split("; ")
    assert ours.replace(" (not tested)", "") == "ours leads on MRR, R@1, Mean rank"
    assert other.startswith("other leads on NDCG")


def test_metrics_that_agree_give_no_warning():
    assert report(folder(dense=[{**DENSE[0], "gt_relevance": [0, 1, 0, 0]}])).warnings == []


def test_of_many_pairs_that_swap_places_three_are_named():
    twins = {f"{name}{copy}": entries(own) for name, own in (("ours", OURS), ("other", OTHER)) for copy in "12"}
    warnings = report(folder(dense=[{**DENSE[0], "gt_relevance": [0, 0, 1, 0]}], **twins)).warnings
    assert warnings[3:] == ["They disagree about 1 more pair."]


def test_a_round_with_nothing_relevant_is_left_out_of_ndcg_with_a_word():
    found = report(
        folder(dense=[*DENSE, {"image_id": 7, "round_id": 1, "gt_relevance": [0, 0, 0, 0]}], ours=entries(OURS))
    )
    assert found.scores["ours"]["ndcg"] == pytest.approx(58.9734, abs=1e-4)
    assert found.warnings == ["NDCG leaves out 1 round in which no candidate is relevant."]


def test_a_constant_scorer_is_ranked_by_index_and_its_ties_are_reported():
    found = report(folder(flat=entries({key: [0.5] * 4 for key in OURS}, "scores")))
    assert found.scores["flat"]["mean_rank"] == (1 + 3 + 4 + 2) / 4
    assert "tied with another in 4 of 4 rounds" in found.warnings[0]


def test_higher_scores_come_first():
    scores = {key: [-math.inf if rank == 4 else 1 / rank for rank in ranks] for key, ranks in OURS.items()}
    assert report(folder(ours=entries(scores, "scores"))).scores["ours"]["mrr"] == 68.75


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"ranks": [1, 1, 1, 1]}, r"round_id 2\): .* permutation of 1 to 4. No candidate has rank 2"),
        ({"ranks": [0, 1, 2, 3]}, "They start at 0"),
        ({"ranks": [0.1, 0.7, 0.2, 0.3]}, 'under the name "scores"'),
        ({"ranks": [1, 2, 3]}, "has 3 numbers, but the round has 4"),
        ({"ranks": [True, 2, 3, 4]}, "list of numbers"),
        ({"ranks": None}, "list of numbers"),
        ({"round_id": 1}, "an earlier entry is for the same round"),
        ({"round_id": 0}, "counts from 1"),
        ({"image_id": 8}, "no such round"),
        ({"image_id": None}, '"image_id" must be a whole number'),
    ],
)
def test_an_invalid_entry_is_refused_by_its_number(change, cause):
    ranks = entries(OURS)
    ranks[1] |= change
    with pytest.raises(InputError, match=f"ours.json: entry 2.*{cause}"):
        report(folder(ours=ranks))


def test_a_file_of_ranks_in_another_shape_is_refused():
    with pytest.raises(InputError, match=r'odd.json: entry 1 .*"ranks" must be a list'):
        report(folder(ours=entries(OURS), odd=entries(OURS, "order")))


def test_a_score_of_nan_is_refused():
    with pytest.raises(InputError, match=r"entry 1 .*NaN"):
        report(folder(ours=entries({key: [math.nan, 1, 2, 3] for key in OURS}, "scores")))


def test_missing_rounds_are_refused_unless_a_subset_is_asked_for():
    files = folder(ours=entries(OURS)[:2])
    with pytest.raises(InputError, match="missing 2 of the 4 rounds, first image_id 9, round_id 1"):
        report(files)
    found = report(files, pred_format="visdial-subset")
    assert (found.covered, found.scores["ours"]["mrr"], found.scores["ours"]["ndcg"]) == ({"ours": 2}, 75, None)


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"gt_index": 0}, "place of the answer"), ({"answer_options": [0, -1, 2, 3]}, "from 0 to 3")],
)
def test_a_broken_dialog_is_refused_by_its_round(change, cause):
    gold = dialogs()
    gold["data"]["dialogs"][1]["dialog"][0] |= change
    with pytest.raises(InputError, match=rf"dialog 2 \(image_id 9\): round 1: .*{cause}"):
        report(folder(gold=gold))


def test_files_as_other_tools_save_them_score_the_same():
    ranks = [
        {**each, "image_id": str(each["image_id"]), "ranks": list(map(float, each["ranks"]))} for each in entries(OURS)
    ]
    files = {
        path: "\ufeff" + json.dumps(json.loads(text), indent=2, sort_keys=True).replace("\n", "\r\n")
        for path, text in folder(ours=ranks).items()
    }
    assert report(files).scores["ours"] == report(folder()).scores["ours"]


def test_single_files_need_no_kind_and_only_dialogs_take_dense_relevance():
    dense = [as_file("dense.json", DENSE)]
    assert read_files("", ReadOptions(), gold=[as_file("talks.json", dialogs())], dense=dense).kind == "ranking"
    with pytest.raises(InputError, match="kind generation does not have"):
        read_files("", ReadOptions(), gold=[InputFile.from_bytes("ref.txt", b"hello\n")], dense=dense)


@pytest.mark.parametrize("seed", range(5))
def test_random_runs_with_ties_score_as_in_trec_eval(seed):
    chance = random.Random(seed)
    names = [f"{letter}{number}" for letter in "dDé" for number in range(12)]
    qrels = {f"q{q}": {name: chance.choice([-1, 0, 0, 1, 2, 3]) for name in chance.sample(names, 8)} for q in range(30)}
    values = [1.0, 1.00000001, 0.5, -2.0, 1e-3, 7.25]
    run = {q: {name: chance.choice(values) for name in chance.sample(names, chance.randint(1, 30))} for q in qrels}
    files = {
        "qrels.txt": "\ufeff" + "".join(f"{q}\t0\t{d}\t{grade}\r\n" for q in qrels for d, grade in qrels[q].items()),
        "runs/ours.txt": "".join(f"{q} Q0 {d} 1 {score!r} t\n\n" for q in run for d, score in run[q].items()),
    }
    measures = {"recip_rank", "map", "ndcg", "ndcg_cut.5,10", "recall.5,10", "success.1,5,10"}
    # pytrec_eval keeps scores in single precision, so it gets whole numbers that are in the same order.
    spread = {q: {name: sorted(values).index(score) for name, score in own.items()} for q, own in run.items()}
    rows = list(pytrec_eval.RelevanceEvaluator(qrels, measures).evaluate(spread).values())
    expected = on_our_scales({name: sum(row[name] for row in rows) / len(qrels) for name in rows[0]})
    ours = report(files).scores["ours"]
    assert {name: ours[name] for name in expected} == pytest.approx(expected, abs=1e-9)


def test_mean_rank_is_undefined_for_a_run_in_which_a_query_finds_nothing():
    files = {"a.qrels": "1 0 x 1\n2 0 y 1\n", "all.run": "1 Q0 z 1 2 t\n1 Q0 x 2 1 t\n2 Q0 y 1 1 t\n"}
    found = report({**files, "half.run": "1 Q0 x 1 1 t\n"})
    assert (found.scores["all"]["mean_rank"], found.scores["half"]["mean_rank"]) == (1.5, None)
    assert found.scores["half"]["mrr"] == 50
    assert "1 of the 2 judged queries" in found.warnings[0]


@pytest.mark.parametrize(
    ("run", "cause"),
    [
        ("1 Q0 x 1 1 t\n1 Q0 x 2 0 t\n", "line 2: an earlier line ranks x"),
        ("1 Q0 x 1 nan t\n", "line 1: the score must be a number"),
        ("1 Q0 x 1 0,5 t\n", "line 1: the score must be a number"),
        ("1 Q0 x 1 1\n", "line 1: has 5 fields"),
        ("1 Q0 x 1 1 t\n1 Q0 my doc 2 0.5 t\n", "line 2: has 7 fields"),
        ("2 Q0 x 1 1 t\n", "none of the judged queries"),
    ],
)
def test_a_broken_run_is_refused_by_its_line(run, cause):
    with pytest.raises(InputError, match=cause):
        report({"a.qrels": "1 0 x 1\n", "ours.run": run})


def first_answers(name, examples, **options):
    return [each.text for each in with_options(get_baseline(name), options, local=True).run(examples).outputs]


def test_answer_frequency_never_counts_the_dialog_that_it_ranks_for():
    examples = report(folder()).dataset.examples
    assert first_answers("answer-frequency", examples) == ["no", "no", "yes", "yes"]


def test_nearest_questions_answers_as_the_training_dialogs_answer_like_questions():
    train = dialogs()
    train["data"]["questions"] = ["sunny today", "what color", "who sits there", "awake"]
    for dialog in train["data"]["dialogs"]:
        dialog["image_id"] += 100
    found = first_answers("nearest-questions", report(folder()).dataset.examples, train=as_file("train.json", train))
    assert found == ["yes", "red", "two <b>cats</b>", "no"]


def test_the_test_split_cannot_be_scored_but_a_baseline_writes_its_submission():
    hidden = dialogs()
    for dialog in hidden["data"]["dialogs"]:
        first, last = dialog["dialog"]
        del first["answer_options"], first["gt_index"], last["answer"], last["gt_index"]
    with pytest.raises(InputError, match="test split"):
        report(folder(gold=hidden))
    examples = get_kind("ranking").files.read_inputs(as_file("test.json", hidden), ReadOptions())
    baseline = with_options(get_baseline("answer-frequency"), {"train": as_file("train.json", dialogs())}, local=True)
    written = json.loads("".join(baseline.lines(examples, baseline.run(examples).outputs)))
    assert written == entries({(7, 2): [3, 1, 4, 2], (9, 2): [1, 3, 2, 4]})
