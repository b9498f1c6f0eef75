"""Small, tilted, mirrored and sideways faces, and pictures with none, over HTTP."""

import io

import cv2
import numpy as np
import pytest
from PIL import Image

from tests.data import SHARED, needs_networks, needs_shared
from tests.servers import json_of, problem_of

pytestmark = [needs_shared, needs_networks]

WHERE = {"collection": "as-they-come"}
FACE_WIDTH = 230
"""In the London portraits."""


def photo(person, kind="smiling"):
    return Image.open(SHARED / "london" / person / f"{kind}.jpg")


def file_of(image):
    image.save(file := io.BytesIO(), "JPEG", quality=92)
    return file.getvalue()


def in_a_frame(image, face_width, size=(640, 480)):
    side = round(image.width * face_width / FACE_WIDTH)
    frame = Image.new("RGB", size, "grey")
    frame.paste(image.resize((side, side), Image.Resampling.LANCZOS), (size[0] // 3, size[1] // 3))
    return frame


def blurred(image, spread):
    return Image.fromarray(cv2.GaussianBlur(np.asarray(image), (0, 0), spread))


def pair(left, right):
    return Image.fromarray(np.hstack([np.asarray(left), np.asarray(right)]))


@pytest.fixture(scope="module")
def people():
    return sorted(path.name for path in (SHARED / "london").iterdir())


@pytest.fixture(scope="module")
def api(networks_server, people):
    networks_server.api.create(WHERE["collection"], "face")
    for person in people[:8]:
        networks_server.api.enrol(person, file_of(photo(person, "neutral")), **WHERE)
    return networks_server.api


def faces_in(api, image, **options):
    return json_of(api.upload("/recognize", file_of(image), **WHERE, **options))["faces"]


CHANGES = {
    "mirrored": lambda image: image.transpose(Image.Transpose.FLIP_LEFT_RIGHT),
    "24 pixels": lambda image: in_a_frame(image, 24),
    "30 pixels in full HD": lambda image: in_a_frame(image, 30, (1920, 1080)),
    "filling a large photo": lambda image: image.crop((200, 170, 480, 520)).resize((2400, 3000)),
    **{f"{n} degrees": lambda image, n=n: image.rotate(n) for n in (-45, 25, 45, 90, 180, 270)},
    "small and sideways": lambda image: in_a_frame(image, 70).rotate(90, expand=True),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_face_is_named(api, people, change):
    names = [
        [face["person"] for face in faces_in(api, CHANGES[change](photo(p)))] for p in people[:8]
    ]
    assert sum(found == [person] for found, person in zip(names, people, strict=False)) >= 7, names


def test_a_small_face_of_any_skin_tone_is_found_before_a_plain_wall(api, people):
    assert [p for p in people if len(faces_in(api, in_a_frame(photo(p), 24))) != 1] == []


def test_the_reason_tells_what_was_wrong(api, people):
    stranger = photo(people[20])
    turned = Image.open(next((SHARED / "pointing04" / "Person01").glob("person011*+0+60.jpg")))
    pictures = {
        "no_match": stranger,
        "too_small": in_a_frame(stranger, 26),
        "blurred": blurred(stranger, 8),
        "turned_away": turned,
    }
    assert [faces_in(api, one)[0]["reason_code"] for one in pictures.values()] == list(pictures)


def test_skin_and_clutter_are_no_faces(api, people):
    landscape = Image.open(SHARED / "formats" / "exif-orientation" / "Landscape_1.jpg")
    side = min(landscape.size) // 3
    corners = [
        (x, y) for x in range(0, landscape.width - side, side // 2) for y in (0, side, 2 * side)
    ]
    clutter = [landscape.crop((x, y, x + side, y + side)) for x, y in corners]
    skin = [
        photo(person).crop(box)
        for person in people[:10]
        for box in ((290, 215, 390, 290), (280, 500, 400, 620))
    ]
    assert [n for n, one in enumerate([landscape, *clutter, *skin]) if faces_in(api, one)] == []


def test_every_method_and_call_works_on_a_face_that_only_the_networks_find(api, people):
    file = file_of(photo(people[2]).rotate(70))
    json_of(api.post("/train", params=WHERE))
    for method in "fused", "embedding", "relit", "pa_ransac", "svm":
        face = api.recognise(file, method=method, explain=True, top_k=8, **WHERE)
        assert len(face["candidates"]) == 8
        assert face["noise_mask"]
        assert face["person"] == people[2] or (
            method in ("pa_ransac", "svm") and not face["person"]
        )
    assert json_of(api.upload("/verify", file, person=people[2], **WHERE))["match"]
    assert not json_of(api.upload("/verify", file, person=people[3], **WHERE))["match"]
    assert json_of(api.upload("/clean", file, **WHERE))["person"] == people[2]


def test_an_answer_has_the_persons_id(api, people):
    face = api.recognise(file_of(photo(people[1])), **WHERE)
    enrolled = json_of(api.get(f"/people/{people[1]}", params=WHERE))
    assert face["person_id"] == face["candidates"][0]["person_id"] == enrolled["id"]
    assert api.recognise(file_of(photo(people[20])), **WHERE)["person_id"] is None


def test_one_face_of_a_group_is_enrolled_and_its_box_returned(api, people):
    group = file_of(pair(photo(people[10]), photo(people[11])))
    boxes = problem_of(
        api.upload("/enroll", group, person="second", **WHERE), 422, "several_faces"
    )["boxes"]
    [image] = api.enrol("second", group, face=1, **WHERE)["images"]
    assert image["box"] == boxes[1]
    taken, other = (11, 10) if image["box"]["x"] > 675 else (10, 11)
    names = [
        api.recognise(file_of(photo(people[n], "neutral")), **WHERE)["person"]
        for n in (taken, other)
    ]
    assert names == ["second", None]


def test_a_photo_of_somebody_else_needs_force_and_one_of_the_same_person_does_not(api):
    own = sorted((SHARED / "pointing04" / "Person03").glob("*"))
    api.enrol(
        "turning",
        next(path for path in own if path.name.endswith("+0+0.jpg")).read_bytes(),
        **WHERE,
    )
    for path in own[::9]:
        assert api.enrol("turning", path.read_bytes(), **WHERE)["refused"] == []
    other = next((SHARED / "caltech" / "01").iterdir()).read_bytes()
    problem_of(api.upload("/enroll", other, person="turning", **WHERE), 422, "another_person")
    assert api.enrol("turning", other, force=True, **WHERE)["images"][0]["new"]
    assert api.delete("/people/turning", params=WHERE).is_success


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda it: blurred(it, 20), "too blurred"),
        (lambda it: in_a_frame(it, 17, (160, 120)), "pixels wide"),
    ],
)
def test_a_photo_too_poor_to_tell_anybody_apart_is_refused(api, people, spoil, cause):
    reply = api.upload("/enroll", file_of(spoil(photo(people[30]))), person="poor", **WHERE)
    assert cause in problem_of(reply, 422, "poor_image")["detail"]


def test_the_advice_does_not_ask_for_a_lamp(api, people):
    [advice] = json_of(api.get(f"/people/{people[0]}", params=WHERE))["advice"]
    assert advice["code"] == "few_images"
    assert "light" not in advice["message"]


def test_a_picture_tiled_with_faces_is_refused(api, people):
    tile = np.asarray(photo(people[0]).crop((190, 150, 490, 550)).resize((36, 48)))
    reply = api.upload("/recognize", file_of(Image.fromarray(np.tile(tile, (20, 30, 1)))), **WHERE)
    problem_of(reply, 413, "too_many_faces")
