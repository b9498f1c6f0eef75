"""Rendered people in process, for tests of the recognisers."""

from functools import cache

import numpy as np

from anylight.imaging.face import Face, Framing
from anylight.imaging.picture import Picture
from anylight.recognizers.decision import recognise
from anylight.recognizers.person import learn_person
from anylight.recognizers.relit import Relit
from anylight.recognizers.roster import Roster
from anylight.rendering import Camera, Head, Light, render_crop
from tests.data import ENROLMENT_LIGHTS


def whole(pixels):
    return Face.whole(Picture.of(np.rint(np.clip(pixels, 0, 255)).astype(np.uint8)))


@cache
def crop(seed, azimuth=0, elevation=0, **camera):
    return render_crop(Head(seed), Light(azimuth, elevation), Camera(noise=1, **camera))


def enrolment(seed):
    return [whole(crop(seed, *light)) for light in ENROLMENT_LIGHTS]


@cache
def person(seed, images=None):
    return learn_person(enrolment(seed)[:images], Framing.WHOLE)


def roster_of(seeds, images=None):
    """Each person's key is their seed, as text."""
    return Roster(Framing.WHOLE).updated({str(seed): person(seed, images) for seed in seeds})


def ask(pixels, roster, top_k=1):
    return recognise(whole(pixels), roster, Relit(), top_k)
