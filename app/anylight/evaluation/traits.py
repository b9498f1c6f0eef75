"""Things that a stranger can share with an enrolment photo, drawn on a portrait."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from random import Random

import cv2
import numpy as np

from anylight.arrays import Array, Floats
from anylight.detection.face import Framing
from anylight.detection.finding import find_faces
from anylight.evaluation.door import recompressed
from anylight.evaluation.trials import UnsuitableFolder
from anylight.imaging.picture import Picture

_JITTER = 0.015
_WHOLE_FACE = 1.3
"""A face is so much wider than its aligned crop."""
_BLACK = (18, 18, 20)

Colour = tuple[int, int, int]
Point = tuple[float, float]


@dataclass
class Canvas:
    """A portrait, with points given in its aligned crop: the eyes are at y = 0.235."""

    pixels: Array
    crop: Floats

    @property
    def face_width(self) -> float:
        return float(_WHOLE_FACE * np.hypot(*self.crop[:2, 0]))

    def fill(self, colour: Colour, *points: Point) -> None:
        cv2.fillPoly(self.pixels, [self._placed(points)], colour, cv2.LINE_AA)

    def line(self, colour: Colour, weight: float, *points: Point) -> None:
        thickness = max(round(weight * self.face_width), 1)
        cv2.polylines(self.pixels, [self._placed(points)], False, colour, thickness, cv2.LINE_AA)

    def multiply(self, gain: Callable[[Array, Array], Array]) -> None:
        """By a function of the row and column, in widths of the face: it belongs to the camera."""
        rows, columns = self.pixels.shape[:2]
        # Rounded, so that one camera gives people of about one size the same pattern.
        unit = 2 ** np.round(np.log2(self.face_width))
        field = gain(np.arange(rows)[:, None] / unit, np.arange(columns)[None] / unit)
        self.pixels = np.asarray((self.pixels * field[..., None]).clip(0, 255), np.uint8)

    def _placed(self, points: tuple[Point, ...]) -> Array:
        return np.asarray(np.rint(points @ self.crop[:2, :2].T + self.crop[:2, 2]), np.int32)


def _oval(x: float, y: float, across: float, down: float, power: float = 1) -> list[Point]:
    """A `power` under 1 makes it squarer."""
    angles = np.linspace(0, 2 * np.pi, 41)
    cos, sin = (np.sign(wave) * np.abs(wave) ** power for wave in (np.cos(angles), np.sin(angles)))
    return list(zip((x + across * cos).tolist(), (y + down * sin).tolist(), strict=True))


def _thick_glasses(canvas: Canvas) -> None:
    for x in 0.19, 0.81:
        canvas.line(_BLACK, 0.035, *_oval(x, 0.24, 0.25, 0.15, 0.4))
    canvas.line(_BLACK, 0.035, (0.44, 0.2), (0.56, 0.2))


def _sunglasses(canvas: Canvas) -> None:
    for x in 0.19, 0.81:
        canvas.fill(_BLACK, *_oval(x, 0.25, 0.26, 0.16, 0.4))
    canvas.line(_BLACK, 0.03, (0.44, 0.19), (0.56, 0.19))


def _surgical_mask(canvas: Canvas) -> None:
    outline = (-0.1, 0.48), (0.5, 0.37), (1.1, 0.48), (1.02, 0.92), (0.5, 1.2), (-0.02, 0.92)
    canvas.fill((160, 200, 222), *outline)
    for y in 0.58, 0.72, 0.86:
        canvas.line((115, 155, 185), 0.012, (0.03, y), (0.5, y + 0.04), (0.97, y))


def _sticker(canvas: Canvas) -> None:
    for radius, colour in (0.19, (200, 30, 40)), (0.13, (250, 240, 220)), (0.06, (30, 60, 160)):
        canvas.fill(colour, *_oval(0.18, 0.57, radius, 0.875 * radius))


def _watermark(canvas: Canvas) -> None:
    marked, scale = canvas.pixels.copy(), canvas.face_width / 170
    for y in 0.12, 0.5, 0.88:
        x, y, _ = np.rint(canvas.crop @ (-0.15, y, 1)).astype(int).tolist()
        weight = max(round(3 * scale), 1)
        cv2.putText(
            marked, "PROOF 0417", (x, y), cv2.FONT_HERSHEY_SIMPLEX, scale, (255,) * 3, weight
        )
    canvas.pixels = cv2.addWeighted(canvas.pixels, 0.55, marked, 0.45, 0)


def _blur(canvas: Canvas) -> None:
    canvas.pixels = cv2.GaussianBlur(canvas.pixels, (0, 0), canvas.face_width / 30)


def _flicker_bands(canvas: Canvas) -> None:
    canvas.multiply(lambda y, _: 1 + 0.12 * np.sin(2 * np.pi * 13 * y))


def _cap(canvas: Canvas) -> None:
    canvas.fill((30, 50, 110), (-0.2, 0.15), (-0.1, -0.5), (1.1, -0.5), (1.2, 0.15), (0.5, 0.09))
    canvas.line((220, 220, 220), 0.015, (-0.15, 0.08), (0.5, 0.02), (1.15, 0.08))


def _scarf(canvas: Canvas) -> None:
    canvas.fill((130, 30, 35), (-0.2, 0.62), (0.5, 0.66), (1.2, 0.62), (1.2, 1.3), (-0.2, 1.3))
    for x in np.arange(-0.15, 1.1, 0.13).tolist():
        canvas.line((230, 210, 170), 0.02, (x, 0.67), (x + 0.12, 1.28))


def _eye_patch(canvas: Canvas) -> None:
    canvas.fill((235, 230, 220), *_oval(0.8, 0.25, 0.24, 0.19))
    canvas.line((235, 230, 220), 0.03, (-0.1, -0.1), (1.15, 0.4))


def _mesh(canvas: Canvas) -> None:
    canvas.multiply(lambda y, x: 1 - 0.3 * (((x + y) * 11 % 1 < 0.2) | ((x - y) * 11 % 1 < 0.2)))


def _dirty_lens(canvas: Canvas) -> None:
    noise = np.random.default_rng(0).standard_normal(canvas.pixels.shape[:2])
    dirt = cv2.GaussianBlur(noise, (0, 0), max(canvas.pixels.shape) / 250)
    canvas.multiply(lambda *_: 1 + 0.1 * dirt / dirt.std())


def _smear(canvas: Canvas) -> None:
    canvas.pixels = cv2.blur(canvas.pixels, (round(canvas.face_width / 8), 1))


def _coarse_video(canvas: Canvas) -> None:
    shrink, size = 36 / canvas.face_width, canvas.pixels.shape[1::-1]
    small = cv2.resize(canvas.pixels, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    canvas.pixels = cv2.resize(recompressed(small, 40), size, interpolation=cv2.INTER_CUBIC)


TRAITS: Mapping[str, Callable[[Canvas], None]] = {
    "sunglasses": _sunglasses,
    "thick glasses": _thick_glasses,
    "surgical mask": _surgical_mask,
    "sticker": _sticker,
    "watermark": _watermark,
    "blur": _blur,
    "flicker bands": _flicker_bands,
    "cap": _cap,
    "scarf": _scarf,
    "eye patch": _eye_patch,
    "mesh": _mesh,
    "dirty lens": _dirty_lens,
    "smear": _smear,
    "coarse video": _coarse_video,
}


@dataclass(frozen=True)
class Trait:
    """Placed by the cascade, so that the pictures are the same with and without the networks."""

    draw: Callable[[Canvas], None]
    jitter: Point

    @classmethod
    def drawn(cls, chance: Random, draw: Callable[[Canvas], None]) -> Trait:
        return cls(draw, (chance.uniform(-_JITTER, _JITTER), chance.uniform(-_JITTER, _JITTER)))

    def __call__(self, picture: Picture) -> Array:
        found = find_faces(picture, Framing.FACE, None, enrolling=True)
        if not found:
            raise UnsuitableFolder("Traits are drawn on frontal portraits, and one shows no face.")
        crop = found[0].face.crop_to_original
        crop[:2, 2] += crop[:2, :2] @ self.jitter
        canvas = Canvas(cv2.resize(picture.rgb(), (picture.width, picture.height)), crop)
        self.draw(canvas)
        return canvas.pixels
