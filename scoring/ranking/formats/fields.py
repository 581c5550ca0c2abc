"""Lines of fields between white space, as trec_eval reads them."""

from collections.abc import Callable, Iterator, Sequence
from io import StringIO
from itertools import islice

from scoring.errors import InputError
from scoring.formats import limits
from scoring.formats.files import InputFile
from scoring.formats.table_files.json_tables import starts_as_json

# Enough for a claim to see several queries of a run that is 1,000 documents deep.
FIRST_LINES = 4000

Fields = list[str]


def _split(text: str) -> Iterator[tuple[int, Fields]]:
    # A run has millions of lines, so they are never all held at once.
    for number, line in enumerate(StringIO(text, newline=None), 1):
        fields = line.removeprefix("\ufeff").split()
        if not fields or fields[0].startswith("#"):
            continue
        # A spreadsheet saves the same columns between commas or semicolons, or in quotation marks.
        if len(fields) == 1:
            fields = fields[0].split(";" if ";" in line else ",")
        yield number, [each.strip('"') for each in fields] if fields[0].startswith('"') else fields


def all_fields(file: InputFile, encoding: str) -> Iterator[tuple[int, Fields]]:
    """Each line with its number, except empty lines and comments."""
    file.check_lines(encoding, limits.MAX_LINE_CHARACTERS, any_number=True)
    return _split(file.text(encoding))


def first_fields(file: InputFile, encoding: str, fits: Callable[[Fields], bool]) -> list[Fields]:
    """The first lines that fit, for a claim. There are none unless the very first does, and most of the others.

    A few bad lines are left for the reader, which refuses them by number.
    """
    first = file.remember(("first fields", encoding), lambda: next(_head_fields(file, encoding), []))
    if not first or not fits(first):
        return []
    others = list(islice(_head_fields(file, encoding), 1, FIRST_LINES))
    fitting = [first, *filter(fits, others)]
    return fitting if 2 * len(fitting) > len(others) else []


def _head_fields(file: InputFile, encoding: str) -> Iterator[Fields]:
    # JSON is often a single line, which takes long to split.
    if not starts_as_json(head := file.head(encoding)):
        yield from (fields for _, fields in _split(head))


def wrong_length(fields: Sequence[str], names: str, file: InputFile, line: int) -> InputError:
    cause = f"has {len(fields)} fields, but needs {len(names.split())}: {names}."
    return InputError(cause, file=file.name, line=line)
