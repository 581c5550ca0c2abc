"""Reads Parquet with pyarrow, which is imported late because that takes a while."""

import math
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from itertools import accumulate, chain
from typing import Any

from scoring.errors import InputError
from scoring.formats import limits
from scoring.formats.files import InputFile
from scoring.formats.table_files.table import HeaderRating, Row, Table, Unreadable
from scoring.formats.zips import Member

# A file may repeat one long text in every row at no cost, so few rows are unpacked at a time.
_BATCH_ROWS = 256


def header(file: InputFile, encoding: str, rate: HeaderRating) -> list[str]:
    def names() -> list[str]:
        with _opened(file) as parquet:
            return list(parquet.schema_arrow.names)

    return file.remember("parquet", names)


def read(file: InputFile, encoding: str, rate: HeaderRating, *, spells_nan: bool = False) -> Table:
    with _opened(file) as parquet:
        _check_limits(parquet, file)
        names = parquet.schema_arrow.names
        if twice := [name for name in names if names.count(name) > 1]:
            raise InputError(f"has two columns named {twice[0]!r}. Rename one.", file=file.name)
        rows = [Row(_cell(cells, spells_nan), None) for batch in _batches(parquet) for cells in batch.to_pylist()]
        return Table(list(names), rows)


def _check_limits(parquet: Any, file: InputFile) -> None:
    """The size that the file states counts a repeated text once, so it is then measured, with no row kept."""
    metadata = parquet.metadata
    if metadata.num_rows > limits.MAX_LINES:
        raise InputError(f"has more than {limits.MAX_LINES:,} rows, the limit.", file=file.name)
    stated = sum(metadata.row_group(at).total_byte_size for at in range(metadata.num_row_groups))
    sizes = chain([stated], accumulate(batch.nbytes for batch in _batches(parquet)))
    if any(size > limits.MAX_TEXT_FILE_BYTES for size in sizes):
        cause = f"is larger than {limits.MAX_TEXT_FILE_BYTES // 2**20} MB when unpacked, the limit."
        raise InputError(cause, file=file.name)


def _batches(parquet: Any) -> Iterator[Any]:
    yield from parquet.iter_batches(_BATCH_ROWS, use_threads=False)


@contextmanager
def _opened(file: InputFile) -> Iterator[Any]:
    import pyarrow
    import pyarrow.parquet

    file.check_size()
    # A Parquet file is read from its end. Seeking backwards in a packed file would unpack it again each time.
    is_packed = file.is_gzipped or isinstance(file.origin, Member)
    with nullcontext(pyarrow.BufferReader(file.content())) if is_packed else file.stream() as source:
        try:
            yield pyarrow.parquet.ParquetFile(source, pre_buffer=False)
        except InputError:
            raise
        except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
            raise InputError("is not a Parquet file, or is damaged.", file=file.name) from error


def _cell(value: Any, spells_nan: bool = False) -> Any:
    """The value as it would come from JSON, with numbers and dates as texts."""
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, dict):
        # Hugging Face's data sets keep a medium as its bytes and its name.
        is_medium = value.keys() == {"bytes", "path"}
        return value["path"] if is_medium else {key: _cell(each, spells_nan) for key, each in value.items()}
    if isinstance(value, list):
        is_map = bool(value) and isinstance(value[0], tuple)
        return {str(key): _cell(each) for key, each in value} if is_map else list(map(_cell, value))
    if isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeDecodeError:
            return Unreadable("holds bytes that are not UTF-8 text.")
    return None if isinstance(value, float) and math.isnan(value) and not spells_nan else str(value)
