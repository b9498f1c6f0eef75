"""Headless Chromium, with no internet and with a rendered head before its webcam."""

import os
import shutil

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

from anylight.rendering import Head, Light, render_portrait
from tests.web.pages import WEBCAM_HEAD, Console

_PATIENCE_MS = 60_000


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    """It lasts a module only, as Playwright keeps an event loop running in this thread."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium on the PATH")
    film = tmp_path_factory.mktemp("webcam") / "head.y4m"
    film.write_bytes(_film_of(render_portrait(Head(WEBCAM_HEAD), Light(0, 0))))
    flags = [
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        "--no-proxy-server",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-video-capture={film}",
    ]
    expect.set_options(timeout=_PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def page(browser):
    """A tab that fails its test on a script error, a breach of policy or a call to another host."""
    faults = []

    def check_message(message):
        if message.type == "error" and "Failed to load resource" not in message.text:
            faults.append(message.text)

    def check_request(request):
        if not request.url.startswith(("http://127.0.0.1:", "blob:", "data:")):
            faults.append(request.url)

    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        context.set_default_timeout(_PATIENCE_MS)
        page = context.new_page()
        page.on("console", check_message)
        page.on("request", check_request)
        page.on("pageerror", faults.append)
        yield page
    assert faults == []


@pytest.fixture
def console(page, server, collection):
    """The console on a new collection of whole images."""
    page.add_init_script(f"sessionStorage.setItem('key', '{server.key}')")
    return Console(page, server.url, collection)


@pytest.fixture
def two_people(api):
    api.enrol_head("ada", 5)
    api.enrol_head("ben", 7)


@pytest.fixture
def faces_console(api, collection, console):
    api.create(collection, "face")
    return console


def _film_of(portrait):
    grey = np.rint(16 + portrait * (219 / 255)).astype(np.uint8)
    height, width = grey.shape
    header = f"YUV4MPEG2 W{width} H{height} F5:1 Ip A1:1 C420jpeg\nFRAME\n"
    return header.encode() + grey.tobytes() + b"\x80" * (grey.size // 2)
