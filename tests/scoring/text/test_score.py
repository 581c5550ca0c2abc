import subprocess
import sys

import pytest

import scoring
from scoring import InputError


def run_python(request, code):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, cwd=request.config.rootpath, capture_output=True, text=True, check=True).stdout


def test_a_result_has_a_corpus_score_sentence_scores_and_a_signature():
    result = scoring.score("ter", ["the ferry left", "bring a hat"], ["the ferry left", "bring a warm coat"])
    assert result.corpus == pytest.approx(100 * 2 / 7)
    assert result.sentences == [0, 50]
    assert result.signature.startswith("nrefs:1|case:lc|tok:tercom|")


def test_a_reference_may_be_a_string_or_a_list_of_one():
    assert scoring.score("chrf", ["a cat"], ["the cat"]) == scoring.score("chrf", ["a cat"], [["the cat"]])


@pytest.mark.parametrize("missing", [None, "", " \t"])
def test_a_missing_reference_is_left_out(missing):
    result = scoring.score("ter", ["a b", "c"], [["a b c d", missing], ["c", "c d e"]])
    assert result.statistics.rows.tolist() == [[2, 4], [0, 2]]
    assert result.signature.startswith("nrefs:var|")


def test_a_metric_may_be_named_in_any_case():
    assert scoring.score("chrF++", ["a cat"], ["a cat"]).corpus == 100


@pytest.mark.parametrize(
    ("metric", "predictions", "references", "options", "message"),
    [
        ("blue", ["a"], ["a"], {}, "no metric named 'blue'. Choose from: .*bleu"),
        ("bleu", ["a"], ["a"], {"beta": 2}, "bleu has no option 'beta'. It has: tokenize"),
        ("bleu", "a cat", "a cat", {}, "as lists"),
        ("bleu", ["a", "b"], [["a", "b"]], {}, "2 predictions but references for 1"),
        ("bleu", [], [], {}, "nothing to score"),
        ("bleu", ["a", None], ["a", "b"], {}, "Prediction 1 is None"),
        ("bleu", ["a"], [[]], {}, "at least one reference"),
        ("bleu", ["a"], [[None]], {}, "at least one reference"),
        ("bleu", ["a"], [float("nan")], {}, "as a string"),
        ("bleu", ["a"], [[["a"]]], {}, "as a string"),
        ("bleu", ["a"], ["a"], {"threads": 0}, "threads must be 1 or more"),
    ],
)
def test_bad_arguments_are_refused_with_their_cause(metric, predictions, references, options, message):
    with pytest.raises(InputError, match=message):
        scoring.score(metric, predictions, references, **options)


def test_nothing_heavy_is_loaded_until_text_is_scored(request):
    code = """
import sys, numpy, scoring
from scoring import registry
registry.metrics()
for name, columns in (("bleu", 10), ("chrf", 18), ("chrf++", 24), ("ter", 2)):
    registry.create_metric(name, lang="ja").measures[0].of_totals(numpy.ones(columns))
print(sorted({"django", "torch", "numba", "sacrebleu", "nltk"} & set(sys.modules)))
"""
    assert run_python(request, code) == "[]\n"


def test_after_the_warm_up_scoring_compiles_nothing(request):
    code = """
import scoring
from numba.core import event
from scoring.text.warmup import compile_kernels
compile_kernels()
with event.install_recorder("numba:compiler_lock") as recorder:
    for text in ("", "one", "two words, 中文"):
        for tokenize in ("13a", "intl", "zh", "char", "none"):
            scoring.score("bleu", [text], [[text, "a b"]], tokenize=tokenize)
        scoring.score("chrf++", [text], [text], whitespace=True)
        scoring.score("ter", [text], [text], normalized=True)
        for name in ("exact_match", "token_f1", "rouge_lsum"):
            scoring.score(name, [text, "a"], [[text, "a\\nb"], text])
        for name in "nist gleu ribes meteor rouge_1 rouge_2 rouge_l cider wer wer_sub cer bp".split():
            scoring.score(name, [text, "a"], [[text, "a b"], text])
print(len(recorder.buffer))
"""
    assert run_python(request, code) == "0\n"
