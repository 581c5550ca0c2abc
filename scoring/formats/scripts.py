"""What the script of a set's references says about their language and about how to split them into words."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from scoring.data import Example
from scoring.execution.sampling import sample
from scoring.execution.string_lists import lone_references, references_of

_KANA = "\u3041-\u309f\u30a1-\u30fa\uff66-\uff9d"
# By language: its letters, and about how many of them make a word. Japanese is told from Chinese afterwards.
_SCRIPTS = {
    "zh": (f"{_KANA}\u30fc\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff", 1.5),
    "th": ("\u0e00-\u0e7f", 4),
    "lo": ("\u0e80-\u0eff", 4),
    "bo": ("\u0f00-\u0fff", 4),
    "my": ("\u1000-\u109f", 4),
    "km": ("\u1780-\u17ff", 4),
}
_LETTERS = "".join(letters for letters, _ in _SCRIPTS.values())
_ANY_LETTER = re.compile(f"[{_LETTERS}]")
# This and the next take milliseconds to compile, which most sets never need.
_OTHER_WORD = rf"[^\W\d_{_LETTERS}][^\s{_LETTERS}]*"
# Korean may write the stem of a word in Han characters, and its ending in Hangul.
_KOREAN_STEM = "[\u3400-\u9fff\uf900-\ufaff]{1,4}(?=[\uac00-\ud7a3\u1100-\u11ff])"
_MARK_ON_A_WORD = re.compile(r"[^\W\d]{2}[,.?!](?!\S)")
_MARK_APART = re.compile(r"\s[,.?!](?!\S)")
_TEXT_CHARACTERS, _SAMPLE_CHARACTERS = 200, 6000


def reference_sample(examples: Sequence[Example]) -> list[str]:
    """The references of examples from all over the set."""
    if (texts := lone_references(examples)) is not None:
        return sample(texts)
    return list(chain.from_iterable(sample(references_of(examples))))


def script_language(texts: Iterable[str | None]) -> str:
    """The code of the language that most of the words are in, if it is written without spaces."""
    text = _joined(texts)
    if text.isascii() or not _ANY_LETTER.search(text):
        return ""
    text = re.sub(_KOREAN_STEM, "", text)
    letters = {lang: "".join(re.findall(f"[{own}]+", text)) for lang, (own, _) in _SCRIPTS.items()}
    words = {lang: len(letters[lang]) / length for lang, (_, length) in _SCRIPTS.items()}
    lang = max(words, key=words.__getitem__)
    if words[lang] < len(re.findall(_OTHER_WORD, text)):
        return ""
    return "ja" if lang == "zh" and _is_japanese(letters[lang]) else lang


def is_tokenised(texts: Sequence[str]) -> bool:
    """Whether a tokeniser has plainly been at work: marks stand apart, or words do in a script without spaces."""
    text, lang = _joined(texts), script_language(texts)
    if lang:
        letters, word_length = _SCRIPTS["zh" if lang == "ja" else lang]
        words = len(re.findall(f"[{letters}]", text)) / word_length
        # Thai has spaces too, but only between clauses.
        return len(re.findall(f"[{letters}] (?=[{letters}])", text)) > 0.4 * words
    return len(_MARK_APART.findall(text)) > len(_MARK_ON_A_WORD.findall(text))


def lacks_spaces(texts: Sequence[str]) -> bool:
    """Whether they are in a script without spaces between words, and no tokeniser has put any there."""
    return bool(script_language(texts)) and not is_tokenised(texts)


def _joined(texts: Iterable[str | None]) -> str:
    """The beginnings of enough of the texts to judge them all, and few enough not to slow a metric down."""
    present = list(filter(None, texts))
    lengths = np.fromiter(map(len, present), np.int64, len(present))
    step = int(np.minimum(lengths, _TEXT_CHARACTERS).sum()) // _SAMPLE_CHARACTERS + 1
    return "\n".join([text[:_TEXT_CHARACTERS] for text in present[::step]])


def _is_japanese(letters: str) -> bool:
    """Kana and a mix of simplified and traditional forms speak for it, and characters that it lacks against it."""
    kana = set(re.findall(f"[{_KANA}]", letters))
    lead = not_simplified = not_traditional = 0
    for letter, count in Counter(letters).items():
        if letter in kana:
            lead += count
        elif not letter.encode("shift_jis", "ignore"):
            # Half of Japanese is kana, but far less of Chinese is foreign to Japanese.
            lead -= 3 * count
        else:
            not_simplified += 0 if letter.encode("gb2312", "ignore") else count
            not_traditional += 0 if letter.encode("big5", "ignore") else count
    return lead + min(not_simplified, not_traditional) > 0
