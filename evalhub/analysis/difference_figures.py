"""`Differences` as tables and a chart, for `analysis/parts/differences.html`."""

from dataclasses import dataclass

from django.utils.functional import cached_property

from evalhub.analysis.comparison import difference_cells
from evalhub.analysis.differences import TAGS_TESTED, Differences, SliceGap
from evalhub.presentation.bars import BarChart
from evalhub.presentation.charts import Series
from evalhub.presentation.listings import Linked, Listing, count_cell
from evalhub.presentation.tables import Cell, Column, Table
from scoring.stats.intervals import MIN_GROUPS
from scoring.text.matches import WORD_F1

_LOOKS = {"tag": "tag", "machine tag": "tag machine", "length": ""}
_LEAST_P = 0.001


@dataclass(frozen=True)
class DifferenceFigures:
    found: Differences

    @property
    def _sides(self) -> list[tuple[str, str]]:
        a, b = self.found.pair
        return [(a, b), (b, a)]

    @property
    def _score_columns(self) -> list[Column]:
        return [*(Column(system, system) for system in self.found.pair), Column("delta", "Difference", True)]

    def _slice_row(self, gap: SliceGap) -> list[str | Cell]:
        found = self.found
        verdict = found.leader(gap.difference)[0] if gap.significant else "no test" if gap.p_value is None else "tied"
        return [
            Linked(gap.slice.name, found.slice_link(gap), _LOOKS[gap.slice.origin]),
            count_cell(gap.difference.examples),
            *difference_cells(found.comparison.measure, gap.difference),
            Cell(None if gap.p_value is None else max(gap.p_value, _LEAST_P), decimals=3),
            Linked(verdict, look="winner" if gap.significant else "muted"),
        ]

    @cached_property
    def slices(self) -> Listing | None:
        found, resampling = self.found, self.found.selection.resampling
        if not found.slices:
            return None
        columns = [Column("slice", "Tag or length"), Column("examples", "Examples"), *self._score_columns]
        columns += [Column("p_corrected", "Corrected p"), Column("better", "Better")]
        note = (
            f"p is corrected for testing {len(found.slices)} at once (Holm) and shown down to {_LEAST_P}; "
            f"the intervals are not corrected. Both are {resampling.description}. "
            f"Slices of fewer than {MIN_GROUPS} {resampling.unit}s are left out"
        ) + (f", and so are all but the {TAGS_TESTED} largest tags." if found.omitted_tags else ".")
        title = f"Largest {found.comparison.measure.label} gaps"
        table = Table(columns, list(map(self._slice_row, found.slices)), [note], resampled_by=resampling.csv_unit)
        return Listing("slices", title, table, note)

    @cached_property
    def ngrams(self) -> list[Listing]:
        if not any(self.found.leads):
            return []
        return [
            Listing(
                f"ngrams-{side}",
                f"N-grams that {ahead} gets right and {behind} wrong",
                Table(
                    [
                        Column("ngram", "N-gram of the references"),
                        Column("gained", "Times"),
                        Column("lost", "The reverse"),
                        Column("examples", "Examples"),
                    ],
                    [
                        [
                            Linked(lead.text, self.found.lead_link(ahead, behind, lead)),
                            *map(count_cell, (lead.gained, lead.lost, lead.examples)),
                        ]
                        for lead in leads
                    ],
                ),
            )
            for side, (ahead, behind), leads in zip("ab", self._sides, self.found.leads, strict=True)
        ]

    @cached_property
    def words(self) -> Listing | None:
        if not self.found.bands:
            return None
        columns = [Column("frequency", "Frequency"), Column("words", "Words"), *self._score_columns]
        columns += [Column(f"{system} ahead", f"{system} ahead") for system in self.found.pair]
        rows: list[list[str | Cell]] = [
            [
                band.name,
                count_cell(band.words),
                *difference_cells(WORD_F1, band.difference),
                *(
                    count_cell(count, self.found.band_link(*side, band))
                    for count, side in zip(band.ahead, self._sides, strict=True)
                ),
            ]
            for band in self.found.bands
        ]
        note = (
            "Each row gives the F1 on the words that occur that many times in the set's first references. "
            "“Ahead” counts the examples in which a system has more of them right."
        )
        return Listing("words", "Word accuracy by frequency", Table(columns, rows, [note]), note)

    def word_chart(self) -> BarChart:
        bands, scores = self.found.bands, [difference_cells(WORD_F1, band.difference) for band in self.found.bands]
        series = [
            Series(
                side[0],
                [
                    Cell(own[at].value, decimals=1, href=self.found.band_link(*side, band) if band.ahead[at] else "")
                    for band, own in zip(bands, scores, strict=True)
                ],
            )
            for at, side in enumerate(self._sides)
        ]
        return BarChart("Word F1 by frequency", WORD_F1.label, [f"{band.name} ×" for band in bands], series)

    @property
    def listings(self) -> list[Listing]:
        return [listing for listing in (self.slices, *self.ngrams, self.words) if listing]
