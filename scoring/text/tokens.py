"""Lines of text as integer arrays. Importing this module loads numba.

A splitter is a frozen dataclass that turns lines into `Tokens`; equal splitters share their work on the references.
A character is its code point and a word is a 64-bit fingerprint, so ids compare across lines, batches and systems.
"""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.text import mecab
from scoring.text.character_classes import character_classes, letters_and_digits, punctuation
from scoring.text.kernels import splitting
from scoring.text.kernels.answers import strip_answers
from scoring.text.kernels.splitting import Codes, Indices
from scoring.text.kernels.words import keep_words
from scoring.text.stems import stem

# In this order, one after the other: "&amp;lt;" becomes "<".
_MTEVAL_MARKUP = (("<skipped>", ""), ("-\n", ""), ("&quot;", '"'), ("&amp;", "&"), ("&lt;", "<"), ("&gt;", ">"))


class Tokens(NamedTuple):
    """Line i is `ids[offsets[i]:offsets[i + 1]]`."""

    ids: NDArray[np.unsignedinteger]
    offsets: Indices

    @property
    def lengths(self) -> Indices:
        return self.offsets[1:] - self.offsets[:-1]


@dataclass(frozen=True)
class Words:
    """The words of one of sacreBLEU's tokenisers."""

    tokenizer: str
    lowercase: bool = False

    def __call__(self, lines: Sequence[str]) -> Tokens:
        _, codes, spans, offsets = self._find(lines)
        return Tokens(splitting.fingerprint(codes, spans), offsets)

    def strings(self, lines: Sequence[str]) -> list[list[str]]:
        """The same words as text, for stems and dictionaries."""
        text, _, spans, offsets = self._find(lines)
        words = [text[start:end] for start, end in zip(*spans.T.tolist(), strict=True)]
        return [words[start:end] for start, end in pairwise(offsets.tolist())]

    def distinct(self, lines: Sequence[str]) -> tuple[list[str], Tokens]:
        """Each different word as text, and the lines as places in that list."""
        text, codes, spans, offsets = self._find(lines)
        _, first, places = np.unique(splitting.fingerprint(codes, spans), return_index=True, return_inverse=True)
        words = [text[start:end] for start, end in zip(*spans[first].T.tolist(), strict=True)]
        return words, Tokens(places.astype(np.uint32), offsets)

    def _find(self, lines: Sequence[str]) -> tuple[str, Codes, Indices, Indices]:
        text, codes, offsets = _pack(self._prepare(_cased(lines, self.lowercase)))
        classes = character_classes("none" if self.tokenizer in mecab.EXTRAS else self.tokenizer)
        # Only 13a pads a line with spaces. Without them a final "2024." stays one word.
        edge = splitting.SPACE if self.tokenizer == "13a" else splitting.NOTHING
        spans, offsets = splitting.find_words(codes, offsets, classes, edge)
        return text, codes, spans, offsets

    def _prepare(self, lines: Sequence[str]) -> Sequence[str]:
        match self.tokenizer:
            case "13a":
                return [_undo_markup(line) if "&" in line or "<" in line or "\n" in line else line for line in lines]
            case "zh":
                return [line.strip() for line in lines]
            case "intl":
                return [line.rstrip() for line in lines]
            case "ja-mecab" | "ko-mecab":
                return [mecab.segment(line, self.tokenizer) for line in lines]
        return lines


@dataclass(frozen=True)
class PlainWords(Words):
    """Words in lower case, without those that have no letter or digit."""

    lowercase: bool = True

    def _find(self, lines: Sequence[str]) -> tuple[str, Codes, Indices, Indices]:
        text, codes, spans, offsets = super()._find(lines)
        spans, offsets = keep_words(codes, spans, offsets, letters_and_digits())
        return text, codes, spans, offsets


@dataclass(frozen=True)
class AsciiWords(Words):
    """rouge-score's words: runs of a-z and 0-9 in the lowercased text."""

    tokenizer: str = "ascii"
    lowercase: bool = True

    def __call__(self, lines: Sequence[str]) -> Tokens:
        # `str.lower` is slow outside ASCII, where only a dotted I and the kelvin sign turn into letters from a to z.
        _, codes, offsets = _pack([line.lower() if "İ" in line or "\u212a" in line else line for line in lines])
        spans, offsets = splitting.find_words(codes, offsets, character_classes("ascii"), splitting.NOTHING)
        lowered = codes | np.uint32(ord("a") - ord("A"))
        # Read-only like `codes`, or numba would compile the kernel a second time.
        lowered.flags.writeable = False
        return Tokens(splitting.fingerprint(lowered, spans), offsets)


