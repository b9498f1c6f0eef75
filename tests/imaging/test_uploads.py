"""Files as users bring them, through a real server."""

import io
import uuid

import cv2
import numpy as np
import pytest
from PIL import ExifTags, Image

from anylight.imaging.decoding import decode
from anylight.rendering import Head, Light, render_portrait
from tests.data import SHARED, needs_shared, portrait_png
from tests.imaging.forms import FORMS, SAMPLES, saved, turned
from tests.servers import json_of, problem_of

PROBE = render_portrait(Head(5), Light(25, 10))


@pytest.fixture(scope="module")
def heads(server):
    """The query for a collection of three rendered people, with the default framing."""
    server.api.create(name := uuid.uuid4().hex, "face")
    for person, seed in {"ada": 5, "ben": 7, "cleo": 2}.items():
        server.api.enrol(person, portrait_png(seed), collection=name)
    return {"collection": name}


@pytest.fixture(scope="module")
def londoners(server):
    """The same for real people, with the name and the smiling portrait of one of them."""
    server.api.create(name := uuid.uuid4().hex, "face")
    folders = sorted(SHARED.glob("london/*/"))[:8]
    for folder in folders:
        server.api.enrol(folder.name, next(folder.glob("*neutral*")).read_bytes(), collection=name)
    smiling = decode(next(folders[0].glob("*smiling*")).read_bytes()).pixels
    return {"collection": name}, folders[0].name, smiling


def centre(box):
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


@pytest.mark.parametrize("form", FORMS)
def test_a_portrait_gets_the_same_name_and_box_in_every_form(server, heads, form):
    plain = server.api.recognise(saved(PROBE, "PNG"), **heads)
    misleading = ("notes.txt", FORMS[form](PROBE), "text/plain")
    face = server.api.recognise(misleading, **heads)
    assert face["person"] == plain["person"] == "ada"
    assert np.abs(centre(face["box"]) - centre(plain["box"])).max() < 16


@needs_shared
@pytest.mark.parametrize("form", FORMS)
def test_a_real_portrait_gets_the_same_name_in_every_form(server, londoners, form):
    query, name, smiling = londoners
    assert server.api.recognise(FORMS[form](smiling), **query)["person"] == name


@pytest.mark.parametrize("zoom", [0.8, 6])
def test_a_face_in_a_sideways_50_megapixel_photo_is_named_and_placed(server, heads, zoom):
    portrait = cv2.resize(PROBE, None, fx=zoom, fy=zoom)
    photo = np.full((8160, 6120), PROBE[0, 0])
    left, top = 3000, 1200
    photo[top : top + portrait.shape[0], left : left + portrait.shape[1]] = portrait
    face = server.api.recognise(turned(photo, "JPEG", 6, quality=90), **heads)
    plain = server.api.recognise(saved(PROBE, "PNG"), **heads)
    assert face["person"] == "ada"
    assert np.abs(centre(face["box"]) - zoom * centre(plain["box"]) - (left, top)).max() < 16 * zoom


@pytest.mark.parametrize(
    ("data", "status", "code", "cause"),
    [
        (b"", 422, "empty_file", "empty"),
        (saved(PROBE, "JPEG")[:3000], 422, "damaged_image", "truncated"),
        (b"%PDF-1.7", 422, "not_an_image", "PDF"),
        (b"P5 20000 10000 255\n", 413, "too_many_pixels", "20,000 × 10,000"),
    ],
    ids=["empty", "truncated", "pdf", "vast"],
)
def test_a_refusal_names_the_file_and_the_cause(server, heads, data, status, code, cause):
    reply = server.api.upload("/recognize", ("my photo.jpg", data), **heads)
    detail = problem_of(reply, status, code)["detail"]
    assert "my photo.jpg" in detail
    assert cause in detail


def test_an_enrolled_photo_comes_back_upright_and_without_its_place(api):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSMapDatum: "SECRET"}
    [image] = api.enrol("ada", saved(np.rot90(PROBE), "JPEG", exif=exif.tobytes()))["images"]
    served = api.get(f"/images/{image['id']}").content
    assert b"SECRET" not in served
    copy = Image.open(io.BytesIO(served))
    assert not copy.getexif()
    assert np.abs(np.asarray(copy) - PROBE.astype(float)).mean() < 2


@pytest.mark.parametrize("form", FORMS)
def test_every_form_that_enrols_is_shown_again_and_previewed(api, form):
    data = FORMS[form](small := PROBE[::2, ::2])
    [image] = api.enrol("ada", data)["images"]
    for reply in api.get(f"/images/{image['id']}"), api.upload("/preview", data):
        assert reply.status_code == 200, reply.text
        shown = Image.open(io.BytesIO(reply.content)).convert("L")
        assert np.abs(np.asarray(shown) - small.astype(float)).mean() < 3


@needs_shared
def test_no_public_sample_is_refused_or_named(server, heads):
    assert len(SAMPLES) > 200
    for path in SAMPLES:
        reply = json_of(server.api.upload("/recognize", (path.name, path.read_bytes()), **heads))
        assert not any(face["person"] for face in reply["faces"]), path.name
