"""Whether a scene has changed by as much as a face could account for."""

import cv2
import numpy as np

from anylight.arrays import Array

_COLUMNS = 160
_LEVELS = 6
"""Of grey. Shrinking averages a sensor's noise well below this, and a backlit face stays above."""
_PATCH = 7
_SHARE = 0.45
"""So much of some patch must change, which the digits of a camera's clock seldom manage."""


class Motion:
    """It compares with the last frame that changed, so that a slow approach adds up."""

    def __init__(self) -> None:
        self._reference: Array | None = None

    def changed(self, pixels: Array) -> bool:
        grey = cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)
        scale = min(_COLUMNS / max(grey.shape), 1)
        size = [max(round(scale * side), 1) for side in grey.shape[::-1]]
        small = cv2.resize(grey, size, interpolation=cv2.INTER_AREA)
        if self._reference is not None and self._reference.shape == small.shape:
            differs = (cv2.absdiff(small, self._reference) > _LEVELS).astype(np.float32)
            if cv2.blur(differs, (_PATCH, _PATCH)).max() < _SHARE:
                return False
        self._reference = small
        return True
