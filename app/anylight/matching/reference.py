"""What faces have in common, taken from rendered heads by `scripts/build_reference.py`."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from anylight.arrays import Array, Floats, unpack

FILE = files("anylight.matching") / "reference.bin"


@dataclass(frozen=True, eq=False)
class Reference:
    slopes: Floats
    """The average head's slopes across and down, over the fine canvas."""
    strangers: Array
    """The looks of heads who are nobody. They stand in for other people in a small gallery."""


@cache
def reference() -> Reference:
    return Reference(**unpack(FILE.read_bytes()))
