"""The tags over which a mean is taken, such as the domains of a campaign."""

from collections.abc import Collection, Iterable, Sequence

from scoring.errors import InputError
from scoring.formats.names import spelt_as
from scoring.metric import Mask
from scoring.stats.bootstrap import Bootstrap

_MOST_TAGS = 200
_MOST_LISTED = 30
# Below this many units, Student's t makes a tag's share of an interval at least 40% wider than a normal one.
_THIN = 6


def tags_to_average(asked: Iterable[str], known: Collection[str]) -> list[str]:
    """Each of `asked` is one tag, or several with commas between. They are sorted, so that the draws do not vary."""
    names = [name.strip() for each in asked for name in ([each] if spelt_as(each, known) in known else each.split(","))]
    tags = sorted({spelt_as(name, known) for name in names if name}, key=lambda tag: (tag.casefold(), tag))
    if unknown := [tag for tag in tags if tag not in known]:
        listed = ", ".join(list(known)[:_MOST_LISTED]) or "none"
        raise InputError(f"This set has no tag named {unknown[0]!r} to take the mean over. It has: {listed}.")
    if len(tags) > _MOST_TAGS:
        raise InputError(f"A mean can be taken over at most {_MOST_TAGS} tags, not {len(tags):,}.")
    return tags


def average_note(tags: Sequence[str]) -> str:
    return f"Each score is the mean over the tags {', '.join(tags)}, which count equally."


def thin_tag_note(tags: Sequence[str], bootstrap: Bootstrap, unit: str, within: Mask | None = None) -> str:
    """Why the intervals of the mean over `tags` may be far wider than the plain ones. Empty if there is no reason."""
    within = bootstrap.mask if within is None else within
    if not tags or not bootstrap.has_enough(within):
        return ""
    counts = (bootstrap.count_groups(within & mask) for mask in bootstrap.average)
    count, tag = min(zip(counts, tags, strict=True))
    if count >= _THIN:
        return ""
    return f"Intervals may be wide: the tag {tag} counts as much as any other, but has only {count} scored {unit}s."
