"""Which runs make one curve, where a training run pushes each checkpoint as a system of its own."""

import re
from collections import defaultdict
from collections.abc import Mapping
from itertools import pairwise

_DIGITS = re.compile(r"[0-9]+")
_GAP = "*"


def curves_of(places: Mapping[str, float], *, in_training: bool) -> dict[tuple[str, ...], str]:
    """Joins systems that each have one place, such as a step. Returns the name of each curve, by its systems.

    `a-400` and `a-800` are `a-*`, and `b-400` starts another curve. A system that joins none is left out.
    """
    by_pattern: dict[str, list[str]] = defaultdict(list)
    for name, place in places.items():
        by_pattern[_pattern(name, place)].append(name)
    by_shape: dict[str, list[str]] = defaultdict(list)
    for pattern in by_pattern:
        by_shape[_DIGITS.sub(_GAP, pattern)].append(pattern)
    for shape, patterns in by_shape.items():
        # Another number may count along, as in `epoch1-step400`. Two seeds, in contrast, cover the same steps.
        if len(patterns) > 1 and _follow_each_other([[places[name] for name in by_pattern[each]] for each in patterns]):
            by_pattern[shape] = [name for each in patterns for name in by_pattern.pop(each)]
    curves = {tuple(names): pattern for pattern, names in by_pattern.items() if len(names) > 1}
    # Checkpoints may be named after their commits, which have no pattern.
    rest = tuple(names[0] for names in by_pattern.values() if len(names) == 1)
    if in_training and len(rest) > 1 and _follow_each_other([[places[name]] for name in rest]):
        curves[rest] = "Other checkpoints" if curves else "Checkpoints"
    return curves


def _pattern(name: str, place: float) -> str:
    """The name without the number that is its place, or else without its last number."""
    numbers = list(_DIGITS.finditer(name))
    found = [each for each in numbers if int(each[0]) == place] or numbers
    return name[: found[-1].start()] + _GAP + name[found[-1].end() :] if found else name


def _follow_each_other(groups: list[list[float]]) -> bool:
    spans = sorted((min(group), max(group)) for group in groups)
    return all(end < start for (_, end), (start, _) in pairwise(spans))
