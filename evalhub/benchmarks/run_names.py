"""What the versions of a set's systems are called."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass

from django.utils.functional import cached_property

from evalhub.accounts.models import Visitor
from evalhub.benchmarks import access
from evalhub.benchmarks.models import EvalSet, Run
from scoring.errors import InputError
from scoring.formats.names import spelt_as
from scoring.natural_order import natural_key

# The value of the parameter `latest` with which a name means `Runs.sent_last`.
SENT = "sent"


def versioned_name(run: Run, systems: Container[str], version: int | None = None) -> str:
    """Where a system is itself called `X@1`, version 1 of `X` is `X@01`."""
    number = str(version or run.version)
    while f"{run.system.name}@{number}" in systems:
        number = f"0{number}"
    return f"{run.system.name}@{number}"


def in_order(runs: Iterable[Run], *, newest_first: bool = False) -> list[Run]:
    """By their systems' names, and then by version."""
    sign = -1 if newest_first else 1
    return sorted(runs, key=lambda run: (natural_key(run.system.name), sign * (run.version or 0)))


@dataclass(frozen=True)
class Runs:
    """Every run of a set. `GPT-4` names a system's newest version, `GPT-4@2` a particular one."""

    newest: dict[str, Run]
    earlier: dict[str, Run]

    @classmethod
    def of(cls, eval_set: EvalSet, user: Visitor | None = None) -> "Runs":
        """The runs that `user` may see. Without a user, as for a worker, unpublished ones are included."""
        runs = eval_set.runs.live().with_publication().select_related("system").defer("report")
        runs = runs if user is None else runs.filter(access.seen_systems(user))
        ordered = in_order(runs)
        newest = {run.system.name: run for run in ordered}
        return cls(newest, {versioned_name(run, newest): run for run in ordered if newest[run.system.name] != run})

    def name_of(self, run: Run) -> str:
        """The name that goes on meaning this version when a newer one comes."""
        return versioned_name(run, self.newest)

    def version(self, system: str, version: int) -> Run:
        for run in self._by_name.values():
            if (run.system.name, run.version) == (system, version):
                return run
        raise InputError(f"The system {system!r} has no version {version} on this set.")

    @cached_property
    def _by_name(self) -> dict[str, Run]:
        return {**self.earlier, **{self.name_of(run): run for run in self.newest.values()}, **self.newest}

    @property
    def names(self) -> list[str]:
        return [*self.newest, *self.earlier]

    def choose(self, values: Sequence[str]) -> dict[str, Run]:
        """Each value is a name, or names with commas between. No name at all means every system."""
        names = [name for value in values for name in ([value] if value in self._by_name else value.split(","))]
        return {spelt_as(name, self._by_name): self.get(name) for name in names if name.strip()} or self.newest

    def sent_last(self, name: str) -> Run:
        """As `get`, but a name without a number means the version that was sent last, which may not be the newest."""
        run = self.get(name)
        if run.resent_version and spelt_as(name.strip(), self._by_name) in self.newest:
            return self._by_name.get(versioned_name(run, self.newest, run.resent_version), run)
        return run

    def named_or_all(self, name: str) -> list[Run]:
        """Whose outputs a filter looks at. The chosen systems have no say, so a slice is the same on every page."""
        return [self.get(name)] if name else list(self.newest.values())

    def has(self, name: str) -> bool:
        return spelt_as(name.strip(), self._by_name) in self._by_name

    def get(self, name: str) -> Run:
        if (name := spelt_as(name.strip(), self._by_name)) not in self._by_name:
            raise InputError(f"This set has no system named {name!r}. It has: {', '.join(self.newest) or 'none'}.")
        return self._by_name[name]
