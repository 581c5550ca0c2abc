"""What a reply is worth, and where its quotes are."""

import unicodedata

import pytest

from scoring.judge.questions import Reply
from scoring.judge.quotes import locate
from scoring.judge.rubrics import TRANSLATION
from scoring.judge.verdicts import MAX_REASON, read_verdict


@pytest.mark.parametrize(("given", "score"), [(0, 0), (100, 100), (72.5, 72.5), (" 85", 85)])
def test_a_score_alone_is_enough_and_other_keys_do_no_harm(given, score):
    verdict = read_verdict(Reply({"score": given, "errors": None, "confidence": "high"}), "text")
    assert (verdict.score, verdict.remark.reason, verdict.remark.errors) == (score, "", ())


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (None, "no score"),
        *((each, "not a number") for each in (True, False, float("nan"), "good", "8/10", "", [80], {"value": 80})),
        *((each, "out of the range") for each in (-1, 100.5, float("inf"), 10**400, "150")),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_score_that_cannot_be_used_is_none_and_has_its_cause(given, cause):
    verdict = read_verdict(Reply({"score": given, "reason": "It is fine."}), "text")
    assert verdict.score is None and cause in verdict.remark.reason


def test_a_reason_is_bounded_and_can_be_stored():
    reason = read_verdict(Reply({"score": 1, "reason": "\ud83d" + "a" * 10**5}), "").remark.reason
    assert len(reason) == MAX_REASON and reason.encode().startswith(b"?aaa")


@pytest.mark.parametrize(
    ("quote", "text", "place"),
    [
        ("Hund", "😀 der Hund", (6, 10)),
        (" der Hund\n", "der Hund", (0, 8)),
        ("a b", "x a\u00a0\nb", (2, 6)),
        ("Fähre", unicodedata.normalize("NFD", "Die Fähre"), (4, 10)),
        ("(a+", "so (a+ b)", (3, 6)),
        ("der", "der Hund der Frau", None),
        ("aa", "aaa", None),
        ("a b", "a  b a\tb", None),
        ("Katze", "der Hund", None),
        (" ", "der Hund", None),
    ],
)
def test_a_quote_marks_its_one_place_or_nothing(quote, text, place):
    assert locate(quote, text) == place


def test_errors_take_the_rubrics_classes_and_survive_a_quote_that_is_absent():
    wrong = {"text": "Hund", "class": "mistranslation", "severity": "Major"}
    errors = [wrong, wrong, {"text": "Katze", "class": "Tone"}, {"text": "", "class": "omission"}, "Hund", {"text": 3}]

    found = read_verdict(Reply({"score": 40, "errors": errors}), "der Hund", TRANSLATION.classes).remark.errors

    assert [(each.classes, each.severity, each.start, each.end, each.missing, each.comment) for each in found] == [
        (("Accuracy/Mistranslation",), "major", 4, 8, False, ""),
        (("Tone",), "", None, None, False, "Katze"),
        (("Accuracy/Omission",), "", None, None, True, ""),
    ]
