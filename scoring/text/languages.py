"""Identifies the language of a line, and a change of language within it, with py3langid."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import regex

# The length is in bytes, since a Chinese character says more than a letter. On shorter text, a third of the answers are
# wrong.
MIN_BYTES = 30
WINDOW_WORDS = 8

# The confidence that any language needs, and the lower one that will do for a language that the set is known to have.
_CLEAR, _LIKELY = 0.9, 0.4
_SAMPLE_LINES = 2000
_MIN_SHARE = 0.01
_MAX_CHARACTERS = 2000
_BEGINNING = 100
_NO_LANGUAGE = "zxx"
# The identifier takes terse spoken English for Nigerian Pidgin, and digits for no language.
_LIKE_ENGLISH = ("en", "pcm", _NO_LANGUAGE)
_FAR_BETTER = 50
# Wu and Cantonese take a third of the confidence from plain Mandarin, so all three count as `zh`.
_WRITTEN_AS_CHINESE = ("wuu", "yue")
# Addresses, handles and markup are in no language.
_NOISE = regex.compile(r"https?://\S+|www\.\S+|[@#]\w\S*|</?\w[^<>]{0,200}>")
# About two characters of a script without spaces make a word.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD = regex.compile(rf"[{_UNSPACED}]{{1,2}}|\p{{L}}[^\s{_UNSPACED}]*\s*")


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages([code for code in identifier.labels if code not in _WRITTEN_AS_CHINESE])
    return identifier


def _prose(text: str | None) -> str:
    """The text without addresses and markup, or an empty string if too little is left."""
    prose = _NOISE.sub("", (text or "")[:_MAX_CHARACTERS]).strip()
    return prose if len(prose.encode(errors="replace")) >= MIN_BYTES else ""


def _windows(prose: str) -> list[str]:
    """Cut a line into stretches that overlap by half. A short line is cut in two."""
    words = _WORD.findall(prose)
    if len(words) < WINDOW_WORDS:
        return []
    size = min(WINDOW_WORDS, len(words) // 2)
    last = len(words) - size
    return ["".join(words[start : start + size]) for start in (*range(0, last, size // 2), last)]


class Languages:
    """Learns from `texts` which languages to expect. `stated` adds codes such as `de` or `zh-Hant`."""

    def __init__(self, texts: Sequence[str | None], stated: Iterable[str] = ()) -> None:
        self._expected: set[str] = set()
        sample = [prose for text in texts[:: len(texts) // _SAMPLE_LINES + 1] if (prose := _prose(text))]
        clear = Counter(map(self._identify, sample))
        self._expected = {code for code, lines in clear.items() if lines >= _MIN_SHARE * len(sample)}
        # English is the language that others most often switch to.
        self._expected |= {"en", *(regex.split("[-_]", code.lower())[0] for code in stated)}

    def _identify(self, prose: str) -> str:
        code, confidence = _identifier().classify(prose)
        needed = _LIKELY if code in self._expected else _CLEAR
        return code if confidence >= needed and code != _NO_LANGUAGE else ""

    def of(self, text: str | None) -> str:
        """An ISO 639 code. Empty where the text is too short or unclear."""
        prose = _prose(text)
        return prose and self._identify(prose)

    def switches(self, text: str | None) -> bool:
        """Whether a clause is in another language. A borrowed word does not count."""
        return len(set(map(self._identify, _windows(_prose(text)))) - {""}) > 1


def main_language(texts: Sequence[str | None]) -> str:
    """The language of the texts as a whole, or an empty string if it is unclear."""
    sample = _beginnings(texts)
    return Languages([sample]).of(sample)


def likeliest_language(texts: Sequence[str | None]) -> str:
    """The best guess at the language of the texts as a whole, however short they are."""
    return _identifier().classify(_NOISE.sub("", _beginnings(texts)))[0]


def may_be_english(texts: Sequence[str]) -> bool:
    """Whether no other language fits the texts far better. A word or two fit many about as well."""
    # The beginning of a long text, with its greetings and names, says little about the rest.
    step = _BEGINNING * (sum(map(len, texts)) // (10 * _MAX_CHARACTERS) + 1)
    pieces = [text[start : start + _BEGINNING] for text in texts for start in range(0, len(text), step)]
    # The identifier does not know text in capitals.
    chances = dict(_identifier().rank(_NOISE.sub("", _beginnings(pieces)).lower()))
    return bool(_FAR_BETTER * max(chances[code] for code in _LIKE_ENGLISH) > max(chances.values()))


def _beginnings(texts: Sequence[str | None]) -> str:
    """The beginnings of many texts are read as one, since each may be too short to tell."""
    beginnings = [text[:_BEGINNING] for text in texts if text]
    return " ".join(beginnings[:: len(beginnings) * _BEGINNING // _MAX_CHARACTERS + 1])
