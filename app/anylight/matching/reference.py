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
    """The templates of heads who are nobody. They stand in for other people in a small gallery."""
    typical: Floats
    """Unit filters for the average head's coarse codes under several lights."""
    contrast: Floats
    """Of each cell of the average head, as `texture` measures it."""


@cache
def reference() -> Reference:
    arrays = unpack(FILE.read_bytes())
    return Reference(
        arrays["slopes"],
        arrays["strangers"],
        arrays["typical"].astype("float32"),
        arrays["contrast"],
    )
