"""Asking a collection who is in a picture, and whether it is one person."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from anylight.arrays import Array
from anylight.detection.overlay import over_box
from anylight.gallery.collections import SvmState, show
from anylight.gallery.context import Context
from anylight.gallery.errors import Conflict
from anylight.gallery.lookup import no_such_person
from anylight.gallery.names import PERSON_ID, canonical
from anylight.gallery.snapshots import Snapshot
from anylight.gallery.training import too_large
from anylight.gallery.uploads import Upload, naming, picture_of, subject_of
from anylight.imaging.picture import Box, Picture
from anylight.recognition import pipeline
from anylight.recognition.decision import RejectReason
from anylight.recognition.gallery import Gallery
from anylight.recognition.methods import METHODS, Method, available
from anylight.recognition.opinions import opinions
from anylight.recognition.pipeline import Query, Recognition
from anylight.recognition.ranking import Candidate
from anylight.recognition.scores import register
from anylight.recognition.svm import Svm
from anylight.store.people import Person


@dataclass(frozen=True, eq=False)
class FaceResult:
    """One face. Exactly one of `person` and `reject_reason` is set."""

    box: Box
    person: Person | None
    confidence: float
    reject_reason: RejectReason | None
    candidates: dict[Person, Candidate]
    """Best first."""
    views: dict[str, Array]
    """The explanation, drawn over the box, if it was asked for."""
    detection_score: float | None
    cues: dict[Method, tuple[Person, float]] = field(default_factory=dict)
    """With the explanation: whom each cue puts first, and its confidence."""

    @classmethod
    def of(
        cls, found: Recognition, people: Mapping[str, Person], views: dict[str, Array]
    ) -> FaceResult:
        person = None if found.key is None else people[found.key]
        candidates = {people[candidate.key]: candidate for candidate in found.candidates}
        confidence, reason = found.decision.confidence, found.decision.reject_reason
        box, detected = found.face.box, found.detection.score
        return cls(box, person, confidence, reason, candidates, views, detected)


@dataclass(frozen=True)
class Scene:
    method: Method
    width: int
    height: int
    results: list[FaceResult]


@dataclass(frozen=True)
class Verdict:
    person_id: str | None
    """None for a name that is not enrolled."""
    box: Box | None
    """None if the picture shows no face."""
    confidence: float = 0.0
    reject_reason: RejectReason | None = RejectReason.NO_MATCH
    """None for a match."""


def recognise(
    context: Context,
    collection: str,
    upload: Upload,
    method: Method | None,
    top_k: int,
    min_confidence: float,
    explain: bool,
) -> Scene:
    snapshot = context.snapshots.current(collection)
    gallery, people = snapshot.gallery, snapshot.people
    method = _method(context, snapshot, method)
    # With nobody enrolled no method is asked to rank, so there is nothing to train.
    entry = METHODS[method if gallery else Method.RELIT]
    ranker = entry.ranker(partial(_svm, context, snapshot))
    query = Query(ranker, top_k, min_confidence, checked_by_relit=entry.checked_by_relit)
    picture, everyone = look(context, gallery, upload, query)
    results = []
    for found in everyone:
        views, cues = {}, {}
        if explain and found.scores:
            best = found.candidates[0].key
            # The papers' methods explain the face as they ranked it.
            face = register(found.scores, best if entry.needs_embedding else None)
            seen = ranker.explain(face, gallery, best)
            views["reconstruction"] = over_box(face, seen.reconstruction)
            views["noise_mask"] = over_box(face, seen.noise_mask)
            said = opinions(found.scores)
            cues = {cue: (people[one.key], one.confidence) for cue, one in said.items()}
        results.append(replace(FaceResult.of(found, people, views), cues=cues))
    return Scene(method, picture.width, picture.height, results)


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
    key = key_named(snapshot, name)
    person = snapshot.people[key] if key else without_images(snapshot, name)
    if person is None and not discreet:
        raise no_such_person(snapshot.collection, name)
    person_id = person.id if person else None
    # An unknown name gets the same work, so that the time taken does not tell who is enrolled.
    query = Query(min_confidence=min_confidence, claimed=key)
    _, everyone = look(context, gallery, upload, query)
    if not everyone:
        return Verdict(person_id, None)
    found = chosen_face(upload, everyone, gallery, index)
    if key is None:
        return Verdict(person_id, found.face.box)
    return Verdict(
        person_id, found.face.box, found.decision.confidence, found.decision.reject_reason
    )


def look(
    context: Context, gallery: Gallery, upload: Upload, query: Query, colour: bool = False
) -> tuple[Picture, list[Recognition]]:
    networks = context.networks_for(gallery.framing)
    picture = picture_of(upload, context.settings, colour=colour or networks is not None)
    with naming(upload):
        limited = replace(query, max_faces=context.settings.max_faces)
        return picture, pipeline.recognise(picture, networks, gallery, limited)


def _method(context: Context, snapshot: Snapshot, wanted: Method | None) -> Method:
    methods = available(context.networks_for(snapshot.gallery.framing) is not None)
    if wanted is None or wanted in methods:
        return wanted or methods[0]
    lacking = (
        "this collection has whole framing" if context.networks else "this server runs without them"
    )
    cause = (
        f"'{wanted}' needs face framing and the networks, and {lacking}. Use {', '.join(methods)}."
    )
    raise Conflict("method_unavailable", cause, collection=snapshot.collection.name)


def chosen_face(
    upload: Upload, everyone: list[Recognition], gallery: Gallery, index: int | None
) -> Recognition:
    faces = [found.detection for found in everyone]
    return everyone[faces.index(subject_of(upload, faces, gallery.framing, index))]


def key_named(snapshot: Snapshot, name_or_id: str) -> str | None:
    text = canonical(name_or_id)
    return (snapshot.keys_by_id if PERSON_ID.fullmatch(text) else snapshot.keys).get(text)


def without_images(snapshot: Snapshot, name_or_id: str) -> Person | None:
    text = canonical(name_or_id)
    return next(
        (one for one in snapshot.without_images.values() if text in (one.name, one.id)), None
    )


def _svm(context: Context, snapshot: Snapshot) -> Svm:
    name = snapshot.collection.name
    if snapshot.collection.svm_revision is None and show(context, name).svm is SvmState.TOO_LARGE:
        raise too_large(name)
    return context.snapshots.svm(snapshot)
