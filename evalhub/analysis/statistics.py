"""What a slice is made of: counts, tags, sentence scores and frequent n-grams."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from django.utils.functional import cached_property

from evalhub.analysis.leaderboard import slice_notes
from evalhub.analysis.rankings import systems_in_order
from evalhub.analysis.selection import Selection
from evalhub.analysis.text_filters import examples_link, joined, span
from evalhub.analysis.texts import Texts
from evalhub.benchmarks.caching import cached
from evalhub.benchmarks.models import Run
from evalhub.presentation.listings import Listing
from evalhub.presentation.set_statistics import ScoreFigures, TagFigures
from evalhub.presentation.tables import Cell, Column, Table
from evalhub.presentation.text_statistics import TextFigures, ngram_listings
from evalhub.scores.token_counts import NGRAMS_KEPT, load_ngrams
from scoring.errors import InputError
from scoring.metric import Measure
from scoring.stats.distributions import Distributions, distributions
from scoring.text.profiles import NgramLists, Profile, Stream, frequent_ngrams

DEFAULT_NGRAMS = 50


def pick_table(selection: Selection, listings: Sequence[Listing]) -> Table:
    """The table that the parameter `table` names, or else the first, with the notes that an export needs."""
    tables = {listing.name: listing.table for listing in listings}
    name = selection.get("table") or next(iter(tables), "")
    if name not in tables:
        raise InputError(f"There is no table named {name!r} here. Choose from: {', '.join(tables) or 'none yet'}.")
    return replace(tables[name], notes=[*tables[name].notes, *slice_notes(selection)])


@dataclass(frozen=True)
class _Page:
    selection: Selection

    @cached_property
    def runs(self) -> Mapping[str, Run]:
        return self.selection.results.runs

    @cached_property
    def texts(self) -> Texts:
        return Texts(self.selection.eval_set, self.runs)

    @cached_property
    def link(self) -> Callable[..., str]:
        return examples_link(self.selection)

    @property
    def is_whole_set(self) -> bool:
        return self.selection.count == self.selection.eval_set.size


@dataclass(frozen=True)
class SetStatistics(_Page):
    # A page has room for only so many systems, and then shows the best.
    most_systems: int | None = None

    @cached_property
    def runs(self) -> Mapping[str, Run]:
        runs = self.selection.results.runs
        if self.most_systems is None or len(runs) <= self.most_systems:
            return runs
        return {name: runs[name] for name in systems_in_order(self.selection, self.measure)[: self.most_systems]}

    @cached_property
    def profiles(self) -> dict[Stream, Profile]:
        corpus = self.texts.corpus_reader()

        def of_slice(stream: Stream) -> Profile:
            return Profile.of(corpus(stream).within(self.selection.mask))

        return {
            stream: Profile.from_json(text.profile)
            if self.is_whole_set
            else cached(("profile", text.stamp, self.selection.mask_digest), partial(of_slice, stream))
            for stream, text in self.texts.counted.items()
        }

    @cached_property
    def text_figures(self) -> TextFigures | None:
        if not self.profiles:
            return None
        tokenizers = ", ".join(dict.fromkeys(text.tokenizer for text in self.texts.counted.values()))
        return TextFigures(
            self.profiles,
            f"Tokenised with {tokenizers}; case is kept. Characters include spaces.",
            lambda stream: self.selection.url("ngrams", text=stream.key),
            lambda stream, low, high: self.link(length=joined(stream.key, span(low, high))),
            lambda stream, token: self.link(ngram=joined(stream.key, token)),
        )

    @cached_property
    def tag_figures(self) -> TagFigures | None:
        selection = self.selection
        if not selection.tag_counts:
            return None
        return TagFigures(selection.tag_counts, selection.count, selection.tags.machine, lambda tag: self.link(tag=tag))

    @cached_property
    def measure(self) -> Measure:
        return self.selection.results.measure(self.selection.get("metric"))

    @cached_property
    def distributions(self) -> Distributions:
        results, mask = self.selection.results, self.selection.mask

        def compute() -> Distributions:
            scores = results.all_sentence_scores(self.measure, self.runs)
            return distributions({name: own[mask] for name, own in scores.items()})

        return cached(("distributions", self.selection.stamp, self.measure.name, tuple(self.runs)), compute)

    @cached_property
    def score_figures(self) -> ScoreFigures | None:
        name, spread = self.measure.name, self.distributions

        def bin_link(system: str, low: float, high: float) -> str:
            bounds = span(low, None if high == spread.edges[-1] else high)
            return self.link(score=joined(name, system, bounds), sort=f"{name}:{system}")

        if not spread.systems:
            return None
        return ScoreFigures(
            self.measure, spread, lambda system: self.link(sort=f"{name}:{system}"), bin_link, self.selection.partial
        )

    def table(self) -> Table:
        figures = (self.text_figures, self.tag_figures, self.score_figures)
        return pick_table(self.selection, [each.listing() for each in figures if each])


class FrequentNgrams(_Page):
    @cached_property
    def stream(self) -> Stream | None:
        """`None` in a set without any text."""
        asked = self.selection.get("text")
        return self.texts.stream(asked) if asked or self.texts.streams else None

    @cached_property
    def limit(self) -> int:
        asked = self.selection.get("limit") or str(DEFAULT_NGRAMS)
        if not (asked.isdecimal() and len(asked) < 10 and 0 < int(asked) <= NGRAMS_KEPT):
            raise InputError(f"The limit must be a whole number from 1 to {NGRAMS_KEPT}, not {asked!r}.")
        return int(asked)

    @cached_property
    def lists(self) -> NgramLists:
        """Empty until the text is counted."""
        stream, limit = self.stream, self.limit
        if stream is None or stream not in self.texts.counted:
            return {}
        text, mask = self.texts.counted[stream], self.selection.mask
        if self.is_whole_set:
            return {order: own[:limit] for order, own in load_ngrams(text).items()}
        key = ("ngrams", text.stamp, self.selection.mask_digest, limit)
        return cached(key, lambda: frequent_ngrams(self.texts.corpus(stream).within(mask), limit))

    def href(self, ngram: str) -> str:
        return self.link(ngram=joined(self.stream and self.stream.key, ngram))

    @cached_property
    def listings(self) -> list[Listing]:
        return ngram_listings(self.lists, self.href)

    def table(self) -> Table:
        """All orders in one, unless `table` names one."""
        columns = [
            Column("n", "n"),
            Column("ngram", "N-gram"),
            Column("count", "Count"),
            Column("examples", "Examples"),
        ]
        rows: list[list[str | Cell]] = [
            [Cell(order, decimals=0), *row]
            for order, listing in zip(self.lists, self.listings, strict=True)
            for row in listing.table.rows
        ]
        return pick_table(self.selection, [Listing("all", "N-grams", Table(columns, rows)), *self.listings])
