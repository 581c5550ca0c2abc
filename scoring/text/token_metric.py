"""What the metrics over a set's tokens have in common."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import NDArray

from scoring.data import Settings
from scoring.formats.scripts import lacks_spaces, script_language
from scoring.formats.tokenizer_names import SPLIT_AT_SPACES, choose_tokenizer, is_unspaced
from scoring.metric import Floats, Gold, Metric, ratio
from scoring.text import mecab, options
from scoring.text.batches import Splitter
from scoring.text.detection import sampled_references, with_detected_language


@dataclass(frozen=True, kw_only=True)
class TokenMetric(Metric):
    kinds = ("generation",)

    tokenize: Annotated[str | None, "The tokeniser. By default it follows from the language."] = None
    lang: Annotated[str | None, "The language of the outputs. By default their script decides."] = None

    def __post_init__(self) -> None:
        options.check_texts(self, "tokenize", "lang")
        choose_tokenizer(self.tokenize or "", "")

    @property
    def tokenizer(self) -> str:
        return choose_tokenizer(self.tokenize or "", self.lang or "")

    @property
    def is_for_unspaced_text(self) -> bool:
        return is_unspaced(self.lang) if self.lang else choose_tokenizer(self.tokenize or "", "") in ("zh", "ja-mecab")

    @property
    def tokenizer_signature(self) -> str:
        return mecab.signature(self.tokenizer) if self.tokenizer in mecab.EXTRAS else self.tokenizer

    @property
    def splits_at_spaces(self) -> bool:
        return self.tokenizer in SPLIT_AT_SPACES

    def for_set(self, gold: Gold) -> Self:
        used = gold.derive(_as_used, self.lang or "", self.tokenize or "")
        lang, tokenize = used.lang or None, used.tokenize or None
        return self if (lang, tokenize) == (self.lang, self.tokenize) else replace(self, lang=lang, tokenize=tokenize)

    def warnings(self, gold: Gold) -> list[str]:
        if not self.splits_at_spaces or not gold.derive(_lacks_spaces):
            return []
        return [
            "The references have no spaces between their words, but the chosen language, tokeniser or options split "
            "at spaces, so whole clauses count as words."
        ]


@dataclass(frozen=True, kw_only=True)
class CasedTokenMetric(TokenMetric):
    """Takes the tokens as they are, unless told to ignore case."""

    lowercase: Annotated[bool, "Whether to ignore letter case."] = False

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
    rows = np.empty((len(scores), 2))
    rows[:, 0], rows[:, 1] = scores, 1
    return rows


def by_columns(sums: Floats) -> Floats:
    """The same array with each column in one piece of memory, since NumPy is slow along short rows."""
    return np.asfortranarray(sums) if sums.ndim <= 2 else np.moveaxis(np.moveaxis(sums, -1, 0).copy(), 0, -1)


def quotient(sums: Floats) -> Floats:
    return ratio(sums[..., 0], sums[..., 1])


def percentage(sums: Floats) -> Floats:
    return 100 * quotient(sums)


def _as_used(gold: Gold, lang: str, tokenize: str) -> Settings:
    if lang or not gold.derive(_has_unspaced_script):
        return Settings(lang, tokenize)
    return with_detected_language(Settings(lang, tokenize), gold.derive(sampled_references))


def _lacks_spaces(gold: Gold) -> bool:
    return gold.derive(_has_unspaced_script) and lacks_spaces(gold.derive(sampled_references))


def _has_unspaced_script(gold: Gold) -> bool:
    return bool(script_language(gold.derive(sampled_references)))
