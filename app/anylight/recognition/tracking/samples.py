"""A face in one frame, and how like another it is, with no regard to who is enrolled."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from anylight.arrays import Array, Floats
from anylight.detection.detections import Detection
from anylight.detection.face import Face
from anylight.matching.codes import BANDS, template
from anylight.matching.fitting import Codes, plain
from anylight.matching.reference import reference
from anylight.matching.texture import ANOMALIES, anomalies
from anylight.matching.transforms import warp_of
from anylight.networks.loading import Networks
from anylight.recognition.coding import codes_of, rendered_cells
from anylight.recognition.features import Features, extract
from anylight.recognition.likeness import rendered

_COSINE_IN_COLOUR, _COSINE_IN_GREY, _COSINE_OF_RENDERED_HEADS = 0.5, 0.58, 0.86
"""What two different people before one camera hardly ever reach."""
_COSINE_STEP = 0.1
_AGREEMENT_STEP = 0.025
"""Different people agree up to about half of this better than either does with nobody."""
_PATTERNS = [ANOMALIES.index("striped"), ANOMALIES.index("repeating")]
_USUAL_PATTERN, _PLAIN_PATTERN = 0.12, 0.3
_PATTERN_STEPS = 6


@dataclass(eq=False)
class Sample:
    """Each part is worked out when it is first needed, so a repeated face is never embedded."""

    frame: int
    detection: Detection
    networks: Networks | None

    @cached_property
    def features(self) -> Features:
        return extract(self.detection, self.networks)

    @property
    def weight(self) -> float:
        """Its worth as evidence."""
        quality = self.features.quality
        return quality.length or (
            max(quality.sharpness, 0.1) * max(quality.exposed, 0.01) * min(quality.width / 100, 1)
        )

    def agreement(self, other: Sample) -> float:
        """Of their Gabor sign codes, above chance."""
        return float(self._codes.cells(other._templates, self._transforms(other)).mean())

    def margin_by_codes(self, other: Sample) -> float:
        """From 0 up they may be one face, and from 1 up they plainly are."""
        usual = max(self._agreement_with_nobody, other._agreement_with_nobody)
        # Flicker bands or a mesh over both would agree, whoever is behind them.
        shared = min(self._patterned, other._patterned)
        return (self.agreement(other) - usual) / _AGREEMENT_STEP - 1 - _PATTERN_STEPS * shared

    def laid_on(self, other: Sample) -> Face:
        transform = self._codes.exact_transform(other._templates[0], self._transforms(other)[0])
        return self.detection.face.moved(warp_of(transform))

    def _transforms(self, other: Sample) -> Floats:
        return self._codes.transforms(plain(other._templates))[0]

    @cached_property
    def _codes(self) -> Codes:
        return codes_of(self.detection.face)

    @cached_property
    def _templates(self) -> Array:
        bands = zip((self._codes.coarse, self._codes.fine), BANDS, strict=True)
        return np.stack([template(words, band) for words, band in bands])[None, :, None]

    @cached_property
    def _patterned(self) -> float:
        """From 0 to 1."""
        levels = anomalies(self._codes.coarse_texture, reference().contrast)[_PATTERNS].mean(axis=1)
        return float(np.interp(levels.max(), (_USUAL_PATTERN, _PLAIN_PATTERN), (0, 1)))

    @cached_property
    def _agreement_with_nobody(self) -> float:
        return float(rendered_cells(self._codes).mean())


def mean_embedding(samples: Sequence[Sample]) -> Floats | None:
    """Of the raw embeddings, whose lengths weigh them by quality. It has length 1."""
    raw = [one.weight * unit for one in samples if (unit := one.features.embedding) is not None]
    if not raw:
        return None
    total = np.sum(raw, axis=0)
    return np.asarray(total / np.linalg.norm(total))


def margin(earlier: Sequence[Sample], later: Sequence[Sample]) -> float:
    """From 0 up two runs of samples may be one face, and from 1 up they plainly are."""
    first, second = mean_embedding(earlier), mean_embedding(later)
    if first is None or second is None:
        clearest = [max(run, key=lambda one: one.weight) for run in (earlier, later)]
        pairs = {(earlier[-1], later[0]), (earlier[0], later[0]), (clearest[0], clearest[1])}
        return max(b.margin_by_codes(a) for a, b in pairs)
    colour = max(earlier[-1].features.quality.colour, later[0].features.quality.colour)
    real = np.interp(colour, (0, 1), (_COSINE_IN_GREY, _COSINE_IN_COLOUR))
    least = np.interp(
        min(rendered(first), rendered(second)), (0, 1), (real, _COSINE_OF_RENDERED_HEADS)
    )
    return float((first @ second - least) / _COSINE_STEP)
