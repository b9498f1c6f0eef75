"""People with too few lights for a basis, and images with next to nothing in them, over HTTP."""

import math

import numpy as np
import pytest

from anylight.imaging.views import png
from anylight.rendering import Camera, Head, Light, render_crop
from tests.data import crop_png
from tests.servers import json_of

METHODS = ["relit", "pa_ransac", "svm"]
ROWS, COLUMNS = np.indices((48, 40))
NEXT_TO_NOTHING = {
    "one lit pixel": png((ROWS + COLUMNS == 0).astype(np.uint8)),
    "one dark pixel": png(ROWS + COLUMNS > 0),
    "half and half": png(COLUMNS < 20),
    "stripes that average out": png(np.indices((256, 256))[0] % 2 == 0),
    "two pixels": png(np.uint8([[0, 9]])),
}


def test_one_image_two_images_and_images_lit_alike_take_part_in_every_method(api):
    alike = [png(render_crop(Head(3), Light(), Camera(noise=2, seed=n))) for n in range(4)]
    replies = [
        api.enrol_head("0", 0),
        api.enrol("1", crop_png(1)),
        api.enrol("2", crop_png(2, -15), crop_png(2, 15)),
        api.enrol("3", *alike),
    ]
    assert [reply["lights"] for reply in replies] == [3, 1, 2, 1]
    advice = [[one["code"] for one in reply["advice"]] for reply in replies]
    assert advice == [[], ["few_images"], ["few_images"], ["lit_alike"]]
    json_of(api.post("/train"))
    for seed in range(4):
        probe = crop_png(seed, 12, 8)
        assert [api.recognise(probe, method=m)["person"] for m in METHODS] == [str(seed)] * 3
        cleaning = json_of(api.upload("/clean", probe))
        assert cleaning["person"] == str(seed)
        assert cleaning["noise_fraction"] < 0.1


@pytest.mark.parametrize("enrolled", [["one lit pixel"], list(NEXT_TO_NOTHING)], ids=len)
def test_next_to_nothing_on_either_side_gives_numbers(server, api, enrolled):
    for name in enrolled:
        api.enrol(name, NEXT_TO_NOTHING[name])
        assert api.get(f"/people/{name}/basis").status_code == 200
    json_of(api.post("/train"))
    for probe in [crop_png(0), *NEXT_TO_NOTHING.values()]:
        for method in METHODS:
            candidates = api.recognise(probe, method=method, explain=True)["candidates"]
            assert sorted(candidate["person"] for candidate in candidates) == sorted(enrolled)
            assert all(math.isfinite(candidate["score"]) for candidate in candidates)
        for name in enrolled:
            cleaning = json_of(api.post("/clean", params={"person": name}, files={"file": probe}))
            assert all(map(math.isfinite, [cleaning["noise_rate"], *cleaning["coefficients"]]))
    assert "RuntimeWarning" not in server.log
