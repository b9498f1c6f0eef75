"""A track's samples as one observation. No step sees the gallery, so none is a try at a name."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from anylight.detection.face import Face
from anylight.imaging.resampling import warped
from anylight.recognition.features import Features
from anylight.recognition.pipeline import Observation
from anylight.recognition.quality import Quality
from anylight.recognition.tracking.samples import Sample, mean_embedding

_MOST_STACKED = 8


def pool(samples: Sequence[Sample]) -> tuple[int, Observation]:
    """And the number of the best frame."""
    samples = [one for one in samples if not one.detection.doubtful] or samples
    embedding = mean_embedding(samples)

    def worth(sample: Sample) -> float:
        """A hand or a turn makes a frame unlike the rest, however sharp it is."""
        own = sample.features.embedding
        return sample.weight * (1 if own is None or embedding is None else float(own @ embedding))

    best, *others = sorted(samples, key=worth, reverse=True)
    qualities = [one.features.quality for one in samples]
    quality = Quality(*np.average(qualities, 0, [one.weight for one in samples]).tolist())
    face = _stacked(best, others[: _MOST_STACKED - 1])
    return best.frame, (best.detection, Features(face, quality, embedding))


def _stacked(best: Sample, others: Sequence[Sample]) -> Face:
    """The best frame's face, with its noise averaged away by those in the same pose."""
    face = best.detection.face
    if not (alike := [one for one in others if one.margin_by_codes(best) >= 0]):
        return face
    rows, columns = face.pixels.shape
    to_crop = np.linalg.inv(face.crop_to_pixels)
    laid = [one.laid_on(best) for one in alike]
    layers = [warped(one.pixels, one.crop_to_pixels @ to_crop, columns, rows) for one in laid]
    mean = np.average([face.pixels, *layers], 0, [one.weight for one in (best, *alike)])
    return replace(face, pixels=mean.astype(np.float32))
