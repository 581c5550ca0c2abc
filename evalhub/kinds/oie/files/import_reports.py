"""What the imports of a set's gold and systems read, skipped and found outside it."""

from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from evalhub.accounts.models import Visitor
from evalhub.benchmarks.models import EvalSet
from evalhub.benchmarks.run_names import Runs
from scoring.data import Relation, render
from scoring.errors import InputError
from scoring.oie.formats.folders import file_role

# By their key in a report: the key of the list, and its heading.
LISTS = {
    "skipped": ("skipped_tuples", "Tuples with no word in their predicate"),
    "outside": ("outside_tuples", "Tuples about sentences outside the set"),
    "unreadable": ("unreadable_lines", "Lines that could not be read"),
}


@dataclass(frozen=True)
class ImportReport:
    """The gold has no `system`. A baseline's report is empty, since it read no file."""

    system: str
    report: dict[str, Any]
    # It goes on naming this version when the system gets a newer one.
    version_name: str = ""

    def listed(self, name: str) -> list[dict[str, Any]]:
        if name not in LISTS:
            raise InputError(f"There is no list named {name!r}. Choose from: {', '.join(LISTS)}.")
        return [
            {
                **item,
                "file": self._name_in_set(item["file"]),
                "example": item.get("example"),
                "text": render(Relation.from_json(item["relation"])) if "relation" in item else item["text"],
            }
            for item in self.report.get(LISTS[name][0], ())
        ]

    def _name_in_set(self, file: str) -> str:
        """Without the folders above the set's, which are the server's own business."""
        path = PurePosixPath(file.replace("\\", "/"))
        role = file_role(path)
        depth = role.depth if role and bool(role.system) == bool(self.system) else 0
        return "/".join(path.parts[-1 - depth :])


def source_of(user: Visitor, eval_set: EvalSet, system: str) -> ImportReport:
    return ImportReport(system, Runs.of(eval_set, user).get(system).report if system else eval_set.report)


def sources_of(user: Visitor, eval_set: EvalSet) -> list[ImportReport]:
    runs = Runs.of(eval_set, user)
    return [
        ImportReport("", eval_set.report),
        *(ImportReport(name, run.report, runs.name_of(run)) for name, run in runs.newest.items()),
    ]
