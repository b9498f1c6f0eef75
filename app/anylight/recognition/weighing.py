"""From each cue's scores to the evidence for one person, and for their closest rival."""

import math
from collections.abc import Sequence
from dataclasses import replace
from statistics import NormalDist

import numpy as np

from anylight.arrays import Floats
from anylight.recognition import embedding_cue, relit_cue
from anylight.recognition.decision import CLOSE, MIN_CONFIDENCE, Evidence
from anylight.recognition.features import Features
from anylight.recognition.likeness import rendered
from anylight.recognition.scores import Scores

_NORMAL = NormalDist()
_BLIND, _SIGHTED, _CLEAR = 4, 9, 10.5
"""Lengths of the embedding."""
_CONSENT = 1.8
"""A z-score of the embedding that few strangers reach."""
_NO_VETO = 6
_CORRELATION = 0.35
"""Between the two cues, for a stranger."""


def weigh(scores: Scores, key: str, *, with_relit: bool = True) -> tuple[Evidence, Evidence | None]:
    """By both cues where there are both, unless the embedding is wanted alone."""
    scores = replace(scores, relit=scores.relit.including(key))
    keys = list(dict.fromkeys([key, *scores.contenders()]))
    claimed, *others = _evidence(scores, keys, with_relit)
    rival = max(range(len(others)), key=lambda n: others[n].score, default=None)
    if rival is None or others[rival].score < CLOSE * claimed.score:
        return claimed, None
    # Each of two twins would make the other's fit look usual, so both are set aside.
    pair = [key, keys[1 + rival]]
    apart = _evidence(replace(scores, relit=scores.relit.suspecting(*pair)), pair, with_relit)
    return claimed._replace(score=apart[0].score), apart[1]


def fused(scores: Scores, keys: Sequence[str]) -> tuple[Floats, Floats]:
    """Both cues as one z-score for each person: on `relit`'s word, and allowing for shared traits.

    The embedding may speak alone, since a turned head leaves `relit` nothing. `relit` always has
    the embedding's word added, for as much as the network can see. Where it sees clearly, a name
    needs its consent.
    """
    sight = float(np.interp(scores.features.quality.length, (_BLIND, _SIGHTED), (0.2, 1)))
    by_embedding = sight * embedding_cue.z_scores(scores, keys)
    spread = math.sqrt(1 + sight**2 + 2 * _CORRELATION * sight)
    naming = _NORMAL.inv_cdf(MIN_CONFIDENCE ** (1 / scores.chances))
    ceiling = naming + by_embedding - _CONSENT + _NO_VETO * (1 - _clarity(scores.features))
    bare, own = (
        np.maximum(by_embedding, np.minimum((by_embedding + by_relit) / spread, ceiling))
        for by_relit in relit_cue.z_scores(scores.relit, keys, naming)
    )
    return bare, own


def _clarity(features: Features) -> float:
    """From 0 to 1, whether the network's word against a name is to be trusted."""
    assert features.embedding is not None
    clear = np.interp(features.quality.length, (_SIGHTED, _CLEAR), (0, 1))
    return float(clear * (1 - rendered(features.embedding)))


def _evidence(scores: Scores, keys: Sequence[str], with_relit: bool) -> list[Evidence]:
    if scores.cosines is None:
        strengths = np.array([scores.relit.score(key) for key in keys])
        hoped, sure = relit_cue.confidences(scores.relit, keys)
    else:
        chances = scores.chances
        bare, strengths = (
            fused(scores, keys) if with_relit else [embedding_cue.z_scores(scores, keys)] * 2
        )
        hoped, sure = (
            np.array([_NORMAL.cdf(z) ** chances for z in each]) for each in (bare, strengths)
        )
    spoilt = (sure < MIN_CONFIDENCE) & (hoped >= MIN_CONFIDENCE)
    return list(map(Evidence, strengths.tolist(), sure.tolist(), spoilt.tolist()))
