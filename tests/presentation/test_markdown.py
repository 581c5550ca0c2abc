from html.parser import HTMLParser

import pytest

from evalhub.presentation.long_texts import as_markdown
from evalhub.presentation.markdown import MOST_CHARACTERS, MarkdownRenderer


def elements(text):
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(MarkdownRenderer().render(text))
    return found


def test_tables_code_and_line_breaks_are_drawn():
    html = MarkdownRenderer().render("one\r\n**two**\n\n| a |\n|---|\n| 1 |\n\n```py\nif a < b:\n    pass\n```")

    assert "one<br>\n<strong>two</strong>" in html
    assert "<td>1</td>" in html
    assert '<code class="language-py">if a &lt; b:\n    pass\n</code></pre>' in html


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "<img src=https://example.org/a.png onerror=alert(1)>",
        '<link rel="prefetch" href="https://example.org/">',
        "![a](https://example.org/a.png)",
        '![" onerror="alert(1) <b>](https://example.org/a.png)',
        "![a](data:image/png;base64,AAAA)",
        "[a](javascript:alert(1))",
        "[a](JaVa&#x53;cript:alert(1))",
        "<vbscript:msgbox(1)>",
        "[a](file:///notes.txt)",
        "[a](//example.org/)",
        "[a](/accounts/logout/)",
        "[a]\n\n[a]: javascript:alert(1)",
    ],
)
def test_nothing_runs_loads_or_links(text):
    assert all(tag in ("p", "span") and set(attributes) <= {"class"} for tag, attributes in elements(text))


def test_a_link_shows_its_address_and_sends_no_referrer():
    address = "https://example.org/?a=1&b=%22"
    _, (tag, attributes) = elements('[a](https://example.org/?a=1&b=" "your bank")')

    assert (tag, attributes["href"], attributes["title"]) == ("a", address, address)
    assert {"noreferrer", "noopener"} <= set(attributes["rel"].split())


@pytest.mark.parametrize(
    "text",
    [
        "3*12*2 = (a+b)*(c+d)*x = 2**3 + 4**5",
        "Define __init__ first.",
        r"So \(\{a*b*c\}\) and \[ x \\ y \] and $a_{1} *b* \%$",
        "$$\nx\n=\n- y\n$$",
        "\\[\na \\\\\n+ b\n\\]",
        "def f(*a, b):\n    # Sum\n    return *a, b",
    ],
)
def test_arithmetic_formulas_and_programs_lose_no_character(text):
    assert text in as_markdown(text, MarkdownRenderer())


@pytest.mark.parametrize(
    "text",
    ["From $5 to **six** or $7", "$5, **$6**", "**N**ational", "这是**重点**内容", "- So:\n  $$\n  x\n  $$\n- **a**"],
)
def test_emphasis_beside_prices_letters_and_formulas_is_drawn(text):
    assert ("strong", {}) in elements(text)


def test_the_sources_that_an_answer_lists_do_not_vanish():
    assert "[1]: https://example.org/" in MarkdownRenderer().render("See [1].\n\n[1]: https://example.org/")


@pytest.mark.parametrize(
    "text",
    ["a" * (MOST_CHARACTERS + 1), ">" * 200 + "a", "|a" * 60 + "\n" + "|-" * 60 + "\n" + "a\n" * 60],
    ids=["long", "deep", "swelling"],
)
def test_an_outsized_text_is_shown_whole_as_stored(text):
    html = as_markdown(text, MarkdownRenderer())

    assert "Shown as stored" in html
    assert text.replace(">", "&gt;") in html


def test_a_page_stops_formatting_when_its_time_is_used_up():
    renderer = MarkdownRenderer(seconds_left=1e-9)

    assert renderer.render("[" * 5000) is None
    assert renderer.render("**a**") is None
