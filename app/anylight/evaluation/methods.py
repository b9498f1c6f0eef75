"""The methods that can be evaluated, set up on one gallery."""

from collections.abc import Mapping, Sequence

import numpy as np

from anylight.evaluation.baselines import BASELINES
from anylight.evaluation.trials import Outcome, Shot, UnsuitableFolder
from anylight.imaging.face import Face
from anylight.recognizers.base import Recognizer
from anylight.recognizers.decision import recognise
from anylight.recognizers.pa_ransac import PaRansac
from anylight.recognizers.probe import register
from anylight.recognizers.relit import Relit
from anylight.recognizers.roster import Roster
from anylight.recognizers.svm import TooLargeForSvm, train_svm

SERVED = ("relit", "pa_ransac", "svm")
EVERY_METHOD = (*BASELINES, *SERVED)


class Methods:
    """Some methods, trained on one roster."""

    def __init__(
        self, names: Sequence[str], roster: Roster, faces: Mapping[str, list[Face]]
    ) -> None:
        self.roster = roster
        self._names = names
        self._recognizers: dict[str, Recognizer] = {"relit": Relit(), "pa_ransac": PaRansac()}
        trained = [name for name in names if name not in self._recognizers and roster]
        images = {key: roster[key].aligned_images(faces[key]) for key in sorted(roster) if trained}
        self._people = list(images)
        if "svm" in trained:
            try:
                self._recognizers["svm"] = train_svm(images)
            except TooLargeForSvm as error:
                raise UnsuitableFolder(f"{error} Choose other methods with --method.") from error
        self._baselines = {
            name: BASELINES[name]([own.astype(np.float64) for own in images.values()])
            for name in trained
            if name in BASELINES
        }

    def meet(
        self, shot: Shot, stranger: bool, face: Face | None, min_confidence: float
    ) -> dict[str, Outcome]:
        if face is None or not self.roster:
            return dict.fromkeys(self._names, Outcome(shot, stranger))
        outcomes = {}
        for name in self._recognizers.keys() & self._names:
            found = recognise(face, self.roster, self._recognizers[name], 1, min_confidence)
            best = found.candidates[0].key
            outcomes[name] = Outcome(shot, stranger, best, found.key, found.confidence, found.doubt)
        if self._baselines:
            image = register(face, self.roster).image.astype(np.float64)
            for name, classify in self._baselines.items():
                outcomes[name] = Outcome(shot, stranger, self._people[classify(image)])
        return outcomes
