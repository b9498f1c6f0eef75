"""The papers' experiments on the public sets, over HTTP."""

from base64 import b64decode
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from anylight.evaluation.cleaning import Recovery
from anylight.evaluation.protocols import PROTOCOLS
from anylight.evaluation.source import Source
from anylight.imaging.views import png
from tests.data import SHARED, needs_shared
from tests.pictures import pixels_of
from tests.servers import json_of

pytestmark = needs_shared

PAPERS_COUNTS = {"pa_ransac": [0, 0, 1, 39], "svm": [0, 0, 51, 168]}
"""The paper's error rates on subsets 2 to 5, as counts of these probes."""
REGISTRATIONS_ALLOWANCE = [0, 0, 2, 2]


def enrolled(api, protocol, source):
    """Enrol the protocol's gallery, and give its probes."""
    trial = PROTOCOLS[protocol].trials(source)[0]
    for person, shots in trial.enrolled.items():
        api.enrol(person, *(shot.upload() for shot in shots))
    json_of(api.post("/train"))
    return trial.probes


def best(api, shot, method):
    return api.recognise(shot.upload(), method=method)["candidates"][0]["person"]


def cleaned(api, file):
    reply = json_of(api.upload("/clean", file))
    return [pixels_of(b64decode(reply[view])) for view in ("noise_mask", "projection")]


def test_both_methods_do_as_well_as_in_the_paper(api):
    probes = enrolled(api, "paper", Source(SHARED / "yale-b"))
    assert Counter(shot.subset for shot in probes) == {2: 120, 3: 120, 4: 140, 5: 190}
    for method, counts in PAPERS_COUNTS.items():
        wrong = Counter(shot.subset for shot in probes if best(api, shot, method) != shot.person)
        limits = np.add(counts, REGISTRATIONS_ALLOWANCE)
        assert ([wrong[subset] for subset in (2, 3, 4, 5)] <= limits).all(), (method, wrong)


@pytest.mark.slow
def test_cleaning_finds_a_painted_quarter_and_sees_past_it(api):
    recoveries = []
    for shot in enrolled(api, "clean", Source(SHARED / "yale-b")):
        mask, projection = cleaned(api, shot.upload())
        _, uncovered = cleaned(api, replace(shot, alteration=None).upload())
        recoveries.append(
            Recovery.of(shot.alteration.mask(mask.shape), mask, projection, uncovered)
        )
    mean = Recovery.mean(recoveries)
    assert mean.probes == 456
    assert mean.mask_iou >= 0.75
    assert mean.projection_error <= 0.04


@pytest.mark.parametrize("images", [3, 6])
def test_five_objects_are_told_apart_under_new_lights_and_a_patch_shows(api, images):
    probes = enrolled(api, "own", Source(SHARED / "objects", enrol=images))
    assert len(probes) == 5 * (12 - images)
    for method in ("relit", "pa_ransac", "svm"):
        assert [best(api, shot, method) for shot in probes] == [shot.person for shot in probes]
    patch, bare, patched = np.s_[140:200, 226:286], [], []
    for shot in probes[::3]:
        pixels = shot.picture().pixels.copy()
        bare.append(cleaned(api, png(pixels))[0] > 0)
        pixels[patch] = 255
        patched.append(cleaned(api, png(pixels))[0] > 0)
    assert min(noise[patch].mean() for noise in patched) > 0.9
    assert np.mean(bare, axis=0)[patch].mean() < 0.1
    assert np.mean(patched) < 0.1
