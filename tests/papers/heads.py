"""Rendered heads as the recognisers take them, with no server."""

from functools import cache

from anylight.imaging.decoding import decode
from anylight.imaging.face import Face, Framing
from anylight.recognizers.person import learn_person
from anylight.recognizers.roster import Roster
from tests.data import ENROLMENT_LIGHTS, crop_png


def face(seed, azimuth=0, elevation=0):
    return Face.whole(decode(crop_png(seed, azimuth, elevation)))


def enrolled_faces(seed):
    return [face(seed, *light) for light in ENROLMENT_LIGHTS]


@cache
def person(seed):
    return learn_person(enrolled_faces(seed), Framing.WHOLE)


def roster_of(people):
    return Roster(Framing.WHOLE).updated(people)
