"""The console follows whether the server has the networks."""

from playwright.sync_api import expect

from tests.data import crop_png, needs_networks, portrait_png
from tests.web.pages import Console


def test_it_says_that_the_networks_are_off_and_how_to_get_them(faces_console, page):
    faces_console.open("recognise")
    page.get_by_text("The networks are off").click()
    expect(page.get_by_text("ANYLIGHT_MODEL_DIR")).to_be_visible()
    expect(page.get_by_label("fused")).to_be_hidden()


@needs_networks
def test_with_them_it_asks_fused(networks_server, page):
    networks_server.api.create("in-the-console", "face")
    networks_server.api.enrol("ada", portrait_png(5), collection="in-the-console")
    page.add_init_script(f"sessionStorage.setItem('key', '{networks_server.key}')")
    console = Console(page, networks_server.url, "in-the-console")
    console.open("recognise")
    console.choose("Choose a picture", probe=portrait_png(5, 20, 10))
    expect(console.name).to_have_text("ada")
    expect(page.locator("#candidates")).to_contain_text("fused weighs")
    expect(page.get_by_text("The networks are off")).to_be_hidden()


def test_a_photo_of_somebody_else_is_enrolled_only_when_insisted_on(console, page, api):
    api.enrol_head("ada", 5)
    console.open("enrol")
    console.type_name("ada")
    console.choose("Choose photos", other=crop_png(7))
    console.press("Enrol 1 photo")
    expect(page.locator("#enrolment")).to_contain_text("Nothing was enrolled")
    console.press("It is the same person: enrol anyway")
    expect(page.locator("#enrolment")).to_contain_text("1 photo added, 6 in all")
