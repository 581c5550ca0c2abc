"""Word-level views of text for display: what an output shares with its references, and with another output."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from unicodedata import normalize

import regex

from scoring.data import Span

# Scripts written without spaces go by character; a symbol is a whole grapheme, so no emoji is cut in two.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD = regex.compile(rf"[\w--[{_UNSPACED}]]+|(?=\S)\X", regex.VERSION1)
# A number is one word here, so that the answer 5 is not found in 3.5.
_WORD_OR_NUMBER = regex.compile(rf"\d+(?:[.,]\d+)+|{_WORD.pattern}", regex.VERSION1)
# An output with over this many times the words of its longest reference explains an answer, and is no wording of it.
_EXPLAINS = 3
_SHORT_ANSWER_WORDS = 10
# In characters, of both texts together.
_LONG_PAIR = 300
_MOSTLY = 0.65


def match_references(text: str, references: Sequence[str]) -> list[Span]:
    """As `match_ngrams`, unless the output is far longer than its references. Its other words are then no errors."""
    longest = max(len(_WORD.findall(reference)) for reference in references)
    if len(_WORD.findall(text)) <= _EXPLAINS * longest:
        return match_ngrams(text, references)
    if longest > _SHORT_ANSWER_WORDS:
        return [span for span in match_ngrams(text, references) if span.role == "phrase"]
    return _find_answers(text, references)


def _find_answers(text: str, answers: Sequence[str]) -> list[Span]:
    """Mark as `phrase` each place where a whole answer stands, in any letter case."""
    found = list(_WORD_OR_NUMBER.finditer(text))
    words, roles = [_caseless(match[0]) for match in found], [""] * len(found)
    for answer in set(answers):
        sought = [_caseless(word) for word in _WORD_OR_NUMBER.findall(answer)]
        for at in range(len(words)):
            if words[at : at + len(sought)] == sought:
                roles[at : at + len(sought)] = ["phrase"] * len(sought)
    return _join([match.span() for match in found], roles)


def _caseless(word: str) -> str:
    """A single letter keeps its case, since the answer A is not the article."""
    return normalize("NFC", word.casefold() if len(word) > 1 else word)


def match_ngrams(text: str, references: Sequence[str]) -> list[Span]:
    """Mark each word `phrase` (in an n-gram that a reference has), `word` (matched alone) or `unmatched`.

    As in BLEU, a word or n-gram matches only as often as one reference holds it.
    """
    words, bounds = _split(text)
    spare_words: Counter[str] = Counter()
    spare_pairs: Counter[tuple[str, str]] = Counter()
    for reference in references:
        reference_words = _WORD.findall(normalize("NFC", reference))
        spare_words |= Counter(reference_words)
        spare_pairs |= Counter(pairwise(reference_words))

    roles = ["unmatched"] * len(words)
    for index, pair in enumerate(pairwise(words)):
        if spare_pairs[pair] > 0:
            spare_pairs[pair] -= 1
            roles[index] = roles[index + 1] = "phrase"
    spare_words.subtract(word for word, role in zip(words, roles, strict=True) if role == "phrase")
    for index, word in enumerate(words):
        if roles[index] == "unmatched" and spare_words[word] > 0:
            spare_words[word] -= 1
            roles[index] = "word"
    return _join(bounds, roles)


def word_diff(first: str, second: str) -> tuple[list[Span], list[Span]]:
    """The stretches of each text, marked `changed`, that lie outside their longest common word sequence."""
    from rapidfuzz.distance import Indel

    (first_words, first_bounds), (second_words, second_bounds) = _split(first), _split(second)
    first_roles, second_roles = [""] * len(first_words), [""] * len(second_words)
    for edit in Indel.editops(first_words, second_words):
        if edit.tag == "delete":
            first_roles[edit.src_pos] = "changed"
        else:
            second_roles[edit.dest_pos] = "changed"
    return _join(first_bounds, first_roles), _join(second_bounds, second_roles)


def telling_diff(first: str, second: str) -> tuple[list[Span], list[Span]]:
    """As `word_diff`, but nothing for two long texts with little in common, where nearly all would be marked."""
    spans = word_diff(first, second)
    length, changed = len(first) + len(second), sum(span.end - span.start for side in spans for span in side)
    return ([], []) if length > _LONG_PAIR and changed > _MOSTLY * length else spans


def _split(text: str) -> tuple[list[str], list[tuple[int, int]]]:
    """The words in one Unicode form, and their places in the text as it is."""
    matches = list(_WORD.finditer(text))
    return [normalize("NFC", match[0]) for match in matches], [match.span() for match in matches]


def _join(bounds: list[tuple[int, int]], roles: list[str]) -> list[Span]:
    """One span for each run of words with the same role."""
    spans: list[Span] = []
    for (start, end), role in zip(bounds, roles, strict=True):
        if spans and spans[-1].role == role:
            start = spans.pop().start
        spans.append(Span(start, end, role))
    return [span for span in spans if span.role]
