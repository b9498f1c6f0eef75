"""Whatever is slow, fails or changes elsewhere, the console shows and acts on the present."""

import pytest
from playwright.sync_api import expect

from tests.data import crop_png, portrait_png
from tests.web.pages import group_png
from tests.web.traffic import answering, failing, held, until


@pytest.fixture
def group(door_console):
    """The console with its answer to a photo of ada and ben."""
    door_console.open("recognise")
    door_console.choose("Choose a picture", group=group_png(5, 7))
    door_console.view("Cleaned")
    expect(door_console.boxes).to_have_count(2)
    return door_console


@pytest.fixture
def other(server, collection):
    """A second collection."""
    server.api.create(name := f"beside {collection}")
    return name


def test_an_answer_goes_with_its_picture(group, page):
    with held(page, "/preview") as previews, held(page, "/recognize"):
        group.choose("Choose a picture", stranger=portrait_png(8))
        until(page, lambda: previews)
        assert group.boxes.count() == group.name.count() == group.candidates.count() == 0
    expect(group.name).to_have_text("unknown")


def test_a_late_reply_is_not_taken_for_a_later_picture(group, page):
    with held(page, "/recognize") as waiting:
        group.choose("Choose a picture", ada=portrait_png(5))
        until(page, lambda: waiting)
        group.choose("Choose a picture", stranger=portrait_png(8))
        until(page, lambda: len(waiting) == 2)
        waiting.pop().continue_()
        expect(group.name).to_have_text("unknown")
    group.view("Cleaned")
    expect(group.name).to_have_text("unknown")


def test_an_answer_goes_with_its_method(group, page):
    group.faces_from_the_left(2)[1].click()
    with held(page, "/recognize") as waiting:
        page.get_by_role("radio", name="pa_ransac").check()
        until(page, lambda: waiting)
        assert group.boxes.count() == group.candidates.count() == 0
    expect(page.locator("#candidates")).to_contain_text("pa_ransac finds")
    expect(group.name).to_have_text("ben")


def test_the_name_neither_waits_for_cleaning_nor_fails_with_it(group, page):
    ada, ben = group.faces_from_the_left(2)
    with held(page, "/clean") as waiting:
        ada.click()
        until(page, lambda: waiting)
        expect(group.name).to_have_text("ada")
        assert page.get_by_alt_text("Cleaned").count() == 0
    with failing(page, "/clean"):
        ben.click()
        expect(page.locator("#evidence")).to_contain_text("did not answer")
    expect(group.name).to_have_text("ben")
    expect(group.boxes).to_have_count(2)
    group.press("Try again")
    expect(page.locator("#evidence")).to_contain_text("ben in this light")


def test_a_failed_question_can_be_asked_again(group, page):
    with failing(page, "/recognize"):
        page.get_by_role("radio", name="pa_ransac").check()
        expect(group.name).to_have_text("No answer")
    group.press("Try again")
    expect(group.boxes).to_have_count(2)


def test_deleting_asks_with_the_counts_of_the_moment(console, page, api):
    api.enrol("ada", crop_png(5))
    console.open("people")
    console.people.click()
    expect(page.locator("#person-photos li")).to_have_count(1)
    api.enrol("ada", crop_png(5, 10))
    console.press("Delete person")
    expect(console.question).to_contain_text("2 photos")
    console.press("Cancel")
    console.press("Close")

    api.enrol("ben", crop_png(7))
    console.press("Delete this collection")
    expect(console.question).to_contain_text("2 people and 3 photos")
    api.enrol("cleo", crop_png(2))
    console.confirm()
    expect(console.question).to_contain_text("has just changed. It holds 3 people and 4 photos")
    assert api.names() == ["ada", "ben", "cleo"]


def test_a_photo_that_has_become_the_last_says_so(console, api):
    first, _ = api.enrol("ada", crop_png(5), crop_png(5, 10))["images"]
    console.open("people")
    console.people.click()
    expect(console.button("Delete 1.png")).to_be_visible()
    api.delete(f"/images/{first['id']}")
    console.press("Delete 1.png")
    expect(console.question).to_contain_text("the only photo of “ada”")


def test_going_back_closes_the_dialogs_of_the_collection_that_is_left(console, page, api, other):
    api.enrol("ada", crop_png(5), collection=other)
    console.open("people")
    console.change_collection(other)
    console.people.click()
    console.press("Delete person")
    expect(console.question).to_be_visible()
    with held(page, "/collections") as waiting:
        page.go_back()
        until(page, lambda: waiting)
        assert page.locator("dialog[open]").count() == console.people.count() == 0
        assert page.get_by_role("combobox").input_value() == console.collection
    expect(page.locator("#people-count")).to_contain_text("Nobody is enrolled")
    assert api.names(collection=other) == ["ada"]


def test_a_collection_that_fails_to_load_leaves_nothing_of_the_last(console, page, other):
    console.open("people")
    with failing(page, "/collections"):
        console.change_collection(other)
        expect(console.problem).to_contain_text("did not answer")
    assert not console.button("Delete this collection").is_visible()
    console.press("Try again")
    expect(page.locator("#collection-facts")).to_contain_text(other)


def test_a_slow_demo_does_not_take_away_somebody_who_has_moved_on(console, page):
    console.open("recognise")
    demo = console.button("Try the demo").element_handle()
    with answering(page, "/demo", {"collection": {"name": "demo"}}), held(page, "/demo") as waiting:
        demo.click()
        until(page, lambda: waiting)
        console.follow("Enrol")
        console.type_name("ada")
        waiting.pop().fallback()
        until(page, lambda: demo.get_attribute("aria-busy") == "false")
    assert page.url == f"{console.address}#enrol"


def test_staged_photos_and_an_enrolment_keep_to_their_collection(console, page, api, other):
    console.open("enrol")
    console.type_name("ada")
    console.choose("Choose photos", ada=crop_png(5))
    with held(page, "/enroll") as waiting:
        console.press("Enrol 1 photo")
        until(page, lambda: waiting)
        console.change_collection(other)
        expect(page.locator("#enrol-collection")).to_have_text(other)
        assert page.get_by_role("textbox", name="Name").input_value() == ""
        assert page.locator("#staged li").count() == 0
    until(page, lambda: api.names() == ["ada"])
    assert api.names(collection=other) == []
    expect(page.locator("#enrolment")).to_be_empty()
