"""How one part looks under its enrolled lights, at the size of its images."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, is_dataclass
from itertools import chain

import numpy as np

from anylight.arrays import Array, Floats, Shape
from anylight.imaging.picture import Picture
from anylight.inspection import registration, span
from anylight.inspection.grids import resampled, resized, stretch, within
from anylight.inspection.leeway import Leeway
from anylight.inspection.registration import Template
from anylight.inspection.span import LEVELS, Span
from anylight.photometry.basis import RANK, count_lights
from anylight.photometry.normalising import normalised
from anylight.photometry.shading import ramps
from anylight.photometry.trust import trust_in

MAX_PIXELS = 5_000_000
MAX_IMAGES = 16
_SAME_PROPORTIONS = 1.02
_MOVED = 1.5
"""Pixels. With only a few images to go by, a change of light passes for a movement up to this."""

Aligned = tuple[Floats, Array | None]
"""An image in the model's frame: its grey values, and its RGB if it has colour."""


@dataclass(frozen=True, eq=False)
class Appearance:
    images: Array
    """(m, rows, columns), aligned, in `LEVELS`."""
    small: Floats
    """The same in grey levels, at the size at which the light is fitted."""
    colour: Array | None
    """Their mean as uint8 RGB, or None if all are grey."""
    span: Span
    leeway: Leeway
    template: Template
    original: Shape
    """Of the frame in the enrolled files, which may be past the limit."""

    @property
    def shape(self) -> Shape:
        return self.template.shape

    @property
    def nbytes(self) -> int:
        return _bytes_in(self)


def most_telling(small: Floats) -> list[int]:
    """Which of some small images (n, D) to learn from, and in what order.

    The best lit comes first. Of many, those most unlike each other are kept. Each then follows
    the ones most like it, on which it is easiest to register.
    """
    points = normalised(small.astype(np.float64))

    def walk(among: list[int], sign: int) -> list[int]:
        order, nearest = [int(trust_in(small).argmax())], np.full(len(points), np.inf)
        while len(order) < min(len(among), MAX_IMAGES):
            nearest = np.minimum(nearest, np.linalg.norm(points - points[order[-1]], axis=1))
            order.append(min((n for n in among if n not in order), key=lambda n: sign * nearest[n]))
        return order

    return walk(walk(list(range(len(points))), -1), 1)


def learn_whole(pictures: Iterable[Picture], rigid: bool) -> Appearance:
    """From pictures that are each the part. The rest are registered on the first."""
    rest = iter(pictures)
    first = next(rest)
    original, shape = (first.height, first.width), within(first.pixels.shape, MAX_PIXELS)

    def registered() -> Iterator[Aligned]:
        earlier: list[Floats] = []
        for picture in chain([first], rest):
            to_pixels = stretch(shape, picture.pixels.shape)
            if earlier:
                template = Template.of([*earlier, *_generic_shading(earlier)], shape)
                starts = likely_placings(shape, original, picture, picture.pixels.shape)
                to_pixels = template.locate(picture.pixels.astype(np.float32), starts, _MOVED)
            yield (laid := aligned(picture, to_pixels, shape))
            earlier.append(resized(laid[0], within(shape, registration.PIXELS)))

    return learn(registered(), original, rigid)


def learn(images: Iterable[Aligned], original: Shape, rigid: bool) -> Appearance:
    """From one aligned image or more. They are taken one by one, as each may be large."""
    kept, colours, total = [], 0, np.zeros((), np.uint16)
    for grey, colour in images:
        kept.append(_kept(grey))
        if colour is not None:
            colours, total = colours + 1, total + colour
    shape, shown = kept[0].shape, len(kept)
    kept += map(_kept, _generic_shading(kept, 1 / LEVELS))
    stack = np.stack(kept)
    del kept
    copies = [
        resized(image / np.float32(LEVELS), within(shape, registration.PIXELS)) for image in stack
    ]
    small = np.stack([resized(copy, within(shape, span.PIXELS)) for copy in copies])
    return Appearance(
        images=stack,
        small=small,
        colour=(total // colours).astype(np.uint8) if colours else None,
        span=Span.of(small, rigid),
        leeway=Leeway.of(stack, small, shown, rigid),
        template=Template.of(copies, shape),
        original=original,
    )


def aligned(picture: Picture, to_pixels: Floats, shape: Shape) -> Aligned:
    grey = resampled(picture.pixels, to_pixels, shape).astype(np.float32)
    return grey, None if picture.colour is None else resampled(picture.colour, to_pixels, shape)


def likely_placings(frame: Shape, original: Shape, picture: Picture, shown: Shape) -> list[Floats]:
    """Matrices from a model's `frame` to `picture`, as drawn at the size `shown`.

    A picture of other proportions was stretched, or cut or padded about its middle.
    """
    stretched = stretch(frame, shown)
    ratios = picture.height / original[0], picture.width / original[1]
    if max(ratios) < _SAME_PROPORTIONS * min(ratios):
        return [stretched]
    placings = [stretched]
    for scale in dict.fromkeys([1, *ratios]):
        shrunk = stretched @ np.diag([scale / ratios[1], scale / ratios[0], 1])
        shrunk[:2, 2] = (shown[::-1] - shrunk.diagonal()[:2] * frame[::-1]) / 2
        placings.append(shrunk)
    return placings


def _generic_shading(images: Sequence[Array], gain: float = 1) -> list[Floats]:
    """The first image under two ramps of light, if the images show fewer than three lights."""
    shape = within(images[0].shape, span.PIXELS)
    small = np.stack([resized(image, shape).ravel() for image in images]).astype(np.float64)
    if count_lights(normalised(small), shape) == RANK:
        return []
    return list(images[0] * (gain * (3 + ramps(images[0].shape)) / 4))


def _kept(grey: Floats) -> Array:
    return np.asarray(np.rint(grey * LEVELS), np.uint16)


def _bytes_in(part: object) -> int:
    if is_dataclass(part):
        part = list(vars(part).values())
    return sum(map(_bytes_in, part)) if isinstance(part, list) else getattr(part, "nbytes", 0)
