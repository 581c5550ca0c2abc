"""Whisper's text normalisers, which take from a transcript what nobody can hear: case, punctuation and spelling."""

import re
from collections.abc import Callable
from functools import cache

NONE, BASIC, ENGLISH, MULTILINGUAL = NORMALIZERS = ("none", "basic", "english", "multilingual")
# Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han.
_UNSPACED = "\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_SPACE_IN_UNSPACED = re.compile(f"(?<=[{_UNSPACED}]) | (?=[{_UNSPACED}])")


@cache
def normalizer(name: str) -> Callable[[str], str]:
    if name == NONE:
        return str
    if name == ENGLISH:
        from whisper_normalizer.english import EnglishTextNormalizer

        return EnglishTextNormalizer()
    from whisper_normalizer.basic import BasicTextNormalizer

    if name == BASIC:
        return BasicTextNormalizer()
    # `basic` breaks a word at each vowel sign, and leaves a space, which CER counts, for each Chinese comma.
    keeping_marks = BasicTextNormalizer(preserve_marks=True)
    return lambda text: _SPACE_IN_UNSPACED.sub("", keeping_marks(text))
