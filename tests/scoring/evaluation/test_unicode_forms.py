from unicodedata import normalize

import pytest
import sacrebleu

import scoring
from scoring.data import Span
from scoring.text.alignment import match_ngrams

GERMAN = (["Die Fähre legt früh am Morgen ab.", "Es wird kühl."], ["Die Fähre legt früh am Abend ab.", "Es ist kühl."])
KOREAN = (["배는 매일 아침 항구를 떠납니다."], ["배는 매일 저녁 항구를 떠납니다."])


def decomposed(texts):
    return [normalize("NFD", text) for text in texts]


def chrf(outputs, *references):
    return pytest.approx(sacrebleu.corpus_chrf(outputs, references).score)


@pytest.mark.parametrize(("references", "outputs"), [GERMAN, KOREAN])
def test_a_file_wholly_in_another_form_scores_as_if_it_were_composed(references, outputs):
    for given, told in [
        ((decomposed(outputs), references), "The outputs"),
        ((outputs, decomposed(references)), "The ref"),
    ]:
        result = scoring.score("chrf", *given)
        assert result.corpus == chrf(outputs, references)
        assert [note.startswith(told) for note in result.notes] == [True]


@pytest.mark.parametrize(
    "references",
    [
        pytest.param([*GERMAN[0], *decomposed(GERMAN[1][:1])], id="a stray line"),
        pytest.param(["সে ক\u09cbন\u09cb দিন যা\u09df না"], id="Bengali as it is typed"),
    ],
)
def test_decomposed_outputs_are_normalised_for_references_that_are_not_quite_nfc(references):
    composed = [normalize("NFC", text) for text in references]
    assert scoring.score("chrf", decomposed(references), references).corpus == chrf(composed, references)


def test_one_of_several_references_is_normalised():
    references, outputs = GERMAN
    result = scoring.score("chrf", outputs, list(zip(references, decomposed(outputs), strict=True)))
    assert result.corpus == 100


def test_tones_that_were_typed_apart_from_composed_vowels_are_normalised():
    assert scoring.score("chrf", ["Tiê\u0301ng Viê\u0323t"], ["Ti\u1ebfng Vi\u1ec7t"]).corpus == 100


@pytest.mark.parametrize(
    ("references", "outputs"),
    [
        pytest.param(*map(decomposed, GERMAN), id="all decomposed"),
        pytest.param(GERMAN[0] * 3, [*GERMAN[1] * 2, *decomposed(GERMAN[1])], id="stray lines"),
        pytest.param(["ज\u093cरा रुको", "café"], ["\u095bरा रुको", "café"], id="Hindi with either nukta"),
        pytest.param(["a cafe"], ["a cafe\u0301"], id="references without accents"),
    ],
)
def test_other_files_score_as_in_sacrebleu(references, outputs):
    result = scoring.score("chrf", outputs, references)
    assert (result.corpus, result.notes) == (chrf(outputs, references), [])


def test_highlights_match_across_forms_and_keep_to_the_stored_text():
    assert match_ngrams("sehr ku\u0308hl", ["sehr kühl"]) == [Span(0, 10, "phrase")]


@pytest.mark.parametrize(("composed", "is_converted"), [(10, True), (11, False), (40, False)])
def test_a_file_is_converted_if_nine_lines_in_ten_are_decomposed_even_if_it_starts_otherwise(composed, is_converted):
    references = ["Es wird kühl."] * 100
    outputs = references[:composed] + decomposed(references[composed:])
    assert scoring.score("chrf", outputs, references).corpus == chrf(
        references if is_converted else outputs, references
    )
