"""The console enrols from folders, group photos, answers and the webcam."""

from playwright.sync_api import expect

from anylight.imaging.views import png
from tests.data import crop_png, portrait_png
from tests.scenes import scene
from tests.web.pages import expect_drawn, group_png, needs_dragging, pixels
from tests.web.traffic import failing


@needs_dragging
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


@needs_dragging
def test_the_next_folder_does_not_join_the_last_person(console, page, tmp_path):
    for name, seed in [("ada", 5), ("ben", 7)]:
        (tmp_path / name).mkdir()
        (tmp_path / name / "1.png").write_bytes(crop_png(seed))
    console.open("enrol")
    for name in ("ada", "ben"):
        console.drop(tmp_path / name)
        console.press("Enrol 1 photo")
        expect(page.locator("#enrolment")).to_contain_text(f"{name} is enrolled1 photo added, 1 in")


def test_the_webcam_enrols_and_recognises_and_is_then_off(faces_console, page, api, webcam):
    console = faces_console
    webcam.play(scene((5, 150)))
    console.open("enrol")
    console.type_name("ada")
    console.press("Use the webcam")
    console.press("Take photo")
    expect(page.locator("#webcam-status")).to_contain_text("1 photo taken")
    console.press("Close")
    console.press("Enrol 1 photo")
    page.get_by_role("link", name="Recognise a picture").click()
    assert webcam.states() == ["ended"]
    assert api.recognise(portrait_png(5, 15))["person"] == "ada"

    expect(console.button("Choose a picture")).to_be_visible()
    console.press("Use the webcam")
    console.press("Take photo")
    expect(console.name).to_have_text("ada")
    assert webcam.states() == ["ended", "ended"]


def test_a_refused_webcam_is_explained(console):
    console.open("enrol")
    console.press("Use the webcam")
    expect(console.problem).to_contain_text("may not use the camera")


def test_a_name_that_exists_is_shown_and_a_stranger_joins_it_only_if_insisted_on(
    console, page, api
):
    api.enrol_head("Zoë/1", 5)
    console.open("enrol")
    console.type_name(" Zoe\u0308/1")
    console.choose("Choose photos", other=crop_png(7))
    console.press("Enrol 1 photo")
    expect(console.question).to_contain_text("Zoë/1 is enrolled already")
    expect(console.question).to_contain_text("5 photos")
    expect_drawn(console.question.get_by_role("img").first)
    console.press("Use another name")
    expect(page.get_by_role("textbox", name="Name")).to_be_focused()

    console.press("Enrol 1 photo")
    console.press("Yes, add to them")
    expect(page.locator("#enrolment")).to_contain_text("Nothing was enrolled")
    console.press("It is the same person: enrol anyway")
    expect(page.locator("#enrolment")).to_contain_text("1 photo added, 6 in all")


@needs_dragging
def test_a_folder_dropped_after_add_photos_goes_to_that_person(console, page, api, tmp_path):
    for name, azimuth in [("ada", 0), ("holiday", 15)]:
        (tmp_path / name).mkdir()
        (tmp_path / name / "1.png").write_bytes(crop_png(5, azimuth))
    console.open("enrol")
    console.drop(tmp_path / "ada")
    console.press("Enrol 1 photo")
    expect(page.locator("#enrolment")).to_contain_text("ada is enrolled")
    console.follow("People")
    console.people.click()
    console.press("Add photos")
    expect(console.button("Choose photos")).to_be_visible()
    console.drop(tmp_path / "holiday")
    console.press("Enrol 1 photo")
    expect(page.locator("#enrolment")).to_contain_text("2 in all")
    assert api.names() == ["ada"]


def test_photos_stay_in_the_form_when_the_server_does_not_answer(console, page):
    console.open("enrol")
    console.type_name("ben")
    console.choose("Choose photos", ben=crop_png(7))
    with failing(page, "/enroll"):
        console.press("Enrol 1 photo")
        expect(console.problem).to_contain_text("The server did not answer")
    console.press("Enrol 1 photo")
    expect(page.locator("#enrolment")).to_contain_text("ben is enrolled")


def test_the_face_pressed_in_a_group_photo_is_enrolled_and_no_other(faces_console, page, api):
    console = faces_console
    console.open("enrol")
    console.type_name("ben")
    console.choose("Choose photos", group=png(scene((5, 110), (7, 220))))
    console.press("Enrol 1 photo")
    expect(page.locator("#enrolment")).to_contain_text("Press the one to enrol")
    console.faces_from_the_left(2)[1].click()
    console.press("Enrol 1 photo")
    expect(page.locator("#enrolment")).to_contain_text("ben is enrolled")
    assert [api.recognise(portrait_png(seed, 10))["person"] for seed in (5, 7)] == [None, "ben"]
    [image] = api.get("/people/ben").json()["images"]
    stored = api.get(f"/images/{image['id']}").content
    assert pixels(stored).shape[1] < 240
    assert len(api.upload("/recognize", stored).json()["faces"]) == 1


def test_an_unknown_face_in_an_answer_is_enrolled_on_the_spot(faces_console, page, api):
    console = faces_console
    api.enrol("ada", portrait_png(5))
    console.open("recognise")
    console.choose("Choose a picture", group=group_png(5, 7))
    ada, stranger = console.faces_from_the_left(2)
    ada.click()
    expect(console.name).to_have_text("ada")
    expect(console.button("Enrol this face")).to_have_count(0)
    stranger.click()
    console.press("Enrol this face")
    expect_drawn(page.get_by_alt_text("The picture to enrol"))
    console.type_name("ben")
    console.press("Enrol")
    console.press("Done")
    expect(console.name).to_have_text("ben")
    assert api.recognise(portrait_png(7, 10))["person"] == "ben"
