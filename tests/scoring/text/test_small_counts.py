"""Small jobs are counted without numba. The kernels, which face the standard tools elsewhere, are the oracle here."""

import random

import numpy as np
import pytest

from scoring import registry
from scoring.data import Example, Output
from scoring.execution import small_jobs
from scoring.metric import Gold

PIECES = [
    *"abAİßΣ12٣½.,-'\"!()/_`~$€«…—，。中文あ한😀𠀀",
    *("ab", "the", "The", "23", "..", ",.", "--"),
    *("&amp;", "&lt;", "&amp;lt;", "&quot;", "&gt;", "&AMP;", "<skipped>", "-\n", "\0", "\u0301", "\u200b"),
    *(" ", " ", " ", " ", " ", " ", "  ", "\n", "\t", "\r", "\xa0", "\u2003", "\u3000", "\x1c", "\x85"),
]
CASES = [
    *(("bleu", {"tokenize": name}) for name in ("13a", "intl", "zh", "char", "none", "ja-mecab", "ko-mecab")),
    ("bleu", {"lowercase": True, "max_ngram_order": 7}),
    ("bleu", {"max_ngram_order": 1}),
    ("chrf", {}),
    ("chrf", {"whitespace": True, "lowercase": True, "eps_smoothing": True}),
    ("chrf", {"char_order": 0, "word_order": 3}),
    ("chrf++", {}),
    ("chrf++", {"lowercase": True, "char_order": 20, "beta": 1}),
]


def made_up_set(seed):
    """Each example's texts are changed copies of one another, so that long n-grams match and repeat."""
    rng = random.Random(seed)
    examples, outputs = [], []
    for _ in range(400):
        pieces = rng.sample(PIECES, rng.choice([2, 6, len(PIECES)]))
        original = rng.choices(pieces, k=rng.choice([0, 1, 3, 12, 40]))
        texts = [
            "".join(rng.choice(["", *pieces]) if rng.random() < 0.15 else piece for piece in original)
            for _ in range(rng.choice([2, 2, 3, 5]))
        ]
        examples.append(Example(references=tuple(texts[1:])))
        outputs.append(Output(texts[0]))
    return examples, outputs


def assert_same_rows(metric, examples, outputs):
    expected = metric.statistics(Gold(examples), outputs).rows
    with small_jobs.running(is_small=True):
        found = metric.statistics(Gold(examples), outputs).rows
    np.testing.assert_array_equal(found, expected, strict=True)


@pytest.mark.parametrize(("name", "options"), CASES)
def test_rows_are_those_of_the_kernels(name, options):
    assert_same_rows(registry.create_metric(name, **options), *made_up_set(f"{name} {options}"))


@pytest.mark.parametrize("name", ["bleu", "chrf++"])
@pytest.mark.parametrize(("output", "references"), [("", ("",)), ("", ("a",)), ("a", ()), ("\ud800 a", ("\ud800 a",))])
def test_rows_of_a_single_odd_example_are_those_of_the_kernels(name, output, references):
    assert_same_rows(registry.create_metric(name), [Example(references=references)], [Output(output)])
