"""Array types, a ramp, and the stored form of named arrays."""

import json
import math
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]
Points = NDArray[np.complexfloating[Any, Any]]
"""In a picture, as x + yj. A product is then a turn and a change of scale."""
Shape = tuple[int, int]
"""An image's rows and columns."""

_LENGTH_BYTES = 4
_ALIGNMENT = 8


def ramp(values: Floats | float, none: Floats | float, full: Floats | float) -> Floats:
    """0 up to `none`, rising evenly to 1 at `full`. `np.clip` would cost five times as much."""
    return np.minimum(np.maximum((values - none) / (full - none), 0), 1)


def pack(arrays: Mapping[str, Array]) -> bytes:
    """Write a JSON table of names, types and shapes, then each array's raw bytes.

    Unlike `.npz`, this opens without a copy, which matters for 10,000 models at start.
    """
    table = json.dumps([(name, a.dtype.str, a.shape) for name, a in arrays.items()]).encode()
    parts = [len(table).to_bytes(_LENGTH_BYTES, "little") + table]
    parts += [array.tobytes() for array in arrays.values()]
    return b"".join(part.ljust(_aligned(len(part)), b"\0") for part in parts)


def unpack(data: bytes) -> dict[str, Array]:
    """Open what `pack` wrote, as read-only views of `data`."""
    end = _LENGTH_BYTES + int.from_bytes(data[:_LENGTH_BYTES], "little")
    return {
        name: np.ndarray(shape, dtype, data, start)
        for name, shape, dtype, start in _layout(bytes(data[_LENGTH_BYTES:end]))
    }


@lru_cache(maxsize=256)
def _layout(table: bytes) -> list[tuple[str, list[int], np.dtype[Any], int]]:
    """Most models have the same."""
    layout, end = [], _LENGTH_BYTES + len(table)
    for name, kind, shape in json.loads(table):
        start, dtype = _aligned(end), np.dtype(kind)
        if dtype.hasobject:
            raise ValueError("An array may not hold objects.")
        layout.append((name, shape, dtype, start))
        end = start + dtype.itemsize * math.prod(shape)
    return layout


def _aligned(length: int) -> int:
    return -(-length // _ALIGNMENT) * _ALIGNMENT
