"""Who can use the console: its key and policy, a keyboard and a phone."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from anylight import web
from tests.data import crop_png, portrait_png
from tests.servers import Server
from tests.web.pages import PHONE, Console, group_png

KEY = "a key & more#+%"


@pytest.fixture(scope="module")
def at_a_terminal(tmp_path_factory):
    """A server with two keys on a system that calls every file text, and the link it prints."""
    if os.name != "posix":
        pytest.skip("needs a pseudo-terminal")
    folder = tmp_path_factory.mktemp("terminal")
    (folder / "sitecustomize.py").write_text(
        "import mimetypes\n"
        "for suffix in '.js', '.css', '.svg', '.html': mimetypes.add_type('text/plain', suffix)"
    )
    server = Server(folder, api_key=KEY, door_key="door")
    server.env["PYTHONPATH"] = os.pathsep.join([str(folder), str(Path(web.__file__).parents[2])])
    screen, terminal = os.openpty()
    server.launch(stdout=terminal)
    os.close(terminal)
    try:
        with os.fdopen(screen) as lines:
            link = next(line for line in lines if "#key=" in line).split()[-1]
            server.url = link.partition("/#")[0]
            yield server, link
    finally:
        server.stop()


def test_it_asks_for_the_key_and_keeps_it(page, at_a_terminal):
    server, _ = at_a_terminal
    console = Console(page, server.url)
    page.goto(server.url)
    dialog = page.get_by_role("dialog", name="This server needs its key")
    for key, words in [("guess", "not this server’s key"), ("door", "That is the door key")]:
        dialog.get_by_label("Key").fill(key)
        console.press("Unlock")
        expect(dialog).to_contain_text(words)
    page.keyboard.press("Escape")
    console.press("Try again")
    dialog.get_by_label("Key").fill(f" {KEY} ")
    console.press("Unlock")
    expect(console.button("Try the demo")).to_be_visible()
    page.reload()
    expect(console.button("Try the demo")).to_be_visible()


def test_at_a_terminal_a_link_signs_the_console_in(page, at_a_terminal):
    server, link = at_a_terminal
    asked = []
    page.on("request", lambda request: asked.append(request.url.partition("#")[0]))
    page.goto(link)
    expect(page.get_by_role("button", name="Try the demo")).to_be_visible()
    assert any("/collections" in url for url in asked)
    assert not any("more" in text for text in (page.url, server.log, *asked))


def test_files_keep_their_types_whatever_the_system_calls_them(at_a_terminal):
    anyone = at_a_terminal[0].client()
    static = Path(web.__file__).parent / "static"
    paths = [f"/static/{file.relative_to(static).as_posix()}" for file in static.rglob("*.*")]
    kinds = {"js": "javascript", "css": "css", "svg": "svg+xml", "html": "html"}
    for path in ("/", "/docs", "/static/swagger-ui-bundle.js", *paths):
        assert kinds[path.partition(".")[2] or "html"] in anyone.get(path).headers["content-type"]


def test_a_keyboard_is_enough(console, page, api):
    def tab_to(control):
        expect(control).to_be_visible()
        # Firefox leaves the page after its last control, so a link above is reached backwards.
        above = "(it) => Boolean(it.compareDocumentPosition(document.activeElement) & 4)"
        for _ in range(30):
            if control.evaluate("(it) => it === document.activeElement"):
                return
            page.keyboard.press("Shift+Tab" if control.evaluate(above) else "Tab")
        pytest.fail(f"Tab does not reach {control}")

    def enter(control):
        tab_to(control)
        page.keyboard.press("Enter")

    def choose(button, data):
        with page.expect_file_chooser() as chooser:
            enter(console.button(button))
        chooser.value.set_files({"name": "a.png", "mimeType": "image/png", "buffer": data})

    console.open("recognise")
    enter(page.get_by_role("link", name="Enrol", exact=True))
    tab_to(page.get_by_role("textbox", name="Name"))
    page.keyboard.type("ada")
    choose("Choose photos", crop_png(5))
    enter(console.button("Enrol 1 photo"))
    enter(page.get_by_role("link", name="Recognise a picture"))
    choose("Choose a picture", crop_png(5, 10))
    expect(console.name).to_have_text("ada")
    tab_to(page.get_by_role("radio", name="relit"))
    page.keyboard.press("ArrowRight")
    expect(page.get_by_role("columnheader", name="Inliers")).to_be_visible()
    choose("Choose a picture", crop_png(7))
    enter(console.button("Enrol this picture"))
    expect(page.get_by_role("textbox", name="Name")).to_be_focused()
    page.keyboard.type("ben\n")
    expect(console.button("Done")).to_be_focused()
    page.keyboard.press("Enter")
    expect(console.name).to_have_text("ben")
    enter(page.get_by_role("link", name="People"))
    enter(page.get_by_title("ada"))
    enter(console.button("Delete person"))
    expect(console.button("Cancel")).to_be_focused()
    enter(page.get_by_role("alertdialog").get_by_role("button", name="Delete"))
    expect(page.get_by_title("ben")).to_be_focused()
    assert api.names() == ["ben"]


def test_nothing_overflows_a_small_phone_even_with_a_long_name(console, page, api):
    api.enrol_head(name := "W" * 200, 5)
    page.set_viewport_size({"width": 320, "height": 640})
    console.open("recognise")
    console.choose("Choose a picture", probe=crop_png(5, 10))
    expect(console.name).to_have_text(name)
    assert console.overflow() == 0
    console.open("enrol")
    console.type_name(name)
    console.choose("Choose photos", **{"x" * 200: b"?", "photo": crop_png(5)})
    assert console.overflow() == 0
    console.press("Enrol 2 photos")
    expect(console.question).to_be_visible()
    assert console.overflow() == 0
    console.press("Yes, add to them")
    expect(page.locator("#enrolment")).to_contain_text("Refused")
    assert console.overflow() == 0
    console.open("people")
    console.people.click()
    expect(page.get_by_role("dialog")).to_be_visible()
    assert console.overflow() == 0
    for tab in ("live", "compare"):
        console.open(tab)
        assert console.overflow() == 0


def test_on_a_phone_the_outcome_is_brought_into_view(faces_console, page):
    console = faces_console
    page.set_viewport_size(PHONE | {"height": 400})
    console.open("enrol")
    console.type_name("ada")
    console.choose("Choose photos", **{str(n): portrait_png(5, 10 * n) for n in range(4)})
    console.press("Enrol 4 photos")
    expect(page.locator("#enrolment h2")).to_be_in_viewport(ratio=0.9)
    console.follow("Recognise")
    console.choose("Choose a picture", group=group_png(5, 8))
    expect(console.name).to_be_in_viewport(ratio=0.9)


def test_the_policy_allows_no_inline_script_and_no_other_origin(server):
    for path in ("/", "/docs"):
        policy = server.api.get(path).headers["content-security-policy"]
        sources = {source for rule in policy.split(";") for source in rule.split()[1:]}
        assert policy.startswith("default-src 'none'")
        assert sources <= {"'none'", "'self'", "blob:", "data:", "'script'"}
