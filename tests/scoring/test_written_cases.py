"""One small case for each built-in metric, worked out by hand from its definition. None needs the public data."""

from math import exp, log, log2, sqrt
from statistics import mean

import pytest

from scoring import registry
from scoring.data import OutsideScore
from scoring.formats.inputs import ReadOptions
from scoring.human.metrics.human import human_statistics
from scoring.metric import Gold
from scoring.outside.metrics.outside import outside_statistics
from tests.fixtures import interactive, oie
from tests.fixtures.correction import benchmark
from tests.fixtures.files import lines, tree
from tests.fixtures.reading import read_tree
from tests.scoring.comet import test_comet
from tests.scoring.human import test_model_labelled_files
from tests.scoring.judge import test_judge_metric
from tests.scoring.neural import test_bert_score, test_sentence_embeddings

# Each word is one letter and occurs once, so the n-grams of words and of characters are the same.
TEXT = {
    "set/ref_A.txt": lines(["a b c d e f g p q", "h i j k l"]),
    "set/pred_ours.txt": lines(["a b c d x", "h i j k l m n"]),
}
# For each example, the numbers of words that match, that the output has, and that the reference has.
WORDS = [(4, 5, 9), (5, 7, 5)]
# The same for the n-grams of the whole set, by order. No example has 6-grams on both sides.
NGRAMS = [(9, 12, 14), (7, 10, 12), (5, 8, 10), (3, 6, 8), (1, 4, 6)]
BREVITY = exp(1 - 14 / 12)


def f_score(precision, recall, beta=1):
    return 100 * (1 + beta**2) * precision * recall / (beta**2 * precision + recall)


def chrf(orders):
    return f_score(mean(hits / own for hits, own, _ in orders), mean(hits / wanted for hits, _, wanted in orders), 2)


def cider(hits, own, wanted):
    """All n-grams are equally rare, so their weights cancel."""
    cosines = [(hits - shorter) / sqrt((own - shorter) * (wanted - shorter)) for shorter in range(4)]
    return 10 * mean(cosines) * exp(-((own - wanted) ** 2) / (2 * 6**2))


TEXT_SCORES = {
    "bleu": 100 * BREVITY * (9 / 12 * 7 / 10 * 5 / 8 * 3 / 6) ** (1 / 4),
    "bp": 100 * BREVITY,
    "chrf": chrf(NGRAMS),
    "chrf++": chrf(NGRAMS + NGRAMS[:2]),
    "cider": mean(cider(*counts) for counts in WORDS),
    "gleu": 100 * (9 + 7 + 5 + 3) / (30 + 22),
    # The matches of each example form one chunk.
    "meteor": 100 * mean(hits / (0.9 * wanted + 0.1 * own) * (1 - 0.5 / hits**3) for hits, own, wanted in WORDS),
    # Only single words carry information, since each word has one successor.
    "nist": 9 / 12 * log2(14) * exp(log(0.5) * (log(12 / 14) / log(1.5)) ** 2),
    "ribes": 100 * mean([(4 / 5) ** 0.25 * exp(1 - 9 / 5) ** 0.1, (5 / 7) ** 0.25]),
    "rouge_1": mean([f_score(4 / 5, 4 / 9), f_score(5 / 7, 1)]),
    "rouge_2": mean([f_score(3 / 4, 3 / 8), f_score(4 / 6, 1)]),
    "rouge_l": mean([f_score(4 / 5, 4 / 9), f_score(5 / 7, 1)]),
    "rouge_lsum": mean([f_score(4 / 5, 4 / 9), f_score(5 / 7, 1)]),
    "exact_match": 0,
    # "a" is an article.
    "token_f1": mean([f_score(3 / 4, 3 / 8), f_score(5 / 7, 1)]),
    "ter": 100 * 7 / 14,
    "wer": 100 * 7 / 14,
    "wer_ins": 100 * 2 / 14,
    "wer_del": 100 * 4 / 14,
    "wer_sub": 100 * 1 / 14,
    "cer": 100 * (9 + 4) / (17 + 9),
}

# The first tuple is exact, the second holds its gold, and the third has a word of the predicate in its object.
TUPLES = {
    "set/gold.carb.tsv": oie.tabbed(oie.GOLD),
    "set/systems/ours.tabbed.txt": oie.tabbed(
        [
            (oie.LEFT, "1", "left", "Cy", "town"),
            (oie.SOLD, "1", "sold", "Ann", "the car and bought"),
            (oie.TURNED, "1", "turned", "Bo", "off the radio"),
        ]
    ),
}
TUPLE_SCORES = {
    "exact": f_score(1 / 3, 1 / 4),
    "containment": f_score(2 / 3, 2 / 4),
    "relaxed": f_score(3 / 3, 3 / 4),
    "oie2016": f_score(3 / 3, 3 / 4),
    "carb": f_score((1 + 4 / 6 + 4 / 5) / 3, (1 + 1 + 4 / 5) / 4),
}
FACTS = {
    "set/gold.txt": f"sent_id:1\t{oie.SOLD}\n1--> Cluster 1:\nAnn --> sold --> [the] car\n"
    "1--> Cluster 2:\nAnn --> bought --> [a] bike\n",
    "set/systems/ours.benchie.txt": lines(["1\tAnn\tsold\tcar", "1\tAnn\tsold\ta bike", "1\tthe car\tbought\ta bike"]),
}

