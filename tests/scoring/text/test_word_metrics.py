"""What NIST, GLEU, RIBES, METEOR, ROUGE, CIDEr and the error rates promise beyond their standard tools."""

import math
import random
import unicodedata
import zipfile

import numpy as np
import pytest

import scoring
from scoring import registry
from scoring.data import Example
from scoring.errors import Unavailable
from scoring.formats.limits import MAX_LINE_CHARACTERS
from scoring.metric import Gold
from scoring.text import wordnet
from scoring.text.pairs import MAX_LENGTH

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

BY_TOKENIZER = ["nist", "gleu", "ribes", "meteor", "rouge_1", "rouge_2", "rouge_l", "cider", "bp"]
BY_SPACES = ["wer", "wer_ins", "wer_del", "wer_sub"]
ENGLISH = "The ferry leaves at nine every day."
GERMAN = "Die Fähre fährt täglich früh."
CHINESE = "渡轮今天早上晚点了"


def warnings_of(name, *references, **options):
    gold = Gold([Example(references=(text,)) for text in references])
    return " ".join(registry.create_metric(name, **options).for_set(gold).warnings(gold))


@pytest.mark.parametrize(
    ("reference", "options", "tokenizer"),
    [
        (ENGLISH, {}, "ascii"),
        ("“It’s ½ a mile” — €5", {}, "ascii"),
        ("a café", {}, "13a"),
        ("a cafe\u0301", {}, "13a"),
        ("a café", {"lang": "en-GB"}, "ascii"),
        ("de veerboot", {"lang": "nl"}, "13a"),
        (CHINESE, {"lang": "zh"}, "zh"),
        (ENGLISH, {"alphabet": "unicode", "tokenize": "intl"}, "intl"),
        (GERMAN, {"alphabet": "ascii", "lang": "de"}, "ascii"),
    ],
)
def test_rouge_names_the_tokens_that_it_chose(reference, options, tokenizer):
    assert f"|tok:{tokenizer}|" in scoring.score("rouge_l", ["a", "b"], ["a", reference], **options).signature


@pytest.mark.parametrize("name", ["rouge_1", "rouge_2", "rouge_l"])
@pytest.mark.parametrize("text", ["नाव देर से चली", "паром опоздал", "تأخرت العبارة اليوم"])
def test_identical_text_has_full_rouge_in_any_script(name, text):
    assert scoring.score(name, [text], [text]).corpus == 100


@pytest.mark.parametrize(
    ("name", "options", "field"),
    [
        ("nist", {"max_ngram_order": 3}, "order:3"),
        ("gleu", {"lowercase": True}, "case:lc"),
        ("ribes", {"alpha": 1}, "alpha:1.0"),
        ("meteor", {"synonyms": False}, "synonyms:no"),
        ("meteor", {"gamma": 0.4}, "gamma:0.4"),
        ("rouge_2", {"use_stemmer": True}, "stem:yes"),
        ("cider", {"tokenize": "none"}, "tok:none"),
        ("wer", {"lowercase": True}, "case:lc"),
        ("bp", {"lang": "zh"}, "tok:zh"),
    ],
)
def test_an_option_shows_in_the_signature(name, options, field):
    assert field in scoring.score(name, ["a"], ["a"], **options).signature.split("|")
    assert field not in scoring.score(name, ["a"], ["a"]).signature.split("|")


@pytest.mark.parametrize(
    ("name", "option", "value"),
    [
        ("nist", "max_ngram_order", 0),
        ("gleu", "lowercase", "yes"),
        ("ribes", "alpha", -1),
        ("meteor", "synonyms", "no"),
        ("rouge_1", "alphabet", "latin"),
        ("cider", "lang", 7),
        ("cer", "lowercase", 1),
    ],
)
def test_a_bad_option_is_refused_by_name(name, option, value):
    with pytest.raises(scoring.InputError, match=f"{name}'s option {option} must be"):
        registry.create_metric(name, **{option: value})


@pytest.mark.parametrize("name", ["wer", "wer_sub", "cer"])
def test_error_rates_ignore_case_only_when_asked(name):
    assert scoring.score(name, ["Ä"], ["ä"]).corpus == 100
    assert scoring.score(name, ["Ä"], ["ä"], lowercase=True).corpus == 0


@pytest.mark.parametrize("name", BY_TOKENIZER + BY_SPACES)
def test_splitting_chinese_at_spaces_is_warned_of(name):
    assert "split at spaces" in warnings_of(name, CHINESE, CHINESE, tokenize="13a")
    assert "split at spaces" not in warnings_of(name, CHINESE, CHINESE)
    assert warnings_of(name, ENGLISH, ENGLISH) == ""


@pytest.mark.parametrize(
    ("name", "references", "options", "expected"),
    [
        ("meteor", [ENGLISH], {"lang": "nl"}, "are English, but lang is 'nl'"),
        ("meteor", [GERMAN], {}, "another language"),
        ("rouge_1", [GERMAN], {"lang": "en"}, "keep only a-z"),
        ("rouge_1", [GERMAN], {"lang": "de", "use_stemmer": True}, "stemmer knows only English"),
        ("cider", [ENGLISH], {}, "one example"),
    ],
)
def test_a_misleading_choice_is_warned_of(name, references, options, expected):
    assert expected in warnings_of(name, *references, **options)


def test_rouge_needs_no_warning_for_german_or_for_english_with_a_loanword():
    assert warnings_of("rouge_1", GERMAN) == warnings_of("rouge_1", *[ENGLISH] * 40, "café") == ""


