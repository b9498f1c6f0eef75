"""Counting differing bits inside compiled loops."""

from typing import Any

from numba import njit, types
from numba.extending import intrinsic

from anylight.arrays import Array


@intrinsic
def _ones(_context: Any, word: Any) -> Any:
    """The processor's population count, which Numba has no name for."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(word), generate


@njit(inline="always")
def differing(first: Array, second: Array) -> int:
    """How many bits differ between two uint64 words."""
    return _ones(first ^ second)  # type: ignore[call-arg]
