"""The console enrols from folders and from the webcam."""

from playwright.sync_api import expect

from tests.data import crop_png, portrait_png
from tests.web.pages import WEBCAM_HEAD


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
