"""Listing, showing, renaming and erasing people, whatever they are called."""

from urllib.parse import quote

import pytest

from tests.pictures import noise_png, pixels_of
from tests.servers import json_of, problem_of

NAMES = [
    *("O'Neil", "[test]", "a/b", "a/basis", "/", "佐藤", "50%", "a%2Fb", "a+b c", "who?#&="),
    *("<b>x</b>", "back\\slash", '"; DROP TABLE people; --', "=1+1", "🙂", "{collection}", "null"),
]


def path_of(name):
    return f"/people/{quote(name, safe='')}"


@pytest.mark.parametrize("name", NAMES)
def test_anybody_can_be_shown_renamed_and_erased(api, name):
    api.enrol(name, noise_png(0))
    assert api.names() == api.names(search=name) == [name]
    assert json_of(api.get(path_of(name)))["name"] == name
    assert pixels_of(api.get(f"{path_of(name)}/basis").content).size
    assert json_of(api.patch(path_of(name), json={"name": name * 2}))["name"] == name * 2
    assert name in problem_of(api.get(path_of(name)), 404, "person_not_found")["detail"]
    assert api.delete(path_of(name * 2)).status_code == 204
    assert api.names() == []


@pytest.mark.parametrize("name", [".", ".."])
def test_an_id_serves_where_a_name_cannot_stand_in_a_path(api, name):
    path = f"/people/{api.enrol(name, noise_png(0))['person_id']}"
    assert json_of(api.get(path))["name"] == name
    assert api.delete(path).status_code == 204


def test_accents_and_stray_spaces_make_no_second_person(api):
    spellings = ["Zo\u00eb", "Zoe\u0308", "  Zo\u00eb\t", "\ufeffZoe\u0308\u00a0"]
    ids = {api.enrol(name, noise_png(n))["person_id"] for n, name in enumerate(spellings)}
    assert ids == {json_of(api.get(path_of(name)))["id"] for name in spellings}
    assert api.names() == ["Zo\u00eb"]


@pytest.mark.parametrize("name", ["", "   ", "a\x00b", "a\nb", "\x1b[2J"])
def test_what_is_not_a_name_is_refused(api, name):
    problem_of(api.upload("/enroll", noise_png(0), person=name), 422, "invalid_name")


def test_an_id_that_is_nobodys_makes_no_person(api):
    reply = api.upload("/enroll", noise_png(0), person="p_" + "0" * 24)
    problem_of(reply, 404, "person_not_found")


def test_the_list_is_alphabetical_paged_and_searchable(api):
    for n, name in enumerate(["dev", "Ben", "ada", "Cleo", "eli"]):
        api.enrol(name, noise_png(n))
    page = json_of(api.get("/people", params={"offset": 1, "limit": 2}))
    assert ([person["name"] for person in page["people"]], page["total"]) == (["Ben", "Cleo"], 5)
    assert api.names(search="L") == ["Cleo", "eli"]
    assert api.names(offset=10**30) == []


@pytest.mark.parametrize("kind", ["sqlite", pytest.param("postgres", marks=pytest.mark.postgres)])
def test_order_and_search_ignore_accents_and_case(api, start_server, request, kind):
    if kind == "postgres":
        api = start_server(database_url=request.getfixturevalue("postgres_url")).api
    names = ["Eli", "Émile", "Eva", "José", "jose", "Josh", "Łukasz", "Maja", "Øystein", "Zoë"]
    for name in reversed(names):
        json_of(api.post("/people", json={"name": name}), 201)
    assert [name for n in range(0, 10, 4) for name in api.names(offset=n, limit=4)] == names
    for search in ("jose", "JOSÉ", "Jose\u0301"):
        assert api.names(search=search) == ["José", "jose"]
    page = json_of(api.get("/people", params={"search": "É", "offset": 1, "limit": 1}))
    assert ([person["name"] for person in page["people"]], page["total"]) == (["Émile"], 7)


def test_a_rename_keeps_the_id_and_takes_nobodys_name(api):
    ada = api.enrol("ada", noise_png(0))["person_id"]
    api.enrol("ben", noise_png(1))
    problem_of(api.patch("/people/ada", json={"name": " ben"}), 409, "name_taken")
    assert json_of(api.patch("/people/ada", json={"name": "ada"}))["id"] == ada
    assert json_of(api.patch("/people/ada", json={"name": "Ada"}))["id"] == ada
    assert api.names() == ["Ada", "ben"]


def test_collections_do_not_share_people(server, api):
    ada = api.enrol("ada", noise_png(0))["person_id"]
    problem_of(server.api.delete(f"/people/{ada}"), 404, "person_not_found")
    assert api.names() == ["ada"]
