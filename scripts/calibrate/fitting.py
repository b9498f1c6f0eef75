"""The two linear models. Each coefficient is held to the sign that its meaning demands."""

from collections import Counter
from collections.abc import Callable

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from anylight.arrays import Floats
from anylight.recognition.embedding_cue import TAIL
from scripts.calibrate.samples import Rows

Bounds = tuple[float | None, float | None]
Loss = Callable[[Floats], tuple[Floats, Floats]]
"""From predictions to each row's loss, and its slope."""

_UP, _DOWN, _FREE = (0, None), (None, 0), (None, None)
_A_LITTLE_DOWN = (-0.05, 0)
"""So that no flaw which the samples hardly have can lower the bar by much."""
_SMOOTHING = 0.008


def stranger_cosine(gathered: list[Rows]) -> dict[str, float]:
    """Quantile regression: the cosine that a share TAIL of strangers pass. Cases count alike."""
    names, inputs, cosines, cases = _stacked(gathered)

    def pinball(predicted: Floats) -> tuple[Floats, Floats]:
        over = (cosines - predicted) / _SMOOTHING
        return _SMOOTHING * np.logaddexp(0, over) / TAIL + predicted, 1 - expit(over) / TAIL

    def bounds(name: str) -> Bounds:
        if name.startswith("both") or name == "like the others":
            return _UP
        return _A_LITTLE_DOWN if name.startswith("one") else _FREE

    return _fitted(names, inputs, _balanced(cases), pinball, bounds, ridge=0.05)


def own_features(gathered: list[Rows]) -> dict[str, float]:
    """Logistic regression. The right and the wrong count alike, and so do the cases of each."""
    names, inputs, right, cases = _stacked(gathered)
    weights, signs = np.empty(len(right)), 2 * right - 1
    for kind in 0, 1:
        weights[right == kind] = _balanced([cases[n] for n in np.flatnonzero(right == kind)]) / 2

    def log_loss(odds: Floats) -> tuple[Floats, Floats]:
        return np.logaddexp(0, -signs * odds), -signs * expit(-signs * odds)

    def bounds(name: str) -> Bounds:
        return _FREE if name in ("constant", "score") else _UP if name.endswith("cells") else _DOWN

    return _fitted(names, inputs, weights, log_loss, bounds, ridge=5e-4)


def _stacked(gathered: list[Rows]) -> tuple[list[str], Floats, Floats, list[str]]:
    parts = [
        row for rows in gathered for row in zip(rows.terms, rows.values, rows.cases, strict=True)
    ]
    inputs = [np.broadcast_arrays(values, *terms.values())[1:] for terms, values, _ in parts]
    return (
        list(parts[0][0]),
        np.concatenate([np.array(columns, float).T for columns in inputs]),
        np.concatenate([values for _, values, _ in parts]),
        [case for _, values, case in parts for _ in values],
    )


def _balanced(cases: list[str]) -> Floats:
    """A case with only a few rows counts for less."""
    counts = Counter(cases)
    weights = np.array([1 / (counts[case] + 100) for case in cases])
    return np.asarray(weights / weights.sum())


def _fitted(
    names: list[str],
    inputs: Floats,
    weights: Floats,
    loss: Loss,
    bounds: Callable[[str], Bounds],
    ridge: float,
) -> dict[str, float]:
    spreads = inputs.std(axis=0)
    scales = np.where(spreads > 0, spreads, 1)
    scaled, penalties = inputs / scales, ridge * (spreads > 0)

    def objective(coefficients: Floats) -> tuple[float, Floats]:
        losses, slopes = loss(scaled @ coefficients)
        total = weights @ losses + penalties @ coefficients**2
        return float(total), (weights * slopes) @ scaled + 2 * penalties * coefficients

    limits = [
        [end and end * scale for end in bounds(name)]
        for name, scale in zip(names, scales, strict=True)
    ]
    found = minimize(objective, np.zeros(len(names)), jac=True, bounds=limits)
    return dict(zip(names, (np.round(found.x / scales, 3) + 0).tolist(), strict=True))
