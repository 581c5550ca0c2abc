"""Compare ranks examples by how far each moves the difference, and shows excerpts of very long ones."""

import pytest

from evalhub.analysis import extensions
from evalhub.importing.services import import_datasets
from evalhub.presentation.excerpts import LONGEST, paired_excerpts
from scoring import register_scorer, registry
from scoring.data import Dataset, Example, Output, SystemOutputs
from scoring.formats.messages import TURNS
from scoring.plugins import tables

PAGE = "/tasks/mt/pair/compare/?a=a&b=b"


@pytest.fixture
def compared(task, run_jobs, signed_in):
    def page(references, a, b, metric="wer", source="source", **facts):
        examples = [Example((source,), (reference,), facts=facts) for reference in references]
        systems = [SystemOutputs(name, [*map(Output, texts)]) for name, texts in (("a", a), ("b", b))]
        dataset = Dataset("pair", "generation", examples, systems, ("en",), ("A",), metrics=tuple({"wer", metric}))
        import_datasets(task=task, datasets=[dataset], user=None)
        run_jobs()
        return signed_in("viewer").get(f"{PAGE}&metric={metric}")

    return page


def test_a_long_line_outranks_one_wrong_word_and_shows_its_amount(compared):
    page = compared(["yes", "a b c d e f", "g h i"], ["yes", "a b c d e f", "g x x"], ["no", "a b c x x x", "g h i"])

    # The references have ten words, so each error is worth ten points of WER.
    found = [[(diff.row.position, diff.amount) for diff in side["diffs"]] for side in page.context["sides"]]
    assert found == [[(1, "30.00"), (0, "10.00")], [(2, "20.00")]]
    assert "<strong>30.00</strong> WER" in page.text and "each moves the difference in WER: the lead" in page.text
    assert "shortened" not in page.text

    # By sentence score the line of one word, which is all wrong, would come first.
    listed = page.client.get(f"/api/v1/tasks/mt/sets/pair/examples/{page.context['sides'][0]['query']}").json()
    assert [row["index"] for row in listed["results"]] == [1, 0, 2]


def test_a_very_long_line_is_shortened_around_its_first_difference(compared):
    words = "word " * 5000
    chat, right = f"User: {words}{words}", f"{words}right {words}"
    page = compared([right], [right], [f"{words}mistaken {words}"], source=chat, **{TURNS: [["user", 6, len(chat)]]})

    assert '<span class="is-changed">mistaken</span>' in page.text and "See the whole example" in page.text
    assert page.text.count("word ") <= 4 * LONGEST / len("word ") + 100


def test_a_kind_that_draws_its_own_examples_links_to_a_very_long_one(compared, monkeypatch):
    monkeypatch.setattr(extensions, "example_view", lambda kind: extensions.ExampleView(word_diffs=False))
    long = "word " * LONGEST
    page = compared([long, "short line"], [long, "short line"], ["", "short slip"])

    assert page.text.count("word") < 100 and ">slip<" in page.text
    assert page.text.count('?systems=a&amp;systems=b&amp;index=0">See the whole example') == 1


def test_excerpts_keep_the_end_and_leave_shorter_texts_whole():
    long, short = paired_excerpts("a" * 20_000 + " so 42", "b")
    assert (long.endswith("a so 42"), len(long) < LONGEST + 10, short) == (True, True, "b")


@pytest.mark.parametrize(
    ("sentences", "said", "amounts"),
    [(True, "ranked by an estimate", ["2.40", "0.20"]), (False, "so WER stands in", ["50.00", "16.67"])],
)
def test_a_score_that_is_no_function_of_sums_still_ranks_examples(compared, monkeypatch, sentences, said, amounts):
    def longest(hypothesis, references):
        counts = [len(text.split()) for text in hypothesis]
        return max(counts), counts if sentences else None

    monkeypatch.setattr(tables, "metrics", registry.metrics())
    register_scorer("longest")(longest)
    # The leads are 1 and 3 words, and the two examples' outputs have 4 and 16 of the 20 characters.
    page = compared(["a b", "ccc ddd eee f"], ["a b", "ccc ddd eee f"], ["a", "ccc"], "longest")

    assert [diff.amount for diff in page.context["sides"][0]["diffs"]] == amounts
    assert said in page.text
