"""POST /clean on parts."""

import uuid
from base64 import b64decode

import numpy as np
import pytest

from anylight.imaging.views import png
from tests.parts import SHAPE, marked, painted, photo, photos
from tests.pictures import pixels_of
from tests.servers import json_of, problem_of

LIGHT, SCRATCH = (12, 10), np.s_[110:112, 120:160]
GOOD = painted(photo(0, LIGHT))
BAD = marked(GOOD, SCRATCH, 0.2)


@pytest.fixture(scope="module")
def clean(server):
    server.api.create(name := uuid.uuid4().hex)
    for seed in range(3):
        server.api.enrol(str(seed), *(png(painted(one)) for one in photos(seed)), collection=name)

    def call(image, **options):
        query = {"collection": name, **options}
        return server.api.post("/clean", params=query, files={"file": png(image)})

    return call


def view(reply, name):
    return pixels_of(b64decode(reply[name]))


def test_the_views_come_at_the_enrolled_size_and_regions_in_the_uploads_pixels(clean):
    reply = json_of(clean(BAD.repeat(2, 0).repeat(2, 1)))
    assert reply["person"] == "0"
    assert reply["regions"] == [
        {"box": {"x": 240, "y": 220, "width": 80, "height": 4}, "area": 320}
    ]
    assert view(reply, "noise_mask").shape == view(reply, "projection").shape == SHAPE
    assert np.array_equal(view(reply, "input"), BAD)
    assert np.abs(view(reply, "cleaned") - GOOD.astype(int))[SCRATCH].mean() < 8
    assert np.array_equal(pixels_of(clean(BAD, view="panel").content)[:, : SHAPE[1]], BAD)


def test_a_good_part_comes_back_as_it_is(clean):
    reply = json_of(clean(GOOD, person="0"))
    assert reply["regions"] == []
    assert np.array_equal(view(reply, "cleaned"), GOOD)


@pytest.mark.parametrize(("seed", "turn"), [(1, 20), (2, -20)])
def test_a_part_that_lies_askew_is_still_recognised(clean, seed, turn):
    reply = json_of(clean(marked(photo(seed, LIGHT, turn, (8, 0)), SCRATCH, 0.2)))
    assert (reply["person"], [region["area"] for region in reply["regions"]]) == (str(seed), [80])


def test_the_threshold_is_the_callers_to_choose(clean):
    assert json_of(clean(BAD, threshold=0.9))["regions"] == []
    for threshold in (0, -1, "nan", "inf"):
        assert (
            "threshold"
            in problem_of(clean(BAD, threshold=threshold), 422, "invalid_value")["detail"]
        )


def test_the_model_follows_the_enrolled_images(api):
    def regions():
        return len(json_of(api.upload("/clean", png(BAD)))["regions"])

    api.enrol("part", png(GOOD))
    assert regions() == 1
    [image] = json_of(api.get("/people/part"))["images"]
    api.enrol("part", png(BAD))
    assert api.delete(f"/images/{image['id']}").status_code == 204
    assert regions() == 0
