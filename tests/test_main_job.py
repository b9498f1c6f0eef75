"""From real photos to names, in other photos and in a video, through the commands alone."""

import json

import cv2
import numpy as np
import pytest

from tests.data import MODELS, SHARED, needs_networks, needs_shared
from tests.scenes import write_video

pytestmark = [needs_shared, needs_networks, pytest.mark.slow]

RATE = 6


def visit(photo):
    """Two seconds of a photo that drifts sideways, and then six of an empty scene."""
    pixels = cv2.resize(cv2.imread(str(photo)), (640, 424), interpolation=cv2.INTER_AREA)
    drifting = [np.roll(pixels, 4 * step, axis=1) for step in range(2 * RATE)]
    return drifting + [np.full_like(pixels, 90)] * (6 * RATE)


def test_people_enrolled_from_three_photos_are_named_and_others_are_not(start_server, tmp_path):
    server = start_server(model_dir=MODELS)
    server.env["ANYLIGHT_URL"] = server.url
    photos = {own.name: sorted(own.iterdir()) for own in sorted(SHARED.glob("caltech/*/"))}
    names = {person: person if place % 4 else None for place, person in enumerate(photos)}
    assert len(names) == 12
    for person in filter(None, names.values()):
        done = server.command("enroll", "--person", person, *photos[person][:3])
        assert done.returncode == 0, done.stderr

    probes = {str(photo): names[person] for person in photos for photo in photos[person][3:]}
    answers = json.loads(server.command("recognize", "--json", *probes).stdout)
    assert {answer["file"]: answer["faces"][0]["person"] for answer in answers} == probes

    footage = [frame for own in photos.values() for frame in visit(own[-1])]
    done = server.command("watch", "--json", write_video(tmp_path / "door.mp4", footage, RATE))
    assert (done.returncode, done.stderr) == (0, "")
    assert [json.loads(line)["person"] for line in done.stdout.splitlines()] == [*names.values()]