def test_nist_of_a_sentence_or_slice_keeps_the_weights_of_the_whole_set():
    result = scoring.score("nist", ["a b", "a c"], ["a b", "a c"])
    # Of four words "a" carries one bit and "b" two; "b" after "a" carries one. Longer orders add nothing.
    expected = (1 + 2) / 2 + 1
    assert result.sentences == pytest.approx([expected, expected])
    measure = registry.create_metric("nist").measures[0]
    assert measure.score(result.statistics, np.array([True, False])) == pytest.approx(expected)


def test_meteor_counts_a_synonym_unless_told_not_to():
    texts = ["a big car"], ["a great car"]
    assert scoring.score("meteor", *texts).corpus == pytest.approx(100 * (1 - 0.5 / 27))
    assert scoring.score("meteor", *texts, synonyms=False).corpus == pytest.approx(100 * 2 / 3 * 0.5)


def test_without_wordnet_meteor_says_what_to_install_and_can_go_without(monkeypatch):
    monkeypatch.delenv("EVALHUB_WORDNET", raising=False)
    monkeypatch.setattr(wordnet, "SYSTEM_FOLDERS", ())
    monkeypatch.setattr(wordnet, "NLTK_FOLDERS", ())
    monkeypatch.delenv("NLTK_DATA", raising=False)
    with pytest.raises(Unavailable, match=r"wordnet-base.*synonyms to false"):
        scoring.score("meteor", ["a"], ["a"])
    assert scoring.score("meteor", ["a"], ["a"], synonyms=False).corpus == 50


def tiny_wordnet():
    """A dictionary in which "boat" and "zog" mean the same."""
    header = "  1 WordNet 9.9 Copyright\n"
    files = dict.fromkeys(wordnet.FILES, "")
    for part in ("noun", "verb", "adj", "adv"):
        files[f"index.{part}"] = f"{header}zog n 1 0 1 0 {len(header):08}\n"
        files[f"data.{part}"] = f"{header}{len(header):08} 06 n 02 zog 0 boat 0 000 | a vessel\n"
    return files


def test_wordnet_is_read_from_the_folder_that_the_environment_names(monkeypatch, tmp_path):
    for name, text in tiny_wordnet().items():
        (tmp_path / name).write_text(text)
    monkeypatch.setenv("EVALHUB_WORDNET", str(tmp_path))
    result = scoring.score("meteor", ["zog"], ["boat"])
    assert result.corpus == 50
    assert "synonyms:wordnet-9.9" in result.signature


def test_wordnet_is_found_in_the_zip_that_nltk_downloads(monkeypatch, tmp_path):
    (tmp_path / "corpora").mkdir()
    with zipfile.ZipFile(tmp_path / "corpora/wordnet.zip", "w") as archive:
        for name, text in tiny_wordnet().items():
            archive.writestr(f"wordnet/{name}", text)
    monkeypatch.delenv("EVALHUB_WORDNET", raising=False)
    monkeypatch.setattr(wordnet, "SYSTEM_FOLDERS", ())
    monkeypatch.setenv("NLTK_DATA", str(tmp_path))
    assert scoring.score("meteor", ["zog"], ["boat"]).corpus == 50


@pytest.mark.parametrize(("files", "cause"), [((), "does not hold WordNet"), (wordnet.FILES, "cannot be read")])
def test_a_named_folder_that_is_not_wordnet_is_never_passed_over(monkeypatch, tmp_path, files, cause):
    for name in files:
        (tmp_path / name).touch()
    monkeypatch.setenv("EVALHUB_WORDNET", str(tmp_path))
    with pytest.raises(Unavailable, match=cause):
        scoring.score("meteor", ["a"], ["a"])


def test_the_longest_line_allowed_is_scored_exactly():
    size = MAX_LINE_CHARACTERS // 2
    words = [each for each in map(chr, range(0x3400, 0x31000)) if unicodedata.category(each) == "Lo"][:size]
    random.Random(1).shuffle(words)
    texts = [" ".join([*words[:30_000], "x", *words[30_001:]])], [" ".join(words)]
    kept = (size - 1) / size
    expected = {
        "wer": 1 / size,
        "wer_sub": 1 / size,
        "cer": 1 / (2 * size - 1),
        "rouge_l": kept,
        "rouge_2": (size - 3) / (size - 1),
        "gleu": 1 - 10 / (4 * size - 6),
        "ribes": kept**0.25,
        "meteor": kept * (1 - 0.5 * (2 / (size - 1)) ** 3),
    }
    assert {name: scoring.score(name, *texts).corpus / 100 for name in expected} == pytest.approx(expected, rel=1e-9)


def test_ribes_of_the_longest_line_that_only_repeats_itself_aligns_its_first_word_alone():
    # Only the whole line is unique, and nltk looks for it from the first word but not from the last.
    line = "a" * MAX_LINE_CHARACTERS
    assert scoring.score("ribes", [line], [line], tokenize="char").corpus == 0


def test_whole_set_weights_hold_on_the_longest_line():
    lines = ["a" * MAX_LINE_CHARACTERS, "b" * MAX_LINE_CHARACTERS]
    assert scoring.score("cider", lines, lines, tokenize="char").corpus == pytest.approx(10)
    longer_orders = sum(math.log2((200_001 - order) / (200_000 - order)) for order in range(1, 5))
    assert scoring.score("nist", lines, lines, tokenize="char").corpus == pytest.approx(1 + longer_orders)


@pytest.mark.parametrize("name", ["wer", "cer", "rouge_l"])
def test_a_text_too_long_to_align_is_refused(name):
    with pytest.raises(scoring.InputError, match="the limit is 1,000,000"):
        scoring.score(name, ["a " * (MAX_LENGTH + 1)], ["a"])
