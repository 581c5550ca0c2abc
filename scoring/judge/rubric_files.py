"""Reads a rubric from a file. Only the commands and Python do, so no user of a site can make its server read one."""

import os
from pathlib import Path

from scoring.errors import InputError
from scoring.formats.files import InputFile, NotText
from scoring.judge.rubrics import BUILT_IN, get_rubric, looks_like_name


def named_rubric(given: str | os.PathLike[str], encoding: str = "") -> str:
    """The value of the metric's option `rubric`, for a built-in rubric's name or a file's path."""
    if isinstance(given, str) and given.strip().lower() in BUILT_IN:
        return given.strip().lower()
    if not _is_file(given):
        raise InputError(f"is neither a rubric's file nor a built-in rubric ({', '.join(BUILT_IN)}).", file=str(given))
    if not (text := _text(InputFile.from_path(Path(given)), encoding).replace("\r\n", "\n").strip()):
        raise InputError("is empty. Write in it what the judge should look for.", file=str(given))
    # A line break tells a text of one word from a mistyped name.
    option = f"{text}\n" if looks_like_name(text) else text
    try:
        get_rubric(option)
    except InputError as error:
        raise InputError(str(error), file=str(given)) from None
    return option


def rubric_from_python(given: object, encoding: str = "") -> str:
    """As `named_rubric`, but a string may be the rubric's text too."""
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"rubric must be a built-in rubric's name, a file's path or a text, not {given!r}.")
    is_text = isinstance(given, str) and not (looks_like_name(given) or _is_file(given))
    return str(given) if is_text else named_rubric(given, encoding)


def _text(file: InputFile, encoding: str) -> str:
    """`encoding` is that of the set's files, which a rubric need not share."""
    try:
        return file.text()
    except NotText:
        return file.text(encoding)


def _is_file(given: str | os.PathLike[str]) -> bool:
    try:
        return Path(given).is_file()
    except OSError:
        # A rubric's text is too long for a path.
        return False
