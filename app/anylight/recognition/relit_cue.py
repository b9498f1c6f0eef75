"""Whether `relit`'s agreement comes from the person's own features.

Whatever a probe shares with one enrolled image, and the cohort lacks, scores like identity: a mask,
glasses, blur, a backdrop. It shows as agreement where both pictures are unlike a bare face, while
the parts that plainly are a face fit no better than anybody's. A shadow or a cover on the probe
alone is neither, and so does not count.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from anylight.arrays import Floats
from anylight.matching.backdrop import subject_agrees
from anylight.matching.codes import CELLS, GRID
from anylight.matching.cohort import substance
from anylight.matching.overlays import overlay
from anylight.matching.reference import reference
from anylight.matching.texture import ANOMALIES, anomalies
from anylight.recognition.calibration import Terms, calibration, linear
from anylight.recognition.comparison import Comparison

_OWN_AT_ONE_IN_100 = 0.5
"""The log odds that one in 100 strangers reach, of those who share a trait."""
_DECADE = 1.5
_AGAINST_AN_OVERLAY = 10
_HOPELESS = 1e-6
_CHANCE, _PLAIN_FACE = 0.085, 0.135
"""A cell's usual agreement where it shows no face, and where it plainly shows one."""
_STRANGERS_SCORE, _SCORE_SPREAD = 0.72, 0.2
_ODDS_SPREAD = 1.5
_BOTH, _VOTES = ([f"{term} {kind}" for kind in ANOMALIES] for term in ("both", "votes from"))


def confidences(relit: Comparison, keys: Sequence[str]) -> tuple[Floats, Floats]:
    """The chance that a stranger would fit nobody so well: if bare, and whatever is shared."""
    bare = np.array([relit.confidence(key) for key in keys])
    own = bare.copy()
    # Most candidates are out of the question already.
    if faces := [
        n for n, key in enumerate(keys) if bare[n] > _HOPELESS and relit.gallery[key].facelike
    ]:
        odds = own_features(relit, [keys[n] for n in faces])
        own[faces] *= np.exp(-(10 ** ((_OWN_AT_ONE_IN_100 - odds) / _DECADE)) / 100)
    for n, key in enumerate(keys):
        if not (person := relit.gallery[key]).facelike:
            row = relit.rows[key]
            textures = relit.codes.texture, person.textures[relit.clusters[row][1]]
            own[n] *= subject_agrees(relit.cells[row], *textures, person.face_cells)
    return bare, own


def z_scores(relit: Comparison, keys: Sequence[str], naming: float) -> Floats:
    """The same two, (n, 2), each about a standard normal for a stranger. A name needs `naming`."""
    rows = [relit.rows[key] for key in keys]
    bare = (relit.scores[rows] - _STRANGERS_SCORE) / _SCORE_SPREAD
    # Noise can fit one person unusually well, but then no part of it truly fits.
    hollow = [substance(relit.cells[row], facelike=True) < 1 for row in rows]
    bare = np.where(hollow, np.minimum(bare, naming), bare)
    own = naming + (own_features(relit, keys) - _OWN_AT_ONE_IN_100) / _ODDS_SPREAD
    return np.array([bare, np.minimum(bare, own)]).T


def own_features(relit: Comparison, keys: Sequence[str]) -> Floats:
    """The log odds that a good score is the person's, and not that of a stranger with a trait."""
    textures, fits = _textures_and_fits(relit, keys)
    inputs = _terms(relit, keys, textures, fits)
    overlaid = overlay(fits, textures, inputs["votes from edged"], reference().contrast)
    return np.asarray(linear(calibration().own_features, inputs) - _AGAINST_AN_OVERLAY * overlaid)


def terms(relit: Comparison, keys: Sequence[str]) -> Terms:
    return _terms(relit, keys, *_textures_and_fits(relit, keys))


def _terms(relit: Comparison, keys: Sequence[str], textures: Floats, fits: Floats) -> Terms:
    rows, cohort = [relit.rows[key] for key in keys], relit.cohort
    both = anomalies(textures, reference().contrast)
    shared = np.minimum(both[0], both[1:])
    natural = np.exp(-2 * shared.sum(axis=1))

    votes = np.square(cohort.z_scores(relit.cells[rows]))
    shares = votes / (votes.sum(axis=1, keepdims=True) + 1e-6)
    signed = fits.clip(-1.5, 1.5)
    around = cv2.blur(cohort.mean.reshape(GRID, GRID), (3, 3), borderType=cv2.BORDER_REPLICATE)
    visible = around.ravel().clip(_CHANCE, _PLAIN_FACE) - _CHANCE
    return {
        "constant": np.ones(len(keys)),
        "score": np.log(relit.scores[rows] + 0.05),
        "score of natural cells": np.log(np.sqrt(np.vecdot(natural, votes) / CELLS) + 0.05),
        "fit of natural cells": np.vecdot(natural, signed) / (natural.sum(axis=1) + 3),
        "fit of visible cells": signed @ visible / (visible.sum() + 0.2),
        "votes from anomalies": np.vecdot(1 - natural, shares),
        **dict(zip(_BOTH, shared.sum(axis=2).T / CELLS, strict=True)),
        **dict(zip(_VOTES, np.vecdot(shared, shares[:, None]).T, strict=True)),
    }


def _textures_and_fits(relit: Comparison, keys: Sequence[str]) -> tuple[Floats, Floats]:
    """The probe's texture and then that of each person's best cluster, and its cells' z-scores."""
    rows = [relit.rows[key] for key in keys]
    enrolled = (relit.gallery[key].textures[n] for key, n in (relit.clusters[row] for row in rows))
    fits = (relit.cells[rows] - relit.cohort.mean) / relit.cohort.spread
    return np.array([relit.codes.texture, *enrolled]), fits
