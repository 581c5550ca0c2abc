"""Amounts from the matrices, against sacreBLEU's scores of corpora in which one output was really exchanged."""

from statistics import fmean

import numpy as np
import pytest
from sacrebleu.metrics import BLEU, CHRF, TER

from scoring.data import Example, Output
from scoring.metric import Gold, Measure, Statistics, mean_of_totals
from scoring.stats.bootstrap import Bootstrap
from scoring.stats.contributions import contributions, estimated_contributions
from scoring.text.metrics.bleu import Bleu
from scoring.text.metrics.chrf import Chrf
from scoring.text.metrics.ter import Ter

REFERENCES, A, B = zip(
    ("Yes", "Yes", "No"),
    ("the ferry leaves the harbour at noon today", "the ferry leaves the harbour at noon", "a boat goes at noon today"),
    ("we wait on the pier for it", "we stand on a pier for it", "we wait on the pier for it"),
    ("the wind is cold and wet", "the wind is cold and damp", "the wind is cold and damp"),
    ("tickets are sold on board only", "tickets are sold on board", "tickets are sold on the ship only here"),
    ("dogs travel free of charge", "dogs travel free of charge", "dogs go free of charge"),
    strict=True,
)
ALL = [0, 1, 2, 3, 4, 5]
MEAN = Measure("mean", "Mean", mean_of_totals)


def mask(positions):
    return np.isin(ALL, positions)


@pytest.mark.parametrize(("metric", "oracle", "sign"), [(Bleu, BLEU, 1), (Chrf, CHRF, 1), (Ter, TER, -1)])
@pytest.mark.parametrize(
    ("chosen", "lacking", "tags"),
    [(ALL, None, []), ([0, 1, 2, 4], None, []), (ALL, 1, []), (ALL, 5, [[0, 1, 2], [2, 4, 5]])],
    ids=["whole", "slice", "partial run", "mean over overlapping tags"],
)
def test_an_amount_is_the_lead_lost_by_giving_both_the_same_output(metric, oracle, sign, chosen, lacking, tags):
    parts = [[at for at in part if at != lacking] for part in tags or [chosen]]

    def score(outputs):
        corpora = (([outputs[at] for at in part], [[REFERENCES[at] for at in part]]) for part in parts)
        return sign * fmean(oracle().corpus_score(*corpus).score for corpus in corpora)

    def lead_if_same(at):
        a, b = list(A), list(B)
        a[at], b[at] = B[at], A[at]
        return fmean([score(a) - score(B), score(A) - score(b)])

    gold = Gold([Example((), (reference,)) for reference in REFERENCES])
    a = metric().evaluate(gold, [Output(text) for text in A])
    b = metric().evaluate(gold, [None if at == lacking else Output(text) for at, text in enumerate(B)])
    found = contributions(Bootstrap(mask(chosen), average=[*map(mask, tags)]), metric().measures[0], a, b)

    assert found == pytest.approx([score(A) - score(B) - lead_if_same(at) for at in ALL], abs=1e-9)
    assert found[3] == 0


def means(*values):
    return Statistics.complete(np.array([[value, 1] for value in values]))


def test_the_amounts_of_a_mean_add_up_to_the_lead():
    found = contributions(Bootstrap(np.ones(4, dtype=bool)), MEAN, means(100, 0, 60, 20), means(0, 40, 60, 0))
    assert found.tolist() == [25, -10, 0, 5]


def test_an_estimate_weighs_sentence_scores_by_length():
    everything, lengths = Bootstrap(np.ones(2, dtype=bool)), np.array([1.0, 9.0])
    assert estimated_contributions(everything, MEAN, means(100, 50), means(0, 30), lengths).tolist() == [10, 18]
