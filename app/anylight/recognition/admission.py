"""Whether a photo may be enrolled, and whom else it looks like."""

from collections.abc import Sequence

import numpy as np

from anylight.detection.face import Framing
from anylight.detection.typical import judged
from anylight.matching.reference import reference
from anylight.matching.texture import CONTRAST
from anylight.recognition import relit_cue
from anylight.recognition.decision import MIN_CONFIDENCE
from anylight.recognition.features import Features
from anylight.recognition.gallery import Gallery
from anylight.recognition.likeness import alike
from anylight.recognition.scores import score
from anylight.recognition.weighing import needs_relit, weigh

_NARROWEST = 20
_LEAST_EXPOSED = 0.1
_LEAST_CONTRAST = -2.55
"""Against the average face's, as a logarithm: a blur of about 1/20 of the face's width."""
_SHORTEST = 5.5

_JUST_ANYBODY, _UNCONVINCING = 1.5, 2.2
"""Z-scores of the embedding. Most strangers stay under the first, and nearly all the second."""
_SEES_WELL = 8.5
_NO_FIT, _SOME_FIT = 0.78, 1.1
"""Scores of `relit`."""
_PORTRAIT_WIDTH, _PORTRAIT_FACENESS = 110, 9


def too_poor(features: Features, framing: Framing) -> str | None:
    """The cause, if the face could be anybody's. A whole picture may show what it likes."""
    if framing is Framing.WHOLE:
        return None
    quality = features.quality
    contrast = features.codes.coarse_texture[CONTRAST] - reference().contrast
    causes = {
        f"The face is only {quality.width:.0f} pixels wide. Take it from closer by.": (
            quality.width < _NARROWEST
        ),
        "The face is almost black or burnt out. Change the light.": (
            quality.exposed < _LEAST_EXPOSED
        ),
        "The face is too blurred to tell anybody apart. Take a sharper photo.": (
            np.median(contrast) < _LEAST_CONTRAST
        ),
        "Too little of the face shows to tell anybody apart. Uncover it, or add light.": (
            0 < quality.length < _SHORTEST
        ),
    }
    return next((cause for cause, applies in causes.items() if applies), None)


def of_other_people(
    new: Sequence[Features], gallery: Gallery, key: str, enrolled: Sequence[Features]
) -> list[bool]:
    """Which of the `new` photos are clearly not of the person `key`, who has `enrolled`.

    One that is like an enrolled or an accepted photo is accepted too, so a head may turn in steps.
    """
    if not gallery[key].facelike:
        return [False] * len(new)
    strange = np.array([_is_another(one, gallery, key, enrolled) for one in new], bool)
    if new and new[0].embedding is not None:
        embeddings = np.array([one.embedding for one in (*new, *enrolled)])
        links = alike(embeddings[: len(new)], embeddings)
        for _ in new:
            strange &= ~links[:, np.append(~strange, np.ones(len(enrolled), bool))].any(axis=1)
    return list(strange.tolist())


def lookalike(features: Features, gallery: Gallery, key: str | None) -> str | None:
    """Whoever, other than `key`, this face would be named as."""
    others = gallery if key is None else gallery.updated({}, [key])
    if not others:
        return None
    scores = score(features, others)
    by_relit = [scores.relit().best] if needs_relit(scores) else []
    firsts = dict.fromkeys([*scores.nearest(1), *by_relit])
    return next((one for one in firsts if weigh(scores, one)[0].confidence >= MIN_CONFIDENCE), None)


def _is_another(
    features: Features, gallery: Gallery, key: str, enrolled: Sequence[Features]
) -> bool:
    scores = score(features, gallery.only(key))
    fit = scores.relit().score(key)
    if fit >= _SOME_FIT and relit_cue.own_features(scores.relit(), [key])[0] > 0:
        return False
    # To `relit`, candid photos of one person are as unlike as strangers. Portraits are not.
    relit_objects = fit < _NO_FIT and _is_portrait(features) and any(map(_is_portrait, enrolled))
    if scores.cosines is None:
        return relit_objects or lookalike(features, gallery, key) is not None
    lengths = features.quality.length, max(one.quality.length for one in enrolled)
    [z] = scores.by_embedding([key])
    return min(lengths) >= _SEES_WELL and bool(
        z < (_UNCONVINCING if relit_objects else _JUST_ANYBODY)
    )


def _is_portrait(features: Features) -> bool:
    large = features.quality.width >= _PORTRAIT_WIDTH
    return large and judged(features.face, reach=2).faceness >= _PORTRAIT_FACENESS
