"""Images for tests: rendered ones always, and the public sets where they are at hand."""

from functools import cache
from pathlib import Path

import pytest

from anylight.imaging.views import png
from anylight.networks.loading import Networks
from anylight.rendering import Head, Light, render_crop, render_portrait

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="needs the image sets in ../shared")
MODELS = SHARED.parent / "models"
needs_networks = pytest.mark.skipif(not MODELS.is_dir(), reason="needs the networks in ../shared")

ENROLMENT_LIGHTS = [(0, 0), (-20, 0), (20, 0), (0, 20), (0, -15)]
"""(azimuth, elevation) in degrees: enough to learn a basis, with little shadow."""


@cache
def networks():
    return Networks.load(MODELS)


@cache
def crop_png(seed, azimuth=0, elevation=0):
    return png(render_crop(Head(seed), Light(azimuth, elevation)))


@cache
def portrait_png(seed, azimuth=0, elevation=0):
    return png(render_portrait(Head(seed), Light(azimuth, elevation)))
