"""The language and the tokeniser of a set that names none. Both come from the references, never from an output."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from scoring.data import Dataset, Settings
from scoring.formats.scripts import reference_sample, script_language
from scoring.formats.tokenizer_names import SPLIT_AT_SPACES, choose_tokenizer
from scoring.metric import Gold
from scoring.text import mecab

# English with loanwords, names and quotations stays below this share of letters outside a-z.
_MOST_FOREIGN_LETTERS = 0.12
# A set is in one language if this share of its lines are.
_MAIN_SHARE = 0.8
_SAMPLE_CHARACTERS = 4000
_SAMPLE_TEXTS = 100
# These make up a tenth of English prose, and other languages have them only in names and quotations.
_ENGLISH_WORDS = frozenset(("the", "and", "with", "that", "this", "from"))
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")


@dataclass(frozen=True)
class Splitting:
    lang: str
    tokenizer: str
    # True if nobody named the language, and the script of the references told it.
    detected: bool


def splitting_of(dataset: Dataset) -> Splitting:
    """The language and the tokeniser that the dataset is scored with."""
    used = with_detected_language(dataset.settings, reference_sample(dataset.examples))
    return Splitting(used.lang, choose_tokenizer(used.tokenize, used.lang), used.lang != dataset.settings.lang)


def with_detected_language(settings: Settings, references: Sequence[str]) -> Settings:
    """Fill in the language that the script tells. A named tokeniser that splits at spaces holds for all metrics."""
    if settings.lang or (settings.tokenize and choose_tokenizer(settings.tokenize, "") in SPLIT_AT_SPACES):
        return settings
    lang = script_language(references)
    if lang == "ja" and not settings.tokenize and not mecab.can_read(references, "ja-mecab"):
        return replace(settings, lang=lang, tokenize="char")
    return replace(settings, lang=lang)


def sampled_references(gold: Gold) -> list[str]:
    return reference_sample(gold.examples)


def reference_language(gold: Gold) -> str:
    """The language in any script; empty if it is unclear or mixed. It may load a model, so use `gold.derive`."""
    from scoring.text.languages import Languages, main_language

    # The identifier does not know text in capitals, in which transcripts are often written.
    references = [text.lower() if text.isupper() else text for text in gold.derive(sampled_references)]
    lang = script_language(references) or main_language(references)
    lines = Counter(filter(None, map(Languages(references).of, references)))
    return lang if lines[lang] >= _MAIN_SHARE * lines.total() else ""


def seems_english(gold: Gold) -> bool:
    """Whether the references' letters are all from a to z, or they are English with a few others."""
    from scoring.text.languages import likeliest_language

    references = gold.derive(sampled_references)
    if not any(
        _is_foreign(found[0]) for text in references if not text.isascii() for found in _NOT_ASCII.finditer(text)
    ):
        return True
    if gold.derive(has_many_foreign_letters):
        return False
    some = references[:: len(references) // _SAMPLE_TEXTS + 1]
    # The identifier takes a second to load, so the plain cases are settled without it.
    words = " ".join(text[:_SAMPLE_CHARACTERS] for text in some).lower().split()
    english, accented = sum(map(_ENGLISH_WORDS.__contains__, words)), sum(not word.isascii() for word in words)
    if english > 0.06 * len(words):
        return True
    if english < 0.01 * len(words) and accented > max(20, 0.05 * len(words)):
        return False
    # In a short text, one word with an accent would outweigh all the others.
    return likeliest_language([" ".join(filter(str.isascii, text.lower().split())) for text in some]) == "en"


def has_many_foreign_letters(gold: Gold) -> bool:
    from scoring.text.kernels.packing import evenly_spaced

    codes = evenly_spaced(gold.derive(sampled_references), _SAMPLE_CHARACTERS)
    outside_ascii = codes[codes > 0x7F].view("U1").tolist()
    letters = np.count_nonzero(np.char.isalpha(codes.view("U1")))
    return bool(sum(map(_is_foreign, outside_ascii)) > _MOST_FOREIGN_LETTERS * letters)


def _is_foreign(character: str) -> bool:
    # An accent may be stored apart from its letter.
    return character.isalpha() or "\u0300" <= character <= "\u036f"
