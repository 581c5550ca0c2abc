"""The tags over which a mean is taken, such as the domains of a campaign."""

from collections.abc import Collection, Iterable, Sequence

from scoring.errors import InputError
from scoring.formats.names import spelt_as

_MOST_TAGS = 200
_MOST_LISTED = 30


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
