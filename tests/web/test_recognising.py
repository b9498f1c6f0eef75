"""The console says who is in a picture, and shows why."""

import re
from base64 import b64decode
from io import BytesIO
from itertools import combinations

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from anylight.imaging.picture import Box
from anylight.imaging.views import png
from tests.data import ENROLMENT_LIGHTS, crop_png, portrait_png
from tests.web.pages import PHONE, group_png, pixels
from tests.web.traffic import answering

HTML_NAME = '<img src=x onerror="alert(1)"> & <b>O\'Neil</b>/佐藤'
SIDES = ("x", "y", "width", "height")
PATCH = np.s_[120:170, 20:80]


def covered(seed):
    image = pixels(crop_png(seed, 15, 5)).copy()
    image[PATCH] = 0
    return png(image)


def in_the_upload(element, width):
    """Where it lies on the picture, in the pixels of an upload so wide."""
    picture, drawn = element.page.locator(".stage img").bounding_box(), element.bounding_box()
    drawn |= {axis: drawn[axis] - picture[axis] for axis in "xy"}
    return {side: it * width / picture["width"] for side, it in drawn.items()}


def real_reply(server, console, file):
    options = {"collection": console.collection, "explain": True}
    return server.api.upload("/recognize", file, **options).json()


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
    expect(console.verdict).to_contain_text("Nobody enrolled is like")


@pytest.mark.usefixtures("two_people")
def test_each_method_answers_for_the_same_picture(console, page, api):
    console.open("recognise")
    console.choose("Choose a picture", probe=covered(5))
    for method in ("relit", "pa_ransac", "svm"):
        page.get_by_role("radio", name=method).check()
        if method == "svm":
            console.press("Train now")
        expect(page.locator("#candidates .hint")).to_contain_text(method)
        face = api.recognise(covered(5), method=method, explain=True)
        expect(console.name).to_have_text("ada")
        expect(page.locator("tr.named")).to_contain_text(f"{face['candidates'][0]['score']:.3f}")
        assert console.view("Reconstruction") == b64decode(face["reconstruction"])
        assert console.view("Noise mask") == b64decode(face["noise_mask"])


def test_boxes_lie_on_the_faces_of_a_rotated_photo(door_console, server):
    console = door_console
    upright = Image.fromarray(np.hstack([pixels(portrait_png(seed, 10)) for seed in (5, 7)]))
    (exif := Image.Exif())[0x0112] = 6
    upright.rotate(90, expand=True).save(photo := BytesIO(), "JPEG", quality=95, exif=exif)
    faces = server.api.upload("/recognize", photo.getvalue(), collection=console.collection).json()[
        "faces"
    ]
    assert {face["person"] for face in faces} == {"ada", "ben"}

    console.open("recognise")
    console.choose("Choose a picture", pair=photo.getvalue())
    for number, face in enumerate(faces, 1):
        box = console.button(f"Face {number}: {face['person']}")
        box.click()
        expect(console.name).to_have_text(face["person"])
        assert in_the_upload(box, upright.width) == pytest.approx(face["box"], abs=3)


def test_a_bad_picture_replaces_the_last_answer_with_its_cause(door_console):
    console = door_console
    console.open("recognise")
    console.choose("Choose a picture", ada=portrait_png(5, 10))
    expect(console.name).to_have_text("ada")
    console.choose("Choose a picture", wall=png(np.indices((120, 400))[0]))
    expect(console.name).to_have_text("No face found")
    console.choose("Choose a picture", notes=b"just some words")
    expect(console.verdict).to_contain_text("notes.png: The file is not an image")
    expect(console.candidates).to_have_count(0)


def test_a_near_miss_and_each_cue_are_put_in_words(door_console, page, server):
    console, cues = door_console, page.locator("#cues dd")
    console.open("recognise")
    console.choose("Choose a picture", ada=portrait_png(5, 10))
    expect(cues).to_have_text(["Not asked: the networks are off.", "ada, at 99.9%+"])
    console.choose("Choose a picture", stranger=portrait_png(8))
    expect(cues.last).to_contain_text("Cannot name anybody")
    expect(console.verdict).not_to_contain_text("%")

    reply = real_reply(server, console, portrait_png(5, 10))
    [face] = reply["faces"]
    face |= {"person": None, "person_id": None, "confidence": 0.9889, "reason_code": "no_match"}
    for said in (None, [], [face["cues"][0] | {"confidence": None}]):
        face["cues"] = said
        with answering(page, "/recognize", reply):
            console.choose("Choose a picture", ada=portrait_png(5, 10))
            expect(console.verdict).to_contain_text(
                "may be ada: they reach 98.8%, and a name needs 99%"
            )
        expect(console.verdict).not_to_contain_text("confidence")
        expect(cues.last).to_have_text("Not asked: it could not change the decision.")


def test_labels_of_close_faces_can_each_be_read(door_console, page, server):
    console = door_console
    reply = real_reply(server, console, group_png(5, 7))
    places = [(x, y) for y in (2, 70) for x in range(150, 400, 50)] + [(20, 170)]
    reply["faces"] = [
        reply["faces"][0]
        | {"person": f"Maximiliana {n}", "box": {"x": x, "y": y, "width": 44, "height": 50}}
        for n, (x, y) in enumerate(places, 1)
    ]
    console.open("recognise")
    with answering(page, "/recognize", reply):
        console.choose("Choose a picture", group=group_png(5, 7))
        expect(console.boxes).to_have_count(len(places))
    for size in (page.viewport_size, PHONE):
        page.set_viewport_size(size)
        page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        labels = console.boxes.locator("> :last-child:visible").all()
        areas = [Box(*(it.bounding_box()[side] for side in SIDES)) for it in labels]
        assert len(areas) == len(places)
        assert not [pair for pair in combinations(areas, 2) if Box.overlaps(*pair)]
        assert "Maximiliana" in labels[-1].inner_text()
    expect(page.locator("#legend bdi")).to_have_text([face["person"] for face in reply["faces"]])


def test_an_objects_regions_are_outlined_on_the_full_size_picture(console, page, api):
    api.enrol_head("part", 5)
    Image.open(BytesIO(covered(5))).resize((1260, 1440)).save(large := BytesIO(), "PNG")
    boxes = [dict(zip(SIDES, it, strict=True)) for it in [(900, 80, 12, 9), (150, 900, 450, 375)]]
    regions = [{"box": box, "area": box["width"] * box["height"]} for box in boxes]
    reply = api.upload("/clean", large.getvalue()).json() | {"regions": regions}
    console.open("recognise")
    with answering(page, "/clean", reply):
        console.choose("Choose a picture", part=large.getvalue())
        expect(page.locator("#regions h3")).to_have_text("2 regions differ from part")
    expect(page.locator("#regions li").first).to_contain_text("450 × 375 at (150, 900)")
    page.get_by_label("Full size").check()
    expect(page.locator(".stage img")).to_have_js_property("naturalWidth", 1260)
    assert page.locator(".stage img").bounding_box()["width"] == 1260
    for outline, box in zip(page.locator(".region").all(), reversed(boxes), strict=True):
        assert in_the_upload(outline, 1260) == pytest.approx(box, abs=1)
    assert console.overflow() == 0
