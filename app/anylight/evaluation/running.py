"""Running trials through the code that the server runs."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from anylight.detection.face import Face, Framing
from anylight.detection.finding import dominant_face, find_faces
from anylight.evaluation.contenders import Contenders
from anylight.evaluation.trials import Outcome, Shot, Trial, UnsuitableFolder
from anylight.imaging.decoding import UnreadableImage
from anylight.imaging.picture import Picture
from anylight.recognition.decision import MIN_CONFIDENCE
from anylight.recognition.gallery import Gallery
from anylight.recognition.person import learn_person

Track = Callable[[Collection[Any], str], Iterable[Any]]
"""Passes the items on, and may show progress under a title."""


def unseen(items: Collection[Any], _title: str) -> Iterable[Any]:
    return items


class Run:
    """One pass over trials. It notes the files that were of no use, with the cause."""

    def __init__(self, framing: Framing, track: Track = unseen) -> None:
        self.framing = framing
        self.track = track
        self.left_out: dict[Path, str] = {}

    def outcomes(
        self,
        trials: Sequence[Trial],
        methods: Sequence[str] = ("relit",),
        min_confidence: float = MIN_CONFIDENCE,
    ) -> dict[str, list[Outcome]]:
        faces = self.enrolled_faces(trials)
        everybody = gallery_of(faces, self.framing, self.track)
        meetings: dict[Shot, list[tuple[Contenders, bool]]] = defaultdict(list)
        for trial in self.track(trials, "Training"):
            gallery = everybody.updated({}, everybody.keys() - trial.enrolled.keys())
            trained = Contenders(methods, gallery, faces)
            for shot in trial.probes:
                meetings[shot].append((trained, shot.person not in trial.enrolled))
        outcomes: dict[str, list[Outcome]] = {method: [] for method in methods}
        for shot, galleries in self.track(meetings.items(), "Recognising"):
            if picture := self.picture_of(shot):
                found = find_faces(picture, self.framing)
                for trained, stranger in galleries:
                    for name, outcome in trained.meet(
                        shot, stranger, found, min_confidence
                    ).items():
                        outcomes[name].append(outcome)
        return outcomes

    def enrolled_faces(self, trials: Sequence[Trial]) -> dict[str, list[Face]]:
        """Somebody with no usable image has no faces, and so each probe of them is missed."""
        people = {name: shots for trial in trials for name, shots in trial.enrolled.items()}
        faces: dict[str, list[Face]] = {name: [] for name in people}
        for shot in self.track(list(chain(*people.values())), "Enrolling"):
            if picture := self.picture_of(shot):
                found = [one.face for one in find_faces(picture, self.framing, enrolling=True)]
                if face := dominant_face(found):
                    faces[shot.person].append(face)
                else:
                    cause = "It shows several faces." if found else "No face was found in it."
                    self.left_out[shot.path] = cause
        if not any(faces.values()):
            path, cause = next(iter(self.left_out.items()))
            hint = " If each image already is the subject, add --framing whole."
            raise UnsuitableFolder(
                f"Nobody could be enrolled. {path}: {cause}{hint * (self.framing is Framing.FACE)}"
            )
        return faces

    def picture_of(self, shot: Shot) -> Picture | None:
        """None for a file that is no picture, which says nothing about a method."""
        try:
            return shot.picture()
        except UnreadableImage as error:
            self.left_out[shot.path] = str(error)
        except OSError as error:
            self.left_out[shot.path] = f"{error.strerror}."
        return None


def gallery_of(faces: dict[str, list[Face]], framing: Framing, track: Track = unseen) -> Gallery:
    people = track(faces.items(), "Learning")
    return Gallery(framing).updated({key: learn_person(own, framing) for key, own in people if own})
