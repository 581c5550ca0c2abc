"""One measure over several sets: each set's scores, and the ranking by their mean. For the site and the command."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Any

from django.utils.functional import cached_property

from evalhub.presentation.ranks import ranked_cells, ranks_of
from evalhub.presentation.scores import axis_title
from evalhub.presentation.tables import Cell, Column, Rank, Table, cluster_starts
from scoring.errors import InputError
from scoring.formats.names import spelt_as
from scoring.metric import Measure
from scoring.natural_order import in_natural_order, natural_key
from scoring.stats.averages import thin_tag_note
from scoring.stats.rankings import Ranking
from scoring.stats.significance import Part
from scoring.stats.units import Resampling

INCOMPLETE = Column("incomplete", "Not complete on every set, not ranked")
# The heat map has this many shades.
SHADES = 5


@dataclass(frozen=True)
class SetScores:
    """One set's column. `key` names it in addresses and files."""

    key: str
    name: str
    measure: Measure
    cells: Mapping[str, Cell]
    # The systems that are not ranked on the set, since they cover only part of it.
    partial: Collection[str]
    # How many examples are scored, and how they are resampled.
    scope: str
    signature: str
    remarks: Sequence[str] = ()
    # Whether the cells are rounded, since the gold is hidden.
    rounded: bool = False
    # The unit of resampling, for CSV.
    unit: str = ""
    # The systems that are a reference of the set.
    references: Collection[str] = ()

    @property
    def note(self) -> str:
        return f"{self.name}: {'; '.join(filter(None, (self.scope, self.signature)))}"

    @cached_property
    def places(self) -> dict[str, int]:
        """The plain rank of each system that is ranked here. Equal scores share one."""
        sign = 1 if self.measure.higher_is_better else -1
        scores = {
            system: round(sign * cell.value, 9)
            for system, cell in self.cells.items()
            if cell.value is not None and system not in self.partial
        }
        return {system: 1 + sum(other > score for other in scores.values()) for system, score in scores.items()}

    def shade(self, system: str) -> int:
        """From 1 for the last place up to SHADES for the first, or 0. By place, so an outlier flattens nothing."""
        if system not in self.places or len(self.places) < 2:
            return 0
        return SHADES - min(SHADES * (self.places[system] - 1) // (len(self.places) - 1), SHADES - 1)


@dataclass(frozen=True)
class Entry:
    """One system on one set."""

    of_set: SetScores
    cell: Cell
    place: int | None
    shade: int


@dataclass(frozen=True)
class Row:
    system: str
    entries: list[Entry]
    mean: Cell = field(default_factory=Cell)
    rank: Rank = field(default_factory=Rank)
    starts_cluster: bool = False

    @property
    def whole_sets(self) -> list[str]:
        """The keys of the sets on which it is ranked."""
        return [entry.of_set.key for entry in self.entries if entry.place]


def choose_sets(asked: Iterable[str], names: Mapping[str, str]) -> list[str]:
    """The keys of `names` that are asked for, by key or by name, with commas between. None at all means every set."""
    keys = {name: key for key, name in names.items()} | {key: key for key in names}
    values = [each.strip() for value in asked for each in ([value] if value in keys else value.split(","))]
    chosen = [spelt_as(value, keys) for value in values if value]
    if unknown := [value for value in chosen if value not in keys]:
        raise InputError(f"There is no set named {unknown[0]!r}. Choose from: {', '.join(names) or 'none'}.")
    return [key for key in names if not chosen or key in map(keys.get, chosen)]


def describe_scope(part: Part, resampling: Resampling, average: Sequence[str], *narrowings: str) -> tuple[str, str]:
    """How many examples are scored and how they are resampled, and why the intervals are missing or wide."""
    mask, scored = part.bootstrap.mask, part.scored
    count = f"{scored.sum()} of {mask.sum()}" if 0 < scored.sum() < mask.sum() else mask.sum()
    mean = [f"mean over {', '.join(average)}"] if average else []
    scope = "; ".join([f"{count} examples", *narrowings, *mean, resampling.description])
    caution = thin_tag_note(average, part.bootstrap, resampling.unit, scored)
    return scope, resampling.shortage(part.bootstrap, scored) or caution


def shared_measure(measures: Mapping[str, Measure]) -> Measure:
    """One measure for those that some sets, by name, have under one name."""
    first = next(iter(measures.values()))
    if len({each.higher_is_better for each in measures.values()}) > 1:
        lower = ", ".join(name for name, each in measures.items() if not each.higher_is_better)
        raise InputError(f"There is no mean of {first.name}, since lower is better on {lower} and higher elsewhere.")
    if all(each == first for each in measures.values()):
        return first
    # After the dot, people's scores name their session.
    labels = {each.label for each in measures.values()}
    label = first.label if len(labels) == 1 else first.label.partition(" · ")[0]
    return replace(first, label=label, decimals=max(each.decimals for each in measures.values()))


@dataclass(frozen=True)
class Standings:
    sets: Sequence[SetScores]
    ranking: Ranking

    @classmethod
    def of(cls, sets: Sequence[SetScores], ranking: Ranking) -> "Standings":
        """Where gold is hidden the mean is that of the rounded scores. An open set could else reveal more digits."""
        if any(each.rounded for each in sets):
            means = {name: fmean(each.cells[name].value or 0.0 for each in sets) for name in ranking.estimates}
            ranking = ranking.with_rounded(means)
        return cls(sets, ranking)

    @property
    def measure(self) -> Measure:
        return self.ranking.measure

    @cached_property
    def rows(self) -> list[Row]:
        """The systems that are ranked on every set, best first."""
        ranks, means = ranks_of(self.ranking), ranked_cells(self.ranking)
        starts = cluster_starts(list(ranks.values()))
        return [
            Row(system, self._entries(system), means[system], rank, at in starts)
            for at, (system, rank) in enumerate(ranks.items())
        ]

    @cached_property
    def incomplete(self) -> list[Row]:
        """The others, with those that have the most sets first."""
        systems = {system for each in self.sets for system in (*each.cells, *each.partial)}
        rows = [Row(system, self._entries(system)) for system in systems - set(self.ranking.estimates)]
        return sorted(rows, key=lambda row: (-len(row.whole_sets), natural_key(row.system)))

    def _entries(self, system: str) -> list[Entry]:
        return [
            Entry(each, each.cells.get(system, Cell()), each.places.get(system), each.shade(system))
            for each in self.sets
        ]

    @cached_property
    def references(self) -> list[str]:
        """The listed systems that are a reference on some set."""
        return in_natural_order({system for each in self.sets for system in each.references if system in each.cells})

    @property
    def is_rounded(self) -> bool:
        return any(each.rounded for each in self.sets)

    @property
    def units(self) -> str:
        return ", ".join(sorted({each.unit for each in self.sets if each.unit}))

    @property
    def has_clusters(self) -> bool:
        return any(row.starts_cluster for row in self.rows)

    @property
    def remarks(self) -> list[str]:
        """What a reader should know before trusting the mean."""
        own = self._grouped((remark, each) for each in self.sets for remark in each.remarks)
        remarks = [remark if len(sets) == len(self.sets) else f"{', '.join(sets)}: {remark}" for remark, sets in own]
        return [*self._signature_remarks(), *remarks]

    def _signature_remarks(self) -> list[str]:
        signed = [(_method(each.signature), each) for each in self.sets if each.signature]
        common = {part for own, _ in signed for part in own if all(part in other for other, _ in signed)}
        differing = self._grouped(
            (", ".join(part for part in own if part not in common) or "nothing more", each) for own, each in signed
        )
        if len(differing) < 2:
            return []
        listed = "; ".join(f"{', '.join(sets)} with {parts}" for parts, sets in differing)
        return [f"The signature of {self.measure.label} differs between the sets: {listed}."]

    @staticmethod
    def _grouped(texts: Iterable[tuple[str, SetScores]]) -> list[tuple[str, list[str]]]:
        """Each text with the names of the sets that have it."""
        found = defaultdict(list)
        for text, each in texts:
            found[text].append(each.name)
        return list(found.items())

    @property
    def notes(self) -> list[str]:
        """What an exported table must say to be cited."""
        title = axis_title(self.measure)
        if len(self.sets) > 1:
            title += f": the mean over {len(self.sets)} sets, each with the same weight and resampled by itself"
        return [title, *(each.note for each in self.sets), *self.remarks]

    def table(self, *, brief: bool) -> Table:
        """A `brief` one fits a page of a paper: only the mean has an interval, and a single set is shown once."""
        is_single = brief and len(self.sets) == 1

        def cells(row: Row) -> list[str | Cell]:
            own = [entry.cell for entry in row.entries]
            if is_single:
                return [row.system, *own]
            if brief:
                own = [replace(cell, low=None, high=None, covered=None, tied_with_best=False) for cell in own]
            return [row.system, row.mean, *own]

        columns = [Column(each.key, each.name, has_interval=True) for each in self.sets]
        mean = Column("mean", self.measure.label if is_single else "Mean", has_interval=True)
        ranks = [row.rank for row in self.rows]
        return Table(
            [Column("system", "System"), mean, *([] if is_single else columns)],
            [*map(cells, self.rows)],
            self.notes,
            [*map(cells, self.incomplete)],
            apart=INCOMPLETE,
            ranks=ranks,
            rules=cluster_starts(ranks),
            resampled_by=self.units,
            references=self.references,
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "metric": self.measure.name,
            "higher_is_better": self.measure.higher_is_better,
            "sets": [each.key for each in self.sets],
            "systems": {
                row.system: _estimate(row.mean)
                | {"best_rank": row.rank.best_rank, "worst_rank": row.rank.worst_rank, "cluster": row.rank.cluster}
                | {"tied_with": list(row.rank.tied_with)}
                for row in self.rows
            },
            "incomplete": in_natural_order(row.system for row in self.incomplete),
            "references": self.references,
            "by_set": {each.key: {name: _estimate(cell) for name, cell in each.cells.items()} for each in self.sets},
            "partial": {each.key: list(each.partial) for each in self.sets if each.partial},
            "signatures": {each.key: each.signature for each in self.sets},
            "notes": self.remarks,
        }


def _method(signature: str) -> list[str]:
    """The fields that say how a score is made. Every set has its own files, raters and number of systems."""
    fields = signature.split("|")
    return (
        []
        if signature.startswith("human:")
        else [each for each in fields if not each.startswith(("from:", "systems:"))]
    )


def _estimate(cell: Cell) -> dict[str, Any]:
    return {"score": cell.value, "low": cell.low, "high": cell.high}
