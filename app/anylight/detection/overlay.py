"""Drawing a view of an aligned crop back over the uploaded picture."""

from anylight.arrays import Array, Shape
from anylight.detection.face import Face
from anylight.imaging.picture import Box
from anylight.imaging.views import as_bytes

MAX_SIDE = 1024
"""A view of a larger box is drawn smaller, in the box's proportions."""


def view_shape(box: Box) -> Shape:
    scale = min(1, MAX_SIDE / max(box.width, box.height))
    return max(1, round(box.height * scale)), max(1, round(box.width * scale))


def over_box(face: Face, view: Array) -> Array:
    """A view of the aligned crop, redrawn to lie over its box in the uploaded picture."""
    height, width = view_shape(face.box)
    drawn = face.over_box(as_bytes(view), width, height)
    return as_bytes(drawn > 127) if view.dtype == bool else drawn
