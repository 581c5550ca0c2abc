"""The commands of text-correction-benchmarks. They use argparse, as click has no options with several values."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from evalhub import blas

# Here, because each command's module imports NumPy before its `main` is called.
blas.use_one_thread()


@contextmanager
def refusing_bad_input() -> Iterator[None]:
    from scoring.errors import InputError

    try:
        yield
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        raise SystemExit(2) from error
