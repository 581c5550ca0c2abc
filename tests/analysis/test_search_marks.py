import random
import re
from html import unescape

import pytest
from django.utils.safestring import mark_safe

from evalhub.analysis.search_marks import mark_matches, matches
from evalhub.benchmarks import tasks
from evalhub.benchmarks.search_text import fold
from evalhub.presentation.highlights import as_drawn, highlight
from scoring.data import Span
from tests.fixtures.files import REFERENCES, flat_set
from tests.fixtures.oie import news


def marked(html):
    return [unescape(text) for text in re.findall(r'<mark class="found">(.*?)</mark>', html, re.DOTALL)]


@pytest.mark.parametrize(
    ("text", "query", "expected"),
    [
        ("Die Straße, die STRASSE", "strasse", ["Straße", "STRASSE"]),
        ("U\u0308ber 😀 über", "ÜBER", ["U\u0308ber", "über"]),
        ("über", "uber", []),
        ("İsparta ısparta", "ISPARTA", ["İsparta", "ısparta"]),
        ("a warm \n\u00a0coat", "warm coat", ["warm \n\u00a0coat"]),
        ("ﬁne ＡＢＣ", "fine abc", ["ﬁne ＡＢＣ"]),
        ("किताब", "क", ["कि"]),
        ("aaaa", "aa", ["aaaa"]),
        ("a.c abc", "a.c", ["a.c"]),
    ],
)
def test_a_match_follows_the_rules_of_the_search(text, query, expected):
    assert [text[start:end] for start, end in matches(text, query)] == expected


def test_marks_change_no_character_and_miss_no_match():
    draw = random.Random(0)
    letters = [*"abßS<>&\"' \r\n\0İé😀", "e\u0301", "&amp;", "span"]
    for _ in range(300):
        text, query = ("".join(draw.choices(letters, k=count)) for count in (20, draw.randint(1, 2)))
        html = mark_matches(highlight(text, [Span(2, 5, "word"), Span(5, 11, "phrase")]), query)
        assert unescape(re.sub("<[^>]*>", "", html)) == as_drawn(text)
        assert html.count("<span") == 2
        assert bool(marked(html)) == bool(fold(query) and fold(query) in fold(text))


def test_a_match_across_elements_is_marked_in_each():
    html = mark_matches(mark_safe('<b class="coat">warm</b> coats'), "arm coat")
    assert html == '<b class="coat">w<mark class="found">arm</mark></b><mark class="found"> coat</mark>s'


@pytest.mark.parametrize(("field", "count"), [("", 4), ("sources", 1), ("references", 1), ("output.poor", 1)])
def test_a_page_marks_only_where_the_search_looks(eval_set, signed_in, field, count):
    html = signed_in("viewer").get("/tasks/mt/ferry/examples/", {"q": "BRING", "in": field}).text
    assert marked(html) == ["Bring"] * count


@pytest.mark.parametrize("query", ["very bold", "**very** bold"])
def test_markdown_is_marked_with_or_without_its_signs(store, signed_in, query):
    store(flat_set(pred_poor=["A **very** bold claim, very bold.", *REFERENCES[1:]]), score=False)
    html = signed_in("viewer").get("/tasks/mt/ferry/examples/", {"q": query, "markdown": 1}).text
    assert marked(html) == ["very", " bold", "very bold"]


def test_a_tuple_is_marked_across_its_parts(store, signed_in):
    store(news(), into=tasks.create_task(name="ie", kind="oie", creator=None), score=False)
    client = signed_in("admin")
    relation = client.get("/api/v1/tasks/ie/sets/news/relations/").json()["results"][0]
    subject, predicate = relation["arguments"][0]["text"], relation["predicate"]["text"]
    html = client.get("/tasks/ie/news/examples/", {"q": f"({subject}; {predicate};", "in": "references"}).text
    assert "".join(marked(html)).startswith(f"{subject} {predicate}")
