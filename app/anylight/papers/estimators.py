"""scikit-learn's protocol for estimators, so that its tools take these with no slow import."""

from inspect import signature
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
lazy from sklearn.utils import ClassifierTags, Tags, TargetTags

from anylight.arrays import Array


class NotFittedError(ValueError, AttributeError):
    pass


class Estimator:
    """Parameters are the arguments of `__init__`. What `fit` learns ends with an underscore."""

    _KIND: str | None = None

    def get_params(self, deep: bool = True) -> dict[str, Any]:  # noqa: ARG002
        return {name: getattr(self, name) for name in signature(type(self)).parameters}

    def set_params(self, **params: Any) -> Self:
        if unknown := params.keys() - self.get_params():
            raise ValueError(f"{type(self).__name__} has no parameter '{unknown.pop()}'.")
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        params = ", ".join(f"{name}={value!r}" for name, value in self.get_params().items())
        return f"{type(self).__name__}({params})"

    def __sklearn_tags__(self) -> Any:
        """Only scikit-learn calls this."""
        classifier = ClassifierTags() if self._KIND else None
        return Tags(self._KIND, TargetTags(required=bool(self._KIND)), classifier_tags=classifier)

    def _check_fitted(self) -> None:
        if not any(name.endswith("_") for name in vars(self)):
            raise NotFittedError(f"Call this {type(self).__name__}'s `fit` first.")


class Classifier(Estimator):
    _KIND = "classifier"

    def predict(self, images: ArrayLike) -> Array:
        raise NotImplementedError

    def score(self, images: ArrayLike, labels: ArrayLike) -> float:
        """The share of `images` that get their label."""
        return float(np.mean(self.predict(images) == np.asarray(labels)))
