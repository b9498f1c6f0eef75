"""The console as a user works it."""

import os
from base64 import b64decode
from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from anylight.imaging.views import png
from tests.scenes import scene

FIREFOX = os.environ.get("ANYLIGHT_TEST_BROWSER") == "firefox"
needs_dragging = pytest.mark.skipif(FIREFOX, reason="only Chromium lets a test drag files in")
PHONE = {"width": 360, "height": 560}


def group_png(left, right):
    """Two heads, by their seeds."""
    return png(scene((left, 40), (right, 280)))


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
    def __init__(self, page, url, collection="default", key=None):
        if key:
            page.add_init_script(f"if (location.host) sessionStorage.setItem('key', '{key}')")
        self.page = page
        self.collection = collection
        self.address = f"{url}/?collection={collection}"
        self.verdict = page.locator("#verdict")
        self.name = self.verdict.get_by_role("heading")
        self.candidates = page.get_by_role("rowheader")
        self.people = page.locator("#people bdi")
        self.problem = page.locator("#problem")
        self.boxes = page.locator("button.box")
        self.question = page.get_by_role("alertdialog")

    def open(self, tab):
        self.page.goto(f"{self.address}#{tab}")
        expect(self.page.locator(f"#{tab}-page")).to_be_visible()

    def follow(self, link):
        self.page.get_by_role("link", name=link, exact=True).click()
        expect(self.page.locator(f"#{link.lower()}-page")).to_be_visible()

    def change_collection(self, name):
        self.page.get_by_role("combobox").select_option(name)

    def faces_from_the_left(self, count):
        expect(self.boxes).to_have_count(count)
        return sorted(self.boxes.all(), key=lambda box: box.bounding_box()["x"])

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
        self.question.get_by_role("button", name="Delete").click()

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
