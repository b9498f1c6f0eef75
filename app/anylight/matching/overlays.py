"""Signs that something faint lies over both of two pictures: a pattern, a veil, a reflection.

It raises many cells a little, as the same person would. But eyes, nose and mouth drown it while
cheeks show it, so the plain cells agree and the bold ones do not. Each sign runs from 0 to 1.
"""

import numpy as np

from anylight.arrays import Array, Floats, ramp
from anylight.matching.texture import CONTRAST, FINE_REPEATS, REPEATS

_BOLD, _PLAIN = 15, 24
"""Numbers of cells."""


def overlay(
    fits: Floats, textures: Floats, from_edges: Floats | float, usual_contrast: Floats
) -> Floats:
    """For each of n enrolled pictures.

    `fits` (n, CELLS) are z-scores, `textures` the probe's and then theirs, and `from_edges` the
    share of each score that comes from edges where a face has none.
    """
    probe, enrolled = textures[0, CONTRAST], textures[1:, CONTRAST]
    usual_order = usual_contrast.argsort()
    # An overlay gives both the same contrast on the cheeks. A shadow or a cover does not.
    in_view = ramp(np.abs(probe - enrolled)[:, usual_order[:_PLAIN]].mean(axis=1), 0.54, 0.44)
    bold, plain = _bold_and_plain(fits, np.minimum(probe, enrolled).argsort(axis=1))
    faint = ramp(bold, 0.95, 0.65) * ramp(plain - bold, 0.4, 0.8)
    # An overlay with edges makes bold cells of its own, so the average face says which count.
    bold, plain = _bold_and_plain(fits, usual_order[None])
    edged = ramp(from_edges, 0.12, 0.18) * ramp(bold, 1.4, 1) * ramp(plain - bold, 0.05, 0.3)
    pattern = patterned(textures)
    return np.asarray(
        np.maximum(in_view * np.maximum(faint, edged), np.minimum(pattern[0], pattern[1:]))
    )


def patterned(textures: Floats) -> Floats:
    """Whether a picture repeats itself all over."""
    return ramp(textures[..., [REPEATS, FINE_REPEATS], :].mean(axis=-1).max(axis=-1), 0.072, 0.092)


def _bold_and_plain(fits: Floats, plainest_first: Array) -> tuple[Floats, Floats]:
    ordered = np.take_along_axis(np.clip(fits, -2, 3.5), plainest_first, axis=1)
    return ordered[:, -_BOLD:].mean(axis=1), ordered[:, :_PLAIN].mean(axis=1)