# One space is rightly deleted and one wrongly. One is rightly inserted, and two are missed.
SPACES = benchmark(
    "wsc/set",
    ["Th is one", "isit so nice", "go home", "noexithere"],
    ["This one", "is it so nice", "go home", "no exit here"],
    ours=["This one", "is it sonice", "go home", "noexithere"],
)
SPACE_SCORES = {
    "micro_f1": f_score(2 / 3, 2 / 4),
    "insertions": f_score(1, 1 / 3),
    "deletions": f_score(1 / 2, 1),
    "sequence_f1": mean([100, f_score(1 / 2, 1), 100, 0]),
    "sequence_accuracy": 100 * 2 / 4,
}
TYPED = ["a tset here", "teh boat"]
SPELLING = benchmark("sec/set", TYPED, ["a test here", "the boat"], ours=["a text here", "the boat"])
FLAGS = benchmark("sedw/set", TYPED, ["0 1 0", "1 0"], ours=["1 1 0", "1 0"])

# Each query retrieves d1 to d12 in that order. These are its relevant ranks, with their grades.
GRADES = [{2: 2, 7: 1, 12: 1}, {1: 1}, {7: 1}, {11: 1}]
RANKS = {
    "set/gold.qrels": lines(f"q{at} 0 d{rank} {grade}" for at, own in enumerate(GRADES) for rank, grade in own.items()),
    "set/ours.run": lines(f"q{at} Q0 d{rank} {rank} {20 - rank} ours" for at in range(4) for rank in range(1, 13)),
}


def ndcg(cut):
    def gain(grades):
        return sum(grade / log2(rank + 1) for rank, grade in grades if rank <= cut)

    return 100 * mean(gain(own.items()) / gain(enumerate(sorted(own.values(), reverse=True), 1)) for own in GRADES)


RANK_SCORES = {
    "mrr@10": 100 * mean([1 / 2, 1, 1 / 7, 0]),
    "mrr": 100 * mean([1 / 2, 1, 1 / 7, 1 / 11]),
    "mean_rank": mean([2, 1, 7, 11]),
    "r@1": 25,
    "r@5": 50,
    "r@10": 75,
    "map": 100 * mean([(1 / 2 + 2 / 7 + 3 / 12) / 3, 1, 1 / 7, 1 / 11]),
    "recall_5": 100 * mean([1 / 3, 1, 0, 0]),
    "recall_10": 100 * mean([2 / 3, 1, 1, 0]),
    "ndcg": ndcg(12),
    "ndcg_cut_5": ndcg(5),
    "ndcg_cut_10": ndcg(10),
}

# Of "the dog sleeps", both variants miss the word "dog", and only the first of its characters.
OFFERS = dict.fromkeys(["adapted", "unadapted"], ("the cat sleeps", "the dog sleeps"))
TYPING = {"set/events.jsonl": interactive.as_jsonl(interactive.segment(1, "the dog sleeps", **OFFERS))}

CASES = {
    name: (files, score)
    for files, scores in [
        (TEXT, TEXT_SCORES),
        (TUPLES, TUPLE_SCORES),
        (FACTS, {"benchie": f_score(1 / 3, 1 / 2)}),
        (SPACES, SPACE_SCORES),
        (SPELLING, {"mned": mean([1 / 11, 0])}),
        (FLAGS, {"binary_f1": f_score(2 / 3, 1), "word_accuracy": 100 * 4 / 5}),
        (RANKS, RANK_SCORES),
        (TYPING, {"wpa": 100 * 2 / 3, "cpa": 100 * 11 / 12}),
    ]
    for name, score in scores.items()
}
# With synonyms, METEOR would need WordNet.
OPTIONS = {"meteor": {"synonyms": False}}


@pytest.mark.parametrize("name", CASES)
def test_a_metric_gives_the_score_that_was_worked_out_by_hand(name):
    files, expected = CASES[name]
    (dataset,) = read_tree(tree(files), ReadOptions())
    metric = registry.create_metric(name, **OPTIONS.get(name, {}))

    statistics = metric.evaluate(Gold(dataset.examples), dataset.systems[0].outputs)

    assert metric.measures[0].score(statistics) == pytest.approx(expected)


def test_a_human_score_is_the_mean_of_the_rated_examples():
    assert registry.create_metric("human").measures[0].score(human_statistics({0: 5, 3: 1}, examples=4)) == 3


def test_an_outside_score_is_the_mean_of_the_given_values():
    matrix = outside_statistics(OutsideScore("COMET", [0.5, None, 0.0, 1.0]), examples=4)

    assert registry.create_metric("outside").measures[0].score(matrix) == 0.5


# These score no files, or need a model, so each has a written case in a test of its own.
OWN_TESTS = {
    "human": test_a_human_score_is_the_mean_of_the_rated_examples,
    "model_labelled": test_model_labelled_files.test_either_mark_is_enough,
    "outside": test_an_outside_score_is_the_mean_of_the_given_values,
    "bert_score": test_bert_score.test_every_sentence_has_the_precision_recall_and_f1_of_bert_score,
    "embedding": (
        test_sentence_embeddings.test_embedding_is_the_best_cosine_of_mean_pooled_states_under_the_name_of_its_model
    ),
    "judge": test_judge_metric.test_the_score_is_the_mean_of_the_examples_that_the_judge_scored,
    "comet": test_comet.test_all_systems_are_scored_in_one_call_on_the_models_own_scale,
    "laser": test_sentence_embeddings.test_laser_normalises_and_pools_as_published,
}


def test_every_built_in_metric_has_a_written_case():
    built_in = [name for name, metric in registry.metrics().items() if metric.__module__.startswith("scoring.")]
    assert sorted([*CASES, *OWN_TESTS]) == sorted(built_in)
