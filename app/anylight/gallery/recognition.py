"""Asking a collection who is in a picture, whether it is one person, and what is noise."""

from dataclasses import dataclass
from enum import StrEnum
from functools import partial

from anylight.arrays import Array
from anylight.gallery.collections import SvmState, show
from anylight.gallery.errors import Conflict
from anylight.gallery.gallery import Gallery
from anylight.gallery.lookup import no_such_person
from anylight.gallery.names import PERSON_ID, canonical
from anylight.gallery.snapshots import Snapshot
from anylight.gallery.training import too_large
from anylight.gallery.uploads import Upload, picture_and_faces, subject_of
from anylight.imaging.face import Face
from anylight.imaging.picture import Box, Picture
from anylight.imaging.views import over_box
from anylight.recognizers import cleaning, decision
from anylight.recognizers.base import Candidate, Recognizer
from anylight.recognizers.cleaning import Cleaning
from anylight.recognizers.decision import Doubt
from anylight.recognizers.pa_ransac import PaRansac
from anylight.recognizers.probe import register
from anylight.recognizers.relit import Relit
from anylight.recognizers.roster import Roster


class Method(StrEnum):
    RELIT = "relit"
    PA_RANSAC = "pa_ransac"
    SVM = "svm"


@dataclass(frozen=True, eq=False)
class Sighting:
    """One face. Exactly one of `name` and `doubt` is set."""

    box: Box
    name: str | None
    confidence: float
    doubt: Doubt | None
    candidates: dict[str, Candidate]
    """By name, best first."""
    views: dict[str, Array]
    """The explanation, drawn over the box, if it was asked for."""


@dataclass(frozen=True)
class Scene:
    width: int
    height: int
    sightings: list[Sighting]


@dataclass(frozen=True)
class Verdict:
    box: Box | None
    """None if the picture shows no face."""
    confidence: float = 0.0
    doubt: Doubt | None = Doubt.NO_MATCH
    """None for a match."""


@dataclass(frozen=True, eq=False)
class Cleaned:
    box: Box
    name: str | None
    """None if nobody was asked for and nobody was recognised."""
    doubt: Doubt | None
    compared_with: str
    cleaning: Cleaning
    views: dict[str, Array]


def recognise(
    gallery: Gallery,
    collection: str,
    upload: Upload,
    method: Method,
    top_k: int,
    min_confidence: float,
    explain: bool,
) -> Scene:
    snapshot = gallery.snapshots.current(collection)
    roster, people = snapshot.roster, snapshot.people
    recognizer = _recognizer(gallery, snapshot, method)
    picture, faces = _look(gallery, roster, upload)
    sightings = []
    for face in faces:
        found = decision.recognise(face, roster, recognizer, top_k, min_confidence)
        views = {}
        if explain and found.candidates:
            seen = recognizer.explain(found.probe, roster[found.candidates[0].key])
            views["reconstruction"] = over_box(found.probe.face, seen.reconstruction)
            views["noise_mask"] = over_box(found.probe.face, seen.noise_mask)
        name = None if found.key is None else people[found.key].name
        candidates = {people[candidate.key].name: candidate for candidate in found.candidates}
        sightings.append(Sighting(face.box, name, found.confidence, found.doubt, candidates, views))
    return Scene(picture.width, picture.height, sightings)


def verify(
    gallery: Gallery,
    collection: str,
    upload: Upload,
    name: str,
    min_confidence: float,
    index: int | None,
    discreet: bool,
) -> Verdict:
    """When `discreet`, a name that is not enrolled is no error: it matches nobody."""
    snapshot = gallery.snapshots.current(collection)
    roster = snapshot.roster
    key = _key(snapshot, name)
    if key is None and not discreet:
        raise no_such_person(snapshot.collection, name)
    _, faces = _look(gallery, roster, upload)
    if not faces:
        return Verdict(None)
    face = subject_of(upload, faces, roster.framing, index)
    if key is not None:
        return Verdict(face.box, *decision.verify(face, roster, key, min_confidence))
    if roster:
        # The same work, so that the time taken does not tell who is enrolled.
        decision.verify(face, roster, next(iter(roster)))
    return Verdict(face.box)


def clean(
    gallery: Gallery, collection: str, upload: Upload, name: str | None, index: int
) -> Cleaned:
    """Clean one face against the person named, or else against the best candidate."""
    snapshot = gallery.snapshots.current(collection)
    roster = snapshot.roster
    key = None if name is None else _key(snapshot, name)
    if name is not None and key is None:
        raise no_such_person(snapshot.collection, name)
    _, faces = _look(gallery, roster, upload)
    face = subject_of(upload, faces, roster.framing, index)
    if key is not None:
        probe, doubt = register(face, roster, key), None
    else:
        found = decision.recognise(face, roster, Relit(), 1)
        if not found.candidates:
            cause = f"Cleaning needs a person's model, and '{snapshot.collection.name}' has nobody."
            raise Conflict("nobody_enrolled", cause, collection=snapshot.collection.name)
        probe, doubt, key = found.probe, found.doubt, found.candidates[0].key
    result = cleaning.clean(probe, roster[key])
    views = {
        "input": over_box(probe.face, result.input),
        "projection": over_box(probe.face, result.projection),
        "cleaned": over_box(probe.face, result.cleaned),
        "noise_mask": over_box(probe.face, result.noise_mask),
    }
    closest = snapshot.people[key].name
    return Cleaned(face.box, None if doubt else closest, doubt, closest, result, views)


def _look(gallery: Gallery, roster: Roster, upload: Upload) -> tuple[Picture, list[Face]]:
    """Somebody enrolled may vouch for a face that is too dark for the detector."""
    known = partial(decision.is_known, roster) if roster else None
    return picture_and_faces(upload, roster.framing, gallery.settings, known)


def _key(snapshot: Snapshot, name_or_id: str) -> str | None:
    text = canonical(name_or_id)
    return (snapshot.keys_by_id if PERSON_ID.fullmatch(text) else snapshot.keys).get(text)


def _recognizer(gallery: Gallery, snapshot: Snapshot, method: Method) -> Recognizer:
    if method is Method.PA_RANSAC:
        return PaRansac()
    # With nobody enrolled no method is asked to rank, so there is nothing to train.
    if method is Method.RELIT or not snapshot.roster:
        return Relit()
    name = snapshot.collection.name
    if snapshot.collection.svm_revision is None and show(gallery, name).svm is SvmState.TOO_LARGE:
        raise too_large(name)
    return gallery.snapshots.svm(snapshot)
