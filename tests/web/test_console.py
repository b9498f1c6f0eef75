"""The console, used in a real browser against a real server."""

import re
from base64 import b64decode
from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from anylight.imaging.views import png
from tests.data import ENROLMENT_LIGHTS, crop_png, portrait_png
from tests.web.pages import WEBCAM_HEAD, Console, expect_drawn, pixels

HTML_NAME = '<img src=x onerror="alert(1)"> & <b>O\'Neil</b>/佐藤'
PATCH = np.s_[120:170, 20:80]


def covered(seed):
    image = pixels(crop_png(seed, 15, 5)).copy()
    image[PATCH] = 0
    return png(image)


@pytest.fixture
def two_people(api):
    api.enrol_head("ada", 5)
    api.enrol_head("ben", 7)


@pytest.fixture
def faces_console(api, collection, console):
    api.create(collection, "face")
    return console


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
    expect(page.locator("#reason")).to_contain_text("Nobody enrolled fits")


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


def test_a_dropped_folder_is_enrolled_under_its_name_with_advice(console, page, api, tmp_path):
    (folder := tmp_path / "Ada L").mkdir()
    (folder / "front.png").write_bytes(crop_png(5))
    (folder / "cut.png").write_bytes(crop_png(5, 20)[:500])
    (folder / ".DS_Store").write_bytes(b"\0")
    console.open("enrol")
    console.drop(folder)
    console.press("Enrol 2 photos")
    outcome = page.locator("#enrolment")
    expect(outcome).to_contain_text("1 photo added")
    expect(outcome.locator(".note")).to_contain_text(["cut.png: ", "Next: add photos"])
    assert api.names() == ["Ada L"]

    console.drop(tmp_path)
    expect(console.problem).to_contain_text("one person’s folder at a time")
    page.get_by_role("link", name="Recognise a picture").click()
    expect(console.button("Choose a picture")).to_be_visible()
    console.drop(folder / "front.png")
    expect(console.name).to_have_text("Ada L")


def test_the_next_folder_does_not_join_the_last_person(console, page, tmp_path):
    for name, seed in [("ada", 5), ("ben", 7)]:
        (tmp_path / name).mkdir()
        (tmp_path / name / "1.png").write_bytes(crop_png(seed))
    console.open("enrol")
    for name in ("ada", "ben"):
        console.drop(tmp_path / name)
        console.press("Enrol 1 photo")
        expect(page.locator("#enrolment")).to_contain_text(f"{name} is enrolled1 photo added, 1 in")


def test_the_webcam_enrols_and_recognises_and_is_then_off(faces_console, page, api):
    console = faces_console
    page.context.grant_permissions(["camera"])
    console.open("enrol")
    console.type_name("ada")
    console.press("Use the webcam")
    console.press("Take photo")
    expect(page.locator("#webcam-status")).to_contain_text("1 photo taken")
    track = page.evaluate_handle("document.querySelector('video').srcObject.getTracks()[0]")
    console.press("Close")
    console.press("Enrol 1 photo")
    page.get_by_role("link", name="Recognise a picture").click()
    assert track.evaluate("(track) => track.readyState") == "ended"
    assert api.recognise(portrait_png(WEBCAM_HEAD, 15))["person"] == "ada"

    expect(console.button("Choose a picture")).to_be_visible()
    console.press("Use the webcam")
    console.press("Take photo")
    expect(console.name).to_have_text("ada")


def test_a_refused_webcam_is_explained(console):
    console.open("enrol")
    console.press("Use the webcam")
    expect(console.problem).to_contain_text("may not use the camera")


@pytest.mark.usefixtures("two_people")
def test_a_person_is_shown_renamed_and_loses_a_photo(console, page, api):
    console.open("people")
    expect_drawn(page.locator("#people img").first)
    page.get_by_role("searchbox").fill("AD")
    expect(console.people).to_have_text(["ada"])
    console.people.click()
    expect_drawn(page.get_by_alt_text("Basis images and eigenspace"))

    console.type_name("ben")
    console.press("Rename")
    expect(page.locator("#person-dialog .problem")).to_contain_text("already called 'ben'")
    console.type_name("Ada Lovelace")
    console.press("Rename")
    expect(console.people).to_have_text(["Ada Lovelace"])

    console.press("Delete person")
    console.press("Cancel")
    console.press("Delete 0.png")
    console.confirm()
    expect(page.locator("#person-photos li")).to_have_count(4)
    assert len(api.get("/people/Ada Lovelace").json()["images"]) == 4


def test_people_come_a_page_at_a_time(console, api):
    for name in (names := [f"{number:02}" for number in range(31)]):
        api.enrol(name, crop_png(5))
    console.open("people")
    expect(console.people).to_have_text(names[:30])
    console.press("Show more")
    expect(console.people).to_have_text(names)
    expect(console.button("Show more")).to_be_hidden()


