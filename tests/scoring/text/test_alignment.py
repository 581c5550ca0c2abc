import pytest

from scoring.text.alignment import match_ngrams, word_diff


def marked(text, spans):
    return [(text[span.start : span.end], span.role) for span in spans]


@pytest.mark.parametrize(
    ("text", "references", "expected"),
    [
        (
            "the red boat sails",
            ["the red ship sails"],
            [("the red", "phrase"), ("boat", "unmatched"), ("sails", "word")],
        ),
        ("the the the", ["the cat"], [("the", "word"), ("the the", "unmatched")]),
        ("a b c d", ["a b", "x c d"], [("a b c d", "phrase")]),
        ("渡轮晚点", ["渡轮准点"], [("渡轮", "phrase"), ("晚", "unmatched"), ("点", "word")]),
        ("👩‍🚒 gut", ["👩 gut"], [("👩‍🚒", "unmatched"), ("gut", "word")]),
        ("नाव देर", ["नाव"], [("नाव", "word"), ("देर", "unmatched")]),
        ("", ["a"], []),
    ],
)
def test_words_are_marked_by_how_they_match(text, references, expected):
    assert marked(text, match_ngrams(text, references)) == expected


def test_a_word_diff_marks_what_each_side_has_alone():
    first, second = "Bring a very warm coat.", "Bring a coat along."
    spans = word_diff(first, second)
    assert (marked(first, spans[0]), marked(second, spans[1])) == ([("very warm", "changed")], [("along", "changed")])
