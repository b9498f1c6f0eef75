"""What each released version itself wrote opens whole, with and without the networks."""

import io
import subprocess
import sys
import tarfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from shutil import copytree

import pytest

from tests.data import MODELS, crop_png, needs_networks, portrait_png
from tests.pictures import side_by_side_png
from tests.servers import Server, json_of

pytestmark = pytest.mark.slow

FIRST, SECOND = "2bd6b02", "7648973"
"""The commits that released formats 1 and 2."""
METADATA = {"badge": 7, "team": "façades"}
PEOPLE = {
    "portraits": [portrait_png(0), portrait_png(0, 20, 0)],
    "crops": [crop_png(1), crop_png(1, -20, 0)],
    # YuNet finds nothing in it, and today's checks would refuse it as a second photo.
    "in the dark": [crop_png(2, 0, -80), crop_png(5)],
}
PROBES = {
    "portraits": portrait_png(0, 30, 10),
    "crops": crop_png(1, 30, 10),
    "in the dark": crop_png(2, 5, -75),
}
MODES = [
    pytest.param({}, id="without"),
    pytest.param({"model_dir": MODELS}, id="networks", marks=needs_networks),
]


def listing(api):
    return [
        json_of(api.get("/people", params={"collection": name})) for name in ("default", "parts")
    ]


@dataclass
class Written:
    commit: str
    mode: dict
    data_dir: Path
    export: Path
    listed: list


@pytest.fixture(scope="module")
def variables_for(tmp_path_factory):
    """Give the variables that make a server run a commit's source, which is unpacked once."""

    @cache
    def of(commit):
        folder, root = tmp_path_factory.mktemp(commit), Path(__file__).parents[2]
        source = subprocess.check_output(["git", "archive", commit], cwd=root)
        with tarfile.open(fileobj=io.BytesIO(source)) as archive:
            archive.extractall(folder)
        return {"PYTHONPATH": str(folder / "app"), "NUMBA_CACHE_DIR": str(folder / "kernels")}

    return of


@pytest.fixture(
    scope="module",
    params=[
        pytest.param((FIRST, {}), id="first"),
        pytest.param((SECOND, {}), id="second"),
        pytest.param((SECOND, {"model_dir": MODELS}), id="second+networks", marks=needs_networks),
    ],
)
def released(request, variables_for, tmp_path_factory):
    commit, mode = request.param
    folder = tmp_path_factory.mktemp("released")
    server = Server(folder, api_key="key", **mode)
    server.env |= variables_for(commit)
    try:
        api = server.start().api
        line = [sys.executable, "-c", "import anylight; print(anylight.__file__)"]
        source = subprocess.check_output(line, env=server.env, text=True)
        assert source.startswith(server.env["PYTHONPATH"])
        for name, files in PEOPLE.items():
            assert api.enrol(name, *files)["refused"] == []
        api.create("parts")
        api.enrol_head("part", 3, collection="parts")
        if commit != FIRST:
            json_of(api.patch("/people/crops", json={"metadata": METADATA}))
            json_of(api.post("/people", json={"name": "no photos"}), 201)
        json_of(api.post("/train"))
        assert server.command("export", folder / "all.zip").returncode == 0
        listed = listing(api)
    finally:
        server.stop()
    return Written(commit, mode, server.data_dir, folder / "all.zip", listed)


def assert_whole(api, released):
    now = listing(api)
    if released.commit == FIRST:
        assert all(person.pop("metadata") == {} for page in now for person in page["people"])
    assert now == released.listed
    assert {name: api.recognise(probe)["person"] for name, probe in PROBES.items()} == {
        name: name for name in PROBES
    }
    assert api.recognise(crop_png(3, 30, 10), collection="parts")["person"] == "part"
    assert api.recognise(portrait_png(9))["person"] is None


@pytest.mark.parametrize("mode", MODES)
def test_its_database(released, start_server, tmp_path, mode):
    server = start_server(data_dir=copytree(released.data_dir, tmp_path / "data"), **mode)
    if (released.commit, released.mode) == (SECOND, mode):
        assert "Rebuilding" not in server.log
        assert server.api.recognise(PROBES["portraits"], method="svm")["person"] == "portraits"
    else:
        people = sum(len(page["people"]) for page in released.listed)
        assert f"{people} of {people} people" in server.log
    assert_whole(server.api, released)


@pytest.mark.parametrize("mode", MODES)
def test_its_export(released, start_server, mode):
    server = start_server(**mode)
    done = server.command("import", released.export)
    assert done.returncode == 0, done.stderr
    assert_whole(server.api, released)


@pytest.mark.parametrize("mode", MODES)
def test_the_face_that_was_picked_survives_an_export_and_a_rebuild(start_server, tmp_path, mode):
    source, target = start_server(**mode), start_server()
    [image] = source.api.enrol(
        "second", side_by_side_png(portrait_png(0), portrait_png(1)), face=1
    )["images"]
    taken = int(image["box"]["x"] > 384)
    assert source.command("export", tmp_path / "all.zip").returncode == 0
    assert target.command("import", tmp_path / "all.zip").returncode == 0
    target.stop()
    rebuilt = start_server(data_dir=target.data_dir, **mode)
    names = [
        rebuilt.api.recognise(portrait_png(seed, 20, 10))["person"] for seed in (taken, 1 - taken)
    ]
    assert names == ["second", None]
