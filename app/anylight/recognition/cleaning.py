"""Cleaning a probe against one enrolled person or object, at the size of their images."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from anylight.arrays import Floats, Shape
from anylight.detection.face import Face, Framing
from anylight.detection.overlay import view_shape
from anylight.imaging.picture import Picture
from anylight.inspection.appearance import Appearance, aligned, learn, learn_whole, most_telling
from anylight.inspection.cleaning import Cleaning, clean, clean_whole
from anylight.inspection.grids import stretch, turned, within
from anylight.recognition.decision import MIN_CONFIDENCE
from anylight.recognition.features import Features
from anylight.recognition.gallery import Gallery
from anylight.recognition.person import PersonModel
from anylight.recognition.pipeline import Query, Recognition, recognise

_FACE_PIXELS = 512 * 512
"""A face moves between photos by more than any finer detail."""
_TURNS = (-15, 15)
"""Degrees. Recognition itself reaches about 10 either way."""
_TOO_DARK, _VISIBLE = 48, 128
"""Grey levels of a projection's brightest pixel: below the first, it is raised to the second."""


def telling_images(person: PersonModel, images: Sequence[Features]) -> dict[int, Face]:
    """Which of a person's images to learn their appearance from, by position, in order.

    An object keeps those that `relit` found odd: harsh light shows where its shadows can fall.
    """
    faces = person.aligned_faces(images)
    odd = {n for n, used in zip(faces, person.used, strict=True) if not used}
    places = [n for n in faces if not (person.facelike and n in odd)]
    order = most_telling(np.stack([faces[n].vector() for n in places]))
    return {n: faces[n] for n in sorted((places[row] for row in order), key=odd.__contains__)}


def learn_appearance(
    person: PersonModel, framing: Framing, faces: Sequence[Face], pictures: Iterable[Picture]
) -> Appearance:
    """From the `telling_images`, and the picture that each is in."""
    if framing is Framing.WHOLE:
        return learn_whole(pictures, rigid=not person.facelike)
    width, height = np.median([np.hypot(*face.crop_to_original[:2, :2]) for face in faces], axis=0)
    original = max(round(height), 1), max(round(width), 1)
    shape = within(original, _FACE_PIXELS)
    crops = (
        aligned(picture, _to_pixels(picture) @ _placing(face, shape), shape)
        for face, picture in zip(faces, pictures, strict=True)
    )
    return learn(crops, original, rigid=False)


def clean_subject(
    picture: Picture, face: Face | None, model: Appearance, threshold: float
) -> Cleaning:
    """A registered face, or with none the whole picture."""
    if face is None:
        found = clean_whole(picture, model, threshold)
    else:
        shape = view_shape(face.box)
        from_view = stretch(shape, (face.box.height, face.box.width))
        from_view[:2, 2] = face.box.x, face.box.y
        grey, colour = aligned(picture, _to_pixels(picture) @ from_view, shape)
        placing = np.linalg.solve(from_view, _placing(face, model.shape))
        found = clean(grey, colour, face.box, model, placing, threshold)
    if (gain := brightening(found.projection)) == 1:
        return found
    return replace(found, projection=gain * found.projection, cleaned=gain * found.cleaned)


def turned_back(picture: Picture, gallery: Gallery, found: Recognition) -> Recognition:
    """A whole picture that was not recognised gets more tries, as a part that lies askew.

    They share the chance that one try has of naming a stranger.
    """
    if found.key is not None or not gallery:
        return found
    query = Query(min_confidence=1 - (1 - MIN_CONFIDENCE) / (1 + len(_TURNS)))
    tries = [
        again
        for degrees in _TURNS
        for again in recognise(Picture.of(turned(picture.pixels, degrees)), None, gallery, query)
    ]
    return max([found, *tries], key=lambda one: (one.key is not None, one.decision.confidence))


def brightening(projection: Floats) -> float:
    """The gain that makes a projection bright enough to see."""
    brightest = float(projection.max())
    return _VISIBLE / brightest if 0 < brightest < _TOO_DARK else 1.0


def _placing(face: Face, shape: Shape) -> Floats:
    """From the aligned crop, drawn at `shape`, to the original."""
    return face.crop_to_original @ stretch(shape, (1, 1))


def _to_pixels(picture: Picture) -> Floats:
    return stretch((picture.height, picture.width), picture.pixels.shape)
