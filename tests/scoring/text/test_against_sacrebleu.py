"""Statistics, scores and signatures beside sacreBLEU's own, on text chosen to be awkward."""

import random
from itertools import product, zip_longest

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sacrebleu import BLEU, CHRF, TER

import scoring
from scoring.text.tokens import Words
from tests.fixtures.tiers import cases
from tests.scoring.text.awkward import PIECES, corpora

pytestmark = pytest.mark.filterwarnings("ignore:The references are mostly")


def assert_agrees(metric, options, oracle, hypotheses, references, sentence_oracle=None):
    result = scoring.score(metric, hypotheses, references, **options)
    rows = oracle._extract_corpus_statistics(hypotheses, list(zip_longest(*references)))
    assert result.statistics.rows.tolist() == rows
    sentences = [(sentence_oracle or oracle)._compute_score_from_stats(list(row)).score for row in rows]
    assert result.sentences == pytest.approx(sentences, abs=1e-9)
    assert result.corpus == pytest.approx(oracle._aggregate_and_compute(rows).score, abs=1e-9)
    assert result.signature.startswith(f"{oracle.get_signature()}|by:evalhub-{scoring.__version__}")


bleu_options = st.fixed_dictionaries(
    {
        "tokenize": st.sampled_from(["13a", "intl", "zh", "char", "none"]),
        "lowercase": st.booleans(),
        "smooth_method": st.sampled_from(["exp", "floor", "add-k", "none"]),
        "smooth_value": st.sampled_from([None, 0, 0.01, 2]),
        "max_ngram_order": st.sampled_from([4, 1, 2, 7]),
        "effective_order": st.booleans(),
    }
)
chrf_options = st.fixed_dictionaries(
    {
        "char_order": st.sampled_from([6, 0, 1, 9]),
        "word_order": st.integers(0, 3),
        "beta": st.sampled_from([2, 0, 0.5, 1, 3]),
        "lowercase": st.booleans(),
        "whitespace": st.booleans(),
        "eps_smoothing": st.booleans(),
    }
).filter(lambda options: options["char_order"] or options["word_order"])
ter_options = st.fixed_dictionaries(
    dict.fromkeys(["normalized", "no_punct", "asian_support", "case_sensitive"], st.booleans())
)


@settings(max_examples=cases(250))
@given(corpora(), bleu_options)
def test_bleu_agrees_under_all_options(corpus, options):
    assert_agrees("bleu", options, BLEU(**options), *corpus, BLEU(**options | {"effective_order": True}))


@settings(max_examples=cases(200))
@given(corpora(), chrf_options)
def test_chrf_agrees_under_all_options(corpus, options):
    assert_agrees("chrf", options, CHRF(**options), *corpus)


@settings(max_examples=cases(50))
@given(corpora())
def test_chrf_plus_plus_is_chrf_with_word_pairs(corpus):
    assert_agrees("chrf++", {}, CHRF(word_order=2), *corpus)


@settings(max_examples=cases(200))
@given(corpora(), ter_options)
def test_ter_agrees_under_all_options(corpus, options):
    assert_agrees("ter", options, TER(**options), *corpus)


def test_ter_normalises_references_twice_as_sacrebleu_does():
    text = "the dog's's bowl &amp;amp; 1..2"
    assert_agrees("ter", {"normalized": True}, TER(normalized=True), [text], [[text]])
    assert scoring.score("ter", [text], [text], normalized=True).corpus > 0


@pytest.mark.parametrize(
    ("lang", "hypothesis", "reference"),
    [
        ("ja", " 私は毎朝７時に 駅まで歩きます。😀", "私は毎日駅まで歩いて行きます。\u3000"),
        ("ko", "나는 매일 아침 역까지 걸어갑니다.", "저는 아침마다 역까지 걸어갑니다."),
    ],
)
def test_mecab_tokenisers_agree(lang, hypothesis, reference):
    oracles = BLEU(trg_lang=lang), BLEU(trg_lang=lang, effective_order=True)
    assert_agrees("bleu", {"lang": lang}, oracles[0], [hypothesis, ""], [[reference], [reference]], oracles[1])


def assert_same_words(tokenizer, lines):
    oracle = BLEU(tokenize=tokenizer)
    for line, words in zip(lines, Words(tokenizer).strings(lines), strict=True):
        assert words == oracle._preprocess_segment(line).split(), line


@pytest.mark.parametrize("tokenizer", ["13a", "intl", "zh"])
def test_every_short_run_of_digits_and_marks_is_split_alike(tokenizer):
    assert_same_words(tokenizer, ["".join(line) for size in range(6) for line in product("a1.-$ ", repeat=size)])


@pytest.mark.parametrize("tokenizer", ["13a", "intl", "zh", "char", "none"])
def test_random_runs_of_awkward_pieces_are_split_alike(tokenizer):
    draw = random.Random(1)
    assert_same_words(tokenizer, ["".join(draw.choices(draw.sample(PIECES, 6), k=12)) for _ in range(3000)])


@pytest.mark.parametrize("tokenizer", ["13a", "intl", "zh"])
def test_every_character_of_the_first_two_planes_is_split_alike(tokenizer):
    blocks = (range(start, start + 64) for start in range(0, 0x20040, 64))
    assert_same_words(tokenizer, ["".join(f"a{chr(code)}" for code in block) for block in blocks])


def reordered(draw, words, moves):
    words = list(words)
    for _ in range(moves):
        start, length = draw.randrange(len(words)), draw.randint(1, 12)
        phrase = words[start : start + length]
        del words[start : start + length]
        target = max(0, start + draw.randint(-60, 60))
        words[target:target] = phrase
    return words


@pytest.mark.parametrize(
    ("hypothesis_words", "reference_words", "vocabulary", "moves"),
    [
        pytest.param(90, 90, 500, 4, id="far-and-long-shifts"),
        pytest.param(45, 45, 3, 6, id="out-of-candidates-at-once"),
        pytest.param(45, 45, 9, 10, id="out-of-candidates-later"),
        pytest.param(40, 100, 60, 2, id="path-leaves-the-beam"),
        pytest.param(100, 40, 60, 2, id="long-hypothesis"),
        pytest.param(4, 200, 10, 1, id="fifty-times-shorter"),
        pytest.param(3, 400, 10, 1, id="widened-beam"),
        pytest.param(1, 130, 10, 1, id="one-word-hypothesis"),
        pytest.param(200, 3, 10, 1, id="very-short-reference"),
    ],
)
def test_ter_agrees_at_the_limits_of_its_search(hypothesis_words, reference_words, vocabulary, moves):
    draw = random.Random(2)
    hypotheses, references = [], []
    for _ in range(2):
        words = [f"w{draw.randrange(vocabulary)}" for _ in range(max(hypothesis_words, reference_words))]
        hypotheses.append(" ".join(reordered(draw, words, moves)[-hypothesis_words:]))
        references.append([" ".join(words[-reference_words:])])
    assert_agrees("ter", {}, TER(), hypotheses, references)


@pytest.mark.parametrize(("length", "distance"), [(1, 50), (1, 51), (10, 12), (11, 12)])
def test_ter_agrees_on_both_sides_of_the_longest_and_farthest_shift(length, distance):
    words = [f"w{index}" for index in range(length + distance)]
    original, moved = " ".join(words), " ".join(words[length:] + words[:length])
    assert_agrees("ter", {}, TER(), [original, moved], [[moved], [original]])
