"""One set has the same scores in every layout, and they are sacreBLEU's."""

import pytest
import sacrebleu
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from scoring.evaluation.datasets import score_dataset
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions
from scoring.formats.reading import Handed, read
from tests.fixtures.files import as_bytes, tree
from tests.fixtures.tiers import cases
from tests.scoring.formats.every_layout import LAYOUTS, WITH_ONE_REFERENCE, TextSet

# Beside plain words, those that readers of tables like to take for numbers, gaps, quoting, formulas or markup.
WORDS = ["the", "ferry", "leaves", "at", "nine", "a", "café", "NA", "null", "007", "1e3", "yes,", "no;", "a|b"]
WORDS += ['"hi"', '5"', "it's", "[x]", "=1+1", "<b>", "R&D", "back\\slash", "#1", "😀"]
TEXTS = st.lists(st.sampled_from(WORDS), min_size=1, max_size=6).map(" ".join)


@st.composite
def text_sets(draw, references):
    size = draw(st.integers(3, 6))
    stream, outputs = (st.lists(each, min_size=size, max_size=size) for each in (TEXTS, TEXTS | st.just("")))
    # A first sentence that all share, so that BLEU is above 0.
    first = "the ferry leaves at nine"
    return TextSet(
        ["Die Fähre", *draw(stream)],
        {name: [first, *draw(stream)] for name in "AB"[: draw(references)]},
        {name: [first, *draw(outputs)] for name in ("ours", "theirs")},
    )


def handed(layout, files):
    given = [InputFile.from_bytes(path, as_bytes(content)) for path, content in files.items()]
    if layout == "tmx":
        return Handed(gold=given[:1], predictions=given[1:])
    return Handed(given[0] if len(given) == 1 else tree(files))


@pytest.mark.parametrize("layout", LAYOUTS)
@settings(max_examples=cases(25), phases=[Phase.generate])
@given(st.data())
def test_a_set_has_the_same_scores_in_every_layout(layout, data):
    written = data.draw(text_sets(st.just(1) if layout in WITH_ONE_REFERENCE else st.integers(1, 2)))
    references = list(written.references.values())
    num_refs = len(references) if layout == "tab-separated references" else 0
    options = ReadOptions(num_refs=num_refs, metrics=("bleu", "chrf") if layout in ("kaldi", "trn") else ())

    (dataset,) = read(handed(layout, LAYOUTS[layout](written)), options).sets

    assert score_dataset(dataset, 1).to_json()["systems"] == {
        name: {
            "bleu": pytest.approx(sacrebleu.corpus_bleu(texts, references).score),
            "chrf": pytest.approx(sacrebleu.corpus_chrf(texts, references).score),
        }
        for name, texts in written.outputs.items()
    }
