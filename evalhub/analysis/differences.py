"""Where two systems differ: on which slices, on which n-grams, and on words of which frequency."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
from django.utils.functional import cached_property

from evalhub.analysis.comparison import Comparison
from evalhub.analysis.selection import Selection
from evalhub.analysis.text_filters import BAND_NAMES, examples_link, joined, span
from evalhub.analysis.texts import Texts
from evalhub.benchmarks.caching import cached
from evalhub.presentation.text_statistics import between
from scoring.metric import Mask
from scoring.stats.significance import Difference, compare
from scoring.stats.slices import assess_slice, holm, is_significant
from scoring.text.corpus_stats import length_buckets
from scoring.text.matches import FREQUENCY_BANDS, WORD_F1, Lead

TAGS_TESTED = 60
NGRAMS_PER_ORDER = 5


@dataclass(frozen=True)
class Slice:
    name: str
    # `tag`, `machine tag` or `length`.
    origin: str
    # The parameters that narrow to it.
    filter: Mapping[str, str]


@dataclass(frozen=True)
class SliceGap:
    slice: Slice
    difference: Difference
    uncorrected: float | None
    p_value: float | None = None

    @property
    def significant(self) -> bool:
        return is_significant(self.p_value)


@dataclass(frozen=True)
class WordBand:
    name: str
    lowest: int
    # In the references.
    words: int
    difference: Difference
    # In how many examples a, and b, has more of them right.
    ahead: tuple[int, int]


@dataclass(frozen=True)
class Differences:
    comparison: Comparison

    @property
    def selection(self) -> Selection:
        return self.comparison.selection

    @property
    def pair(self) -> tuple[str, str]:
        return self.comparison.a, self.comparison.b

    @cached_property
    def texts(self) -> Texts:
        return Texts(self.selection.eval_set, self.selection.results.runs)

    @cached_property
    def link(self) -> Callable[..., str]:
        return examples_link(self.selection, systems=self.pair)

    @property
    def _stamp(self) -> tuple[object, ...]:
        return self.selection.stamp, self.texts.stamp, self.pair

    @cached_property
    def _tags(self) -> list[str]:
        """The tags, largest first. A tag that every example of the slice has is left out."""
        counts = self.selection.tag_counts
        return sorted((tag for tag in counts if counts[tag] < self.selection.count), key=lambda tag: -counts[tag])

    @property
    def omitted_tags(self) -> int:
        return len(self._tags[TAGS_TESTED:])

    def _candidates(self) -> Iterator[tuple[Slice, Mask]]:
        tags = self.selection.tags
        for tag in self._tags[:TAGS_TESTED]:
            yield Slice(tag, "machine tag" if tag in tags.machine else "tag", {"tag": tag}), tags.mask(tag)
        stream = next(iter(self.texts.gold), None)
        if stream not in self.texts.counted:
            return
        corpus = self.texts.corpus(stream)
        for low, high in length_buckets(corpus.sizes[corpus.present & self.selection.mask]):
            name = f"{between(low, high)} {stream.role} tokens"
            within = corpus.present & (corpus.sizes >= low) & (corpus.sizes <= high)
            yield Slice(name, "length", {"length": joined(stream.key, span(low, high))}), within

    @cached_property
    def slices(self) -> list[SliceGap]:
        """The largest gap first, in either direction."""
        selection, measure = self.selection, self.comparison.measure

        def compute() -> list[SliceGap]:
            a, b = (selection.results.statistics(measure)[system] for system in self.pair)
            gaps = [
                SliceGap(candidate, test.difference, test.p_value)
                for candidate, mask in self._candidates()
                if (test := assess_slice(selection.resampling.bootstrap(selection.mask & mask), measure, a, b))
            ]
            corrected = holm([gap.uncorrected for gap in gaps])
            gaps = [replace(gap, p_value=p_value) for gap, p_value in zip(gaps, corrected, strict=True)]
            return sorted(gaps, key=lambda gap: -abs(gap.difference.delta))

        return cached(("slice gaps", self._stamp, measure.name), compute) if self.comparison.outcome else []

    def leader(self, difference: Difference) -> tuple[str, str]:
        """The better system on the compared measure, and the other."""
        a, b = self.pair
        return (a, b) if (difference.delta >= 0) == self.comparison.measure.higher_is_better else (b, a)

    def slice_link(self, gap: SliceGap) -> str:
        """The examples on which the slice's leader is furthest ahead come first."""
        (ahead, behind), measure = self.leader(gap.difference), self.comparison.measure
        sort = f"{'-' if measure.higher_is_better else ''}{measure.name}:{ahead}"
        return self.link(**gap.slice.filter, sort=sort, against=behind)

    @property
    def has_words(self) -> bool:
        return self.texts.has_matches and not self.texts.incomplete

    @cached_property
    def leads(self) -> tuple[list[Lead], list[Lead]]:
        """For a and for b, the n-grams of each order on which it leads most, the largest lead first."""

        def compute() -> tuple[list[Lead], list[Lead]]:
            a, b = map(self.texts.matches, self.pair)
            sides = self.texts.references().leads(a, b, self.selection.mask, NGRAMS_PER_ORDER)
            for side in sides:
                side.sort(key=lambda lead: lead.lost - lead.gained)
            return sides

        return cached(("leads", self._stamp), compute) if self.has_words else ([], [])

    def lead_link(self, ahead: str, behind: str, lead: Lead) -> str:
        return self.link(gained=joined(ahead, behind, lead.text))

    @cached_property
    def bands(self) -> list[WordBand]:
        """The frequency bands that have a word in the slice, the rarest first."""

        def compute() -> list[WordBand]:
            a, b = map(self.texts.matches, self.pair)
            mask, found = self.selection.mask & a.covered & b.covered, []
            for band, (name, lowest) in enumerate(zip(BAND_NAMES, FREQUENCY_BANDS, strict=True)):
                words = int(a.words[mask, band, 1].sum(dtype=np.int64))
                if words and (difference := compare(self.selection.bootstrap, WORD_F1, a.band(band), b.band(band))):
                    ahead = int(a.more_words(b, band)[mask].sum()), int(b.more_words(a, band)[mask].sum())
                    found.append(WordBand(name, lowest, words, difference, ahead))
            return found

        return cached(("word bands", self._stamp), compute) if self.has_words else []

    def band_link(self, ahead: str, behind: str, band: WordBand) -> str:
        return self.link(words=joined(ahead, behind, band.lowest))
