"""A model's reply about a session's item becomes a rating only as far as it can be taken at its word."""

from dataclasses import replace

import pytest

from scoring.human.ratings import ErrorSpan
from scoring.judge.questions import Reply
from scoring.judge.session_prompts import Briefing, ClassChoice, Neighbour, SeverityChoice, item_questions
from scoring.judge.session_verdicts import read_item

SOURCE, OUTPUT = "Die Fähre fährt heute um neun.", "🚢 The ferry leaves the the quay."
MQM = Briefing(
    classes=(ClassChoice("omission", "Accuracy/Omission"), ClassChoice("grammar", "Fluency/Grammar")),
    offered=(SeverityChoice("minor", "Minor", 1), SeverityChoice("major", "Major", 5)),
)
GRAMMAR = {"text": "ferry", "class": "Fluency/Grammar", "severity": "major"}
MARKED = ErrorSpan(("grammar",), "major", start=6, end=11)


def read(content, briefing=MQM):
    return read_item(briefing, [Reply(content)], SOURCE, OUTPUT)


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, MARKED),
        ({"class": "GRAMMAR", "severity": "Major"}, MARKED),
        ({"text": "heute", "class": "omission"}, ErrorSpan(("omission",), "major", "source", 16, 21)),
        ({"text": "heute", "in": "source"}, ErrorSpan(("grammar",), "major", "source", 16, 21)),
        ({"text": "", "class": "Omission"}, ErrorSpan(("omission",), "major", missing=True)),
    ],
)
def test_a_quote_is_placed(changes, expected):
    assert read({"errors": [GRAMMAR | changes]}).spans == (expected,)


@pytest.mark.parametrize("quote", ["the", "boat"])
def test_an_ambiguous_or_absent_quote_marks_nothing_and_counts_each_time(quote):
    spans = read({"errors": [GRAMMAR | {"text": quote}] * 2}).spans

    assert [(span.start, span.missing, span.severity) for span in spans] == [(None, False, "major")] * 2
    assert f"“{quote}”" in spans[0].comment


def test_an_error_that_is_listed_twice_at_one_place_counts_once():
    assert read({"errors": [GRAMMAR, GRAMMAR]}).spans == (MARKED,)


def test_an_unknown_class_is_named_and_not_guessed():
    (span,) = read({"errors": [GRAMMAR | {"class": "Vibes"}]}).spans

    assert replace(span, comment="") == replace(MARKED, classes=()) and "“Vibes”" in span.comment


@pytest.mark.parametrize(
    "content",
    [
        None,
        {},
        {"errors": None},
        {"errors": "none"},
        {"errors": ["ferry"]},
        {"errors": [GRAMMAR | {"severity": "bad"}]},
    ],
)
def test_a_reply_that_cannot_be_weighed_is_a_failure_and_not_a_clean_rating(content):
    assert read(content).failure


@pytest.mark.parametrize(("score", "expected"), [(0, 0), (100, 100), (101, None), (None, None), (True, None)])
def test_a_score_must_be_in_range(score, expected):
    verdict = read({"score": score}, Briefing(scores=True))

    assert (verdict.score, bool(verdict.failure)) == (expected, expected is None)


@pytest.mark.parametrize(
    ("said", "orders", "preferred"),
    [("A B", (0, 1), 0), ("b a", (1, 0), 1), ("A A", (0, 0), None), ("A tie", (0, None), None), ("A both", (), None)],
)
def test_an_output_wins_a_pair_only_in_both_orders(said, orders, preferred):
    verdict = read_item(Briefing(compares=True), [Reply({"better": each}) for each in said.split()], "", "")

    assert (verdict.orders, verdict.preferred, bool(verdict.failure)) == (orders, preferred, not orders)


def test_the_neighbours_of_a_pair_change_sides_with_it():
    _, swapped = item_questions(Briefing(compares=True), {}, ["x2", "y2"], before=[Neighbour("s1", ["x1", "y1"])])

    before = [{"source": "s1", "output_A": "y1", "output_B": "x1"}]
    assert swapped.material == {"before": before, "output_A": "y2", "output_B": "x2"}
