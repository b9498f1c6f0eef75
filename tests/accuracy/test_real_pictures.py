"""Frames, group pictures, objects and landscapes from the public sets, over HTTP."""

from base64 import b64decode
from itertools import product

import cv2
import numpy as np
import pytest

from anylight.detection.face import Framing
from anylight.detection.finding import find_faces
from anylight.evaluation.protocols import PROTOCOLS
from anylight.evaluation.source import Source
from anylight.imaging.decoding import decode
from anylight.imaging.picture import Picture
from anylight.imaging.views import png
from tests.data import SHARED, needs_shared
from tests.pictures import pixels_of
from tests.servers import json_of

pytestmark = needs_shared


def grey(path):
    return decode(path.read_bytes()).pixels


def faces_in(api, file, **options):
    return json_of(api.upload("/recognize", file, **options))["faces"]


@pytest.fixture(scope="module")
def yale(start_module_server):
    """The 38 people, enrolled from crops in the default collection."""
    api = start_module_server().api
    (trial,) = PROTOCOLS["light"].trials(Source(SHARED / "yale-b"))
    for person, shots in trial.enrolled.items():
        assert api.enrol(person, *(shot.upload() for shot in shots))["refused"] == []
    return api


@pytest.fixture(scope="module")
def londoners(server):
    folders = sorted((SHARED / "london").iterdir())[:16]
    server.api.create("real-londoners", "face")
    for folder in folders:
        neutral = (folder / "neutral.jpg").read_bytes()
        server.api.enrol(folder.name, neutral, collection="real-londoners")
    return folders


def test_people_enrolled_from_crops_are_named_in_full_frames(yale):
    frames = sorted((SHARED / "yale-b-frames").glob("*/*_P00A*"))
    names = [[face["person"] for face in faces_in(yale, path.read_bytes())] for path in frames]
    assert names == [["yaleB11"]] * 8


def test_a_person_enrolled_from_a_frame_is_named_in_crops(server):
    server.api.create(collection := "real-frame", "face")
    (frame,) = (SHARED / "yale-b-frames").glob("*/*_P00A+000E+00*")
    server.api.enrol("11", frame.read_bytes(), collection=collection)
    crops = [next((SHARED / "yale-b" / f"yaleB{n}").glob("*A+035E+15*")) for n in (11, 12, 13)]
    names = [server.api.recognise(c.read_bytes(), collection=collection)["person"] for c in crops]
    assert names == ["11", None, None]


def test_a_landscape_holds_no_face(yale):
    landscapes = sorted((SHARED / "formats" / "exif-orientation").glob("*.jpg"))
    assert [faces_in(yale, path.read_bytes()) for path in landscapes] == [[]] * 9


@pytest.mark.parametrize("first", [0, 4, 8, 12])
def test_four_portraits_in_one_picture_get_four_names(server, londoners, first):
    folders = londoners[first : first + 4]
    a, b, c, d = (grey(folder / "smiling.jpg") for folder in folders)
    faces = faces_in(server.api, png(np.block([[a, b], [c, d]])), collection="real-londoners")
    places = {f["person"]: (f["box"]["y"] // len(a), f["box"]["x"] // len(a)) for f in faces}
    assert len(faces) == 4
    assert [places[folder.name] for folder in folders] == [(0, 0), (0, 1), (1, 0), (1, 1)]


def test_a_dark_head_before_a_pale_wall_is_not_enrolled_as_one_big_face():
    portrait = grey(SHARED / "london" / "082" / "smiling.jpg")
    for top, left in product(range(24, 49, 6), (0, 5, 10)):
        (found,) = find_faces(Picture.of(portrait[top:, left:]), Framing.FACE, None, enrolling=True)
        assert found.face.box.width < 250


def test_relits_mask_marks_a_patch_on_an_object_and_not_the_backdrop(api):
    *others, last = sorted((SHARED / "objects" / "cat").glob("*.png"))
    api.enrol("cat", *(path.read_bytes() for path in others[:6]))
    pixels, patch = grey(last).copy(), np.s_[170:220, 250:300]
    pixels[patch] = 255
    mask = pixels_of(b64decode(api.recognise(png(pixels), explain=True)["noise_mask"])) > 0
    assert mask[patch].mean() > 0.7
    assert mask.mean() < 0.1


def test_faces_48_pixels_wide_are_found(server, londoners):
    for folder in londoners:
        portrait = grey(folder / "neutral.jpg")
        # A face is about 250 pixels wide in these portraits.
        small = cv2.resize(portrait, None, fx=48 / 250, fy=48 / 250, interpolation=cv2.INTER_AREA)
        frame = np.pad(small, ((200, 280 - len(small)), (100, 540 - len(small))), "edge")
        (face,) = faces_in(server.api, png(frame), collection="real-londoners")
        assert face["candidates"][0]["person"] == folder.name


def test_an_object_that_is_not_enrolled_is_not_named(api):
    photos = {
        folder.name: [path.read_bytes() for path in sorted(folder.glob("*.png"))]
        for folder in sorted((SHARED / "objects").iterdir())
    }
    for name, files in photos.items():
        api.enrol(name, *files[:6])
    for name, files in photos.items():
        assert {api.recognise(file)["person"] for file in files[6:]} == {name}
        assert api.delete(f"/people/{name}").is_success
        assert {api.recognise(file)["person"] for file in files} == {None}
        api.enrol(name, *files[:6])
