"""From each cue's scores to the evidence for one person, and for their closest rival."""

import math
from collections.abc import Sequence
from functools import partial
from statistics import NormalDist

import numpy as np

from anylight.arrays import Floats
from anylight.recognition import relit_cue
from anylight.recognition.comparison import Comparison
from anylight.recognition.cosines import LEADERS
from anylight.recognition.decision import CLOSE, MIN_CONFIDENCE, SETTLED, Evidence
from anylight.recognition.likeness import clarity, say, sight
from anylight.recognition.scores import Scores

_NORMAL = NormalDist()
_CONTENDERS = 3
_CONSENT = 1.8
"""A z-score of the embedding that few strangers reach."""
_NO_VETO = 6
_CORRELATION = 0.35
"""Between the two cues, for a stranger."""


def weigh(scores: Scores, key: str, *, with_relit: bool = True) -> tuple[Evidence, Evidence | None]:
    """By both cues where there are both, unless the embedding is wanted alone."""
    keys = list(dict.fromkeys([key, *contenders(scores, with_relit=with_relit)]))
    claimed, *others = _evidence(scores, keys, with_relit)
    rival = max(range(len(others)), key=lambda n: others[n].score, default=None)
    if rival is None or others[rival].score < CLOSE * claimed.score:
        return claimed, None
    # Each of two twins would make the other's fit look usual, so both are set aside.
    apart = _evidence(scores, [key, keys[1 + rival]], with_relit, apart=True)
    return claimed._replace(score=apart[0].score), apart[1]


def contenders(scores: Scores, *, with_relit: bool = True) -> list[str]:
    """The few whom either cue puts first."""
    by_relit = list(scores.relit().rows) if with_relit and needs_relit(scores) else []
    return list(dict.fromkeys([*by_relit[:_CONTENDERS], *scores.nearest(_CONTENDERS)]))


def needs_relit(scores: Scores) -> bool:
    """Not if the embedding is sure of one person, or sees clearly that nobody is like the face."""
    if not scores.cosines:
        return True
    leads = sight(scores.features) * scores.by_embedding(scores.nearest(LEADERS))
    best, *others = sorted(map(float, leads), reverse=True)
    if best >= _z_for(SETTLED, scores.chances):
        return max(others, default=0) >= CLOSE * best
    return best >= _CONSENT or clarity(scores.features) < 1


def fused(scores: Scores, keys: Sequence[str]) -> Floats:
    """Both cues as two z-scores a person: on `relit`'s word, and allowing for shared traits."""
    return scores.fused.of(keys, partial(_fused, scores))


def _fused(scores: Scores, keys: Sequence[str], apart: bool = False) -> Floats:
    """The embedding may speak alone, since a turned head leaves `relit` nothing.

    `relit` always has the embedding's word added, for as much as the network can see. Where it
    sees clearly, a name needs its consent.
    """
    weight = sight(scores.features)
    by_embedding = weight * scores.by_embedding(keys)[:, None]
    if not needs_relit(scores):
        return by_embedding.repeat(2, axis=1)
    naming = _z_for(MIN_CONFIDENCE, scores.chances)
    by_relit = relit_cue.z_scores(_comparison(scores, keys, apart), keys, naming)
    share = say(scores.features)
    spread = math.sqrt(1 + (share * weight) ** 2 + 2 * _CORRELATION * share * weight)
    ceiling = naming + by_embedding - _CONSENT + _NO_VETO * (1 - clarity(scores.features))
    together = np.minimum((share * by_embedding + by_relit) / spread, ceiling)
    return np.asarray(np.maximum(by_embedding, together))


def _evidence(
    scores: Scores, keys: Sequence[str], with_relit: bool, apart: bool = False
) -> list[Evidence]:
    if not scores.cosines:
        relit = _comparison(scores, keys, apart)
        bare, sure = relit_cue.confidences(relit, keys)
        return list(map(_of, map(relit.score, keys), bare.tolist(), sure.tolist(), strict=True))
    if not with_relit:
        z_scores = scores.by_embedding(keys)[:, None].repeat(2, axis=1)
    else:
        z_scores = _fused(scores, keys, apart) if apart else fused(scores, keys)
    return [
        _of(own, _NORMAL.cdf(bare) ** scores.chances, _NORMAL.cdf(own) ** scores.chances)
        for bare, own in z_scores.tolist()
    ]


def _of(score: float, if_bare: float, confidence: float) -> Evidence:
    return Evidence(score, confidence, confidence < MIN_CONFIDENCE <= if_bare)


def _comparison(scores: Scores, keys: Sequence[str], apart: bool) -> Comparison:
    relit = scores.relit().including(*keys)
    return relit.suspecting(*keys) if apart else relit


def _z_for(confidence: float, chances: int) -> float:
    return _NORMAL.inv_cdf(confidence ** (1 / chances))
