"""The errors that pages show are those that jiwer counts."""

import random
from collections import Counter

import jiwer
import numpy as np
import pytest

from scoring.data import Example, Output
from scoring.metric import Gold
from scoring.registry import create_metric
from scoring.text.word_errors import Confusion, align, collect


def aligned(name, references, texts, **options):
    gold = Gold([Example(references=tuple(own)) for own in references])
    outputs = [None if text is None else Output(text) for text in texts]
    return list(align(create_metric(name, **options).for_set(gold), gold, outputs))


@pytest.mark.parametrize(("name", "oracle"), [("wer", jiwer.process_words), ("cer", jiwer.process_characters)])
def test_errors_are_jiwers_and_spell_both_texts(name, oracle):
    chance = random.Random(1)
    # Few words make many alignments equally good. The longest text takes another path through rapidfuzz.
    lengths = [*(chance.randint(1, 12) for _ in range(200)), 3000]
    references, texts = (
        [" ".join(chance.choices(["a", "to", "two", "é"], k=length + chance.randint(0, 3))) for length in lengths]
        for _ in range(2)
    )
    separator = " " if name == "wer" else ""

    alignments = aligned(name, [[each] for each in references], texts)

    for reference, text, alignment in zip(references, texts, alignments, strict=True):
        expected = oracle(reference, text)
        assert list(alignment.counts.values()) == [expected.substitutions, expected.insertions, expected.deletions]
        sides = zip(*alignment.pairs(), strict=True)
        assert [separator.join(filter(None, side)) for side in sides] == [reference, text]


def test_errors_are_against_the_closest_reference_after_normalising():
    (found,) = aligned(
        "wer", [["No boat today.", "The grey ferry sails!"]], ["the gray fairy sails"], normalize="english"
    )

    assert list(found.pairs()) == [("the", "the"), ("gray", "gray"), ("ferry", "fairy"), ("sails", "sails")]


def test_an_empty_output_deletes_every_word_and_a_missing_one_has_no_errors():
    empty, missing = aligned("wer", [["one two"], ["one two"]], ["", None])

    assert (empty.counts["deletion"], empty.reference_length) == (2, 2)
    assert (missing.errors, missing.reference_length) == ([], 0)


def test_a_collected_run_gives_each_alignment_back_and_counts_a_slice():
    alignments = aligned("wer", [["a b c"], ["a b"], ["c"], ["b b"]], ["a x c d", "a b", "", "x x"])

    errors, words = collect(alignments)

    assert [errors.alignment(position, words) for position in range(4)] == alignments
    assert errors.confusions(np.array([False, True, True, True])) == Counter({("b", "x"): 2, ("c", ""): 1})
    assert errors.positions_of(Confusion("b", "x")).tolist() == [0, 3, 3]
    assert errors.positions_of(Confusion("b", "unheard")).tolist() == []
