"""The methods that can be evaluated, set up on one gallery."""

from collections.abc import Mapping, Sequence

import numpy as np

from anylight.detection.face import Face
from anylight.evaluation.baselines import BASELINES
from anylight.evaluation.trials import Outcome, Shot, UnsuitableFolder
from anylight.recognition.base import Recognizer
from anylight.recognition.decision import recognise
from anylight.recognition.gallery import Gallery
from anylight.recognition.pa_ransac import PaRansac
from anylight.recognition.probe import register
from anylight.recognition.relit import Relit
from anylight.recognition.svm import TooLargeForSvm, train_svm

SERVED = ("relit", "pa_ransac", "svm")
EVERY_METHOD = (*BASELINES, *SERVED)


class Methods:
    """Some methods, trained on one gallery."""

    def __init__(
        self, names: Sequence[str], gallery: Gallery, faces: Mapping[str, list[Face]]
    ) -> None:
        self.gallery = gallery
        self._names = names
        self._recognizers: dict[str, Recognizer] = {"relit": Relit(), "pa_ransac": PaRansac()}
        trained = [name for name in names if name not in self._recognizers and gallery]
        images = {
            key: gallery[key].aligned_images(faces[key]) for key in sorted(gallery) if trained
        }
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
        if face is None or not self.gallery:
            return dict.fromkeys(self._names, Outcome(shot, stranger))
        outcomes = {}
        for name in self._recognizers.keys() & self._names:
            found = recognise(face, self.gallery, self._recognizers[name], 1, min_confidence)
            best = found.candidates[0].key
            outcomes[name] = Outcome(
                shot, stranger, best, found.key, found.confidence, found.reject_reason
            )
        if self._baselines:
            image = register(face, self.gallery).image.astype(np.float64)
            for name, classify in self._baselines.items():
                outcomes[name] = Outcome(shot, stranger, self._people[classify(image)])
        return outcomes
