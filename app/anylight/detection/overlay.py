"""Drawing a view of an aligned crop back over the uploaded picture."""

from anylight.arrays import Array
from anylight.detection.face import Face
from anylight.imaging.views import as_bytes

MAX_SIDE = 1024
"""A view of a larger box is drawn smaller, in the box's proportions."""


def over_box(face: Face, view: Array) -> Array:
    """A view of the aligned crop, redrawn to lie over its box in the uploaded picture."""
    box = face.box
    scale = min(1, MAX_SIDE / max(box.width, box.height))
    width, height = max(1, round(box.width * scale)), max(1, round(box.height * scale))
    drawn = face.over_box(as_bytes(view), width, height)
    return as_bytes(drawn > 127) if view.dtype == bool else drawn
