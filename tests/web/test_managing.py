"""The console's people, training and collections."""

import pytest
from playwright.sync_api import expect

from tests.web.pages import expect_drawn
from tests.web.traffic import failing


@pytest.mark.usefixtures("two_people")
def test_a_person_is_shown_renamed_and_loses_a_photo(console, page, api):
    console.open("people")
    expect_drawn(page.locator("#people img").first)
    page.get_by_role("searchbox").fill("AD")
    expect(console.people).to_have_text(["ada"])
    console.people.click()
    expect_drawn(page.get_by_alt_text("Basis images and eigenspace"))

    console.type_name("ben")
    console.press("Rename")
    expect(page.locator("#person-dialog .problem")).to_contain_text("already called 'ben'")
    console.type_name("Ada Lovelace")
    console.press("Rename")
    expect(console.people).to_have_text(["Ada Lovelace"])

    console.press("Delete person")
    console.press("Cancel")
    console.press("Delete 0.png")
    console.confirm()
    expect(page.locator("#person-photos li")).to_have_count(4)
    assert len(api.get("/people/Ada Lovelace").json()["images"]) == 4


def test_people_come_a_page_at_a_time_and_keep_their_place(console, page, api):
    for name in (names := [f"{number:02}" for number in range(1, 34)]):
        api.post("/people", json={"name": name})
    console.open("people")
    expect(console.people).to_have_text(names[:30])
    api.post("/people", json={"name": "00"})
    console.press("Show more")
    expect(console.people).to_have_text(["00", *names])
    expect(console.button("Show more")).to_be_hidden()

    page.get_by_title("33").click()
    console.type_name("34")
    console.press("Rename")
    expect(console.people).to_have_text(["00", *names[:-1], "34"])
    console.press("Delete person")
    console.confirm()
    expect(console.people).to_have_text(["00", *names[:-1]])
    expect(page.get_by_title("32")).to_be_focused()
    expect(page.get_by_title("32")).to_be_in_viewport()


def test_accents_neither_hide_nor_misplace_a_name(console, page, api):
    for name in (names := ["Émile", "Eva", "José", "Zoe"]):
        api.post("/people", json={"name": name})
    console.open("people")
    expect(console.people).to_have_text(names)
    with failing(page, "/people"):
        page.get_by_role("searchbox").fill("jose")
        expect(console.problem).to_contain_text("did not answer")
    expect(console.people).to_have_count(0)
    console.press("Try again")
    expect(console.people).to_have_text(["José"])


@pytest.mark.slow
@pytest.mark.usefixtures("two_people")
def test_training_shows_its_state_and_progress(console, page, api, collection):
    console.open("people")
    state, bar = page.locator("#training-state"), page.get_by_role("progressbar")
    expect(state).to_contain_text("Out of date")
    console.press("Train")
    expect(state).to_have_text("Up to date.")
    summary = api.get(f"/collections/{collection}").json()
    assert summary["svm"] == "current"

    # Two people train faster than a poll, so a long training's reply is played back.
    halfway = summary | {"svm": "training", "progress": {"stage": "fitting", "done": 3, "total": 7}}
    page.route("**/collections", lambda route: route.fulfill(json={"collections": [halfway]}))
    page.route("**/collections/*", lambda route: route.fulfill(json=halfway))
    page.reload()
    expect(state).to_have_text("Fitting…")
    expect(bar).to_have_js_property("position", 3 / 7)
    page.unroute_all()
    expect(state).to_have_text("Up to date.")
    expect(bar).to_be_hidden()


def test_a_collection_is_created_chosen_and_deleted(console, page, server, collection):
    name = f"<b>{collection}</b> 50%"

    def framings():
        listed = server.api.get("/collections").json()["collections"]
        return {each["name"]: each["framing"] for each in listed}

    console.open("people")
    console.press("New collection")
    console.type_name(collection)
    console.press("Create")
    expect(page.get_by_role("dialog")).to_contain_text("There already is a collection")
    console.type_name(name)
    page.get_by_label("One subject that fills").check()
    console.press("Create")
    chooser, facts = page.get_by_role("combobox"), page.locator("#collection-facts")
    expect(chooser).to_have_value(name)
    assert framings()[name] == framings()[collection] == "whole"

    chooser.select_option(collection)
    expect(facts).not_to_contain_text(name)
    page.go_back()
    expect(facts).to_contain_text(name)
    console.press("Delete this collection")
    console.confirm()
    expect(chooser).to_have_value("default")
    assert name not in framings()


def test_a_person_with_no_photos_is_listed_and_opens(console, page, api):
    assert api.post("/people", json={"name": "ada"}).status_code == 201
    console.open("people")
    page.get_by_title("ada").click()
    expect(page.locator("#person-name")).to_have_text("ada")
    expect(console.problem).to_be_empty()
