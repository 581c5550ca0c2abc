"""Line-aligned text files: line i of every file belongs to example i, and an empty line is an empty text."""

from collections import Counter
from collections.abc import Sequence

from scoring.errors import InputError
from scoring.formats.files import InputFile


def read_aligned(files: Sequence[InputFile], encoding: str, warnings: list[str]) -> list[list[str]]:
    """Read the lines of each file, and check that they are equally many.

    Blank lines at the end that no file has a text for are dropped.
    """
    streams = [file.lines(encoding) for file in files]
    count = max(map(_last_text_line, streams)) or min(map(len, streams))
    if any(len(lines) < count for lines in streams):
        raise _length_error(files, streams)
    if count == 0:
        raise InputError(
            "is empty.", file=next(file.name for file, lines in zip(files, streams, strict=True) if not lines)
        )
    return [_cut(file, lines, count, warnings) for file, lines in zip(files, streams, strict=True)]


def read_lines_for(file: InputFile, count: int, encoding: str, warnings: list[str]) -> list[str]:
    """The lines of one more file, for a set of `count` examples."""
    lines = file.lines(encoding)
    if not _fits(lines, count):
        raise InputError(f"has {_plural(len(lines))}, but the set has {count} examples.", file=file.name)
    return _cut(file, lines, count, warnings)


def _last_text_line(lines: list[str]) -> int:
    return next((number for number in range(len(lines), 0, -1) if lines[number - 1]), 0)


def _fits(lines: list[str], count: int) -> bool:
    return _last_text_line(lines) <= count <= len(lines)


def _cut(file: InputFile, lines: list[str], count: int, warnings: list[str]) -> list[str]:
    if len(lines) > count:
        warnings.append(f"{file.name}: ignored {_plural(len(lines) - count, 'blank line')} after line {count}.")
    return lines[:count]


def _length_error(files: Sequence[InputFile], streams: list[list[str]]) -> InputError:
    """Name the file whose length is wrong.

    The right length is the one that most files have, or on a tie that of the first file, which is a source or a
    reference.
    """
    lengths = [len(lines) for lines in streams]
    expected = Counter(lengths).most_common(1)[0][0]
    odd = next(index for index, lines in enumerate(streams) if not _fits(lines, expected))
    return InputError(
        f"has {_plural(lengths[odd])}, but {files[lengths.index(expected)].name} has {expected}. "
        "Every file needs one line per example.",
        file=files[odd].name,
    )


def _plural(count: int, noun: str = "line") -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
