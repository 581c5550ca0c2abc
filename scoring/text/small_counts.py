"""The rows of BLEU and chrF without numba, for the jobs that `scoring.execution.small_jobs` picks.

They are the same rows as the kernels give. Words are found with sacreBLEU's patterns, and n-grams by sorting.
"""

import re
import string
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.text import mecab
from scoring.text.batches import Batch

Integers = NDArray[np.int64]

# In this order, one after the other: "&amp;lt;" becomes "<".
_MARKUP = (("<skipped>", ""), ("-\n", ""), ("&quot;", '"'), ("&amp;", "&"), ("&lt;", "<"), ("&gt;", ">"))
_SYMBOLS = r"!-&(-+/:-@\[-`{-~"
_SYMBOL = re.compile(f"([{_SYMBOLS}])")
_MARK_AFTER_TEXT = re.compile(r"([^0-9])([.,])")
_MARK_BEFORE_TEXT = re.compile(r"([.,])(?=[^0-9])")
_OTHER_MARK = re.compile(r"[.,](?![^0-9])")
_DASH_AFTER_DIGIT = re.compile(r"(-)(?<=[0-9]-)")
# What sacreBLEU's `zh` sets apart.
_CHINESE = (
    "\u2001-\u2a6d\u2e80-\u2fdf\u2ff0-\u303f\u3100-\u312f\u31a0-\u31ef\u3200-\u4db5\u4e00-\u9fbb"
    "\uf900-\ufa2d\ufa30-\ufa6a\ufa70-\ufad9\ufe10-\ufe1f\ufe30-\ufe4f\uff00-\uffef"
)


class _Tokens(NamedTuple):
    """The words or characters of all lines, end to end, and how many each line has."""

    items: list[str] | str
    lengths: Integers


def bleu_rows(batch: Batch, texts: list[str], tokenizer: str, lowercase: bool, orders: int) -> NDArray[np.int32]:
    splitter = _Splitter(tokenizer, lowercase)
    hypotheses, references = splitter(texts), batch.references(splitter)
    excess = references.lengths - batch.per_reference(hypotheses.lengths)
    closest = references.lengths[batch.best_references(-2 * np.abs(excess) - (excess > 0))]
    matches = _matches(batch, hypotheses, references, orders, pooled=True)
    return np.column_stack([hypotheses.lengths, closest, matches, _totals(hypotheses, orders)]).astype(np.int32)


def chrf_rows(
    batch: Batch, texts: list[str], char_order: int, word_order: int, lowercase: bool, whitespace: bool
) -> NDArray[np.int32]:
    """A row for each reference."""
    levels = []
    for rules, orders in (("everything" if whitespace else "char", char_order), ("chrf", word_order)):
        if orders:
            splitter = _Splitter(rules, lowercase)
            hypotheses, references = splitter(texts), batch.references(splitter)
            in_reference = _totals(references, orders)
            in_hypothesis = np.where(in_reference > 0, batch.per_reference(_totals(hypotheses, orders)), 0)
            matches = _matches(batch, hypotheses, references, orders, pooled=False)
            levels.append(np.dstack([in_hypothesis, in_reference, matches]).reshape(-1, 3 * orders))
    return np.hstack(levels).astype(np.int32)


def _totals(tokens: _Tokens, orders: int) -> Integers:
    return np.maximum(tokens.lengths[:, None] - np.arange(orders), 0)


def _numbered(hypotheses: _Tokens, references: _Tokens) -> Integers:
    """A character has its code point, and a word the place where it first occurs."""
    if isinstance(hypotheses.items, str):
        encoded = f"{hypotheses.items}{references.items}".encode("utf-32-le", "surrogatepass")
        return np.frombuffer(encoded, np.uint32).astype(np.int64)
    places: dict[str, int] = {}
    return np.fromiter(map(places.setdefault, chain(hypotheses.items, references.items), count()), np.int64)


