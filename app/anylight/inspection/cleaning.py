"""Cleaning one picture: register it, fit its light, find the noise, and fill that in."""

from dataclasses import dataclass

import numpy as np

from anylight.arrays import Array, Floats, Mask, Shape
from anylight.imaging.picture import Box, Picture
from anylight.imaging.views import as_bytes
from anylight.inspection import registration
from anylight.inspection.appearance import Appearance, aligned, likely_placings
from anylight.inspection.defects import THRESHOLD, Expectation, find_defects
from anylight.inspection.grids import resampled, resized, stretch, within
from anylight.inspection.leeway import grid_of
from anylight.inspection.regions import Region, regions_in
from anylight.inspection.span import Fit, mixed

_WHITE = 255
_LUMA = np.array([[0.299], [0.587], [0.114]], np.float32)
_TINTED = 2
"""Grey levels added before taking a colour's ratio, so that black has no tint."""


@dataclass(frozen=True, eq=False)
class Cleaning:
    """The four images are of one size, and cover `box` as the picture shows it."""

    box: Box
    input: Array
    """uint8 RGB if the picture has colour, or else its grey values."""
    projection: Floats
    """The part with no noise, in this light. It is grey."""
    cleaned: Array
    """The input, with the projection where it is noise."""
    noise_mask: Mask
    regions: list[Region]
    noise_rate: float
    """The share of the input's brightness that is noise: negative where noise is dark."""
    iterations: int
    coefficients: list[float]
    """The projection's place along the axes of the normalised eigenspace."""

    @property
    def noise_fraction(self) -> float:
        """The share of pixels that are noise."""
        return np.count_nonzero(self.noise_mask) / self.noise_mask.size


def clean_whole(picture: Picture, model: Appearance, threshold: float = THRESHOLD) -> Cleaning:
    """A picture that is the part, at the model's resolution unless its own is lower."""
    shape = within(picture.pixels.shape, model.shape[0] * model.shape[1])
    grey, colour = aligned(picture, stretch(shape, picture.pixels.shape), shape)
    starts = likely_placings(model.shape, model.original, picture, shape)
    box = Box(0, 0, picture.width, picture.height)
    return clean(grey, colour, box, model, model.template.locate(grey, starts), threshold)


def clean(
    grey: Floats,
    colour: Array | None,
    box: Box,
    model: Appearance,
    placing: Floats,
    threshold: float,
) -> Cleaning:
    """`placing` takes the model's points to the image's.

    The model is drawn over the image and not the other way round, which would blur a scratch.
    """
    # Reduced by the same steps as the enrolled images, or a sharp outline would pull the fit.
    middling = within(model.shape, registration.PIXELS)
    registered = resampled(grey, placing @ stretch(middling, model.shape), middling)
    fit = model.span.fit(resized(registered, model.small.shape[1:]))
    to_model = np.linalg.inv(placing)
    expected = _expectation(model, fit, to_model, grey.shape)
    projection = expected.projection
    noise = find_defects(grey, expected, threshold)
    shown = cleaned = grey if colour is None else colour
    places, added = np.flatnonzero(noise), 0.0
    if len(places):
        filling = projection.take(places)
        added = float((grey.take(places) - filling).sum())
        if colour is not None:
            filling = as_bytes(filling[:, None] * _tints(model, to_model, colour, noise, places))
        cleaned = shown.copy()
        cleaned.reshape(grey.size, *filling.shape[1:])[places] = filling
    return Cleaning(
        box=box,
        input=shown,
        projection=projection,
        cleaned=cleaned,
        noise_mask=noise,
        regions=regions_in(noise, box),
        noise_rate=added and added / max(float(grey.sum()), 1e-6),
        iterations=fit.iterations,
        coefficients=fit.coefficients.tolist(),
    )


def _expectation(model: Appearance, fit: Fit, to_model: Floats, shape: Shape) -> Expectation:
    grid = grid_of(shape)
    from_grid = to_model @ stretch(grid, shape)

    def on_grid(cells: Floats) -> Floats:
        return resampled(cells, stretch(model.shape, cells.shape) @ from_grid, grid)

    across, down = np.arange(grid[1]) + 0.5, np.arange(grid[0])[:, None] + 0.5
    x, y = (row[0] * across + row[1] * down + row[2] for row in from_grid[:2])
    projection = resampled(mixed(fit.weights, model.images), to_model, shape)
    residues = model.leeway.under(np.tensordot(fit.weights, model.small, 1))
    return Expectation(
        projection=np.minimum(projection, _WHITE, out=projection),
        residues=np.stack([on_grid(one) for one in residues]),
        backdrop=on_grid(model.leeway.backdrop) > 0.5,
        part=on_grid(model.leeway.part) > 0.5,
        guessed=model.leeway.guessed,
        known=(x > 0) & (x < model.shape[1]) & (y > 0) & (y < model.shape[0]),
        trusted=on_grid(fit.noise.astype(np.float32)) < 0.5,
    )


def _tints(
    model: Appearance, to_model: Floats, colour: Array, noise: Mask, places: Array
) -> Floats:
    """Each channel's ratio to grey at `places`: the enrolled colours, under this light's colour."""
    step = max(round((noise.size / 1000) ** 0.5), 1)
    rows, columns = np.nonzero(~noise[::step, ::step])
    sample = step * (rows * noise.shape[1] + columns)

    def enrolled(flat: Array) -> Floats:
        if model.colour is None:
            return np.ones((len(flat), 3), np.float32)
        down, across = np.divmod(flat, noise.shape[1])
        x, y = (to_model[:2] @ [across + 0.5, down + 0.5, np.ones(len(flat))]).astype(np.intp)
        kept = model.colour[y.clip(0, model.shape[0] - 1), x.clip(0, model.shape[1] - 1)]
        return _over_grey(kept)

    seen = colour.reshape(-1, 3)[sample].astype(np.float32)
    usual = enrolled(sample) * _grey(seen)
    return _over_grey(255 * enrolled(places) * (seen.sum(axis=0) + 1) / (usual.sum(axis=0) + 1))


def _over_grey(colours: Array) -> Floats:
    lifted = colours.astype(np.float32) + _TINTED
    return np.asarray(lifted / _grey(lifted))


def _grey(colours: Floats) -> Floats:
    return colours @ _LUMA
