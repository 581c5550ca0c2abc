"""Exact match and token F1, as SQuAD defines them."""

import json
import re
import string
from collections import Counter

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import scoring
from evalhub.cli.score import score
from tests.fixtures.tiers import exhaustive
from tests.scoring.text.awkward import corpora

# Articles, and what may or may not set them apart from their neighbours.
PIECES = ["a", "An", "THE", "t", "he", "n", "cat", "1", "é", "İ", "Σ", "²", "\u0301", *"  _-.«—\n\u00a0\x1f"]
answers = st.lists(st.sampled_from(PIECES), max_size=7).map("".join)
golds = st.lists(answers, min_size=1, max_size=3).map(lambda some: [each for each in some if each.strip()] or [""])
questions = st.lists(st.tuples(answers, golds), min_size=1, max_size=20).map(lambda rows: list(zip(*rows, strict=True)))


def by_definition(answer, references):
    def words(text):
        return re.sub(r"\b(a|an|the)\b", " ", text.lower().translate(str.maketrans("", "", string.punctuation))).split()

    def f1(own, wanted):
        return 2 * (Counter(own) & Counter(wanted)).total() / len(own + wanted) if own or wanted else 1

    own, wanted = words(answer), list(map(words, references))
    return {"exact_match": 100 * (own in wanted), "token_f1": 100 * max(f1(own, each) for each in wanted)}


def by_torchmetrics(answer, references):
    # It takes seconds to import.
    from bench.answer_oracles import answer_scores

    return answer_scores([answer], [references])


def both(answer, references, **options):
    return [scoring.score(name, [answer], [references], **options).corpus for name in ("exact_match", "token_f1")]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("oracle", [by_definition, exhaustive(by_torchmetrics)])
@given(corpus=questions | corpora())
def test_each_answer_scores_as_in_squad(oracle, corpus):
    expected = list(map(oracle, *corpus))
    for name in ("exact_match", "token_f1"):
        found = scoring.score(name, *corpus, lang="en").sentences
        assert found == pytest.approx([each[name] for each in expected], abs=1e-4)


@pytest.mark.parametrize(
    ("answer", "references", "expected"),
    [
        ("The  Eiffel Tower!", ["eiffel tower"], [100, 100]),
        ("tower eiffel", ["eiffel tower"], [0, 100]),
        ("U.S.A.", ["usa"], [100, 100]),
        ("well-known", ["well known"], [0, 0]),
        ("theatre", ["atre"], [0, 0]),
        ("«the»", ["« »"], [100, 100]),
        ("no no no", ["no"], [0, 50]),
        ("in May 1972", ["14 May 1972 UTC", "May 1972"], [0, 80]),
        ("", [""], [100, 100]),
        ("the", ["A."], [100, 100]),
        ("", ["Paris"], [0, 0]),
        ("Paris", [""], [0, 0]),
        # A blank beside other references is a gap in a table, not a second right answer.
        ("", ["Paris", ""], [0, 0]),
    ],
)
def test_written_cases(answer, references, expected):
    assert both(answer, references) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("answer", "reference", "options", "expected", "tokens"),
    [
        ("北京", "北京大学", {}, [0, 200 / 3], "char"),
        ("《红楼 梦》。", "红楼梦", {}, [100, 100], "char"),
        ("とうきょう", "きょうと", {}, [0, 800 / 9], "char"),
        ("แมว", "แมวดำ", {}, [0, 75], "char"),
        ("1949", "1948", {"lang": "zh"}, [0, 75], "char"),
        ("北京", "北京 大学 图书馆", {"tokenize": "none"}, [0, 50], "none"),
        ("서울", "서울 특별시", {"lang": "ko"}, [0, 200 / 3], "none"),
    ],
)
def test_scripts_without_spaces_are_compared_by_character(answer, reference, options, expected, tokens):
    assert both(answer, [reference], **options) == pytest.approx(expected)
    assert f"|tok:{tokens}|" in scoring.score("token_f1", [answer], [reference], **options).signature


def test_public_answers_score_as_recorded_from_the_files_as_they_are(shared_data):
    for name, expected in json.loads((shared_data / "llm" / "expected.json").read_text())["qa"].items():
        arguments = [str(shared_data / "llm" / "qa" / name), "--metrics", "exact_match,token_f1", "--json"]
        (report,) = json.loads(CliRunner().invoke(score, arguments, catch_exceptions=False).stdout)
        (scores,) = report["systems"].values()
        assert {"examples": report["examples"], **scores} == pytest.approx(expected, abs=1e-3)
