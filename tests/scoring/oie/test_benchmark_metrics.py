"""CaRB, OIE2016 and BenchIE beyond the published figures, and rescoring a few sentences."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring import registry
from scoring.data import Example, Output
from scoring.metric import Gold, Metric, Statistics
from scoring.oie import curves
from scoring.oie.tuples import output_of, relation_of
from tests.fixtures.tiers import cases
from tests.scoring.oie.helpers import read_outputs, read_set, scores, statistics

phrases = st.lists(st.sampled_from("xyz"), min_size=1, max_size=3).map(" ".join)
confidences = st.sampled_from([-2, 0.1, 0.5, 0.9])
triples = st.builds(lambda texts, c: relation_of(*texts, confidence=c), st.tuples(*[phrases] * 3), confidences)
sides = st.lists(triples, max_size=4)
sentences = st.lists(st.tuples(sides, sides), min_size=1, max_size=4)


def split(pairs):
    examples = [Example((f"Sentence {n}",), relations=tuple(gold)) for n, (gold, _) in enumerate(pairs)]
    return examples, [output_of(system) for _, system in pairs]


def overlap(gold, system):
    ours, theirs = ([Counter(part.text.split()) for part in (r.predicate, *r.arguments)] for r in (gold, system))
    common = [(a & b).total() for a, b in zip(ours, theirs, strict=True)]
    return [sum(common) / sum(bag.total() for bag in bags) if common[0] else 0 for bags in (theirs, ours)]


@given(st.lists(triples, min_size=1, max_size=5), st.lists(triples, min_size=1, max_size=6))
def test_carb_curve_equals_scoring_each_threshold_from_scratch(gold, system):
    points = curves.curve(statistics("carb", *split([(gold, system)])))

    assert points.thresholds.tolist() == sorted({each.extra["confidence"] for each in system})
    for threshold, precision, recall in zip(points.thresholds, points.precision, points.recall, strict=True):
        kept = [each for each in system if each.extra["confidence"] >= threshold]
        free = sorted((-overlap(g, s)[0], i, j) for (i, g), (j, s) in product(enumerate(gold), enumerate(kept)))
        total = 0
        while free:
            cost, i, j = free[0]
            total -= cost
            free = [pair for pair in free if pair[1] != i and pair[2] != j]
        assert precision == pytest.approx(100 * total / len(kept))
        assert recall == pytest.approx(100 * np.mean([max(overlap(g, s)[1] for s in kept) for g in gold]))


@pytest.mark.parametrize("metric", ["carb", "oie2016"])
@settings(max_examples=cases(40))
@given(pairs=sentences)
def test_the_curve_of_a_slice_is_that_of_its_sentences_alone(metric, pairs):
    mask = np.arange(len(pairs)) % 2 == 0

    sliced = curves.curve(statistics(metric, *split(pairs)), mask)

    alone = curves.curve(statistics(metric, *split(pairs[::2])))
    for name in ("thresholds", "precision", "recall"):
        assert getattr(sliced, name) == pytest.approx(getattr(alone, name))


@pytest.mark.parametrize("name", ["exact", "containment", "relaxed", "carb", "oie2016", "benchie"])
@settings(max_examples=cases(25))
@given(pairs=sentences, data=st.data())
def test_rescoring_some_sentences_equals_a_full_rescore(name, pairs, data):
    metric = registry.create_metric(name)
    stored = statistics(name, *split(pairs))
    positions = data.draw(st.lists(st.integers(0, len(pairs) - 1), unique=True))
    examples, outputs = split(pairs)
    for position in positions:
        examples[position] = replace(examples[position], relations=tuple(data.draw(sides)))
        outputs[position] = data.draw(st.sampled_from([outputs[position], None]))

    spliced = metric.rescore(stored, positions, Gold([examples[n] for n in positions]), [outputs[n] for n in positions])

    full = statistics(name, examples, outputs)
    np.testing.assert_equal(vars(spliced), vars(full))


def test_a_gold_edit_moves_the_threshold_of_the_other_sentences():
    sure, unsure = relation_of("x", "x", "x", confidence=0.9), relation_of("y", "y", "y", confidence=0.1)
    examples, outputs = split([([sure], [sure, unsure]), ([sure], [unsure])])
    stored = statistics("carb", examples, outputs)
    edited = replace(examples[1], relations=(unsure,))

    spliced = registry.create_metric("carb").rescore(stored, [1], Gold([edited]), outputs[1:])

    assert (curves.best_threshold(stored), curves.best_threshold(spliced)) == (0.9, 0.1)
    assert (stored.rows[0].tolist(), spliced.rows[0].tolist()) == ([1, 1, 1, 1], [1, 2, 1, 1])


@dataclass(frozen=True, kw_only=True)
class Length(Metric):
    name = "length"
    measures = ()

    def statistics(self, gold, outputs, threads=1):
        return Statistics.complete(np.array([[len(output.text)] for output in outputs]))

    def signature(self, gold):
        return ""


class LengthAlone(Length):
    scores_examples_alone = True


def test_by_default_rescoring_replaces_the_rows():
    stored = Statistics.complete(np.array([[1], [2], [3]]))

    spliced = LengthAlone().rescore(stored, [2, 0], Gold([Example()] * 2), [Output("seven.."), None])

    assert (spliced.rows.ravel().tolist(), spliced.covered.tolist()) == ([0, 2, 7], [False, True, True])
    assert stored.rows.ravel().tolist() == [1, 2, 3]


def test_a_metric_that_makes_no_promise_refuses_to_rescore():
    with pytest.raises(NotImplementedError):
        Length().rescore(Statistics.complete(np.ones((1, 1))), [0], Gold([Example()]), [Output()])


def totals(metric, gold, system, **options):
    examples = read_set(gold, **options).examples
    return statistics(metric, examples, read_outputs(system, examples).outputs).rows.sum(axis=0).tolist()


SOLD = "Ann sold it .\tsold\tAnn\tit\n"


def test_carb_minds_the_case_of_a_sentence_but_the_strategies_do_not():
    system = "ann sold it .\t1\tsold\tAnn\tit\n"

    assert totals("carb", SOLD, system, gold_format="carb") == [0, 0, 0, 1]
    assert totals("exact", SOLD, system, gold_format="carb")[:3] == [1, 0, 0]


def test_carb_ignores_a_currency_sign_in_a_sentence_but_the_strategies_do_not():
    system = "Ann sold it $\t1\tsold\tAnn\tit\n"

    assert totals("carb", SOLD, system, gold_format="carb") == [1, 1, 1, 1]
    assert totals("exact", SOLD, system, gold_format="carb")[:3] == [0, 0, 1]


def test_of_two_spellings_in_a_system_file_carb_keeps_the_later():
    system = "Ann sold it .\t1\tsold\tAnn\tit\nAnn sold it\t1\tate\tAnn\tit\nAnn sold it .\t1\tsold\tAnn\tit\n"

    assert totals("carb", SOLD, system, gold_format="carb") == [0, 1, 0, 1]


def test_of_two_spellings_in_the_gold_carb_keeps_the_later():
    gold = SOLD + SOLD + "Ann sold it !\tsold\tAnn\tit\n"

    assert totals("carb", gold, "Ann sold it .\t1\tsold\tAnn\tit\n", gold_format="carb") == [1, 1, 1, 1]


def test_tuples_outside_the_set_change_no_carb_figure():
    examples = read_set(SOLD, gold_format="carb").examples
    inside = "Ann sold it .\t0.5\tsold\tAnn\tthat\nAnn sold it .\t0.3\tsold\tAnn\tit\n"
    outside = "".join(f"Bo left .\t{confidence}\tleft\tBo\n" for confidence in (0.1, 0.4, 0.9))

    result = scores("carb", examples, read_outputs(inside + outside, examples).outputs)

    # The points are (R 1, P 1/2), (2/3, 2/3) and (0, 1); the first two tie in F1.
    assert result == pytest.approx({"f1": 200 / 3, "p": 50, "r": 100, "auc": 100 * (7 / 36 + 5 / 9)})


def test_in_oie2016_each_gold_tuple_takes_the_first_match_even_if_taken():
    gold = "Sam grows beans and peas .\tgrows\tgrows\tSam\tbeans\nSam grows beans and peas .\tgrows\tgrows\tSam\tpeas\n"
    system = "Sam grows beans and peas .\t1\tgrows\tSam\tbeans\nSam grows beans and peas .\t1\tgrows\tSam\tpeas\n"

    assert totals("oie2016", gold, system, gold_format="oie2016") == [2, 3, 2, 2]


def benchie(facts, *system):
    clusters = "".join(f"1--> Cluster {n}:\n{wordings}\n" for n, wordings in enumerate(facts, 1))
    return totals("benchie", f"sent_id:1\tA sentence .\n{clusters}", "".join(f"1\t{triple}\n" for triple in system))


@pytest.mark.parametrize(
    ("slot", "text", "correct"),
    [
        ("[the] [very old] car", "car", 1),
        ("[the] [very old] car", "the very old car", 1),
        ("[the] [very old] car", "old car", 0),
        ("[the] [very old] car", "The car", 0),
        ("Crozier[,] hall", "Crozier, hall", 1),
        ("Crozier[,] hall", "hall", 1),
        ("Crozier[,] hall", "Crozier hall", 0),
        ("[old car", "car", 1),
        ("old] car", "car", 1),
        ("old  car", "old car", 0),
        ("[car]", "", 1),
    ],
)
def test_benchie_forms(slot, text, correct):
    assert benchie([f"Ann --> sold --> {slot}"], f"Ann\tsold\t{text}") == [correct, 1 - correct, 1 - correct]


def test_benchie_counts_a_repeated_fact_as_nothing_and_every_false_triple():
    facts = ["Ann --> sold --> [the] car", "Ann --> is --> rich", ""]

    assert benchie(facts, "Ann\tsold\tcar", "Ann\tsold\tthe car", "Bo\tis\there", "Bo\tis\there") == [1, 2, 2]


@pytest.mark.parametrize(("wording", "triple"), [("Ann", "Ann "), ("Ann ", "Ann")])
def test_benchie_credits_the_last_fact_when_only_trimming_makes_a_match(wording, triple):
    facts = [f"{wording} --> sold --> it", "Ann --> is --> rich"]

    assert benchie(facts, f"{triple}\tsold\tit", "Ann\tis\trich") == [1, 0, 1]


def test_two_hundred_optional_words_need_no_list_of_forms():
    assert benchie(["Ann --> said --> " + "[ha] " * 200 + "no"], "Ann\tsaid\t" + "ha " * 100 + "yes") == [0, 1, 1]
