"""A metric's matrix as a stored blob: a compressed NumPy archive, which records shape and byte order."""

import zipfile
from collections.abc import Mapping
from functools import partial
from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evalhub.benchmarks.caching import cached
from evalhub.benchmarks.models import Score
from evalhub.benchmarks.read_ahead import ReadAhead
from scoring.metric import Statistics

_DETAIL = "detail."


def pack_arrays(arrays: Mapping[str, NDArray[Any]]) -> bytes:
    buffer = BytesIO()
    # np.savez_compressed offers no choice of level, and its own is ten times slower for little gain.
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)
    return buffer.getvalue()


def unpack_arrays(blob: bytes) -> dict[str, NDArray[Any]]:
    with np.load(BytesIO(blob), allow_pickle=False) as arrays:
        return dict(arrays)


def pack(statistics: Statistics) -> bytes:
    detail = {_DETAIL + name: array for name, array in statistics.detail.items()}
    return pack_arrays({"rows": statistics.rows, "covered": statistics.covered, **detail})


def unpack(blob: bytes) -> Statistics:
    arrays = unpack_arrays(blob)
    detail = {name.removeprefix(_DETAIL): array for name, array in arrays.items() if name.startswith(_DETAIL)}
    return Statistics(arrays["rows"], arrays["covered"], detail)


def load_statistics(score: Score) -> Statistics:
    blobs = Score.objects.filter(pk=score.pk).values_list("matrix", flat=True)
    return cached(("matrix", score.stamp), lambda: unpack(bytes(blobs.get())))


def load_together(scores: Mapping[str, Score]) -> dict[str, Statistics]:
    """In as few queries as their size allows, since a set may have a thousand of them."""
    examples = max((score.covered for score in scores.values()), default=0)
    blob = ReadAhead(Score.objects.all(), "matrix", (score.pk for score in scores.values()), examples=examples)

    def read(score: Score) -> Statistics:
        return unpack(bytes(blob(score.pk)))

    return {name: cached(("matrix", score.stamp), partial(read, score)) for name, score in scores.items()}
