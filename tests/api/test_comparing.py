"""Two photos, and nobody enrolled."""

import pytest
from typer.testing import CliRunner

from anylight.cli import app
from tests.data import needs_networks, portrait_png
from tests.pictures import side_by_side_png, wall_png
from tests.servers import json_of, problem_of


@pytest.mark.parametrize("which", ["server", pytest.param("networks_server", marks=needs_networks)])
def test_one_person_matches_and_two_do_not_and_nothing_is_stored(request, which):
    api = request.getfixturevalue(which).api
    before = json_of(api.get("/collections"))
    same = json_of(api.upload("/compare", portrait_png(5), portrait_png(5, 20)))
    assert same["match"]
    assert same["confidence"] >= 0.99
    other = json_of(api.upload("/compare", portrait_png(5), portrait_png(8)))
    assert (other["match"], len(other["boxes"])) == (False, 2)
    assert "enrol" not in other["reason"]
    assert json_of(api.get("/collections")) == before


def test_it_takes_two_files_with_a_clear_face_in_each(server):
    api, one = server.api, portrait_png(5)
    problem_of(api.upload("/compare", one), 422, "missing_field")
    problem_of(api.upload("/compare", one, one, one), 422, "repeated_field")
    faceless = problem_of(api.upload("/compare", one, ("wall.png", wall_png())), 422, "no_face")
    assert faceless["detail"] == "wall.png: No face was found in it."


def test_the_command_picks_a_face_and_exits_with_the_answer(server, tmp_path):
    (one := tmp_path / "one.png").write_bytes(portrait_png(5))
    (two := tmp_path / "two.png").write_bytes(
        side_by_side_png(portrait_png(8), portrait_png(5, 10), 0.9)
    )

    def compare(*options):
        line = ["compare", str(one), str(two), "--url", server.url, *options]
        result = CliRunner().invoke(app, line, env={"ANYLIGHT_API_KEY": server.key})
        return result.exit_code, result.output

    code, words = compare()
    assert (code, words.endswith("Pick one with --second-face.\n")) == (1, True)
    code, words = compare("--second-face", "0")
    assert (code, words.startswith("No match")) == (5, True)
    code, words = compare("--second-face", "1")
    assert (code, words.startswith("The same person")) == (0, True)
