import json

import jiwer
import pytest
from whisper_normalizer.basic import BasicTextNormalizer
from whisper_normalizer.english import EnglishTextNormalizer

import scoring
from scoring.errors import InputError
from scoring.evaluation.datasets import score_dataset
from scoring.formats.files import Tree
from scoring.formats.inputs import ReadOptions
from tests.fixtures.reading import read_tree
from tests.scoring.speech.reading import counted, folder, scores

SAID = ["Mr. Grey's colour cost twenty-one dollars.", "[noise]", "Uh, hmm.", "We won't go (sighs) there!", "Fine."]
HEARD = ["mister gray is color costs $21", "thank you", "", "we will not go", "<unk>"]
ENGLISH = ("Please turn the lights off.", "It costs twenty dollars.")
GERMAN = ("Bitte mach das Licht aus.", "Wir treffen uns um acht.")


def speech(said, heard=(), config=None, **options):
    files = {
        "src_audio.txt": "".join(f"{at}.wav\n" for at in range(len(said))),
        "ref_A.txt": "\n".join(said),
        "pred_x.txt": "\n".join(heard or said),
    }
    return folder(files | ({"__cfg__.json": json.dumps(config)} if config else {}), **options)[0]


@pytest.mark.parametrize(("name", "oracle"), [("basic", BasicTextNormalizer), ("english", EnglishTextNormalizer)])
def test_the_rates_are_jiwers_after_whispers_normaliser(name, oracle):
    said, heard = ([" ".join(text.split()) for text in map(oracle(), texts)] for texts in (SAID, HEARD))
    words, count = jiwer.process_words(said, heard), len(" ".join(said).split())
    expected = {"wer": words.wer, "cer": jiwer.cer(said, heard), "wer_sub": words.substitutions / count}
    expected |= {"wer_ins": words.insertions / count, "wer_del": words.deletions / count}

    results = {each: scoring.score(each, HEARD, [[text] for text in SAID], normalize=name) for each in expected}

    assert {each: result.corpus / 100 for each, result in results.items()} == pytest.approx(expected)
    assert all(f"norm:{name}" in result.signature for result in results.values())


def test_without_the_option_nothing_is_normalised():
    result = scoring.score("wer", HEARD, [[text] for text in SAID])

    assert result.corpus == pytest.approx(100 * jiwer.wer(SAID, HEARD))
    assert "norm" not in result.signature


def test_a_number_too_long_for_the_english_normaliser_is_one_wrong_word():
    assert scoring.score("wer", ["room " + "9" * 5000], [["Room nine"]], normalize="english").corpus == 50


def test_the_counted_words_are_those_of_the_closest_reference():
    (dataset,) = folder({"ref_A.txt": "Other.", "ref_B.txt": "Twenty-one cats, Mr. Grey!"}, normalize="english")

    words = counted(dataset, "21 bats mister gray")

    assert words == (["21", "cats", "mister", "gray"], ["21", "bats", "mister", "gray"])


@pytest.mark.parametrize(
    ("said", "given", "metrics", "normalizer"),
    [
        (ENGLISH, {}, ("wer", "cer"), "english"),
        ([text.upper() for text in ENGLISH], {}, ("wer", "cer"), "english"),
        (["Hello world"], {}, ("wer", "cer"), "english"),
        (GERMAN, {}, ("wer", "cer"), "basic"),
        (["yes", "no", "7"], {}, ("wer", "cer"), "english"),
        (["hola como estas", "buenos dias"], {}, ("wer", "cer"), "basic"),
        (["MACH DAS LICHT AN"], {}, ("wer", "cer"), "basic"),
        (["İstanbul çok güzel.", "İyi günler."], {}, ("wer", "cer"), "basic"),
        ([" ".join(ENGLISH * 2 + GERMAN * 50)], {}, ("wer", "cer"), "basic"),
        (GERMAN, {"lang": "en-GB"}, ("wer", "cer"), "english"),
        (ENGLISH, {"metrics": ("wer",)}, ("wer",), "english"),
        (ENGLISH, {"normalize": "None"}, ("wer", "cer"), "none"),
        (ENGLISH, {"config": {"normalize": "basic"}}, ("wer", "cer"), "basic"),
        (ENGLISH, {"config": {"normalize": "basic"}, "normalize": "none"}, ("wer", "cer"), "none"),
        (ENGLISH, {"config": {"options": {"cer": {"normalize": "none"}}}}, ("wer", "cer"), "none"),
        (GERMAN, {"config": {"metrics": ["chrf"]}}, ("chrf",), None),
        (GERMAN, {"config": {"source_lang": "en", "lang": "de"}}, ("bleu", "chrf"), None),
    ],
)
def test_a_set_with_audio_gets_normalised_error_rates_unless_told_otherwise(said, given, metrics, normalizer):
    signatures = score_dataset(speech(said, **given)).signatures

    assert tuple(signatures) == metrics
    if normalizer:
        assert dict(part.split(":") for part in signatures["wer"].split("|")).get("norm", "none") == normalizer


def test_plain_text_is_speech_only_if_a_normaliser_is_named():
    files = {"ref_A.txt": "Good day.", "pred_x.txt": "good day"}

    assert scores(folder(files, metrics=("wer",))[0]) == {"x": 100}
    assert scores(folder(files, normalize="basic")[0]) == {"x": 0}


def test_a_wrong_vowel_sign_is_a_wrong_word():
    said, heard = ["वह दिन अच्छा था।"], ["वह दान अच्छा था"]

    assert scores(speech(said, heard)) == {"x": 25}
    assert "combining marks" in score_dataset(speech(said, heard, normalize="basic")).warnings[-1]


@pytest.mark.parametrize("said", ["你好，今天很冷。", "你好 今天 很 冷"])
def test_chinese_counts_neither_punctuation_nor_spaces(said):
    dataset = speech([said], ["你好今天很热"])

    assert scores(dataset, "cer") == scores(dataset) == {"x": pytest.approx(100 / 6)}


def test_words_that_were_split_beforehand_stay_apart():
    assert scores(speech(["你好 今天 很 冷"], ["你好 今天 很 热"], tokenize="none")) == {"x": 25}


@pytest.mark.parametrize("given", [{"normalize": "whisper"}, {"config": {"normalize": "whisper"}}])
def test_an_unknown_normaliser_is_refused(given):
    with pytest.raises(InputError, match="no normaliser named 'whisper'"):
        speech(ENGLISH, **given)


@pytest.mark.parametrize("name", ["none", "basic", "english"])
def test_the_earnings_call_gets_jiwers_scores(shared_data, name):
    expected = json.loads((shared_data / "llm/expected.json").read_text())["speech"]["earnings21"]

    (call,) = read_tree(Tree.from_path(shared_data / "llm/speech/earnings21"), ReadOptions(normalize=name))

    assert scores(call) == pytest.approx({system: own[name] for system, own in expected.items()})