def _matches(batch: Batch, hypotheses: _Tokens, references: _Tokens, orders: int, *, pooled: bool) -> Integers:
    """Clipped matches per order: a row per reference or, if `pooled`, per example, clipped by the highest count."""
    examples = np.arange(len(hypotheses.lengths))
    # The hypotheses are the first lines, and the references follow.
    lengths = np.concatenate([hypotheses.lengths, references.lengths])
    example_of = np.concatenate([examples, batch.per_reference(examples)])
    line_ends, line_of = lengths.cumsum(), np.arange(len(lengths)).repeat(lengths)
    tokens = _numbered(hypotheses, references)
    vocabulary = tokens.max(initial=0) + 1
    matches = np.zeros((len(lengths), orders), np.int64)
    # An n-gram is numbered by its prefix and its last token. The empty prefix is the example, so none spans two.
    last, prefixes = np.arange(len(tokens)), example_of[line_of]
    for order in range(orders):
        distinct, ngrams = np.unique(prefixes * vocabulary + tokens[last], return_inverse=True)
        lines = line_of[last]
        is_hypothesis = lines < len(examples)
        demand = np.bincount(ngrams[is_hypothesis], minlength=len(distinct))
        pairs, supply = np.unique((ngrams * len(lengths) + lines)[~is_hypothesis], return_counts=True)
        offered, by_line = np.divmod(pairs, len(lengths))
        clipped = np.minimum(supply, demand[offered])
        best = np.zeros(len(distinct), np.int64)
        np.maximum.at(best, offered, clipped)
        if pooled:
            owners = np.zeros(len(distinct), np.int64)
            owners[offered] = example_of[by_line]
            by_line, clipped = owners, best
        matches[:, order] = np.bincount(by_line, clipped, minlength=len(lengths))
        grows = (best[ngrams] > 0) & (last + 1 < line_ends[lines])
        last, prefixes = last[grows] + 1, ngrams[grows]
    return matches[: len(examples)] if pooled else matches[len(examples) :]


@dataclass(frozen=True)
class _Splitter:
    # One of sacreBLEU's tokenisers, `chrf` for chrF++'s words, or `everything` for characters with the spaces.
    rules: str
    lowercase: bool

    def __call__(self, lines: Sequence[str]) -> _Tokens:
        if self.lowercase:
            lines = [line.lower() for line in lines]
        if self.rules in ("char", "everything"):
            texts = ["".join(line.split()) for line in lines] if self.rules == "char" else lines
            return _Tokens("".join(texts), np.fromiter(map(len, texts), np.int64))
        split = [_words(line, self.rules) for line in lines]
        return _Tokens(list(chain.from_iterable(split)), np.fromiter(map(len, split), np.int64))


def _words(line: str, rules: str) -> list[str]:
    match rules:
        case "chrf":
            return list(chain.from_iterable(map(_with_symbol_apart, line.split())))
        case "13a":
            line = _as_mteval(f" {_without_markup(line.rstrip())} ", _SYMBOL)
        case "zh":
            line = _as_mteval(line.strip(), re.compile(f"([{_SYMBOLS}{_CHINESE}])"))
        case "intl":
            line = _as_international_mteval(line.rstrip())
        case "ja-mecab" | "ko-mecab":
            line = mecab.segment(line, rules)
    return line.split()


def _with_symbol_apart(word: str) -> tuple[str, ...]:
    if len(word) > 1 and word[-1] in string.punctuation:
        return word[:-1], word[-1]
    if len(word) > 1 and word[0] in string.punctuation:
        return word[0], word[1:]
    return (word,)


def _without_markup(line: str) -> str:
    for markup, plain in _MARKUP if "&" in line or "<" in line or "\n" in line else ():
        line = line.replace(markup, plain)
    return line


def _as_mteval(line: str, symbol: re.Pattern[str]) -> str:
    """Joining what a pattern has split puts spaces around its matches, far sooner than a template does."""
    # Elsewhere this slow rule sets apart only marks that the one for `_MARK_BEFORE_TEXT` does too.
    if _OTHER_MARK.search(line):
        line = _MARK_AFTER_TEXT.sub(r"\1 \2 ", line)
    for pattern in (symbol, _MARK_BEFORE_TEXT, _DASH_AFTER_DIGIT):
        line = " ".join(pattern.split(line))
    return line


def _as_international_mteval(line: str) -> str:
    for pattern, replacement in _international_rules():
        line = pattern.sub(replacement, line)
    return line


@cache
def _international_rules() -> list[tuple[Any, str]]:
    import regex

    rules = ((r"(\P{N})(\p{P})", r"\1 \2 "), (r"(\p{P})(\P{N})", r" \1 \2"), (r"(\p{S})", r" \1 "))
    return [(regex.compile(pattern), replacement) for pattern, replacement in rules]
