"""The manual at /docs, tried out in a real browser with no internet."""

from playwright.sync_api import expect

from tests.data import portrait_png
from tests.web.pages import expect_drawn, files


def try_out(page, operation):
    block = page.locator(f".opblock[id$='-{operation}']")
    block.locator(".opblock-summary-control").click()
    block.get_by_role("button", name="Try it out").click()
    return block


def expect_status(block, status):
    block.get_by_role("button", name="Execute").click()
    expect(block.locator(".live-responses-table .response .response-col_status")).to_have_text(
        str(status)
    )


def test_it_authorises_enrols_several_files_and_shows_the_panel(page, start_server):
    server = start_server(api_key="secret")
    page.goto(f"{server.url}/docs")
    enroll = try_out(page, "enroll")
    enroll.get_by_placeholder("person").fill("ada")
    for number, azimuth in enumerate((0, -20, 20)):
        if enroll.locator("input[type=file]").count() == number:
            enroll.get_by_role("button", name="Add string item").click()
        photo = files(**{f"ada{number}": portrait_png(5, azimuth)})
        enroll.locator("input[type=file]").nth(number).set_input_files(photo)
    expect_status(enroll, 401)

    page.get_by_role("button", name="Authorize", exact=True).click()
    dialog = page.locator(".modal-ux")
    dialog.get_by_role("textbox").fill("secret")
    dialog.get_by_role("button", name="Apply credentials").click()
    dialog.get_by_text("Close", exact=True).click()
    expect_status(enroll, 201)
    stored = server.api.get("/people/ada").json()["images"]
    assert [image["filename"] for image in stored] == ["ada0.png", "ada1.png", "ada2.png"]

    clean = try_out(page, "clean")
    clean.locator("[data-param-name=view] select").select_option("panel")
    clean.locator("input[type=file]").set_input_files(files(probe=portrait_png(5, 40)))
    expect_status(clean, 200)
    expect_drawn(panel := clean.locator(".live-responses-table img"))
    assert panel.evaluate("(it) => it.naturalWidth / it.naturalHeight") > 3
