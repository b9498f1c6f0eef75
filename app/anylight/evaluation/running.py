"""Running trials through the code that the server runs."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from anylight.evaluation.baselines import BASELINES
from anylight.evaluation.trials import Shot, Trial, UnsuitableFolder
from anylight.imaging.decoding import UnreadableImage
from anylight.imaging.face import Face, Framing
from anylight.imaging.finding import dominant_face, find_faces
from anylight.recognizers.base import Recognizer
from anylight.recognizers.decision import MIN_CONFIDENCE, Doubt, recognise
from anylight.recognizers.pa_ransac import PaRansac
from anylight.recognizers.person import learn_person
from anylight.recognizers.probe import register
from anylight.recognizers.relit import Relit
from anylight.recognizers.roster import Roster
from anylight.recognizers.svm import train_svm

SERVED = ("relit", "pa_ransac", "svm")

Track = Callable[[Collection[Any], str], Iterable[Any]]
"""Passes the items on, and may show progress under a title."""


@dataclass(frozen=True)
class Outcome:
    """What one method made of one probe."""

    shot: Shot
    stranger: bool
    best: str | None = None
    """The first candidate. None if no face was found."""
    named: str | None = None
    confidence: float = 0.0
    doubt: Doubt | None = None


class Run:
    """One pass over trials. It notes the files that were of no use, with the cause."""

    def __init__(self, framing: Framing, track: Track = lambda items, _: items) -> None:
        self.framing = framing
        self.track = track
        self.left_out: dict[Path, str] = {}

    def outcomes(
        self,
        trials: Sequence[Trial],
        methods: Sequence[str] = ("relit",),
        min_confidence: float = MIN_CONFIDENCE,
    ) -> dict[str, list[Outcome]]:
        """By method. Of several faces in a probe, the largest is the one that counts."""
        faces = self.enrolled_faces(trials)
        meetings: dict[Shot, list[_Gallery]] = defaultdict(list)
        for trial in self.track(trials, "Learning"):
            gallery = _Gallery(
                {name: faces[name] for name in trial.enrolled}, self.framing, methods
            )
            for shot in trial.probes:
                meetings[shot].append(gallery)
        outcomes: dict[str, list[Outcome]] = {method: [] for method in methods}
        for shot, galleries in self.track(meetings.items(), "Recognising"):
            if (found := self.faces_in(shot)) is not None:
                for gallery in galleries:
                    for method, outcome in gallery.meet(shot, found, min_confidence).items():
                        outcomes[method].append(outcome)
        return outcomes

    def enrolled_faces(self, trials: Sequence[Trial]) -> dict[str, list[Face]]:
        """Somebody with no usable image has no faces, and so each probe of them is missed."""
        people = {name: shots for trial in trials for name, shots in trial.enrolled.items()}
        faces: dict[str, list[Face]] = {name: [] for name in people}
        for shot in self.track(list(chain(*people.values())), "Enrolling"):
            if (found := self.faces_in(shot)) is None:
                continue
            if face := dominant_face(found):
                faces[shot.person].append(face)
            else:
                self.left_out[shot.path] = "It shows several faces." if found else "No face found."
        if not any(faces.values()):
            path, cause = next(iter(self.left_out.items()))
            raise UnsuitableFolder(
                f"Nobody could be enrolled. {path}: {cause} "
                "If each image already is the subject, add --framing whole."
            )
        return faces

    def faces_in(self, shot: Shot) -> list[Face] | None:
        """None for a file that is no picture, which says nothing about a method."""
        try:
            return find_faces(shot.picture(), self.framing)
        except (UnreadableImage, OSError) as error:
            self.left_out[shot.path] = str(error)
            return None


def roster_of(faces: dict[str, list[Face]], framing: Framing) -> Roster:
    models = {name: learn_person(own, framing) for name, own in faces.items() if own}
    return Roster(framing).updated(models)


class _Gallery:
    def __init__(
        self, faces: dict[str, list[Face]], framing: Framing, methods: Sequence[str]
    ) -> None:
        self._enrolled = set(faces)
        self._methods = methods
        self._roster = roster = roster_of(faces, framing)
        trained = [method for method in methods if method not in ("relit", "pa_ransac") and roster]
        images = {name: roster[name].aligned_images(faces[name]) for name in roster if trained}
        self._names = list(images)
        self._recognizers: dict[str, Recognizer] = {"relit": Relit(), "pa_ransac": PaRansac()}
        if "svm" in trained:
            self._recognizers["svm"] = train_svm(images)
        self._baselines = {
            method: BASELINES[method]([own.astype(np.float64) for own in images.values()])
            for method in trained
            if method in BASELINES
        }

    def meet(self, shot: Shot, faces: list[Face], min_confidence: float) -> dict[str, Outcome]:
        stranger = shot.person not in self._enrolled
        if not faces or not self._roster:
            return dict.fromkeys(self._methods, Outcome(shot, stranger))
        outcomes = {}
        for method in self._recognizers.keys() & self._methods:
            found = recognise(faces[0], self._roster, self._recognizers[method], 1, min_confidence)
            best = found.candidates[0].key if found.candidates else None
            outcomes[method] = Outcome(
                shot, stranger, best, found.key, found.confidence, found.doubt
            )
        if self._baselines:
            image = register(faces[0], self._roster).image.astype(np.float64)
            for method, classify in self._baselines.items():
                outcomes[method] = Outcome(shot, stranger, self._names[classify(image)])
        return outcomes
