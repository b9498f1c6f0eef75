"""How hard `relit` looks for a face in a gallery, given what the embedding says."""

from anylight.matching.transforms import distance
from anylight.recognition.comparison import SMALLEST_COHORT, Comparison, compare, compare_with
from anylight.recognition.cosines import LEADERS, Cosines
from anylight.recognition.decision import SETTLED
from anylight.recognition.features import Features
from anylight.recognition.gallery import Gallery
from anylight.recognition.likeness import SIGHTED, clarity, rendered
from anylight.recognition.shortlist import QUICK

_PLAIN_COSINE = 0.6
_FAR_OFF = 0.025
"""Of the crop's size."""


def search(features: Features, gallery: Gallery, cosines: Cosines | None) -> Comparison:
    """Where the network sees clearly, the nearest by cosine are the shortlist and the cohort.

    Any other face that is not settled at once gets two more tries. The quick shortlist may have
    missed its person. And the search moves whole cells by whole pixels, which blurs a turned face,
    so it is laid exactly on its best candidate and compared once more.
    """
    nearest = cosines.nearest(LEADERS) if cosines else []
    if cosines and clarity(features) == 1:
        return compare_with(features, gallery, cosines.nearest(SMALLEST_COHORT)).including(*nearest)
    relit = compare(features, gallery).including(*nearest)
    if not (_settled(relit) or QUICK.covers(gallery) or features.quality.length >= SIGHTED):
        relit = relit.thoroughly().including(*nearest)
    # Shadow can throw YuNet's landmarks further off than one search reaches.
    for _ in range(1 if cosines is None else 0 if _is_plain(features, cosines) else 2):
        if _settled(relit) or (moved := relit.registered(relit.best)) is relit.face:
            break
        relit = relit.again(moved)
        if distance(relit.transforms[relit.rows[relit.best]]) < _FAR_OFF:
            break
    return relit


def _is_plain(features: Features, cosines: Cosines) -> bool:
    """Whether the embedding alone picks out one person. Among rendered heads it never does."""
    assert features.embedding is not None
    return not rendered(features.embedding) and (cosines.values >= _PLAIN_COSINE).sum() == 1


def _settled(relit: Comparison) -> bool:
    return relit.confidence(relit.best) >= SETTLED
