"""Array types, and the stored form of named arrays."""

import json
import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]
Shape = tuple[int, int]
"""An image's rows and columns."""

_LENGTH_BYTES = 4
_ALIGNMENT = 8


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
    arrays = {}
    for name, dtype, shape in json.loads(data[_LENGTH_BYTES:end]):
        start = _aligned(end)
        arrays[name] = np.frombuffer(data, dtype, math.prod(shape), start).reshape(shape)
        end = start + arrays[name].nbytes
    return arrays


def _aligned(length: int) -> int:
    return -(-length // _ALIGNMENT) * _ALIGNMENT
