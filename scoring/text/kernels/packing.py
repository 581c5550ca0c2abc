"""Copies Python's strings into one array of code points, through Python's stable C interface.

Joining and encoding them in Python copies each character three times, and takes as long as finding the words.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numba import types
from numba.extending import register_jitable
from numpy.typing import NDArray

from scoring.execution.compiling import kernel

Codes = NDArray[np.uint32]
Indices = NDArray[np.int64]

_item = types.ExternalFunction("PyTuple_GetItem", types.voidptr(types.voidptr, types.intp))
_length = types.ExternalFunction("PyUnicode_GetLength", types.intp(types.voidptr))
_read = types.ExternalFunction("PyUnicode_ReadChar", types.uint32(types.voidptr, types.intp))
_copy = types.ExternalFunction("PyUnicode_AsUCS4", types.voidptr(types.voidptr, types.voidptr, types.intp, types.intc))


def pack(lines: Sequence[str]) -> tuple[Codes, Indices]:
    """The lines end to end, and the offsets that divide them."""
    # This name keeps the tuple, and so its strings, alive while the kernel has only its address.
    held = tuple(lines)
    return _pack(id(held), len(held))


def evenly_spaced(lines: Sequence[str], most: int) -> Codes:
    """Up to `most` code points from all over the lines, without a copy of the rest."""
    held = tuple(lines)
    return _evenly_spaced(id(held), len(held), most)


@partial(kernel, releases_gil=False)
def _pack(address: int, count: int) -> tuple[Codes, Indices]:
    offsets = _offsets(address, count)
    codes = np.empty(offsets[count], np.uint32)
    for line in range(count):
        place = np.intp(codes.ctypes.data) + codes.itemsize * offsets[line]
        _copy(_item(address, line), place, offsets[line + 1] - offsets[line], 0)
    return codes, offsets


@partial(kernel, releases_gil=False)
def _evenly_spaced(address: int, count: int, most: int) -> Codes:
    offsets = _offsets(address, count)
    step = offsets[count] // most + 1
    codes, line = np.empty((offsets[count] + step - 1) // step, np.uint32), 0
    for index in range(len(codes)):
        while offsets[line + 1] <= index * step:
            line += 1
        codes[index] = _read(_item(address, line), index * step - offsets[line])
    return codes


@register_jitable
def _offsets(address: int, count: int) -> Indices:
    offsets = np.empty(count + 1, np.int64)
    offsets[0] = 0
    for line in range(count):
        length = _length(_item(address, line))
        if length < 0:
            raise TypeError("Each line must be a string.")
        offsets[line + 1] = offsets[line] + length
    return offsets
