"""TER. A row holds the fewest edits to any reference, and the mean length of the references."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

import numpy as np
from numpy.typing import NDArray

from scoring.data import Output
from scoring.formats.tokenizer_names import choose_tokenizer
from scoring.metric import Floats, Gold, Measure, Statistics, ratio
from scoring.registry import register_metric
from scoring.text import options
from scoring.text.batches import Batch, Splitter, count_rows
from scoring.text.signature import sacrebleu_signature
from scoring.text.token_metric import TokenMetric

if TYPE_CHECKING:
    from scoring.text.tokens import Tokens

# sacreBLEU's search keeps to a narrow beam, which loses the alignment of texts with more tokens than this.
LONG_TEXT = 1000
# A matrix's detail lists the examples with such a text under this name, if there are any.
_LONG = "long"


@register_metric
@dataclass(frozen=True, kw_only=True)
class Ter(TokenMetric):
    """TER has its own tokeniser. The set's is used only for Thai and the like, which that one cannot split."""

    name = "ter"
    label = "TER"
    summary = "Insertions, deletions, substitutions and phrase shifts per 100 reference words. Lower is better."
    citation = "Snover et al. (2006), A Study of Translation Edit Rate with Targeted Human Annotation"
    scores_examples_alone = True
    weighs_all_examples = True

    # `None`: on for Chinese and Japanese, else off.
    normalized: Annotated[bool | None, "Whether to split off punctuation and decode XML entities."] = None
    asian_support: Annotated[bool | None, "Whether `normalized` and `no_punct` also apply to CJK characters."] = None
    no_punct: Annotated[bool, "Whether to drop punctuation."] = False
    case_sensitive: Annotated[bool, "Whether letter case counts."] = False
    beam_only: Annotated[bool, "Whether to keep sacreBLEU's number for texts of over 1,000 tokens."] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        named = [option for option in ("normalized", "asian_support") if getattr(self, option) is not None]
        options.check_flags(self, "no_punct", "case_sensitive", "beam_only", *named)

    @property
    def measures(self) -> tuple[Measure, ...]:
        return (Measure(self.name, self.label, _edit_rate, higher_is_better=False),)

    def statistics(self, gold: Gold, outputs: Sequence[Output], threads: int = 1) -> Statistics:
        rows = count_rows(gold, outputs, threads, self._rows).rows
        return _noting_long(Statistics.complete(rows[:, :2].copy()), np.flatnonzero(rows[:, 2]))

    def splice(self, stored: Statistics, positions: NDArray[np.intp], fresh: Statistics) -> Statistics:
        long = np.union1d(np.setdiff1d(_long_examples(stored), positions), positions[_long_examples(fresh)])
        return _noting_long(super().splice(stored, positions, fresh), long)

    def signature(self, gold: Gold) -> str:
        fields = {
            "case": "mixed" if self.case_sensitive else "lc",
            "tok": "char" if self._splits_characters else "tercom",
            "norm": self._or_by_language(self.normalized),
            "punct": not self.no_punct,
            "asian": self._or_by_language(self.asian_support),
        }
        return sacrebleu_signature(gold, fields)

    def signature_of(self, gold: Gold, matrices: Iterable[Statistics]) -> str:
        has_long_texts = any(_LONG in each.detail for each in matrices)
        return self.signature(gold) + (f"|over-{LONG_TEXT}-tokens:at-most-edit-distance" if has_long_texts else "")

    @property
    def splits_at_spaces(self) -> bool:
        splits_han = self._or_by_language(self.normalized) and self._or_by_language(self.asian_support)
        return not (splits_han or self._splits_characters)

    @property
    def _splits_characters(self) -> bool:
        return self.tokenizer == choose_tokenizer("", self.lang or "") == "char"

    def _or_by_language(self, flag: bool | None) -> bool:
        if flag is not None:
            return flag
        usual = choose_tokenizer("", self.lang) if self.lang else choose_tokenizer(self.tokenize or "", "")
        return usual in ("zh", "ja-mecab")

    def _splitter(self, passes: int) -> Splitter:
        from scoring.text.tokens import TercomWords, Words

        normalized, asian_support = self._or_by_language(self.normalized), self._or_by_language(self.asian_support)
        words = Words("char" if self._splits_characters else "none", lowercase=not self.case_sensitive)
        if normalized or self.no_punct:
            return TercomWords(normalized, self.no_punct, asian_support, self.case_sensitive, passes, words.tokenizer)
        return words

    def _rows(self, batch: Batch, texts: list[str]) -> Floats:
        """A third column says whether the example has a long text."""
        from rapidfuzz.distance import Levenshtein

        from scoring.text.kernels.ter import count_edits
        from scoring.text.tokens import numbered

        # sacreBLEU rewrites references twice, and the second pass can split what the first left joined.
        spelt = self._splitter(passes=1)(texts), batch.references(self._splitter(passes=2))
        hypotheses, references = numbered(*spelt, batch.first_reference)
        edits = count_edits(*hypotheses, *references, batch.first_reference)
        longest = np.maximum(batch.per_reference(hypotheses.lengths), references.lengths)
        is_long = (longest > LONG_TEXT) & (not self.beam_only)
        for index in np.flatnonzero(is_long).tolist():
            example = int(batch.first_reference.searchsorted(index, side="right")) - 1
            # With the cutoff, only the band that could beat the beam's result is searched.
            plain = Levenshtein.distance(
                _line(hypotheses, example), _line(references, index), score_cutoff=edits[index]
            )
            edits[index] = min(edits[index], plain)
        mean_length = batch.per_example(np.add, references.lengths) / batch.reference_counts
        return np.column_stack(
            [batch.per_example(np.minimum, edits), mean_length, batch.per_example(np.maximum, is_long)]
        )


def _line(tokens: "Tokens", index: int) -> list[int]:
    words, offsets = tokens
    return words[offsets[index] : offsets[index + 1]].tolist()


def _long_examples(statistics: Statistics) -> NDArray[np.intp]:
    return statistics.detail.get(_LONG, np.zeros(0, np.intp))


def _noting_long(statistics: Statistics, examples: NDArray[np.intp]) -> Statistics:
    return Statistics(statistics.rows, statistics.covered, {_LONG: examples} if len(examples) else {})


def _edit_rate(sums: Floats) -> Floats:
    edits, length = sums[..., 0], sums[..., 1]
    return 100 * np.where(length > 0, ratio(edits, length), edits > 0)
