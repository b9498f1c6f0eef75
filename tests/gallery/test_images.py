"""Listing a collection's images."""

from anylight.detection.face import Framing
from anylight.gallery import collections, enrolment, images
from anylight.gallery.uploads import Upload
from tests.pictures import noise_png
from tests.stored import context_at


def test_a_page_may_lie_however_far_past_the_end(database_url):
    with context_at(database_url) as context:
        collections.put(context, "default", Framing.WHOLE)
        enrolment.enrol(context, "default", "ada", [Upload("a.png", noise_png(0))])
        shown, total = images.page(context, "default", None, 0, 2**31 - 1)
        assert ([*shown.values()], total) == (["ada"], 1)
        assert images.page(context, "default", None, 2**62, 2**31 - 1) == ({}, 1)
