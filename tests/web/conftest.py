"""One headless browser with no internet: Chromium, or Firefox if ANYLIGHT_TEST_BROWSER says so."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.scenes import enrol_portraits
from tests.web.pages import FIREFOX, Console
from tests.web.webcam import Webcam

_PATIENCE_MS = 60_000
# The first two look for devices on the network. The others double the cost of a tab.
_UNWANTED = (
    *("MediaRouter", "DialMediaRouteProvider"),
    *(
        "InitialWebUI",
        "WebUIOmniboxPopup",
        "WebUIOmniboxAimPopup",
        "SpareRendererForSitePerProcess",
    ),
)


@pytest.fixture(scope="package")
def film(tmp_path_factory):
    """The file that Chromium's webcam plays. It is read anew each time that the camera starts."""
    Webcam.write(path := tmp_path_factory.mktemp("webcam") / "film.y4m", [])
    return path


@pytest.fixture(scope="package")
def browser(film):
    """It ends with this package, as Playwright keeps an event loop running in this thread."""
    names = ("firefox-esr", "firefox") if FIREFOX else ("chromium", "chromium-browser")
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {names[0]} on the PATH")
    flags = [
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        "--no-proxy-server",
        "--disable-background-networking",
        "--disable-gpu",
        "--disable-software-rasterizer",
        f"--disable-features={','.join(_UNWANTED)}",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-video-capture={film}",
    ]
    preferences = {
        "network.dns.disabled": True,
        "network.proxy.type": 0,
        "permissions.default.camera": 2,  # Refused, as in Chromium.
        "media.navigator.permission.disabled": False,
        "media.navigator.streams.fake": True,
    }
    expect.set_options(timeout=_PATIENCE_MS)
    with sync_playwright() as playwright:
        if FIREFOX:
            yield playwright.firefox.launch(
                channel="moz-firefox", executable_path=program, firefox_user_prefs=preferences
            )
        else:
            yield playwright.chromium.launch(executable_path=program, args=flags)


@pytest.fixture(scope="package")
def context(browser):
    """The console keeps nothing outside its tab, so tests can share the rest, and its cache."""
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        context.set_default_timeout(_PATIENCE_MS)
        yield context


@pytest.fixture
def page(context):
    """A tab that fails its test on a script error, a breach of policy or a call to another host."""
    faults = []

    def check_message(message):
        if message.type == "error" and "Failed to load resource" not in message.text:
            faults.append(message.text)

    def check_request(request):
        if not request.url.startswith(("http://127.0.0.1:", "blob:", "data:")):
            faults.append(request.url)

    with context.new_page() as page:
        page.on("console", check_message)
        page.on("request", check_request)
        page.on("pageerror", lambda error: faults.append(error.message))
        yield page
    assert faults == []


@pytest.fixture
def console(page, server, collection):
    """The console on a new collection of whole images."""
    return Console(page, server.url, collection, server.key)


@pytest.fixture
def two_people(api):
    api.enrol_head("ada", 5)
    api.enrol_head("ben", 7)


@pytest.fixture
def faces_console(api, collection, console):
    api.create(collection, "face")
    return console


@pytest.fixture(scope="package")
def _door(server):
    enrol_portraits(server.api, "door of the console", ada=5, ben=7)
    return "door of the console"


@pytest.fixture
def door_console(page, server, _door):
    """The console on the portraits of ada (head 5) and ben (head 7), which no test changes."""
    return Console(page, server.url, _door, server.key)


@pytest.fixture
def webcam(page, film):
    yield Webcam(page, film)
    if not FIREFOX:
        page.context.clear_permissions()
