import numpy as np
import pytest

import scoring
from scoring import VizSeqScore, VizSeqScorer, register_scorer, registry
from scoring.data import Example, Output
from scoring.evaluation.datasets import score_dataset
from scoring.formats.inputs import ReadOptions
from scoring.formats.reading import Handed, read
from scoring.metric import Gold
from scoring.plugins import tables
from scoring.stats.bootstrap import Bootstrap
from scoring.stats.rankings import standings
from tests.fixtures.files import lines, tree

OUTPUTS = ["a b", "a b c d", "", "a b c d e f"]
REFERENCES = ["a b", "a b", "a b c d", "a b"]
GOLD = Gold([Example(references=(reference,)) for reference in REFERENCES])


@pytest.fixture(autouse=True)
def own_registry(monkeypatch):
    monkeypatch.setattr(tables, "metrics", registry.metrics())


def word_counts(hypothesis, references, extra_args=None):
    return [len(text.split()) * (extra_args or {}).get("times", 1) for text in hypothesis]


class Words(VizSeqScorer):
    def score(self, hypothesis, references, tags=None):
        self._update_n_workers(len(hypothesis))
        return self._score_multiprocess_averaged(hypothesis, references, tags, sent_score_func=word_counts)


def length_ratio(hypothesis, references, n_processes=2, verbose=False):
    ours, theirs = word_counts(hypothesis, None), word_counts(references[0], None)
    return sum(ours) / sum(theirs), [a / b for a, b in zip(ours, theirs, strict=True)]


def scored(name, outputs=OUTPUTS):
    metric = registry.create_metric(name)
    return metric.measures[0], metric.evaluate(GOLD, [None if text is None else Output(text) for text in outputs])


def test_a_class_becomes_a_metric_and_takes_extra_args():
    assert register_scorer("words", "Words")(Words) is Words
    result = scoring.score("words", OUTPUTS, REFERENCES, extra_args={"times": 10})

    assert (result.corpus, result.sentences) == (30, [20, 40, 0, 60])
    assert '.Words|args:{"times": 10}|' in result.signature


def test_a_scorer_can_ask_for_the_neural_queue():
    register_scorer("slow", neural=True)(word_counts)
    register_scorer("quick")(word_counts)
    assert [registry.create_metric(name).neural for name in ("slow", "quick")] == [True, False]


def test_a_scorer_that_needs_no_references_scores_a_set_without_them():
    register_scorer("words", needs_references=False)(Words)
    register_scorer("ratio")(length_ratio)
    files = {"set/src.txt": lines(REFERENCES), "set/pred_a.txt": lines(OUTPUTS)}

    (dataset,) = read(Handed(tree(files)), ReadOptions(metrics=("words",))).sets

    assert score_dataset(dataset).scores == {"a": {"words": 3}}
    with pytest.raises(scoring.InputError, match=r"no references, which ratio needs\. .* from: comet, judge, words\."):
        score_dataset(*read(Handed(tree(files)), ReadOptions(metrics=("ratio",))).sets)


def test_a_metric_that_needs_sources_is_refused_without_them():
    register_scorer("copying")(Words)
    registry.metrics()["copying"].needs = ("sources",)
    files = {"set/ref.txt": lines(REFERENCES), "set/pred_a.txt": lines(OUTPUTS)}

    with pytest.raises(scoring.InputError, match="has no sources, which copying needs"):
        score_dataset(*read(Handed(tree(files)), ReadOptions(metrics=("copying",))).sets)


def test_a_class_still_scores_groups_as_in_vizseq():
    result = Words().score(OUTPUTS, [REFERENCES], tags=[["x"], ["x", "y"], [], ["y"]])
    assert result.to_dict() == {"corpus_score": 3, "sent_scores": None, "group_scores": {"x": 3, "y": 5}}


def test_a_function_gets_references_by_stream_with_blanks_for_missing_ones():
    seen = []
    register_scorer("My Metric")(lambda hypothesis, references: seen.append(references) or (None, [1, 2]))

    assert scoring.score("my_metric", ["a", "b"], [["r1", "r2"], ["r3"]]).corpus == 1.5
    assert seen == [[["r1", "r3"], ["r2", ""]]]
    assert registry.metrics()["my_metric"].label == "My Metric"


def test_a_mean_has_slices_and_an_interval():
    register_scorer("words", "Words")(Words)
    metric = registry.create_metric("words")
    statistics = metric.evaluate(Gold([*GOLD.examples] * 4), [Output(text) for text in OUTPUTS * 4])
    estimate = Bootstrap(np.arange(16) % 4 < 2).estimate(metric.measures[0], statistics)
    assert 2 <= estimate.low < estimate.score == 3 < estimate.high <= 4


def test_a_score_that_is_no_mean_is_kept_and_slices_are_scored_by_the_scorer():
    register_scorer("ratio")(length_ratio)
    measure, statistics = scored("ratio")
    estimate = Bootstrap(np.array([False, True, True, False])).estimate(measure, statistics)

    assert measure.score(statistics) == 12 / 10
    assert measure.sentence_scores(statistics).tolist() == [1, 2, 0, 3]
    assert (estimate.score, estimate.low) == (4 / 6, None)
    assert (
        standings(Bootstrap(statistics.covered), measure, {"a": statistics, "b": scored("ratio", REFERENCES)[1]}) == {}
    )


def test_a_corpus_score_alone_leaves_out_the_examples_that_a_system_lacks():
    register_scorer("shortest")(lambda hypothesis, references: min(word_counts(hypothesis, None)))
    measure, statistics = scored("shortest", ["a b", None, "a b c", "a b c d"])

    assert measure.score(statistics) == 2
    assert measure.score(statistics, np.array([False, True, True, True])) == 3
    assert np.isnan(measure.sentence_scores(statistics)).all()


@pytest.mark.parametrize(
    ("name", "scorer", "message"),
    [
        ("BLEU", length_ratio, "already registered"),
        ("x", dict, "subclass of VizSeqScorer"),
        ("-", Words, "starts with"),
    ],
)
def test_a_taken_name_or_another_class_is_refused(name, scorer, message):
    with pytest.raises(ValueError, match=message):
        register_scorer(name, "Label")(scorer)


@pytest.mark.parametrize(
    ("result", "message"),
    [
        ((1, [1]), "1 sentence scores for 4 examples"),
        ((1, [1, float("nan"), 1, 1]), "example 2 is nan"),
        ((float("inf"), None), "corpus score is inf"),
        ([1, 2, 3, 4], "must return"),
        (VizSeqScore(), "must return"),
    ],
)
def test_a_result_that_cannot_be_used_is_named(result, message):
    register_scorer("odd")(lambda hypothesis, references: result)
    with pytest.raises(scoring.InputError, match=message):
        scoring.score("odd", OUTPUTS, REFERENCES)


def test_a_crash_names_its_place():
    register_scorer("odd")(lambda hypothesis, references: 1 / 0)
    with pytest.raises(scoring.InputError, match=r"'odd' failed: ZeroDivisionError.*test_register_scorer.py, line"):
        scoring.score("odd", OUTPUTS, REFERENCES)
