"""Running trials through the code that the server runs."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from anylight.detection.detections import TooManyFaces
from anylight.detection.face import Framing
from anylight.detection.finding import dominant_face, find_faces
from anylight.evaluation.contenders import Ask, Contenders
from anylight.evaluation.trials import Outcome, Shot, Trial, UnsuitableFolder
from anylight.imaging.decoding import UnreadableImage
from anylight.imaging.picture import Picture
from anylight.networks.loading import Networks
from anylight.recognition.admission import too_poor
from anylight.recognition.decision import MIN_CONFIDENCE
from anylight.recognition.features import Features, extract
from anylight.recognition.gallery import Gallery
from anylight.recognition.methods import available
from anylight.recognition.person import PersonModel, learn_person
from anylight.recognition.pipeline import Observation, identify, observe
from anylight.recognition.tracking.deciding import PooledTrack, identify_tracks, observe_tracks
from anylight.recognition.tracking.following import TooManyTracks

Track = Callable[[Collection[Any], str], Iterable[Any]]
"""Passes the items on, and may show progress under a title."""


def unseen(items: Collection[Any], _title: str) -> Iterable[Any]:
    return items


class Run:
    """One pass over trials. It notes the files that were of no use, with the cause."""

    def __init__(
        self, framing: Framing, networks: Networks | None = None, track: Track = unseen
    ) -> None:
        self.framing = framing
        self.networks = networks if framing is Framing.FACE else None
        self.track = track
        self.left_out: dict[Path, str] = {}
        self._features: dict[Shot, Features | None] = {}
        self._models: dict[tuple[Shot, ...], PersonModel] = {}

    @property
    def methods(self) -> list[str]:
        """The served methods that it can run, the default first."""
        return [method.value for method in available(self.networks is not None)]

    def outcomes(
        self,
        trials: Sequence[Trial],
        methods: Sequence[str] = (),
        min_confidence: float = MIN_CONFIDENCE,
    ) -> dict[str, list[Outcome]]:
        """By method, or of the default one."""
        methods = methods or self.methods[:1]
        meetings: dict[Shot, list[tuple[Contenders, Outcome]]] = defaultdict(list)
        for trial, gallery in zip(
            self.track(trials, "Training"), self.galleries(trials), strict=True
        ):
            images = {person: self.usable(trial.enrolled[person]) for person in gallery}
            trained = Contenders(methods, gallery, images)
            for shot in trial.probes:
                blank = Outcome(shot, shot.person not in trial.enrolled, case=trial.case)
                meetings[shot].append((trained, blank))
        outcomes: dict[str, list[Outcome]] = {method: [] for method in methods}
        for shot, galleries in self.track(meetings.items(), "Recognising"):
            if (ask := self._asking(shot)) is not None:
                for trained, blank in galleries:
                    for name, outcome in trained.meet(blank, ask, min_confidence).items():
                        outcomes[name].append(outcome)
        return outcomes

    def galleries(self, trials: Sequence[Trial]) -> list[Gallery]:
        """Somebody with no usable image is not in theirs, and so each probe of them is missed."""
        people = dict.fromkeys(
            tuple(shots) for trial in trials for shots in trial.enrolled.values()
        )
        for shots in self.track([own for own in people if own not in self._models], "Enrolling"):
            if images := self.usable(shots):
                self._models[shots] = learn_person(images, self.framing)
        if self._models.keys().isdisjoint(people):
            path, cause = next(iter(self.left_out.items()))
            hint = " If each image already is the subject, add --framing whole."
            raise UnsuitableFolder(
                f"Nobody could be enrolled. {path}: {cause}{hint * (self.framing is Framing.FACE)}"
            )
        return [self._gallery(trial) for trial in trials]

    def observed(self, shot: Shot) -> list[Observation] | None:
        """None for a file that the server would refuse, which says nothing about a method."""
        try:
            return (
                observe(picture, self.framing, self.networks)
                if (picture := self.picture(shot))
                else None
            )
        except TooManyFaces as error:
            self.left_out[shot.path] = str(error)
            return None

    def _asking(self, shot: Shot) -> Ask | None:
        if not shot.video:
            return None if (seen := self.observed(shot)) is None else partial(identify, seen)
        if (tracks := self._tracked(shot)) is None:
            return None
        return lambda gallery, query: [one for _, one in identify_tracks(tracks, gallery, query)]

    def _tracked(self, shot: Shot) -> list[PooledTrack] | None:
        assert shot.video
        if not (picture := self.picture(shot, colour=True)):
            return None
        try:
            return observe_tracks(map(Picture.of, shot.video(picture)), self.framing, self.networks)
        except (TooManyFaces, TooManyTracks) as error:
            self.left_out[shot.path] = str(error)
            return None

    def _gallery(self, trial: Trial) -> Gallery:
        models = {
            person: self._models.get(tuple(shots)) for person, shots in trial.enrolled.items()
        }
        return Gallery(self.framing).updated({key: one for key, one in models.items() if one})

    def usable(self, shots: Iterable[Shot]) -> list[Features]:
        for shot in shots:
            if shot not in self._features:
                self._features[shot] = self._enrolled(shot)
        return [features for shot in shots if (features := self._features[shot])]

    def _enrolled(self, shot: Shot) -> Features | None:
        if not (picture := self.picture(shot)):
            return None
        try:
            found = find_faces(picture, self.framing, self.networks, enrolling=True)
        except TooManyFaces as error:
            self.left_out[shot.path] = str(error)
            return None
        if not (subject := dominant_face(found)):
            self.left_out[shot.path] = (
                "It shows several faces." if found else "No face was found in it."
            )
            return None
        features = extract(subject, self.networks)
        if cause := too_poor(features, self.framing):
            self.left_out[shot.path] = cause
            return None
        return features

    def picture(self, shot: Shot, colour: bool = False) -> Picture | None:
        try:
            return shot.picture(colour=colour or self.networks is not None)
        except UnreadableImage as error:
            self.left_out[shot.path] = str(error)
        except OSError as error:
            self.left_out[shot.path] = f"{error.strerror}."
        return None