@dataclass(frozen=True)
class Stems:
    """ROUGE's stems: words of up to three characters stay as they are."""

    words: Words

    def __call__(self, lines: Sequence[str]) -> Tokens:
        distinct, occurrences = self.words.distinct(lines)
        _, codes, ends = _pack([stem(word) if len(word) > 3 else word for word in distinct])
        prints = splitting.fingerprint(codes, np.column_stack([ends[:-1], ends[1:]]))
        return Tokens(prints[occurrences.ids], occurrences.offsets)


class SentenceTokens(NamedTuple):
    """The sentences of text i are the lines of `sentences` from `first_sentence[i]` up to `first_sentence[i + 1]`."""

    sentences: Tokens
    first_sentence: Indices

    @property
    def texts(self) -> Tokens:
        return Tokens(self.sentences.ids, self.sentences.offsets[self.first_sentence])


@dataclass(frozen=True)
class Sentences:
    """The words of each line of a text."""

    words: Callable[[Sequence[str]], Tokens]

    def __call__(self, texts: Sequence[str]) -> SentenceTokens:
        split = [text.split("\n") for text in texts]
        sentences = self.words(list(chain.from_iterable(split)))
        return SentenceTokens(sentences, np.array([0, *map(len, split)], np.int64).cumsum())


@dataclass(frozen=True)
class AnswerWords:
    """SQuAD's words: in lower case, without ASCII punctuation and without a, an and the.

    With `characters`, each character is a word, and the punctuation of other scripts is dropped too.
    """

    characters: bool = False

    def __call__(self, lines: Sequence[str]) -> Tokens:
        _, codes, offsets = _pack(_cased(lines, lowercase=True))
        dropped = punctuation(in_all_scripts=self.characters)
        codes, offsets = strip_answers(codes, offsets, dropped, letters_and_digits())
        # Read-only like the codes of other splitters, or numba would compile the kernels a second time.
        codes.flags.writeable = False
        classes = character_classes("char" if self.characters else "none")
        spans, offsets = splitting.find_words(codes, offsets, classes, splitting.NOTHING)
        return Tokens(splitting.fingerprint(codes, spans), offsets)


@dataclass(frozen=True)
class LowercasedStrings:
    """Words as text, put in lower case after the line is split. Equal words share their memory."""

    tokenizer: str

    def __call__(self, lines: Sequence[str]) -> list[list[str]]:
        return [list(map(sys.intern, map(str.lower, line))) for line in Words(self.tokenizer).strings(lines)]


@dataclass(frozen=True)
class Characters:
    lowercase: bool = False
    whitespace: bool = False

    def __call__(self, lines: Sequence[str]) -> Tokens:
        _, codes, offsets = _pack(_cased(lines, self.lowercase))
        return Tokens(*splitting.keep_characters(codes, offsets, character_classes("none"), self.whitespace))


@dataclass(frozen=True)
class ChrfWords:
    """Words between spaces, each with one punctuation mark set apart."""

    lowercase: bool = False

    def __call__(self, lines: Sequence[str]) -> Tokens:
        _, codes, offsets = _pack(_cased(lines, self.lowercase))
        spans, offsets = splitting.find_words(codes, offsets, character_classes("none"), splitting.SPACE)
        spans, offsets = splitting.detach_symbols(codes, spans, offsets, character_classes("chrf"))
        return Tokens(splitting.fingerprint(codes, spans), offsets)


@dataclass(frozen=True)
class TercomWords:
    """Words after Tercom's rewriting of the text, applied `passes` times."""

    normalized: bool
    no_punct: bool
    asian_support: bool
    case_sensitive: bool
    passes: int = 1
    # What splits the rewritten text.
    tokenizer: str = "none"

    def __call__(self, lines: Sequence[str]) -> Tokens:
        from sacrebleu.tokenizers.tokenizer_ter import TercomTokenizer

        tokenizer = TercomTokenizer(self.normalized, self.no_punct, self.asian_support, self.case_sensitive)
        # This bypasses sacreBLEU's cache, which would keep 65,536 lines in memory.
        rewrite = TercomTokenizer.__call__.__wrapped__
        for _ in range(self.passes):
            lines = [rewrite(tokenizer, line.rstrip()) for line in lines]
        return Words(self.tokenizer)(lines)


def _cased(lines: Sequence[str], lowercase: bool) -> Sequence[str]:
    return [line.lower() for line in lines] if lowercase else lines


def _undo_markup(line: str) -> str:
    line = line.rstrip()
    for markup, plain in _MTEVAL_MARKUP:
        line = line.replace(markup, plain)
    return line


def _pack(lines: Sequence[str]) -> tuple[str, Codes, Indices]:
    """The lines end to end, as text and as code points, and the offsets that divide them."""
    text = "".join(lines)
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    return text, codes, np.array([0, *map(len, lines)], np.int64).cumsum()
