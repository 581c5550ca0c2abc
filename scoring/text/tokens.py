"""Lines of text as integer arrays. Importing this module loads numba.

A splitter is a frozen dataclass that turns lines into arrays; equal splitters share their work on the references.
Characters come as `Tokens`, whose ids are code points. Words come as `Spellings`, which `numbered` turns into `Tokens`.
"""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.text import mecab
from scoring.text.batches import offsets_of
from scoring.text.character_classes import character_classes, letters_and_digits, punctuation
from scoring.text.kernels import splitting
from scoring.text.kernels.answers import strip_answers
from scoring.text.kernels.packing import pack
from scoring.text.kernels.splitting import Codes, Indices, Letters
from scoring.text.kernels.words import number_words
from scoring.text.stems import stem

# In this order, one after the other: "&amp;lt;" becomes "<".
_MTEVAL_MARKUP = (("<skipped>", ""), ("-\n", ""), ("&quot;", '"'), ("&amp;", "&"), ("&lt;", "<"), ("&gt;", ">"))


class Tokens(NamedTuple):
    """Line i is `ids[offsets[i]:offsets[i + 1]]`."""

    ids: NDArray[np.uint32]
    offsets: Indices

    @property
    def lengths(self) -> Indices:
        return self.offsets[1:] - self.offsets[:-1]


class Spellings(NamedTuple):
    """Word w is `letters[bounds[w]:bounds[w + 1]]`, in UTF-8. The words of line i start at `offsets[i]`."""

    letters: Letters
    bounds: Indices
    offsets: Indices

    @property
    def lengths(self) -> Indices:
        return self.offsets[1:] - self.offsets[:-1]


def numbered(hypotheses: Spellings, references: Spellings, first_reference: Indices) -> tuple[Tokens, Tokens]:
    """A word of a hypothesis has the id of the same word in its references. Ids of different examples are unrelated."""
    in_hypotheses, in_references = number_words(*hypotheses, *references, first_reference)
    return Tokens(in_hypotheses, hypotheses.offsets), Tokens(in_references, references.offsets)


@dataclass(frozen=True)
class Words:
    """The words of one of sacreBLEU's tokenisers."""

    tokenizer: str
    lowercase: bool = False

    def __call__(self, lines: Sequence[str]) -> Spellings:
        codes, offsets = self._prepare(_cased(lines, self.lowercase))
        classes = character_classes("none" if self.tokenizer in mecab.EXTRAS else self.tokenizer)
        # Only 13a pads a line with spaces. Without them a final "2024." stays one word.
        edge = splitting.SPACE if self.tokenizer == "13a" else splitting.NOTHING
        return Spellings(*splitting.find_words(codes, offsets, classes, edge))

    def strings(self, lines: Sequence[str]) -> list[list[str]]:
        """The same words as text, for stems and dictionaries."""
        letters, bounds, offsets = self(lines)
        spaced = np.insert(letters[: bounds[-1]], bounds[1:], ord(" "))
        words = spaced.tobytes().decode("utf-8", "surrogatepass").split(" ")
        return [words[start:end] for start, end in pairwise(offsets.tolist())]

    def _prepare(self, lines: Sequence[str]) -> tuple[Codes, Indices]:
        match self.tokenizer:
            case "13a":
                return _pack_without_markup(lines)
            case "zh":
                lines = [line.strip() for line in lines]
            case "intl":
                lines = [line.rstrip() for line in lines]
            case "ja-mecab" | "ko-mecab":
                lines = [mecab.segment(line, self.tokenizer) for line in lines]
        return pack(lines)


@dataclass(frozen=True)
class PlainWords(Words):
    """Words in lower case, without those that have no letter or digit."""

    lowercase: bool = True

    def __call__(self, lines: Sequence[str]) -> Spellings:
        words = super().__call__(lines)
        return Spellings(words.letters, *splitting.keep_words(*words, letters_and_digits()))


