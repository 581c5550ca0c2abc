"""chrF++: chrF with words and word pairs counted too."""

from dataclasses import dataclass
from typing import Annotated

from scoring.registry import register_metric
from scoring.text.metrics.chrf import Chrf


@register_metric
@dataclass(frozen=True, kw_only=True)
class ChrfPlusPlus(Chrf):
    name = "chrf++"
    label = "chrF++"
    summary = "F-score of character n-grams, words and word pairs, with recall weighted above precision."
    citation = "Popović (2017), chrF++: words helping character n-grams"

    word_order: Annotated[int, "The length of the longest word n-grams, from 0 to 20."] = 2
