"""What is taken from one face, with no regard to who is enrolled."""

from dataclasses import dataclass

from anylight.detection.face import Face
from anylight.detection.finding import Detection
from anylight.recognition.quality import Quality, assess


@dataclass(frozen=True, eq=False)
class Features:
    face: Face
    quality: Quality


def extract(detection: Detection) -> Features:
    return Features(detection.face, assess(detection.face))
