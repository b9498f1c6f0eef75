"""Whether a face that is being enrolled is somebody else's already."""

from anylight.detection.face import Face
from anylight.recognition.comparison import compare
from anylight.recognition.decision import MIN_CONFIDENCE
from anylight.recognition.gallery import Gallery


def lookalike(face: Face, gallery: Gallery, key: str | None) -> str | None:
    """Whoever, other than `key`, this face plainly is. It is advice, so one quick look will do."""
    others = gallery if key is None else gallery.updated({}, [key])
    if not others:
        return None
    seen = compare(face, others)
    return seen.best if seen.confidence(seen.best) >= MIN_CONFIDENCE else None
