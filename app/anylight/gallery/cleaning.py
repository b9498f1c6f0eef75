"""Asking what in a picture does not belong to an enrolled person or object."""

from dataclasses import dataclass

from anylight.arrays import Array
from anylight.detection.overlay import over_box
from anylight.gallery.context import Context
from anylight.gallery.errors import Conflict
from anylight.gallery.lookup import no_images, no_such_person
from anylight.gallery.recognition import chosen_face, key_named, look, without_images
from anylight.gallery.uploads import Upload
from anylight.imaging.picture import Box
from anylight.recognition import cleaning
from anylight.recognition.cleaning import Cleaning
from anylight.recognition.decision import RejectReason
from anylight.recognition.pipeline import Query
from anylight.recognition.scores import register, score
from anylight.store.people import Person


@dataclass(frozen=True, eq=False)
class Cleaned:
    box: Box
    reject_reason: RejectReason | None
    """Set if nobody was asked for and nobody was recognised."""
    closest: Person
    """Whose model was used."""
    cleaning: Cleaning
    views: dict[str, Array]


def clean(
    context: Context, collection: str, upload: Upload, name: str | None, index: int
) -> Cleaned:
    """Clean one face against the person named, or else against the best candidate."""
    snapshot = context.snapshots.current(collection)
    gallery = snapshot.gallery
    key = None if name is None else key_named(snapshot, name)
    if name is not None and key is None:
        if person := without_images(snapshot, name):
            raise no_images(snapshot.collection, person)
        raise no_such_person(snapshot.collection, name)
    _, everyone = look(context, gallery, upload, Query())
    found = chosen_face(upload, everyone, gallery, index)
    if found.scores is None:
        cause = f"Cleaning needs a person's model, and '{snapshot.collection.name}' has nobody."
        raise Conflict("nobody_enrolled", cause, collection=snapshot.collection.name)
    if key is None:
        key, reason, scores = found.candidates[0].key, found.decision.reject_reason, found.scores
    else:
        reason, scores = None, score(found.scores.features, gallery.only(key))
    face = register(scores, key)
    result = cleaning.clean(face, gallery[key])
    views = {
        "input": over_box(face, result.input),
        "projection": over_box(face, result.projection),
        "cleaned": over_box(face, result.cleaned),
        "noise_mask": over_box(face, result.noise_mask),
    }
    return Cleaned(face.box, reason, snapshot.people[key], result, views)
