"""The files that are enrolled and sent: from the public sets, or else all rendered."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from anylight.evaluation import yale_b
from anylight.evaluation.folders import read_people
from anylight.evaluation.protocols import PROTOCOLS
from anylight.evaluation.source import Source
from anylight.imaging.views import png
from anylight.rendering import Head, Light, render_crop, render_portrait

PEOPLE = 38
NEWCOMER = "newcomer"
FRAME, TWELVE_MEGAPIXELS, FIFTY_MEGAPIXELS = (640, 480), (4000, 3000), (8160, 6120)

_STRANGERS = range(100, 116)
_FIRST_FILLER = 1000
_MILD = [Light(*angles) for angles in ((0, 0), (-12, 0), (12, 0), (0, 12), (0, -12))]
_SENSOR_NOISE = 4
"""Grey levels. It gives an enlarged picture the file size, and decoding time, of a phone's."""


@dataclass(frozen=True)
class Filler:
    """Somebody with one image, there to make a gallery large."""

    name: str
    source: Path | Head

    def file(self) -> bytes:
        if isinstance(self.source, Path):
            return self.source.read_bytes()
        return png(render_crop(self.source, Light(0, 0)))


@dataclass(frozen=True)
class Photos:
    enrolled: dict[str, list[bytes]]
    probes: list[tuple[str, bytes]]
    """168×192 crops of the enrolled under other lights, each with its person."""
    scenes: list[bytes]
    """Uncropped pictures of somebody enrolled."""
    strangers: list[bytes]
    """Uncropped pictures of people who are never enrolled."""
    singles: list[Path]
    """Real fillers. There are none if everything is rendered."""

    @property
    def are_real(self) -> bool:
        return bool(self.singles)

    @cached_property
    def newcomer(self) -> list[bytes]:
        """Crops of somebody to enrol and delete."""
        return [png(render_crop(Head(PEOPLE), light)) for light in _MILD]

    def fillers(self) -> Iterator[Filler]:
        yield from (Filler(f"lfw {path.stem}", path) for path in self.singles)
        yield from (Filler(f"rendered {seed}", Head(seed)) for seed in count(_FIRST_FILLER))

    def some_probes(self, number: int) -> list[tuple[str, bytes]]:
        """The same fair sample of people and lights every time."""
        order = np.random.default_rng(0).permutation(len(self.probes))
        return [self.probes[n] for n in np.resize(order, number)]

    def crops(self, number: int) -> list[bytes]:
        return [file for _, file in self.some_probes(number)]


def public(folder: Path) -> Photos:
    [light] = PROTOCOLS["light"].trials(Source(folder / "yale-b"))
    [frames] = read_people(folder / "yale-b-frames").values()
    londoners = list(read_people(folder / "london").values())[: len(_STRANGERS)]
    return Photos(
        enrolled={name: [shot.upload() for shot in own] for name, own in light.enrolled.items()},
        probes=[(shot.person, shot.upload()) for shot in light.probes],
        # In harsher light dlib finds no face, and would be timed without its embedding.
        scenes=[shot.upload() for shot in yale_b.graded(frames) if shot.subset in (1, 2)],
        strangers=[own[0].upload() for own in londoners],
        singles=[own[0].path for own in read_people(folder / "lfw-singles").values()],
    )


def rendered() -> Photos:
    harsh = [Light(*angles) for angles in ((25, 10), (-45, 20), (70, -10), (-85, 20))]
    crops = {
        f"head {seed}": [png(render_crop(Head(seed), light)) for light in _MILD + harsh]
        for seed in range(PEOPLE)
    }
    return Photos(
        enrolled={name: own[: len(_MILD)] for name, own in crops.items()},
        probes=[(name, file) for name, own in crops.items() for file in own[len(_MILD) :]],
        scenes=[png(render_portrait(Head(seed), harsh[0])) for seed in range(8)],
        strangers=[png(render_portrait(Head(seed), harsh[0])) for seed in _STRANGERS],
        singles=[],
    )


def as_camera_jpegs(files: Sequence[bytes], size: tuple[int, int]) -> list[bytes]:
    return [_camera_jpeg(Image.open(io.BytesIO(file)), size) for file in files]


def empty_scene(size: tuple[int, int]) -> bytes:
    """Blotches of every scale, and no face."""
    rng = np.random.default_rng(0)
    layers = [Image.fromarray(rng.integers(0, 256, (3 * n, 4 * n), np.uint8)) for n in (2, 8, 32)]
    mixed = np.mean([np.asarray(layer.resize(FRAME)) for layer in layers], axis=0)
    return _camera_jpeg(Image.fromarray(mixed.astype(np.uint8)), size)


def _camera_jpeg(image: Image.Image, size: tuple[int, int]) -> bytes:
    pixels = np.asarray(ImageOps.pad(image.convert("RGB"), size, color="grey"), np.int16)
    if size != FRAME:
        noise = np.random.default_rng(0).standard_normal((*pixels.shape[:2], 1), np.float32)
        pixels += (_SENSOR_NOISE * noise).astype(np.int16)
    noisy = Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
    noisy.save(file := io.BytesIO(), "JPEG", quality=90)
    return file.getvalue()
