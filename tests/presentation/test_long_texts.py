import random
import re
from html import unescape

import pytest

from evalhub.presentation.choices import answered, choices_of
from evalhub.presentation.long_texts import as_stored
from scoring.data import CHOICES, Example
from scoring.formats.messages import Message, as_source, turns_of
from scoring.text.alignment import match_ngrams, match_references

PIECES = ["```", "~~~", "\n", "\r\n", "    ", "\t", " ", "cat", "dog", "👩‍🚒", "<b>", "&amp;", "user: "]


def text_of(html):
    return unescape(re.sub("<[^>]*>", "", html))


def test_turns_code_and_marks_keep_every_character_in_its_place():
    chance = random.Random(1)
    for _ in range(300):
        answer, question = ("".join(chance.choices(PIECES, k=chance.randrange(25))) for _ in range(2))
        source, facts = as_source([Message('<"tool">', answer), Message("user", question)])

        assert text_of(as_stored(answer, match_ngrams(answer, ["cat dog"]))) == answer
        assert text_of(as_stored(source, turns=turns_of(Example(facts=facts)))) == source


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Try\n```py\nx\n```\nor\n~~~\ny", ["```py\nx\n```", "~~~\ny"]),
        ("````\n```\nx\n```\n````\nDone", ["````\n```\nx\n```\n````"]),
        ("def f():\n    x = 1\n    return x", ["def f():\n    x = 1\n    return x"]),
        ("def f(x):\n    return x", ["def f(x):\n    return x"]),
        ("1.  Boil water.\n    It takes a while.\n    Wait.", []),
        ("```x``` is inline", []),
        ("Steps:\n    - one\n    - two", []),
    ],
)
def test_code_is_set_in_fixed_width_type(text, code):
    assert re.findall("<code[^>]*>(.*?)</code>", as_stored(text), re.DOTALL) == code


@pytest.mark.parametrize(
    ("text", "gold", "marked"),
    [
        ("Half of 7 is 3.5, so with 15 more it is 5.", "5", ["5"]),
        ("It is a city in the state of NEW york, and a new one.", "New York", ["NEW york"]),
        ("It is a trick, so the answer is A", "A", ["A"]),
        ("I do not know the answer to that.", "5", []),
    ],
)
def test_a_long_answer_is_marked_only_where_it_holds_its_short_gold(text, gold, marked):
    spans = match_references(text, [gold])

    assert [(text[span.start : span.end], span.role) for span in spans] == [(each, "phrase") for each in marked]


def test_of_many_choices_an_output_shows_the_likeliest_and_the_right_one():
    choices = choices_of({CHOICES: [f"class {n}" for n in range(1, 31)]}, ["class 30"])

    shown = answered(choices, {"chosen": [0], "loglikelihoods": [-n for n in range(30)]})

    assert [choice.key for choice in shown] == ["1", "2", "3", "4", "5", "6", "30"]
    assert (shown[0].chosen, shown[0].right, shown[-1].right, shown[-1].loglikelihood) == (True, False, True, -29)
