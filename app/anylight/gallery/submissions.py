"""One file on its way to being enrolled: finding its face, or the cause to refuse it."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from anylight.detection.face import Framing
from anylight.detection.finding import find_faces
from anylight.detection.refinding import refind
from anylight.gallery.context import Context
from anylight.gallery.errors import Invalid, Refusal, TooLarge
from anylight.gallery.uploads import Upload, naming, picture_of, subject_of
from anylight.imaging.picture import Box
from anylight.recognition.admission import of_other_people, too_poor
from anylight.recognition.features import Features, extract
from anylight.recognition.gallery import Gallery
from anylight.store.images import Image


@dataclass(frozen=True)
class Identity:
    """The id and date that an imported person or image had. It keeps them if the id is free."""

    id: str
    created_at: datetime


@dataclass(eq=False)
class Submission:
    """It ends with an `image` or a `refusal`.

    One with an `identity` was enrolled before, so it is kept whatever today's checks would say.
    """

    upload: Upload
    identity: Identity | None = None
    box: Box | None = None
    """Where its face was, if it was enrolled before and that is known."""
    face_index: int | None = None
    """Which face to take, in place of the dominant one."""
    features: Features | None = None
    image: Image | None = None
    is_new: bool = False
    refusal: Refusal | None = None
    sha256: str = field(init=False)

    def __post_init__(self) -> None:
        self.sha256 = hashlib.sha256(self.upload.data).hexdigest()


def examine(
    context: Context, framing: Framing, submissions: Sequence[Submission], held: set[str]
) -> None:
    """Give features or a refusal to each file that the person does not have yet."""
    limit = context.settings.max_images_per_person
    for submission in submissions:
        if submission.sha256 in held:
            continue
        if len(held) >= limit:
            cause = f"A person may have {limit} images. Delete some first."
            submission.refusal = TooLarge(
                "too_many_images", f"{submission.upload.filename}: {cause}"
            )
            continue
        try:
            submission.features = submission.features or _features(context, framing, submission)
            held.add(submission.sha256)
        except Refusal as refusal:
            # A copy with no traceback, which would keep the decoded picture alive.
            submission.refusal = type(refusal)(refusal.code, str(refusal), **refusal.facts)


def refuse_other_people(
    submissions: Sequence[Submission], gallery: Gallery, key: str, enrolled: Sequence[Features]
) -> None:
    """Of those that would join the person `key`, who has the images `enrolled`."""
    new = {one.sha256: one.features for one in submissions if one.features and not one.identity}
    strange = of_other_people(list(new.values()), gallery, key, enrolled)
    refused = {sha256 for sha256, is_strange in zip(new, strange, strict=True) if is_strange}
    for submission in submissions:
        if submission.sha256 in refused:
            cause = (
                "It shows somebody other than this person's enrolled photos do. "
                "If it is the same person, send it again with force=true."
            )
            submission.refusal = Invalid("another_person", f"{submission.upload.filename}: {cause}")


def _features(context: Context, framing: Framing, submission: Submission) -> Features:
    upload, networks = submission.upload, context.networks_for(framing)
    picture = picture_of(upload, context.settings, colour=networks is not None)
    if submission.identity:
        return extract(refind(picture, framing, networks, submission.box), networks)
    with naming(upload):
        found = find_faces(
            picture, framing, networks, enrolling=True, limit=context.settings.max_faces
        )
    features = extract(subject_of(upload, found, framing, submission.face_index), networks)
    if cause := too_poor(features, framing):
        raise Invalid("poor_image", f"{upload.filename}: {cause}")
    return features
