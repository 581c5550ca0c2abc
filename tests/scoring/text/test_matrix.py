"""What the rest of EvalHub relies on: rows that do not depend on their neighbours, and formulas over any axes."""

import random

import numpy as np
import pytest

import scoring
from scoring import registry
from scoring.data import Example, Output
from scoring.formats.limits import MAX_LINE_CHARACTERS
from scoring.metric import Gold
from scoring.text.batches import batches
from scoring.text.tokens import Words

SCORED_ALONE = ["bleu", "chrf", "chrf++", "ter", "gleu", "ribes", "meteor", "bp"]
SCORED_ALONE += ["wer", "wer_ins", "wer_del", "wer_sub", "cer", "exact_match", "token_f1"]
SCORED_TOGETHER = ["nist", "cider", "rouge_1", "rouge_2", "rouge_l", "rouge_lsum"]
every_metric = pytest.mark.parametrize("name", SCORED_ALONE + SCORED_TOGETHER)


@pytest.fixture(scope="module")
def corpus():
    draw = random.Random(3)

    def sentence():
        return " ".join(draw.choices(["the", "ferry", "leaves", "at", "9.30", "today,", "Dover"], k=draw.randrange(15)))

    examples = [Example(references=tuple(sentence() for _ in range(draw.randint(1, 3)))) for _ in range(800)]
    return examples, [Output(sentence()) for _ in examples]


@every_metric
def test_rows_are_the_same_for_any_number_of_threads(corpus, name):
    examples, outputs = corpus
    metric = registry.create_metric(name)
    one, five = (metric.statistics(Gold(examples), outputs, threads).rows for threads in (1, 5))
    assert len(batches(Gold(examples))) > 2
    assert np.array_equal(one, five)


@pytest.mark.parametrize("name", SCORED_ALONE)
def test_a_shard_has_the_rows_that_it_has_in_the_whole_set(corpus, name):
    examples, outputs = corpus
    metric = registry.create_metric(name)
    whole = metric.statistics(Gold(examples), outputs).rows
    assert np.array_equal(metric.statistics(Gold(examples[201:600]), outputs[201:600]).rows, whole[201:600])


@pytest.mark.parametrize("name", SCORED_ALONE)
def test_rescoring_changed_examples_equals_scoring_all_again(corpus, name):
    examples, outputs = (part[:5] for part in corpus)
    metric = registry.create_metric(name)
    stored = metric.statistics(Gold(examples), outputs)
    examples[3] = Example(references=("the ferry leaves Dover",))
    rescored = metric.rescore(stored, [3], Gold([examples[3]]), [outputs[3]])
    assert np.array_equal(rescored.rows, metric.statistics(Gold(examples), outputs).rows)


@pytest.mark.parametrize("name", SCORED_TOGETHER)
def test_a_metric_that_looks_at_the_whole_set_refuses_to_rescore_a_part(corpus, name):
    examples, outputs = (part[:5] for part in corpus)
    metric = registry.create_metric(name)
    with pytest.raises(NotImplementedError, match="whole set"):
        metric.rescore(metric.statistics(Gold(examples), outputs), [3], Gold([examples[3]]), [outputs[3]])


def test_no_two_text_metrics_report_under_one_name():
    names = SCORED_ALONE + SCORED_TOGETHER
    assert [measure.name for name in names for measure in registry.create_metric(name).measures] == names


def test_references_kept_for_one_metric_do_not_change_another(corpus):
    examples, outputs = corpus
    shared = Gold(examples)
    choices = [("bleu", {}), ("bleu", {"tokenize": "none"}), ("ter", {}), ("chrf", {}), ("chrf", {"whitespace": True})]
    choices += [(name, {}) for name in ("nist", "cider", "rouge_l", "meteor", "wer", "cer")]
    choices += [("nist", {"max_ngram_order": 2}), ("rouge_l", {"use_stemmer": True}), ("cer", {"lowercase": True})]
    for name, options in choices * 2:
        metric = registry.create_metric(name, **options)
        assert np.array_equal(metric.statistics(shared, outputs).rows, metric.statistics(Gold(examples), outputs).rows)


def test_references_are_tokenised_once_per_set(corpus):
    gold = Gold(corpus[0])
    assert batches(gold)[0].references(Words("13a")) is batches(gold)[0].references(Words("13a"))


@every_metric
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_formulas_take_any_leading_axes_and_rows_of_zeros(corpus, name):
    examples, outputs = corpus
    metric = registry.create_metric(name)
    formula = metric.measures[0].of_totals
    rows = metric.statistics(Gold(examples[:60]), outputs[:60]).rows.astype(float)
    rows[0] = 0
    scores = formula(rows.reshape(3, 20, -1))
    assert scores.shape == (3, 20)
    assert scores[0, 0] == (100 if name == "bp" else 0)
    assert scores.ravel() == pytest.approx([float(formula(row)) for row in rows])


@every_metric
def test_a_set_without_examples_has_no_score(name):
    metric = registry.create_metric(name)
    assert metric.measures[0].score(metric.statistics(Gold([]), [])) is None


def test_outputs_of_another_length_are_never_cut_to_fit():
    with pytest.raises(ValueError, match="2 outputs for 1 examples"):
        registry.create_metric("bleu").statistics(Gold([Example(references=("a",))]), [Output("a"), Output("b")])


def test_the_longest_line_allowed_is_scored_exactly():
    reference = [chr(0x4E00 + index % 997) for index in range(MAX_LINE_CHARACTERS // 2)]
    size = len(reference)
    moved = reference[:30_000] + reference[30_003:30_020] + reference[30_000:30_003] + reference[30_020:]
    hypotheses, references = [" ".join(moved)], [" ".join(reference)]

    assert scoring.score("ter", hypotheses, references).statistics.rows.tolist() == [[1, size]]
    # Moving a phrase breaks the word pairs at three seams.
    assert scoring.score("bleu", hypotheses, references).statistics.rows[0, 2:4].tolist() == [size, size - 1 - 3]
    assert scoring.score("chrf", hypotheses, references).statistics.rows[0, [2, 5]].tolist() == [size, size - 1 - 3]
