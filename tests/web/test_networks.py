"""The console follows whether the server has the networks."""

from playwright.sync_api import expect

from tests.data import needs_networks, portrait_png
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
    console = Console(page, networks_server.url, "in-the-console", networks_server.key)
    console.open("recognise")
    console.choose("Choose a picture", probe=portrait_png(5, 20, 10))
    expect(console.name).to_have_text("ada")
    expect(page.locator("#candidates")).to_contain_text("fused weighs")
    expect(page.locator("#cues dt strong")).to_have_text(["embedding", "relit"])
    expect(page.locator("#cues dd bdi")).to_have_text(["ada", "ada"])
    expect(page.locator("#no-networks")).to_be_hidden()
