"""Whisper's text normalisers, which take from a transcript what nobody can hear: case, punctuation and spelling."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache

from scoring.formats.normalizer_names import BASIC, ENGLISH
from scoring.formats.scripts import script_language

# Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han.
_UNSPACED = "\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_SPACE_IN_UNSPACED = re.compile(f"(?<=[{_UNSPACED}]) | (?=[{_UNSPACED}])")
# A stray mark, as on an emoji, stays below this share of the characters.
_FEW_MARKS = 0.002
_SAMPLE_CHARACTERS = 200


@cache
def normalizer(name: str, *, keeps_spaces: bool = False) -> Callable[[str], str]:
    """Any but `none`. `keeps_spaces` is for text that is split at them, although its script usually has none."""
    if name == ENGLISH:
        return _english()
    from whisper_normalizer.basic import BasicTextNormalizer

    if name == BASIC:
        return BasicTextNormalizer()
    # `basic` breaks a word at each vowel sign, and leaves a space, which CER counts, for each Chinese comma.
    keeping_marks = BasicTextNormalizer(preserve_marks=True)

    def normalized(text: str) -> str:
        # In lower case, Turkish İ would keep its dot as a mark, and so differ from i.
        text = keeping_marks(text.replace("İ", "i"))
        return text if keeps_spaces else _SPACE_IN_UNSPACED.sub("", text)

    return normalized


def library() -> str:
    """For signatures, since its rules change between releases."""
    from whisper_normalizer import __version__

    return f"whisper-normalizer-{__version__}"


def breaks_words(texts: Sequence[str]) -> bool:
    """Whether they have combining marks, as Hindi and Thai do, each of which `basic` turns into a space."""
    sample = unicodedata.normalize("NFKC", "".join(text[:_SAMPLE_CHARACTERS] for text in texts))
    if sample.isascii():
        return False
    return sum(unicodedata.category(each).startswith("M") for each in sample) > _FEW_MARKS * len(sample)


def basic_misreads(texts: Sequence[str]) -> bool:
    return breaks_words(texts) or bool(script_language(texts))


def _english() -> Callable[[str], str]:
    from whisper_normalizer.english import EnglishTextNormalizer

    english = EnglishTextNormalizer()

    def normalized(text: str) -> str:
        try:
            return str(english(text))
        except (AssertionError, ValueError):
            # It fails on a number of thousands of digits, which a model writes when it gets stuck.
            return normalizer(BASIC)(text)

    return normalized
