from dataclasses import asdict

import pytest

from scoring import registry
from scoring.human.agreement import agreement, class_confusion, disagreements, unanimous_spans
from scoring.human.metrics.human import Human, human_statistics
from scoring.human.ratings import ErrorSpan, Item, Rating
from scoring.human.scores import given_score, item_scores, z_scored
from scoring.human.weights import MQM_WEIGHTS
from scoring.stats.bootstrap import Bootstrap


def span(start, end, path="Other", severity="major"):
    return ErrorSpan((path,), severity, start=start, end=end)


def rating(rater, *spans, example=0, score=None):
    return Rating(Item("A", example), rater, spans, score)


@pytest.mark.parametrize(
    ("classes", "severity", "weight"),
    [
        (("Fluency/Punctuation",), "Minor", 0.1),
        (("Fluency/Punctuation",), "major", 5),
        (("Accuracy/Source language fragment",), "critical", 5),
        (("source_issue",), "major", 0),
        (("Accuracy/Creative_Reinterpretation",), "major", 0),
        (("Non-translation!",), "minor", 25),
        (("Non-translation!",), "neutral", 0),
        (("Source issue", "Other"), "minor", 1),
        ((), "major", 5),
    ],
)
def test_the_first_rule_that_fits_gives_the_weight(classes, severity, weight):
    assert MQM_WEIGHTS.of_span(ErrorSpan(classes, severity)) == weight


def test_a_human_score_is_the_mean_of_the_rated_items():
    ratings = [rating("a", span(0, 1)), rating("b"), rating("a", span(0, 1, severity="minor"), example=3)]
    statistics = human_statistics(item_scores(ratings, MQM_WEIGHTS.penalty)["A"], 5)
    estimate = Bootstrap(statistics.covered).estimate(Human().measures[0], statistics)
    assert (estimate.score, estimate.low, estimate.high) == (1.75, None, None)
    assert statistics.covered.tolist() == [True, False, False, True, False]


def test_the_human_metric_is_rebuilt_from_its_options_but_offered_to_no_kind():
    metric = Human(measure="esa", title="ESA", higher_is_better=True, decimals=1)
    assert registry.create_metric("human", **asdict(metric)) == metric
    assert not any("human" in registry.metrics(kind) for kind in registry.kinds())


def test_z_scores_are_per_rater_and_undefined_without_variation():
    given = {"harsh": (10, 20, 30), "kind": (90, 95, 100), "flat": (50, 50, 50)}
    ratings = [rating(rater, example=i, score=score) for rater in given for i, score in enumerate(given[rater])]
    assert item_scores(z_scored(ratings), given_score) == {"A": {0: -1, 1: 0, 2: 1}}


@pytest.mark.parametrize(("second_example", "items"), [(1, 0), (0, 1)])
def test_agreement_is_undefined_without_shared_items_or_variation(second_example, items):
    result = agreement([rating("a"), rating("b", example=second_example)])
    assert (result.items, result.alpha, result.major_alpha, result.kappa, result.span_f1) == (items, *[None] * 4)


def test_confusion_pairs_each_span_with_its_closest_only():
    ratings = [
        rating("a", span(0, 4, "Style"), span(0, 9, "Grammar"), span(20, 22)),
        rating("b", span(0, 4, "Spelling"), span(0, 8, "Grammar")),
    ]
    assert class_confusion(ratings) == {("Spelling", "Style"): 1, ("Grammar", "Grammar"): 1}


def test_unanimous_spans_are_what_all_marked_alike():
    missing = ErrorSpan(("Accuracy/Omission",), "major", missing=True)
    ratings = [
        rating("a", missing, span(0, 6), span(10, 12)),
        rating("b", span(2, 8), span(10, 12), missing),
        rating("c", span(1, 5), span(10, 12, severity="minor"), missing),
    ]
    assert unanimous_spans(ratings) == [span(2, 5), missing]


def test_the_worst_disagreement_comes_first():
    spans = [([span(0, 2)], [span(0, 2)]), ([span(0, 2)], [span(4, 6)]), ([span(0, 2)], [])]
    ratings = [
        rating(who, *own, example=i) for i, both in enumerate(spans) for who, own in zip("ab", both, strict=True)
    ]
    found = disagreements([*ratings, rating("a", example=9)])
    assert [(item.example, *size) for item, size in found.items()] == [(2, 5, 1), (1, 0, 1), (0, 0, 0)]
