"""The manual at /docs, tried out in a real browser with no internet."""

import pytest
from playwright.sync_api import expect

from tests.data import crop_png
from tests.web.pages import expect_drawn, files


def type_into(field, text):
    """In Firefox, React notices a key but not a `fill`."""
    field.fill(text[:-1])
    field.press(text[-1])


def try_out(page, operation, collection):
    block = page.locator(f".opblock[id$='-{operation}']")
    block.locator(".opblock-summary-control").click()
    block.get_by_role("button", name="Try it out").click()
    type_into(block.get_by_placeholder("collection"), collection)
    return block


def expect_status(block, status):
    block.get_by_role("button", name="Execute").click()
    expect(block.locator(".live-responses-table .response .response-col_status")).to_have_text(
        str(status)
    )


@pytest.mark.slow
def test_it_authorises_enrols_several_files_and_shows_the_panel(page, server, api, collection):
    page.goto(f"{server.url}/docs")
    enroll = try_out(page, "enroll", collection)
    type_into(enroll.get_by_placeholder("person"), "ada")
    photos = {f"ada{n}": crop_png(5, azimuth) for n, azimuth in enumerate((0, -20, 20))}
    enroll.get_by_label("Choose one or more files").set_input_files(files(**photos))
    expect_status(enroll, 401)

    page.get_by_role("button", name="Authorize", exact=True).click()
    dialog = page.locator(".modal-ux")
    type_into(dialog.get_by_role("textbox"), server.key)
    dialog.get_by_role("button", name="Apply credentials").click()
    dialog.get_by_text("Close", exact=True).click()
    expect_status(enroll, 201)
    stored = api.get("/people/ada").json()["images"]
    assert [image["filename"] for image in stored] == ["ada0.png", "ada1.png", "ada2.png"]

    clean = try_out(page, "clean", collection)
    clean.locator("[data-param-name=view] select").select_option("panel")
    clean.locator("input[type=file]").set_input_files(files(probe=crop_png(5, 40)))
    expect_status(clean, 200)
    expect_drawn(panel := clean.locator(".live-responses-table img"))
    assert panel.evaluate("(it) => it.naturalWidth / it.naturalHeight") > 3
