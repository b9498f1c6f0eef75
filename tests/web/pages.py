"""The console as a user works it."""

from base64 import b64decode
from io import BytesIO

import numpy as np
from PIL import Image
from playwright.sync_api import expect

WEBCAM_HEAD = 5


def files(**by_stem):
    return [
        {"name": f"{stem}.png", "mimeType": "image/png", "buffer": data}
        for stem, data in by_stem.items()
    ]


def pixels(png):
    return np.asarray(Image.open(BytesIO(png)).convert("L"))


def expect_drawn(image):
    """That the browser decoded what the server sent, and shows no stand-in."""
    expect(image).to_be_visible()
    expect(image).not_to_have_js_property("naturalWidth", 0)
    assert image.get_attribute("src").startswith(("blob:", "data:"))


class Console:
    def __init__(self, page, url, collection="default"):
        self.page = page
        self.address = f"{url}/?collection={collection}"
        self.verdict = page.locator("#verdict")
        self.name = self.verdict.get_by_role("heading")
        self.candidates = page.get_by_role("rowheader")
        self.people = page.locator("#people bdi")
        self.problem = page.locator("#problem")

    def open(self, tab):
        self.page.goto(f"{self.address}#{tab}")
        expect(self.page.locator(f"#{tab}-page")).to_be_visible()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.button(name).click()

    def type_name(self, name):
        self.page.get_by_role("textbox", name="Name").fill(name)

    def choose(self, button, **by_stem):
        with self.page.expect_file_chooser() as chooser:
            self.press(button)
        chooser.value.set_files(files(**by_stem))

    def drop(self, *paths):
        """Drag files or folders in from outside the browser."""
        devtools = self.page.context.new_cdp_session(self.page)
        data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
        for step in ("dragEnter", "dragOver", "drop"):
            devtools.send("Input.dispatchDragEvent", {"type": step, "x": 99, "y": 99, "data": data})

    def confirm(self):
        self.page.get_by_role("alertdialog").get_by_role("button", name="Delete").click()

    def view(self, title):
        """The PNG that one of the four views shows."""
        image = self.page.get_by_role("img", name=title, exact=True)
        expect_drawn(image)
        return b64decode(image.get_attribute("src").partition(",")[2])

    def overflow(self):
        """How many pixels the page, or its open dialog, scrolls sideways."""
        return self.page.evaluate(
            """Math.max(...[...document.querySelectorAll("html, dialog[open]")]
                .map((it) => it.scrollWidth - it.clientWidth))"""
        )
