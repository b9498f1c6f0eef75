"""What would make a person's enrolment better."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from anylight.detection.face import Face
from anylight.recognition.person import PersonModel
from anylight.store.images import Image

_FULL_BASIS = 3
_WHICH_PHOTOS = (
    "in the same pose, with the light moved about 20° to the left, to the right and above."
)


class AdviceCode(StrEnum):
    LOOKS_LIKE_SOMEONE_ELSE = "looks_like_someone_else"
    UNLIKE_OTHER_IMAGES = "unlike_other_images"
    FEW_IMAGES = "few_images"
    LIT_ALIKE = "lit_alike"


@dataclass(frozen=True)
class Advice:
    code: AdviceCode
    message: str
    image_ids: list[str] = field(default_factory=list)
    """The images that it is about, if it is about some."""
    person: str | None = None
    """The other person, if it is about one."""


def on_model(model: PersonModel, faces: Sequence[Face], images: Sequence[Image]) -> list[Advice]:
    """Advice on a model, given the images that it was learnt from and the face in each."""
    advice = []
    if odd := [images[position] for position in model.odd_ones(faces)]:
        message = (
            f"Unlike this person's other images: {_listed(odd)}. "
            "Delete any that shows somebody else. If it is only turned away or harshly lit, add a "
            "photo halfway between it and the others."
        )
        advice.append(Advice(AdviceCode.UNLIKE_OTHER_IMAGES, message, [image.id for image in odd]))
    if len(images) < _FULL_BASIS:
        message = f"Three or more photos work better in harsh light. Add some {_WHICH_PHOTOS}"
        advice.append(Advice(AdviceCode.FEW_IMAGES, message))
    elif model.light.lights < _FULL_BASIS:
        message = f"The photos are lit much alike. Add some {_WHICH_PHOTOS}"
        advice.append(Advice(AdviceCode.LIT_ALIKE, message))
    return advice


def on_lookalike(other: str, images: Sequence[Image]) -> Advice:
    message = (
        f"This looks like '{other}', who is already enrolled: {_listed(images)}. If they are one "
        "person, delete one of the two: a face that fits both equally is answered as unknown."
    )
    ids = [image.id for image in images]
    return Advice(AdviceCode.LOOKS_LIKE_SOMEONE_ELSE, message, ids, other)


def _listed(images: Sequence[Image]) -> str:
    return ", ".join(image.filename for image in images)