@dataclass(frozen=True)
class AsciiWords(Words):
    """rouge-score's words: runs of a-z and 0-9 in the lowercased text."""

    tokenizer: str = "ascii"

    def __call__(self, lines: Sequence[str]) -> Spellings:
        words = super().__call__(lines)
        # The digits have this bit already.
        np.bitwise_or(words.letters, ord("a") - ord("A"), out=words.letters)
        return words

    def _prepare(self, lines: Sequence[str]) -> tuple[Codes, Indices]:
        # `str.lower` is slow outside ASCII, where only a dotted I and the kelvin sign turn into letters from a to z.
        codes, offsets = pack(lines)
        if splitting.lines_with(codes, offsets, *map(ord, "İ\u212a\u212a")).size:
            return pack(_cased(lines, lowercase=True))
        return codes, offsets


@dataclass(frozen=True)
class Stems:
    """ROUGE's stems: words of up to three characters stay as they are."""

    words: Words

    def __call__(self, lines: Sequence[str]) -> Spellings:
        split = self.words.strings(lines)
        stems = {word: stem(word) if len(word) > 3 else word for word in set(chain.from_iterable(split))}
        return Words("none")([" ".join(map(stems.__getitem__, line)) for line in split])


class SentenceWords(NamedTuple):
    """The sentences of text i are the lines of `sentences` from `first_sentence[i]` up to `first_sentence[i + 1]`."""

    sentences: Spellings
    first_sentence: Indices

    @property
    def texts(self) -> Spellings:
        return self.sentences._replace(offsets=self.sentences.offsets[self.first_sentence])


@dataclass(frozen=True)
class Sentences:
    """The words of each line of a text."""

    words: Callable[[Sequence[str]], Spellings]

    def __call__(self, texts: Sequence[str]) -> SentenceWords:
        split = [text.split("\n") for text in texts]
        return SentenceWords(self.words(list(chain.from_iterable(split))), offsets_of(split))


@dataclass(frozen=True)
class AnswerWords:
    """SQuAD's words: in lower case, without ASCII punctuation and without a, an and the.

    With `characters`, each character is a word, and the punctuation of other scripts is dropped too.
    """

    characters: bool = False

    def __call__(self, lines: Sequence[str]) -> Spellings:
        dropped = punctuation(in_all_scripts=self.characters)
        codes, offsets = strip_answers(*pack(_cased(lines, lowercase=True)), dropped, letters_and_digits())
        classes = character_classes("char" if self.characters else "none")
        return Spellings(*splitting.find_words(codes, offsets, classes, splitting.NOTHING))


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
        codes, offsets = pack(_cased(lines, self.lowercase))
        return Tokens(*splitting.keep_characters(codes, offsets, character_classes("none"), self.whitespace))


@dataclass(frozen=True)
class ChrfWords:
    """Words between spaces, each with one punctuation mark set apart."""

    lowercase: bool = False

    def __call__(self, lines: Sequence[str]) -> Spellings:
        words = Words("none", self.lowercase)(lines)
        return Spellings(words.letters, *splitting.detach_symbols(*words, character_classes("chrf")))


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

    def __call__(self, lines: Sequence[str]) -> Spellings:
        from sacrebleu.tokenizers.tokenizer_ter import TercomTokenizer

        tokenizer = TercomTokenizer(self.normalized, self.no_punct, self.asian_support, self.case_sensitive)
        # This bypasses sacreBLEU's cache, which would keep 65,536 lines in memory.
        rewrite = TercomTokenizer.__call__.__wrapped__
        for _ in range(self.passes):
            lines = [rewrite(tokenizer, line.rstrip()) for line in lines]
        return Words(self.tokenizer)(lines)


def _cased(lines: Sequence[str], lowercase: bool) -> Sequence[str]:
    return [line.lower() for line in lines] if lowercase else lines


def _pack_without_markup(lines: Sequence[str]) -> tuple[Codes, Indices]:
    """Few lines have any, so those are rewritten after packing. They only get shorter, and spaces fill the rest."""
    codes, offsets = pack(lines)
    for index in splitting.lines_with(codes, offsets, *b"&<\n").tolist():
        line = whole = lines[index].rstrip()
        for markup, plain in _MTEVAL_MARKUP:
            line = line.replace(markup, plain)
        if line != whole:
            codes[offsets[index] : offsets[index + 1]] = pack([line.ljust(len(lines[index]))])[0]
    return codes, offsets
