"""The methods that can be evaluated, set up on one gallery."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from anylight.evaluation.baselines import BASELINES
from anylight.evaluation.trials import Outcome, UnsuitableFolder
from anylight.recognition.features import Features
from anylight.recognition.gallery import Gallery
from anylight.recognition.methods import METHODS, Method
from anylight.recognition.pipeline import Query, Recognition
from anylight.recognition.scores import register
from anylight.recognition.svm import TooLargeForSvm, train_svm

SERVED = tuple(method.value for method in Method)
EVERY_METHOD = (*BASELINES, *SERVED)

Ask = Callable[[Gallery, Query], list[Recognition]]
"""One probe, ready to be decided on: its largest face or its longest track comes first."""


class Contenders:
    """Some served methods and baselines, trained on one gallery."""

    def __init__(
        self, names: Sequence[str], gallery: Gallery, faces: Mapping[str, list[Features]]
    ) -> None:
        self._gallery, self._names, self._people = gallery, names, sorted(gallery)
        images = cache(
            lambda: {key: gallery[key].aligned_images(faces[key]) for key in self._people}
        )
        try:
            self._rankers = {
                name: METHODS[Method(name)].ranker(lambda: train_svm(images()))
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

    def meet(self, blank: Outcome, ask: Ask, min_confidence: float) -> dict[str, Outcome]:
        """What each makes of the first face. `blank` is the outcome if there is none."""
        outcomes = dict.fromkeys(self._names, blank)
        for name, ranker in self._rankers.items():
            checked = METHODS[Method(name)].checked_by_relit
            query = Query(ranker, 1, min_confidence, checked_by_relit=checked)
            for found in ask(self._gallery, query)[:1]:
                best = found.candidates[0].key
                outcomes[name] = replace(blank, best=best, named=found.key, **vars(found.decision))
        everyone = ask(self._gallery, Query()) if self._baselines else []
        if everyone and everyone[0].scores:
            image = register(everyone[0].scores).vector().astype(np.float64)
            for name, classify in self._baselines.items():
                outcomes[name] = replace(blank, best=self._people[classify(image)])
        return outcomes
