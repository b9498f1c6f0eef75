"""The console says who is in a picture, and shows why."""

import re
from base64 import b64decode
from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from anylight.imaging.views import png
from tests.data import ENROLMENT_LIGHTS, crop_png, portrait_png
from tests.web.pages import pixels

HTML_NAME = '<img src=x onerror="alert(1)"> & <b>O\'Neil</b>/佐藤'
PATCH = np.s_[120:170, 20:80]


def covered(seed):
    image = pixels(crop_png(seed, 15, 5)).copy()
    image[PATCH] = 0
    return png(image)


def test_a_person_named_in_html_is_enrolled_recognised_and_deleted(console, page, api):
    api.enrol_head("ben", 7)
    console.open("enrol")
    console.type_name(HTML_NAME)
    photos = {f"<i>{n}": crop_png(5, *light) for n, light in enumerate(ENROLMENT_LIGHTS)}
    console.choose("Choose photos", **photos)
    console.press("Enrol 5 photos")
    expect(page.locator("#enrolment h2")).to_have_text(f"{HTML_NAME} is enrolled")

    page.get_by_role("link", name="Recognise a picture").click()
    console.choose("Choose a picture", probe=covered(5))
    expect(console.name).to_have_text(HTML_NAME)
    expect(console.verdict).to_contain_text(re.compile(r"99\.\d%\+? confidence"))
    expect(console.candidates).to_have_text([HTML_NAME, "ben"])
    noise = pixels(console.view("Noise mask")) > 127
    assert noise[PATCH].mean() > 0.7
    assert noise[:100].mean() < 0.2
    assert pixels(console.view("Input"))[PATCH].mean() < 15
    assert pixels(console.view("Cleaned"))[PATCH].mean() > 40

    page.get_by_role("link", name="People").click()
    expect(console.people).to_have_text([HTML_NAME, "ben"])
    console.people.first.click()
    expect(page.get_by_role("dialog", name=HTML_NAME)).to_contain_text("<i>0.png")
    console.press("Delete person")
    expect(page.get_by_role("alertdialog")).to_contain_text(HTML_NAME)
    assert page.locator("b, i, [onerror]").count() == 0
    console.confirm()
    expect(console.people).to_have_text(["ben"])
    assert api.names() == ["ben"]


def test_an_empty_collection_starts_the_demo_in_one_click(console, page):
    console.open("recognise")
    console.press("Try the demo")
    expect(console.name).to_have_text("cleo")
    expect(page.get_by_role("combobox")).to_have_value("demo")
    assert pixels(console.view("Noise mask")).any()
    console.press("stranger")
    expect(console.name).to_have_text("unknown")
    expect(page.locator("#reason")).to_contain_text("Nobody enrolled is like")


@pytest.mark.usefixtures("two_people")
def test_each_method_answers_for_the_same_picture(console, page, api):
    console.open("recognise")
    console.choose("Choose a picture", probe=covered(5))
    for method in ("relit", "pa_ransac", "svm"):
        page.get_by_label(method).check()
        if method == "svm":
            console.press("Train now")
        expect(page.locator("#candidates .hint")).to_contain_text(method)
        face = api.recognise(covered(5), method=method, explain=True)
        expect(console.name).to_have_text("ada")
        expect(page.locator("tr.named")).to_contain_text(f"{face['candidates'][0]['score']:.3f}")
        assert console.view("Reconstruction") == b64decode(face["reconstruction"])
        assert console.view("Noise mask") == b64decode(face["noise_mask"])


def test_boxes_lie_on_the_faces_of_a_rotated_photo(faces_console, page, api):
    console = faces_console
    api.enrol("ada", portrait_png(5))
    api.enrol("ben", portrait_png(7))
    upright = Image.fromarray(np.hstack([pixels(portrait_png(seed, 10)) for seed in (5, 7)]))
    (exif := Image.Exif())[0x0112] = 6
    upright.rotate(90, expand=True).save(photo := BytesIO(), "JPEG", quality=95, exif=exif)
    faces = api.upload("/recognize", photo.getvalue()).json()["faces"]
    assert {face["person"] for face in faces} == {"ada", "ben"}

    console.open("recognise")
    console.choose("Choose a picture", pair=photo.getvalue())
    for number, face in enumerate(faces, 1):
        box = console.button(f"Face {number}: {face['person']}")
        box.click()
        expect(console.name).to_have_text(face["person"])
        picture, drawn = page.locator("#stage img").bounding_box(), box.bounding_box()
        drawn |= {axis: drawn[axis] - picture[axis] for axis in "xy"}
        scale = upright.width / picture["width"]
        assert {side: scale * it for side, it in drawn.items()} == pytest.approx(face["box"], abs=3)


def test_a_bad_picture_replaces_the_last_answer_with_its_cause(faces_console, api):
    console = faces_console
    api.enrol("ada", portrait_png(5))
    console.open("recognise")
    console.choose("Choose a picture", ada=portrait_png(5, 10))
    expect(console.name).to_have_text("ada")
    console.choose("Choose a picture", wall=png(np.indices((120, 400))[0]))
    expect(console.name).to_have_text("No face found")
    console.choose("Choose a picture", notes=b"just some words")
    expect(console.verdict).to_contain_text("notes.png: The file is not an image")
    expect(console.candidates).to_have_count(0)
