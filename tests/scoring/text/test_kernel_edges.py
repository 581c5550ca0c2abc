"""The places where a kernel changes its method: words of 8 and 16 bytes, strips of 64 words, and equal hashes."""

import random
import string

import numpy as np
import pytest
import sacrebleu
from rapidfuzz.distance import LCSseq, Levenshtein

import scoring
from scoring.data import Example, Output
from scoring.metric import Gold
from scoring.text.kernels import words
from scoring.text.kernels.packing import evenly_spaced, pack
from scoring.text.metrics.bleu import Bleu
from scoring.text.tokens import Words


def edits(hypotheses, references):
    return scoring.score("wer", hypotheses, references, tokenize="none").statistics.rows[:, 0].tolist()


@pytest.mark.parametrize("letter", ["a", "\x00", "ÿ", "\ud83d", "\U0010ffff"], ids=ascii)
def test_words_differ_by_any_one_letter_and_by_their_length(letter):
    pairs = [(letter * size, letter * (size + 1)) for size in range(1, 40)]
    pairs += [(letter * size, letter * at + "b" + letter * (size - at - 1)) for size in range(40) for at in range(size)]
    assert edits([f"{one} {other}" for one, other in pairs], [f"{one} {one}" for one, _ in pairs]) == [1] * len(pairs)


def test_two_words_with_the_same_hash_do_not_match():
    def mixed(chunk):
        with np.errstate(over="ignore"):
            return int(words._mix(np.frombuffer(chunk.encode(), np.uint64)[0]))

    # The third eight bytes of a word can undo what other second ones did to its hash.
    draw, one, ending = random.Random(1), "prefix__original_ending_", b"\x00"
    while not all(ord("!") <= byte <= ord("~") for byte in ending):
        middle = "".join(draw.choices(string.ascii_letters, k=8))
        ending = (mixed("original") ^ mixed(middle) ^ int.from_bytes(b"_ending_", "little")).to_bytes(8, "little")
    other = f"prefix__{middle}{ending.decode()}"

    assert len(set(words.fingerprint(*Words("none")([one, other])[:2]))) == 1
    assert edits([one, f"{one} {other}"], [other, f"{other} {other}"]) == [1, 1]


@pytest.mark.parametrize("vocabulary", [2, 30])
def test_lines_of_several_strips_have_the_distances_of_rapidfuzz(vocabulary):
    draw, sizes = random.Random(vocabulary), (1, 63, 64, 65, 128, 129, 300)

    def line(size):
        return [f"w{draw.randrange(vocabulary)}" for _ in range(size)]

    examples = [(line(size), [line(other), line(draw.choice(sizes))]) for size in (0, *sizes) for other in sizes]
    texts = [" ".join(own) for own, _ in examples], [list(map(" ".join, others)) for _, others in examples]

    assert edits(*texts) == [min(Levenshtein.distance(own, each) for each in others) for own, others in examples]
    assert scoring.score("rouge_l", *texts).sentences == pytest.approx(
        [100 * max(2 * LCSseq.similarity(own, each) / len(own + each) for each in others) for own, others in examples]
    )


@pytest.mark.parametrize("vocabulary", [1, 2, 30])
def test_ngrams_across_strips_and_in_sorted_references_are_those_of_sacrebleu(vocabulary):
    draw, sizes = random.Random(vocabulary), (1, 4, 61, 62, 64, 65, 123, 244, 245)

    def line(size):
        return " ".join(f"w{draw.randrange(vocabulary)}" for _ in range(size))

    pairs = [(line(size), line(other)) for size in (0, 3, 70, 300) for other in sizes]
    found = Bleu().statistics(Gold([Example(references=(each,)) for _, each in pairs]), [Output(o) for o, _ in pairs])

    assert found.rows[:, 2:6].tolist() == [sacrebleu.sentence_bleu(own, [other]).counts for own, other in pairs]


def test_strings_of_every_width_are_packed_as_their_code_points():
    lines = ["", "plain\x00", "für", np.str_("„so“"), "", "\ud83d", "😀 x", ""]
    text = "".join(lines)

    codes, offsets = pack(lines)

    assert codes.tolist() == list(map(ord, text))
    assert np.diff(offsets).tolist() == list(map(len, lines))
    assert evenly_spaced(lines, 7).tolist() == list(map(ord, text[::3]))
    with pytest.raises(TypeError, match="must be a string"):
        pack(["a", None])
