"""Rendered heads as the recognisers take them, with no server."""

from functools import cache

from anylight.detection.face import Face, Framing
from anylight.imaging.decoding import decode
from anylight.recognition.gallery import Gallery
from anylight.recognition.person import learn_person
from tests.data import ENROLMENT_LIGHTS, crop_png
from tests.faces import features_of


def face(seed, azimuth=0, elevation=0):
    return Face.whole(decode(crop_png(seed, azimuth, elevation)))


def enrolled_faces(seed):
    return [features_of(face(seed, *light)) for light in ENROLMENT_LIGHTS]


@cache
def person(seed):
    return learn_person(enrolled_faces(seed), Framing.WHOLE)


def gallery_of(people):
    return Gallery(Framing.WHOLE).updated(people)
