"""PA-RANSAC as the paper gives it, in batched NumPy: every draw is scored on every pixel."""

import numpy as np

from anylight.arrays import Array, Floats

DRAWS = 500
_TOLERANCE = 0.3
_MAX_REFITS = 50


def supports(bases: list[Floats], image: Floats) -> list[int]:
    """Each person's count of inliers, for bases of (3, D) and an image of (D,)."""
    lit = np.flatnonzero(image >= image.mean())
    draws = np.random.default_rng(0).choice(lit, (DRAWS, 3))
    return [_support(basis, image, draws, _TOLERANCE * float(image.mean())) for basis in bases]


def _support(basis: Floats, image: Floats, draws: Array, tolerance: float) -> int:
    systems = basis.T[draws]
    solvable = np.abs(np.linalg.det(systems)) > 1e-6
    lights = np.linalg.solve(systems[solvable], image[draws[solvable], None])[..., 0]
    # In place: fresh 8 MB arrays would have it timed for page faults, and not for arithmetic.
    errors = lights @ basis
    np.maximum(errors, 0, out=errors)
    errors -= image
    counts = np.count_nonzero(np.abs(errors, out=errors) < tolerance, axis=1)
    light, inliers = lights[counts.argmax()], np.zeros(len(image), bool)
    for _ in range(_MAX_REFITS):
        synthesis = np.maximum(light @ basis, 0)
        previous, inliers = inliers, np.abs(image - synthesis) < tolerance
        if np.array_equal(previous, inliers):
            break
        used = inliers & (synthesis > tolerance)
        light = np.linalg.lstsq(basis.T[used], image[used])[0]
    return int(inliers.sum())
