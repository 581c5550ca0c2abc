"""English stems by Porter (1980), An Algorithm for Suffix Stripping, with the departures that nltk makes from it.

METEOR and ROUGE scores depend on those departures, and no other library makes them (see the manual). nltk's own
stemmer is not used, because it is four times as slow and takes up to two seconds to import.
"""

from functools import lru_cache


class _Step:
    """Rewrites the longest of its suffixes that a word has, if enough of the word is left."""

    def __init__(self, least_measure: int, rules: str) -> None:
        self.least_measure = least_measure
        self.rules = {suffix: new for suffix, _, new in (rule.partition(">") for rule in rules.split())}
        self.suffixes = tuple(sorted(self.rules, key=len, reverse=True))

    def __call__(self, word: str) -> str:
        if not word.endswith(self.suffixes):
            return word
        suffix = next(filter(word.endswith, self.suffixes))
        rest = word.removesuffix(suffix) + _KEPT.get(suffix, "")
        return rest + self.rules[suffix] if _measure(rest) >= self.least_measure else word


# The part of a suffix that stays, and counts towards the measure.
_KEPT = {"sion": "s", "tion": "t", "logi": "l"}
_PLURALS = _Step(0, "sses>ss ies>i ss>ss s")
_ADVERBS = _Step(1, "alli>al")
_DOUBLE_SUFFIXES = _Step(
    1,
    "ational>ate tional>tion enci>ence anci>ance izer>ize bli>ble entli>ent eli>e ousli>ous ization>ize ation>ate "
    "ator>ate alism>al iveness>ive fulness>ful ousness>ous aliti>al iviti>ive biliti>ble fulli>ful logi>og",
)
_DERIVATIONS = _Step(1, "icate>ic ative alize>al iciti>ic ical>ic ful ness")
_LAST_SUFFIXES = _Step(2, "al ance ence er ic able ible ant ement ment ent sion tion ou ism ate iti ous ive ize")
_IRREGULAR = {
    **{word: word for word in ("sky", "news", "howe", "proceed", "exceed", "succeed", "inning", "outing", "canning")},
    **{f"{word}s": word for word in ("inning", "outing", "canning")},
    **{"skies": "sky", "dying": "die", "lying": "lie", "tying": "tie"},
}


@lru_cache(maxsize=2**17)
def stem(word: str) -> str:
    """The stem of a word in lower case."""
    if len(word) <= 2 or word in _IRREGULAR:
        return _IRREGULAR.get(word, word)
    word = _without_inflection(word)
    if word.endswith("y") and len(word) > 2 and _shape(word)[-2] == "C":
        word = word[:-1] + "i"
    word = _LAST_SUFFIXES(_DERIVATIONS(_DOUBLE_SUFFIXES(_ADVERBS(word))))
    if word.endswith("e") and _measure(word[:-1]) > 0 and not _is_short(word[:-1]):
        word = word[:-1]
    return word[:-1] if word.endswith("ll") and _measure(word) > 1 else word


def _without_inflection(word: str) -> str:
    word = word[:-1] if word[1:] == "ies" else _PLURALS(word)
    if word.endswith("ied"):
        return word[:-1] if len(word) == 4 else word[:-2]
    if word.endswith("eed"):
        return word[:-1] if _measure(word[:-3]) else word
    rest = word[:-3] if word.endswith("ing") else word.removesuffix("ed")
    if rest == word or "V" not in (shape := _shape(rest)):
        return word
    if rest.endswith("*d"):  # nltk also matches Porter's sign for a double consonant as literal text.
        return rest[:-2] + "d"
    if rest[-1] == rest[-2:-1] and shape[-1] == "C":
        return rest if rest[-1] in "lsz" else rest[:-1]
    return rest + "e" if rest.endswith(("at", "bl", "iz")) or _is_short(rest) else rest


def _shape(word: str) -> str:
    """V for each vowel and C for each other character. A y is a vowel after a consonant."""
    shape, last = [], "V"
    for letter in word:
        last = "V" if letter in "aeiou" or (letter == "y" and last == "C") else "C"
        shape.append(last)
    return "".join(shape)


def _measure(word: str) -> int:
    return _shape(word).count("VC")


def _is_short(word: str) -> bool:
    """One syllable that ends as "hop" or "at" does, so that it takes a final e."""
    shape = _shape(word)
    return shape == "VC" or (shape.count("VC") == 1 and shape.endswith("CVC") and word[-1] not in "wxy")