@pytest.mark.usefixtures("two_people")
def test_training_shows_its_state_and_progress(console, page, api, collection):
    console.open("people")
    state, bar = page.locator("#training-state"), page.get_by_role("progressbar")
    expect(state).to_contain_text("Out of date")
    console.press("Train")
    expect(state).to_have_text("Up to date.")
    summary = api.get(f"/collections/{collection}").json()
    assert summary["svm"] == "current"

    # Two people train faster than a poll, so a long training's reply is played back.
    halfway = summary | {"svm": "training", "progress": {"stage": "fitting", "done": 3, "total": 7}}
    page.route("**/collections", lambda route: route.fulfill(json={"collections": [halfway]}))
    page.route("**/collections/*", lambda route: route.fulfill(json=halfway))
    page.reload()
    expect(state).to_have_text("Fitting…")
    expect(bar).to_have_js_property("position", 3 / 7)
    page.unroute_all()
    expect(state).to_have_text("Up to date.")
    expect(bar).to_be_hidden()


def test_a_collection_is_created_chosen_and_deleted(console, page, server, collection):
    name = f"<b>{collection}</b> 50%"

    def framings():
        listed = server.api.get("/collections").json()["collections"]
        return {each["name"]: each["framing"] for each in listed}

    console.open("people")
    console.press("New collection")
    console.type_name(collection)
    console.press("Create")
    expect(page.get_by_role("dialog")).to_contain_text("There already is a collection")
    console.type_name(name)
    page.get_by_label("One subject that fills").check()
    console.press("Create")
    chooser, facts = page.get_by_role("combobox"), page.locator("#collection-facts")
    expect(chooser).to_have_value(name)
    assert framings()[name] == framings()[collection] == "whole"

    chooser.select_option(collection)
    expect(facts).not_to_contain_text(name)
    page.go_back()
    expect(facts).to_contain_text(name)
    console.press("Delete this collection")
    console.confirm()
    expect(chooser).to_have_value("default")
    assert name not in framings()


def test_it_asks_for_the_key_and_says_when_the_server_is_gone(page, start_server):
    server = start_server(api_key="full key", door_key="door")
    console = Console(page, server.url)
    page.goto(server.url)
    dialog = page.get_by_role("dialog", name="This server needs its key")
    for key, words in [("guess", "not this server’s key"), ("door", "That is the door key")]:
        dialog.get_by_label("Key").fill(key)
        console.press("Unlock")
        expect(dialog).to_contain_text(words)
    dialog.get_by_label("Key").fill(" full key ")
    console.press("Unlock")
    expect(console.button("Try the demo")).to_be_visible()

    server.api.enrol("ada", portrait_png(5))
    console.open("people")
    page.reload()
    expect_drawn(page.locator("#people img"))
    console.open("enrol")
    console.type_name("ben")
    console.choose("Choose photos", ben=portrait_png(7))
    server.stop()
    console.press("Enrol 1 photo")
    expect(console.problem).to_contain_text("The server did not answer")
    expect(page.locator("#staged li")).to_have_count(1)


def test_a_keyboard_is_enough(console, page, api):
    def tab_to(control):
        expect(control).to_be_visible()
        for _ in range(30):
            if control.evaluate("(it) => it === document.activeElement"):
                return
            page.keyboard.press("Tab")
        pytest.fail(f"Tab does not reach {control}")

    def enter(control):
        tab_to(control)
        page.keyboard.press("Enter")

    def choose(button, data):
        with page.expect_file_chooser() as chooser:
            enter(console.button(button))
        chooser.value.set_files({"name": "a.png", "mimeType": "image/png", "buffer": data})

    console.open("recognise")
    enter(page.get_by_role("link", name="Enrol", exact=True))
    tab_to(page.get_by_role("textbox", name="Name"))
    page.keyboard.type("ada")
    choose("Choose photos", crop_png(5))
    enter(console.button("Enrol 1 photo"))
    enter(page.get_by_role("link", name="Recognise a picture"))
    choose("Choose a picture", crop_png(5, 10))
    expect(console.name).to_have_text("ada")
    tab_to(page.get_by_label("relit"))
    page.keyboard.press("ArrowRight")
    expect(page.get_by_role("columnheader", name="Inliers")).to_be_visible()
    enter(page.get_by_role("link", name="People"))
    enter(page.locator("#people button"))
    enter(console.button("Delete person"))
    expect(console.button("Cancel")).to_be_focused()
    enter(page.get_by_role("alertdialog").get_by_role("button", name="Delete"))
    expect(page.locator("#people-count")).to_contain_text("Nobody is enrolled")
    assert api.names() == []


def test_nothing_overflows_a_small_phone_even_with_a_long_name(console, page, api):
    api.enrol_head(name := "W" * 200, 5)
    page.set_viewport_size({"width": 320, "height": 640})
    console.open("recognise")
    console.choose("Choose a picture", probe=crop_png(5, 10))
    expect(console.name).to_have_text(name)
    assert console.overflow() == 0
    console.open("enrol")
    console.type_name(name)
    console.choose("Choose photos", **{"x" * 200: b"?", "photo": crop_png(5)})
    assert console.overflow() == 0
    console.press("Enrol 2 photos")
    expect(page.locator("#enrolment")).to_contain_text("Refused")
    assert console.overflow() == 0
    console.open("people")
    console.people.click()
    expect(page.get_by_role("dialog")).to_be_visible()
    assert console.overflow() == 0


def test_the_policy_allows_no_inline_script_and_no_other_origin(server):
    for path in ("/", "/docs"):
        policy = server.api.get(path).headers["content-security-policy"]
        sources = {source for rule in policy.split(";") for source in rule.split()[1:]}
        assert policy.startswith("default-src 'none'")
        assert sources <= {"'none'", "'self'", "blob:", "data:", "'script'"}
