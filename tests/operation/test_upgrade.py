"""What the released version itself wrote opens whole, with and without the networks."""

import io
import subprocess
import tarfile
from pathlib import Path
from shutil import copytree

import pytest

from tests.data import MODELS, crop_png, needs_networks, portrait_png
from tests.pictures import side_by_side_png
from tests.servers import Server, json_of

pytestmark = pytest.mark.slow

RELEASED = "2bd6b02"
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


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """Its data directory, its export and what it listed."""
    folder = tmp_path_factory.mktemp("released")
    source = subprocess.run(
        ["git", "archive", RELEASED], cwd=Path(__file__).parents[2], capture_output=True, check=True
    )
    with tarfile.open(fileobj=io.BytesIO(source.stdout)) as archive:
        archive.extractall(folder / "source", filter="data")
    server = Server(folder, api_key="key")
    server.env |= {
        "PYTHONPATH": str(folder / "source" / "app"),
        "NUMBA_CACHE_DIR": str(folder / "kernels"),
    }
    try:
        api = server.start().api
        assert "networks" not in json_of(api.get("/health"))
        for name, files in PEOPLE.items():
            assert api.enrol(name, *files)["refused"] == []
        api.create("parts")
        api.enrol_head("part", 3, collection="parts")
        assert server.command("export", folder / "all.zip").returncode == 0
        listed = listing(api)
    finally:
        server.stop()
    return server.data_dir, folder / "all.zip", listed


def assert_whole(api, listed):
    now = listing(api)
    assert all(person.pop("metadata") == {} for page in now for person in page["people"])
    assert now == listed
    assert {name: api.recognise(probe)["person"] for name, probe in PROBES.items()} == {
        name: name for name in PROBES
    }
    assert api.recognise(crop_png(3, 30, 10), collection="parts")["person"] == "part"
    assert api.recognise(portrait_png(9))["person"] is None


@pytest.mark.parametrize("mode", MODES)
def test_its_database(released, start_server, tmp_path, mode):
    data_dir, _, listed = released
    server = start_server(data_dir=copytree(data_dir, tmp_path / "data"), **mode)
    assert "4 of 4" in server.log
    assert_whole(server.api, listed)


@pytest.mark.parametrize("mode", MODES)
def test_its_export(released, start_server, mode):
    _, export, listed = released
    server = start_server(**mode)
    done = server.command("import", export)
    assert done.returncode == 0, done.stderr
    assert_whole(server.api, listed)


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
