"""How many labels a slice has, by class, severity and system."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from annotations.labels.filters import labels_of_severity
from annotations.models.taxonomies import ANY_CLASS
from annotations.taxonomies.tree import TaxonomyTree
from evalhub.analysis.selection import Selection
from evalhub.presentation.tables import Cell, Column, Table


@dataclass(frozen=True)
class CountRow:
    name: str
    path: str
    depth: int
    colour: str
    # The total, then one for each severity, then one for each system.
    cells: list[Cell]


@dataclass(frozen=True)
class Counts:
    severities: dict[str, str]
    systems: list[str]
    rows: list[CountRow]
    # Of the labels counted, newest first.
    label_ids: list[int]

    def table(self) -> Table:
        columns = [Column("class", "Class"), Column("total", "Total")]
        columns += [Column(slug, name) for slug, name in self.severities.items()]
        columns += [Column(system, system) for system in self.systems]
        return Table(columns, [[row.path, *row.cells] for row in self.rows])


def count_labels(selection: Selection, trees: Mapping[int, TaxonomyTree]) -> Counts:
    """A label counts once under each of its classes, and once under each class above them."""
    stored = labels_of_severity(selection).order_by("-pk")
    fields = ("prediction__position", "prediction__run", "severity__slug", "assignment__session__taxonomy")
    facts: dict[int, tuple[int, str]] = {}
    members: defaultdict[str, set[int]] = defaultdict(set)
    for pk, position, run, severity, taxonomy, slug in stored.values_list("pk", *fields, "classes__slug").iterator():
        if selection.mask[position]:
            facts[pk] = (run, severity)
            for above in trees[taxonomy].lineages.get(slug, ()):
                members[above.slug].add(pk)

    used = {severity for _, severity in facts.values()}
    severities = {
        slug: severity.name for each in trees.values() for slug, severity in each.severities.items() if slug in used
    }

    def cells(slug: str, ids: set[int]) -> list[Cell]:
        def cell(count: int, label: str = slug, **narrower: str) -> Cell:
            href = selection.url("examples", label=[*selection.getlist("label"), label], **narrower)
            return Cell(count, decimals=0, href=href if count else "")

        by_run, by_severity = Counter(facts[pk][0] for pk in ids), Counter(facts[pk][1] for pk in ids)
        return [
            cell(len(ids)),
            *(cell(by_severity[severity], severity=severity) for severity in severities),
            *(
                cell(by_run[run.pk], f"{slug}:{system}", systems=system)
                for system, run in selection.results.runs.items()
            ),
        ]

    rows = [CountRow("All labels", "All labels", 0, "", cells(ANY_CLASS, set(facts)))]
    for tree in trees.values():
        rows += [
            CountRow(lineage[0].name, tree.path(slug), len(lineage) - 1, tree.colour(slug), cells(slug, ids))
            for slug, lineage in tree.lineages.items()
            if (ids := members.pop(slug, None))
        ]
    return Counts(severities, list(selection.results.runs), rows, list(facts))
