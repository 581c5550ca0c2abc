"""What an edit has changed, in words for a task's history. They give the earlier values, so one can go back."""

from collections.abc import Iterator

from annotations.models import ErrorClass, Severity
from annotations.taxonomies.tree import TaxonomyTree

Row = ErrorClass | Severity


def changes(before: TaxonomyTree, after: TaxonomyTree) -> Iterator[str]:
    old, new = _facts(before), _facts(after)
    for row, facts in new.items():
        named = f"the {'class' if isinstance(row, ErrorClass) else 'severity'} “{row}”"
        if row not in old:
            yield f"Added {named}"
            continue
        for fact in {**old[row], **facts}:
            was, now = old[row].get(fact), facts.get(fact)
            if was != now and fact == "state":
                yield f"{now} {named}"
            elif was != now:
                yield f"Changed the {fact} of {named} from {_quoted(was)} to {_quoted(now)}"
    yield from (f"Deleted the {row._meta.verbose_name} “{row}”" for row in old if row not in new)
    stayed = [row for row in new if row in old and new[row].get("parent") == old[row].get("parent")]
    old_places, new_places = _places(old, stayed), _places(new, stayed)
    if moved := [f"“{row}”" for row in stayed if old_places[row] != new_places[row]]:
        yield f"Changed the order of {', '.join(moved)}"


def _facts(tree: TaxonomyTree) -> dict[Row, dict[str, object]]:
    facts: dict[Row, dict[str, object]] = {
        each: {"name": each.name, "slug": slug, "key": each.hotkey, "weight": f"{each.weight:g}"}
        for slug, each in tree.severities.items()
    }
    for slug, (each, *above) in tree.lineages.items():
        facts[each] = {
            "name": each.name,
            "slug": slug,
            "key": each.hotkey,
            "parent": above[0] if above else None,
            "colour": each.colour,
            "description": each.description,
            "state": "Retired" if each.retired else "Brought back",
            **{f"{severity} weight": f"{weight:g}" for severity, weight in each.weights.items()},
        }
    return facts


def _places(facts: dict[Row, dict[str, object]], among: list[Row]) -> dict[Row, int]:
    """Each row's place among those of its siblings that are `among`."""
    wanted, places = set(among), {}
    taken: dict[object, int] = {}
    for row in filter(wanted.__contains__, facts):
        siblings = type(row), facts[row].get("parent")
        places[row] = taken[siblings] = taken.get(siblings, 0) + 1
    return places


def _quoted(value: object) -> str:
    return f"“{value}”" if value else "none"
