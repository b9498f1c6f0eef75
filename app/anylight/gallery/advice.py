"""What would make a person's enrolment better."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from anylight.recognition.features import Features
from anylight.recognition.person import PersonModel
from anylight.store.images import Image

_FULL_BASIS = 3
_OTHER_DAYS = "from other days and angles, best taken by the camera that will see this person."
_OTHER_LIGHTS = (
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


def on_model(
    model: PersonModel, features: Sequence[Features], images: Sequence[Image]
) -> list[Advice]:
    """Advice on a model, given the images that it was learnt from and the features of each."""
    advice = []
    if odd := [images[position] for position in model.odd_ones(features)]:
        message = (
            f"Unlike this person's other images: {_listed(odd)}. "
            "Delete any that shows somebody else. If it is only turned away or harshly lit, add a "
            "photo halfway between it and the others."
        )
        advice.append(Advice(AdviceCode.UNLIKE_OTHER_IMAGES, message, [image.id for image in odd]))
    # The embedding gains from variety of any kind. Alone, `relit` gains only from other lights.
    by_light = not len(model.embedding)
    if len(images) < _FULL_BASIS:
        which = _OTHER_LIGHTS if by_light else _OTHER_DAYS
        message = f"Three or more photos work better. Add some {which}"
        advice.append(Advice(AdviceCode.FEW_IMAGES, message))
    elif by_light and model.light.lights < _FULL_BASIS:
        message = f"The photos are lit much alike. Add some {_OTHER_LIGHTS}"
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
