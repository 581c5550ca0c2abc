"""The choices of the controls that name systems."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from django import template

from evalhub.analysis.selection import Selection
from evalhub.analysis.starting_systems import ALL_UP_TO

register = template.Library()


@dataclass(frozen=True)
class SystemChoices:
    # Under their headings, the ticked ones first.
    groups: dict[str, list[str]]
    ticked: Collection[str]
    # How many systems the set has, without their earlier versions.
    total: int
    # Whether the page has ticked them, and not the visitor. They then stay out of the address.
    is_default: bool

    @property
    def starts_with_few(self) -> bool:
        return self.total > ALL_UP_TO

    @property
    def count(self) -> int:
        return sum(map(len, self.groups.values()))


def _grouped(selection: Selection, first: Collection[str], names: Iterable[str]) -> dict[str, list[str]]:
    others = [name for name in names if name not in first]
    groups = {
        "Shown": list(first),
        "Other systems" if first else "Systems": [name for name in others if name not in selection.runs.earlier],
        "Earlier versions": [name for name in others if name in selection.runs.earlier],
    }
    return {heading: members for heading, members in groups.items() if members}


@register.simple_tag
def system_choices(selection: Selection, names: Collection[str] = (), without: Collection[str] = ()) -> SystemChoices:
    """`names` are offered in place of every version. Those `without` are chosen by other controls."""
    asked = selection.runs.choose(selection.getlist("systems"))
    is_default = asked is selection.runs.newest
    few = selection.results.runs if selection.shows_a_few else ()
    ticked = dict.fromkeys(name for name in (few if is_default else asked) if name not in without)
    groups = _grouped(selection, ticked, (name for name in names or selection.names if name not in without))
    if not is_default and ticked:
        groups = {"Chosen": groups.pop("Shown"), **groups}
    return SystemChoices(groups, ticked, len(selection.runs.newest), is_default)


@register.simple_tag
def versions_to_choose(selection: Selection, *in_use: str) -> dict[str, list[str]]:
    """Every version under a heading. A newest one that is `in_use` by its number is among them."""
    return _grouped(selection, selection.results.runs, dict.fromkeys([*selection.runs.names, *filter(None, in_use)]))
