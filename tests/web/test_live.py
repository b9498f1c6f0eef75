"""The live view, on a webcam that plays rendered people."""

import pytest
from playwright.sync_api import expect

from tests.data import portrait_png
from tests.scenes import frames, scene
from tests.web.traffic import failing, held, until

LEFT, RIGHT = 40, 280
# Notes each frame that is shown with boxes: the shade of its corner, and its labels from the left.
RECORD = """() => {
    window.shown = [];
    const judged = document.querySelector("#judged");
    new MutationObserver(() => {
        const canvas = judged.querySelector("canvas");
        if (!canvas) return;
        const [shade] = canvas.getContext("2d").getImageData(2, 2, 1, 1).data;
        const boxes = [...judged.querySelectorAll(".box")].map((box) =>
            ({ left: parseFloat(box.style.left), name: box.querySelector("bdi").textContent }));
        shown.push([shade, boxes]);
    }).observe(judged, { childList: true });
}"""

SET_HIDDEN = """(value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""
# Gives one face's label in each frame. A frame is [who it shows, whom it passes for, how surely].
# The stand-in for /track joins the frames that show one person, and decides by the surest.
LABELS = """async (frames) => {
    const { OpenVisits } = await import("./static/console/visits.js");
    const box = { x: 0, y: 0, width: 50, height: 50 };
    const visits = new OpenVisits((sent) =>
        [...new Set(sent.map(({ who }) => who))].map((who) => {
            const own = sent.filter((frame) => frame.who === who);
            const best = own.toSorted((a, b) => b.confidence - a.confidence)[0];
            const person = best.confidence >= 0.99 ? best.like : null;
            const boxes = own.map((frame) => ({ frame: sent.indexOf(frame), box }));
            const { confidence } = best;
            return { person, person_id: person, confidence, best_frame: sent.indexOf(best), boxes };
        }));
    const labels = [];
    for (const [number, [who, like, confidence]] of frames.entries()) {
        const [{ visit }] = await visits.see({ time: 200 * number, who, like, confidence });
        labels.push(visit.person);
    }
    return labels;
}"""


def start(console):
    console.open("live")
    console.page.evaluate(RECORD)
    console.press("Start the camera")
    return console.page.locator("#judged bdi"), console.page.locator("#visits li bdi")


def test_a_name_never_passes_to_whoever_takes_its_place(door_console, page, webcam):
    casts = [(5, 7), (7, 5), (8, 5), (5, 8)]
    names = {5: "ada", 7: "ben", 8: "unknown"}
    film = []
    for number, (left, right) in enumerate(casts):
        for frame in frames(*[[(left, LEFT), (right, RIGHT)]] * 3):
            frame[:8, :8] = 60 * number
            film.append(frame)
    webcam.play(*film)
    _, visits = start(door_console)

    def labelled():
        """Each scene and side that has been drawn, with its label."""
        return {
            (round(shade / 60), int(box["left"] > 50), box["name"])
            for shade, boxes in page.evaluate("shown")
            for box in boxes
            if box["name"] != "…"
        }

    true = {
        (n, side, names[seed]) for n, cast in enumerate(casts) for side, seed in enumerate(cast)
    }
    until(page, lambda: labelled() >= true or labelled() - true)
    assert labelled() == true
    assert set(visits.all_inner_texts()) == set(names.values())


def test_a_box_and_its_visit_are_steady_and_the_camera_is_released(door_console, page, webcam):
    webcam.play(*frames(*[[(5, 150 + jitter)] for jitter in (0, 2, -1, 1)]))
    _, visits = start(door_console)
    page.wait_for_function("() => shown.length >= 10")
    boxes = [box for _, drawn in page.evaluate("shown") for box in drawn]
    assert {box["name"] for box in boxes} == {"ada"}
    assert len({box["left"] for box in boxes}) == 1
    expect(visits).to_have_text(["ada"])
    expect(page.locator("#visits")).to_contain_text("here now")

    door_console.press("Stop the camera")
    assert webcam.states() == ["ended"]
    expect(page.locator("#visits")).to_contain_text("stayed")
    door_console.press("Start the camera")
    expect(page.locator("#judged .box")).to_be_visible()
    page.evaluate(SET_HIDDEN, True)
    assert webcam.states() == ["ended"] * 2
    page.evaluate(SET_HIDDEN, False)
    expect(page.locator("#judged .box")).to_be_visible()
    door_console.follow("People")
    assert webcam.states() == ["ended"] * 3

    # The user leaves while the browser is still asking whether it may.
    page.evaluate("() => { window.permission = new Promise((grant) => (window.grant = grant)); }")
    door_console.follow("Live")
    door_console.press("Start the camera")
    until(page, lambda: len(webcam.states()) == 4)
    door_console.follow("People")
    page.evaluate("grant()")
    assert webcam.states() == ["ended"] * 4


@pytest.mark.slow
def test_a_slow_or_absent_server_gets_no_queue_and_leaves_no_name(door_console, page, webcam):
    webcam.play(scene((5, 150)))
    labels, _ = start(door_console)
    expect(labels).to_have_text(["ada"])
    with held(page, "/track") as waiting:
        until(page, lambda: waiting)
        expect(labels).to_have_count(0)
        assert len(waiting) == 1
    expect(labels).to_have_text(["ada"])
    with failing(page, "/track"):
        expect(page.locator("#live-status")).to_contain_text("did not answer")
        assert labels.count() == 0
    expect(labels).to_have_text(["ada"])


@pytest.mark.slow
def test_an_unknown_visitor_is_enrolled_from_the_list(faces_console, api, webcam):
    console = faces_console
    api.enrol("ada", portrait_png(5))
    webcam.play(scene((5, LEFT), (7, RIGHT)))
    labels, visits = start(console)
    expect(visits).to_have_text(["unknown", "ada"])
    console.press("Enrol visitor 2")
    console.type_name("ben")
    console.press("Enrol")
    console.press("Done")
    expect(labels.filter(has_text="ben")).to_be_visible()
    drawn = console.page.evaluate("shown.length")
    console.page.wait_for_function("(drawn) => shown.length > drawn + 2", arg=drawn)
    assert visits.all_inner_texts() == ["ben", "ada"]
    assert api.recognise(portrait_png(7, 10))["person"] == "ben"


def test_a_poor_frame_keeps_its_name_and_lingering_earns_none(console, page):
    console.open("live")
    ada, blurred = ("ada", "ada", 0.9999), ("ada", "ada", 0.3)
    stranger, lucky = ("eve", "ada", 0.3), ("eve", "ada", 0.999)
    assert page.evaluate(LABELS, [ada, blurred, blurred, ada]) == ["ada"] * 4
    assert page.evaluate(LABELS, [ada, stranger, blurred]) == ["ada", None, "ada"]
    assert page.evaluate(LABELS, [lucky]) == ["ada"]
    assert page.evaluate(LABELS, [ada, *[stranger] * 5, lucky, lucky]) == ["ada", *[None] * 7]
