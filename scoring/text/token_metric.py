"""What the metrics over a set's tokens have in common."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scoring.formats.tokenizer_names import choose_tokenizer
from scoring.metric import Floats, Gold, Metric, ratio
from scoring.text import mecab, options
from scoring.text.batches import Splitter
from scoring.text.unspaced import LANGUAGE_CODES, reference_sample, unspaced_language

_MARK_ON_A_WORD = re.compile(r"[^\W\d]{2}[,.?!](?!\S)")
_MARK_APART = re.compile(r"\s[,.?!](?!\S)")
# Even tokenised text has a few punctuation marks attached to words, as in "etc."
_FEW_MARKS = 4
_NOT_TOKENISED = (
    "The tokeniser is none, which VizSeq writes into a configuration file by default, but the references are not "
    "tokenised. Punctuation stays on words, so scores come out too low. Use 13a to compare with published ones."
)


@dataclass(frozen=True, kw_only=True)
class TokenMetric(Metric):
    kinds = ("generation",)

    tokenize: str | None = None
    lang: str | None = None

    def __post_init__(self) -> None:
        options.check_texts(self, "tokenize", "lang")
        choose_tokenizer(self.tokenize or "", "")

    @property
    def tokenizer(self) -> str:
        return choose_tokenizer(self.tokenize or "", self.lang or "")

    @property
    def tokenizer_signature(self) -> str:
        return mecab.signature(self.tokenizer) if self.tokenizer in mecab.EXTRAS else self.tokenizer

    def warnings(self, gold: Gold) -> list[str]:
        if self.tokenizer not in ("13a", "intl", "none") or not (language := unspaced_language(gold)):
            return [_NOT_TOKENISED] if self.tokenizer == "none" and gold.derive(_is_untokenised) else []
        code = LANGUAGE_CODES[language]
        advice = f"tokenize='{choose_tokenizer('', code)}'"
        if not self.tokenize:
            advice = f"lang='{code}' or {advice}"
        return [
            f"The references are mostly {language}, but {self.label}'s tokeniser {self.tokenizer} splits at spaces, "
            f"so its scores will mislead. Pass {advice}."
        ]


@dataclass(frozen=True, kw_only=True)
class CasedTokenMetric(TokenMetric):
    """Takes the tokens as they are, unless told to ignore case."""

    lowercase: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        options.check_flags(self, "lowercase")

    @property
    def splitter(self) -> Splitter:
        from scoring.text.tokens import Words

        return Words(self.tokenizer, self.lowercase)

    @property
    def token_fields(self) -> Mapping[str, str]:
        return {"case": "lc" if self.lowercase else "mixed", "tok": self.tokenizer_signature}


def rows_for_mean(scores: NDArray[Any]) -> Floats:
    """Rows of a metric whose corpus score is the mean of its sentence scores."""
    return np.column_stack([scores, np.ones(len(scores))])


def quotient(sums: Floats) -> Floats:
    return ratio(sums[..., 0], sums[..., 1])


def percentage(sums: Floats) -> Floats:
    return 100 * quotient(sums)


def _is_untokenised(gold: Gold) -> bool:
    sample = reference_sample(gold)
    return len(_MARK_ON_A_WORD.findall(sample)) > _FEW_MARKS + len(_MARK_APART.findall(sample))
