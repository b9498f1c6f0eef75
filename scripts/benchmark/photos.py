"""The files that are enrolled and sent: from the public sets, or else all rendered."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from pathlib import Path
from random import Random

import numpy as np
from PIL import Image, ImageOps

from anylight.arrays import Array
from anylight.evaluation import yale_b
from anylight.evaluation.door import DoorFrame
from anylight.evaluation.folders import read_people
from anylight.evaluation.protocols import PROTOCOLS
from anylight.evaluation.source import Source
from anylight.imaging.decoding import decode
from anylight.imaging.views import png
from anylight.rendering import Head, Light, render_crop, render_portrait

PEOPLE = 38
NEWCOMER = "newcomer"
SETS = ("yale-b", "yale-b-frames", "caltech", "lfw", "lfw-singles")
FRAME, FULL_HD = (640, 480), (1920, 1080)
TWELVE_MEGAPIXELS, FIFTY_MEGAPIXELS = (4000, 3000), (8160, 6120)

_STRANGERS = range(100, 116)
_FIRST_FILLER = 1000
_MILD = [Light(*angles) for angles in ((0, 0), (-12, 0), (12, 0), (0, 12), (0, -12))]
_SENSOR_NOISE = 4
"""Grey levels. It gives an enlarged picture the file size, and decoding time, of a phone's."""
_GROUP = 5, 2
"""Across and down."""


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
    """From crops under mild lights."""
    probes: list[tuple[str, bytes]]
    """168×192 crops of the enrolled under other lights, each with its person."""
    scenes: list[bytes]
    """Uncropped pictures of somebody enrolled."""
    visitors: dict[str, list[bytes]]
    """As many people again, from everyday photos, for a collection of their own."""
    visits: list[bytes]
    """Whole pictures of them, each in a room."""
    portraits: list[bytes]
    """Of them too, with the head in the middle."""
    strangers: list[bytes]
    """Portraits of people who are never enrolled."""
    rooms: list[bytes]
    """Pictures with nobody in them."""
    singles: list[Path]
    """Real fillers. There are none if everything is rendered."""

    @property
    def are_real(self) -> bool:
        return bool(self.singles)

    @cached_property
    def newcomer(self) -> list[bytes]:
        """Crops of somebody to enrol and delete."""
        return [png(render_crop(Head(PEOPLE), light)) for light in _MILD]

    @cached_property
    def frames(self) -> list[bytes]:
        return as_camera_jpegs(self.visits, FRAME)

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
    def files(name: str) -> dict[str, list[bytes]]:
        people = read_people(folder / name).items()
        return {person: [shot.upload() for shot in own] for person, own in people}

    [light] = PROTOCOLS["light"].trials(Source(folder / "yale-b"))
    [frames] = read_people(folder / "yale-b-frames").values()
    caltech, lfw = files("caltech"), list(files("lfw").items())
    famous, others = lfw[: PEOPLE - len(caltech)], lfw[PEOPLE:]
    return Photos(
        enrolled={name: [shot.upload() for shot in own] for name, own in light.enrolled.items()},
        probes=[(shot.person, shot.upload()) for shot in light.probes],
        scenes=[shot.upload() for shot in yale_b.graded(frames)],
        visitors={name: own[:1] for name, own in caltech.items()}
        | {n: own[:4] for n, own in famous},
        visits=[file for own in caltech.values() for file in own[1:5]],
        portraits=[own[n] for n in (4, 5) for _, own in famous],
        strangers=[own[4] for _, own in others],
        rooms=[_beside_the_sitter(own[-1]) for own in caltech.values()],
        singles=[own[0].path for own in read_people(folder / "lfw-singles").values()],
    )


def rendered() -> Photos:
    harsh = [Light(*angles) for angles in ((25, 10), (-45, 20), (70, -10), (-85, 20))]
    crops = {
        f"head {seed}": [png(render_crop(Head(seed), light)) for light in _MILD + harsh]
        for seed in range(PEOPLE)
    }
    scenes = [png(render_portrait(Head(seed), harsh[0])) for seed in range(10)]
    return Photos(
        enrolled={name: own[: len(_MILD)] for name, own in crops.items()},
        probes=[(name, file) for name, own in crops.items() for file in own[len(_MILD) :]],
        scenes=scenes,
        visitors={name: own[:1] for name, own in crops.items()},
        visits=scenes,
        portraits=scenes,
        strangers=[png(render_portrait(Head(seed), harsh[0])) for seed in _STRANGERS],
        rooms=[_blotches()],
        singles=[],
    )


def as_camera_jpegs(files: Sequence[bytes], size: tuple[int, int]) -> list[bytes]:
    return [_camera_jpeg(ImageOps.fit(_opened(file), size)) for file in files]


def at_the_door(portraits: Sequence[bytes]) -> list[bytes]:
    """The frames of the `door` protocol."""
    chance = Random(0)
    return [jpeg_of(DoorFrame.drawn(chance)(decode(file))) for file in portraits]


def jpeg_of(frame: Array) -> bytes:
    return _camera_jpeg(Image.fromarray(frame))


def in_groups(portraits: Sequence[bytes], size: tuple[int, int]) -> list[bytes]:
    across, down = _GROUP
    width, height = size[0] // across, size[1] // down
    groups = []
    for first in range(0, len(portraits) - across * down + 1, across * down):
        group = Image.new("RGB", size)
        for n, file in enumerate(portraits[first : first + across * down]):
            head = ImageOps.fit(_opened(file), (width, height))
            group.paste(head, (n % across * width, n // across * height))
        groups.append(_camera_jpeg(group))
    return groups


def _opened(file: bytes) -> Image.Image:
    return Image.open(io.BytesIO(file)).convert("RGB")


def _beside_the_sitter(file: bytes) -> bytes:
    photo = _opened(file)
    left, right = np.split(np.asarray(photo), [photo.width // 5, -photo.width // 5], axis=1)[::2]
    return png(np.hstack([left, right]))


def _blotches() -> bytes:
    """Of every scale."""
    rng = np.random.default_rng(0)
    layers = [Image.fromarray(rng.integers(0, 256, (3 * n, 4 * n), np.uint8)) for n in (2, 8, 32)]
    return png(np.mean([np.asarray(layer.resize(FRAME)) for layer in layers], axis=0))


def _camera_jpeg(image: Image.Image) -> bytes:
    pixels = np.asarray(image.convert("RGB"), np.int16)
    if image.width > FRAME[0]:
        noise = np.random.default_rng(0).standard_normal((*pixels.shape[:2], 1), np.float32)
        pixels += (_SENSOR_NOISE * noise).astype(np.int16)
    noisy = Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
    noisy.save(file := io.BytesIO(), "JPEG", quality=90)
    return file.getvalue()
