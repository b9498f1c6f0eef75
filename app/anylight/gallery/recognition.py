"""Asking a collection who is in a picture, whether it is one person, and what is noise."""

from dataclasses import dataclass
from enum import StrEnum
from functools import partial

from anylight.arrays import Array
from anylight.detection.face import Face
from anylight.detection.overlay import over_box
from anylight.gallery.collections import SvmState, show
from anylight.gallery.context import Context
from anylight.gallery.errors import Conflict
from anylight.gallery.lookup import no_such_person
from anylight.gallery.names import PERSON_ID, canonical
from anylight.gallery.snapshots import Snapshot
from anylight.gallery.training import too_large
from anylight.gallery.uploads import Upload, picture_and_faces, subject_of
from anylight.imaging.picture import Box, Picture
from anylight.recognition import cleaning, decision
from anylight.recognition.base import Candidate, Recognizer
from anylight.recognition.cleaning import Cleaning
from anylight.recognition.decision import RejectReason
from anylight.recognition.gallery import Gallery
from anylight.recognition.pa_ransac import PaRansac
from anylight.recognition.probe import register
from anylight.recognition.relit import Relit


class Method(StrEnum):
    RELIT = "relit"
    PA_RANSAC = "pa_ransac"
    SVM = "svm"


@dataclass(frozen=True, eq=False)
class FaceResult:
    """One face. Exactly one of `name` and `doubt` is set."""

    box: Box
    name: str | None
    confidence: float
    reject_reason: RejectReason | None
    candidates: dict[str, Candidate]
    """By name, best first."""
    views: dict[str, Array]
    """The explanation, drawn over the box, if it was asked for."""


@dataclass(frozen=True)
class Scene:
    width: int
    height: int
    results: list[FaceResult]


@dataclass(frozen=True)
class Verdict:
    box: Box | None
    """None if the picture shows no face."""
    confidence: float = 0.0
    reject_reason: RejectReason | None = RejectReason.NO_MATCH
    """None for a match."""


@dataclass(frozen=True, eq=False)
class Cleaned:
    box: Box
    name: str | None
    """None if nobody was asked for and nobody was recognised."""
    reject_reason: RejectReason | None
    compared_with: str
    cleaning: Cleaning
    views: dict[str, Array]


def recognise(
    context: Context,
    collection: str,
    upload: Upload,
    method: Method,
    top_k: int,
    min_confidence: float,
    explain: bool,
) -> Scene:
    snapshot = context.snapshots.current(collection)
    gallery, people = snapshot.gallery, snapshot.people
    recognizer = _recognizer(context, snapshot, method)
    picture, faces = _look(context, gallery, upload)
    results = []
    for face in faces:
        found = decision.recognise(face, gallery, recognizer, top_k, min_confidence)
        views = {}
        if explain and found.candidates:
            seen = recognizer.explain(found.probe, gallery[found.candidates[0].key])
            views["reconstruction"] = over_box(found.probe.face, seen.reconstruction)
            views["noise_mask"] = over_box(found.probe.face, seen.noise_mask)
        name = None if found.key is None else people[found.key].name
        candidates = {people[candidate.key].name: candidate for candidate in found.candidates}
        results.append(
            FaceResult(face.box, name, found.confidence, found.reject_reason, candidates, views)
        )
    return Scene(picture.width, picture.height, results)


def verify(
    context: Context,
    collection: str,
    upload: Upload,
    name: str,
    min_confidence: float,
    index: int | None,
    discreet: bool,
) -> Verdict:
    """When `discreet`, a name that is not enrolled is no error: it matches nobody."""
    snapshot = context.snapshots.current(collection)
    gallery = snapshot.gallery
    key = _key(snapshot, name)
    if key is None and not discreet:
        raise no_such_person(snapshot.collection, name)
    _, faces = _look(context, gallery, upload)
    if not faces:
        return Verdict(None)
    face = subject_of(upload, faces, gallery.framing, index)
    if key is not None:
        return Verdict(face.box, *decision.verify(face, gallery, key, min_confidence))
    if gallery:
        # The same work, so that the time taken does not tell who is enrolled.
        decision.verify(face, gallery, next(iter(gallery)))
    return Verdict(face.box)


def clean(
    context: Context, collection: str, upload: Upload, name: str | None, index: int
) -> Cleaned:
    """Clean one face against the person named, or else against the best candidate."""
    snapshot = context.snapshots.current(collection)
    gallery = snapshot.gallery
    key = None if name is None else _key(snapshot, name)
    if name is not None and key is None:
        raise no_such_person(snapshot.collection, name)
    _, faces = _look(context, gallery, upload)
    face = subject_of(upload, faces, gallery.framing, index)
    if key is not None:
        probe, reject_reason = register(face, gallery, key), None
    else:
        found = decision.recognise(face, gallery, Relit(), 1)
        if not found.candidates:
            cause = f"Cleaning needs a person's model, and '{snapshot.collection.name}' has nobody."
            raise Conflict("nobody_enrolled", cause, collection=snapshot.collection.name)
        probe, reject_reason, key = found.probe, found.reject_reason, found.candidates[0].key
    result = cleaning.clean(probe, gallery[key])
    views = {
        "input": over_box(probe.face, result.input),
        "projection": over_box(probe.face, result.projection),
        "cleaned": over_box(probe.face, result.cleaned),
        "noise_mask": over_box(probe.face, result.noise_mask),
    }
    closest = snapshot.people[key].name
    return Cleaned(
        face.box, None if reject_reason else closest, reject_reason, closest, result, views
    )


def _look(context: Context, gallery: Gallery, upload: Upload) -> tuple[Picture, list[Face]]:
    """Somebody enrolled may vouch for a face that is too dark for the detector."""
    known = partial(decision.is_known, gallery) if gallery else None
    return picture_and_faces(upload, gallery.framing, context.settings, known)


def _key(snapshot: Snapshot, name_or_id: str) -> str | None:
    text = canonical(name_or_id)
    return (snapshot.keys_by_id if PERSON_ID.fullmatch(text) else snapshot.keys).get(text)


def _recognizer(context: Context, snapshot: Snapshot, method: Method) -> Recognizer:
    if method is Method.PA_RANSAC:
        return PaRansac()
    # With nobody enrolled no method is asked to rank, so there is nothing to train.
    if method is Method.RELIT or not snapshot.gallery:
        return Relit()
    name = snapshot.collection.name
    if snapshot.collection.svm_revision is None and show(context, name).svm is SvmState.TOO_LARGE:
        raise too_large(name)
    return context.snapshots.svm(snapshot)
