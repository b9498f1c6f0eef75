"""The console says whether two photos show one person."""

from playwright.sync_api import expect

from tests.data import portrait_png
from tests.pictures import wall_png
from tests.web.pages import group_png
from tests.web.traffic import failing, held, until


def test_two_photos_are_compared_and_a_group_asks_which_face(console, page):
    verdict = page.locator("#comparison")
    console.open("compare")
    console.choose("Choose the first photo", image=portrait_png(5))
    console.choose("Choose the second photo", image=portrait_png(5, 15))
    expect(verdict).to_contain_text("The same person")
    expect(page.locator(".box")).to_have_count(2)

    with held(page, "/compare") as waiting:
        console.choose("Choose the second photo", image=group_png(7, 5))
        until(page, lambda: waiting)
        assert verdict.inner_text() == "Looking…"
    expect(verdict).to_contain_text("Press one in the second photo")
    ben, ada = console.faces_from_the_left(2)
    ben.click()
    expect(verdict).to_contain_text("No match")
    with failing(page, "/compare"):
        ada.click()
        expect(verdict).to_contain_text("did not answer")
    console.press("Try again")
    expect(verdict).to_contain_text("The same person")

    console.choose("Choose the first photo", image=wall_png())
    expect(verdict).to_contain_text("First photo: No face was found")
