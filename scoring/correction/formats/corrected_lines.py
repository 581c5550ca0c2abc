"""Refuses spelling corrections that are not bare texts in their inputs' order.

In the other tasks, such a file breaks the task's rule for a line.
"""

import re
from collections.abc import Sequence

from scoring.errors import InputError
from scoring.formats.files import InputFile

# Texts that are at least this alike, from 0 to 100, are taken to be one line before and after its correction.
_ALIKE = 75
# Shorter texts may be alike by chance.
_TELLING_CHARACTERS = 20
_TELLING_LINES = 3
_QUOTED = re.compile(r"""^b?(["']).*\1$""")
_NOT_BARE = {
    "columns, separated by tabs": re.compile(r"\t"),
    "JSON objects or lists": re.compile(r"""^[{\[]\s*["'{].*[}\]],?$"""),
    "its texts in quotes": _QUOTED,
    "subwords": re.compile("\\S@@ |\u2581"),
    "flags, as for detection": re.compile(r"^[01]( [01])*$"),
}


def check_bare(file: InputFile, lines: Sequence[str], sources: Sequence[str]) -> None:
    """Whatever the inputs have too is text."""
    for what, mark in _NOT_BARE.items():
        pairs = enumerate(zip(lines, sources, strict=False), 1)
        marked = [number for number, (line, source) in pairs if mark.search(line) and not mark.search(source)]
        # A CSV has quotes only around the texts that hold a comma.
        is_csv = mark is _QUOTED and file.suffix in (".csv", ".tsv")
        if len(marked) > (0 if is_csv else max(1, len(lines) / 2)):
            raise InputError(
                f"has {what}. Save only the corrected texts, one per line.", file=file.name, line=marked[0]
            )


def check_order(file: InputFile, lines: Sequence[str], sources: Sequence[str]) -> None:
    """A line that is missing or added moves all later ones, so the last ones tell."""
    if len(lines) < len(sources):
        last = len(lines) - 1
        if (found := _other_input(lines[last], sources[last:], 0)) is not None:
            cause = f"is the correction of line {len(lines) + found:,} of the input, so a line before it is missing."
            raise InputError(cause, file=file.name, line=len(lines))
    telling = [at for at, line in enumerate(lines) if len(line) >= _TELLING_CHARACTERS][-_TELLING_LINES:]
    moved = {at: other for at in telling if (other := _other_input(lines[at], sources, at)) is not None}
    if len(moved) == _TELLING_LINES:
        cause = (
            f"is the correction of line {moved[telling[0]] + 1:,} of the input. Give the lines in the input's order."
        )
        raise InputError(cause, file=file.name, line=telling[0] + 1)


def _other_input(line: str, sources: Sequence[str], own: int) -> int | None:
    """The place of the input that the line corrects, if that is not its own."""
    from rapidfuzz import fuzz, process

    if not line or fuzz.ratio(line, sources[own]) >= _ALIKE:
        return None
    found = process.extractOne(line, sources, scorer=fuzz.ratio, score_cutoff=_ALIKE)
    return found[2] if found else None
