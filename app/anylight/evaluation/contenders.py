"""The methods that can be evaluated, set up on one gallery."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from anylight.detection.face import Face
from anylight.detection.finding import Detection
from anylight.evaluation.baselines import BASELINES
from anylight.evaluation.trials import Outcome, Shot, UnsuitableFolder
from anylight.recognition.gallery import Gallery
from anylight.recognition.methods import RANKERS, Method
from anylight.recognition.pipeline import Query, recognise
from anylight.recognition.scores import register
from anylight.recognition.svm import TooLargeForSvm, train_svm

SERVED = tuple(method.value for method in Method)
EVERY_METHOD = (*BASELINES, *SERVED)


class Contenders:
    """Some served methods and baselines, trained on one gallery."""

    def __init__(
        self, names: Sequence[str], gallery: Gallery, faces: Mapping[str, list[Face]]
    ) -> None:
        self._gallery, self._names, self._people = gallery, names, sorted(gallery)
        images = cache(
            lambda: {key: gallery[key].aligned_images(faces[key]) for key in self._people}
        )
        try:
            self._rankers = {
                name: RANKERS[Method(name)](lambda: train_svm(images()))
                for name in names
                if gallery and name in SERVED
            }
        except TooLargeForSvm as error:
            raise UnsuitableFolder(f"{error} Choose other methods with --method.") from error
        self._baselines = {
            name: BASELINES[name]([own.astype(np.float64) for own in images().values()])
            for name in names
            if gallery and name in BASELINES
        }

    def meet(
        self, shot: Shot, stranger: bool, detections: list[Detection], min_confidence: float
    ) -> dict[str, Outcome]:
        """What each makes of the largest face."""
        outcomes = dict.fromkeys(self._names, Outcome(shot, stranger))
        for name, ranker in self._rankers.items():
            for found in recognise(detections, self._gallery, Query(ranker, 1, min_confidence))[:1]:
                best, decision = found.candidates[0].key, found.decision
                outcomes[name] = Outcome(
                    shot, stranger, best, found.key, decision.confidence, decision.reject_reason
                )
        everyone = recognise(detections, self._gallery, Query()) if self._baselines else []
        if everyone and everyone[0].scores:
            image = register(everyone[0].scores).vector().astype(np.float64)
            for name, classify in self._baselines.items():
                outcomes[name] = Outcome(shot, stranger, self._people[classify(image)])
        return outcomes
