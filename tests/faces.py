"""Rendered people in process, for tests of the recognisers."""

from functools import cache

import numpy as np

from anylight.detection.detections import Detection
from anylight.detection.face import Face, Framing
from anylight.imaging.picture import Picture
from anylight.recognition.features import extract
from anylight.recognition.gallery import Gallery
from anylight.recognition.person import learn_person
from anylight.recognition.pipeline import Query, identify
from anylight.recognition.scores import score
from anylight.rendering import Camera, Head, Light, render_crop
from tests.data import ENROLMENT_LIGHTS


def whole(pixels):
    return Face.whole(Picture.of(np.rint(np.clip(pixels, 0, 255)).astype(np.uint8)))


@cache
def crop(seed, azimuth=0, elevation=0, **camera):
    return render_crop(Head(seed), Light(azimuth, elevation), Camera(noise=1, **camera))


def features_of(face):
    return extract(Detection(face), None)


def enrolment(seed):
    return [features_of(whole(crop(seed, *light))) for light in ENROLMENT_LIGHTS]


@cache
def person(seed, images=None):
    return learn_person(enrolment(seed)[:images], Framing.WHOLE)


def gallery_of(seeds, images=None):
    """Each person's key is their seed, as text."""
    return Gallery(Framing.WHOLE).updated({str(seed): person(seed, images) for seed in seeds})


def ask(pixels, gallery, **query):
    face = whole(pixels)
    (found,) = identify([(Detection(face), features_of(face))], gallery, Query(**query))
    return found


def scored(face, gallery):
    return score(features_of(face), gallery)
