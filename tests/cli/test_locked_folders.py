"""A folder that the user may not open is called that, and not missing or a broken link."""

import os
import subprocess
import sys

import pytest

from tests.data import crop_png
from tests.servers import COMMAND, PATIENCE

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's permissions")

LISTED_ONLY, SHUT = 0o400, 0o000


@pytest.fixture
def anylight(server, tmp_path):
    """Run a command that permissions bind, which they do not by default for root."""
    bound = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] * (os.geteuid() == 0)

    def run(*arguments, status=1, **variables):
        env = server.env | {"ANYLIGHT_URL": server.url} | variables
        line = [*bound, *COMMAND, *arguments]
        done = subprocess.run(
            line, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=PATIENCE
        )
        assert done.returncode == status, done.stderr
        return done.stderr.splitlines()

    return run


@pytest.fixture
def lock(tmp_path):
    """Give ada and ben a photo each, and lock folders until the test ends."""
    for seed, name in enumerate(["people/ada", "people/ben", "vault/inner"]):
        (tmp_path / name).mkdir(parents=True)
        (tmp_path / name / "1.png").write_bytes(crop_png(seed))
    locked = []

    def with_mode(name, mode):
        locked.append(tmp_path / name)
        locked[-1].chmod(mode)

    yield with_mode
    for folder in locked:
        folder.chmod(0o700)


@pytest.mark.parametrize(("mode", "named"), [(LISTED_ONLY, "ada/1.png"), (SHUT, "ada")])
def test_enroll_names_the_cause_and_takes_the_rest(anylight, lock, api, collection, mode, named):
    lock("people/ada", mode)
    said = anylight("enroll", "people", "-c", collection)
    assert said == [f"Left out people/{named}: Permission denied."]
    assert api.names() == ["ben"]


def test_a_link_into_a_locked_folder_is_neither_broken_nor_clutter(
    anylight, lock, api, collection, tmp_path
):
    (tmp_path / "people/ada/0.png").symlink_to(tmp_path / "vault/inner/1.png")
    (tmp_path / "people/Cleo.md").symlink_to(tmp_path / "vault/inner")
    lock("vault", SHUT)
    said = anylight("enroll", "people", "-c", collection)
    names = "Cleo.md", "ada/0.png"
    assert said == [f"Left out people/{name}: Permission denied." for name in names]
    assert api.names() == ["ada", "ben"]


@pytest.mark.parametrize(
    ("folder", "mode", "options", "named"),
    [
        ("people/ada", LISTED_ONLY, [], "people/ada/1.png"),
        ("people/ada", SHUT, [], "people/ada"),
        ("vault", SHUT, ["--plot", "vault/inner/plot.png"], "vault/inner"),
    ],
)
def test_evaluate_names_the_cause(anylight, lock, folder, mode, options, named):
    lock(folder, mode)
    said = anylight("evaluate", "people", *options)
    assert said == [f"{named} cannot be read: Permission denied."]


@pytest.mark.parametrize(
    "command", ["enroll", "recognize", "clean", "compare people/ada/1.png", "evaluate"]
)
@pytest.mark.parametrize(
    ("path", "cause"),
    [("vault/inner", "cannot be read: Permission denied"), ("nothing", "does not exist")],
)
def test_an_argument_is_refused_for_its_true_cause(anylight, lock, command, path, cause):
    lock("vault", SHUT)
    assert anylight(*command.split(), path, status=2)[-1].endswith(f"'{path}' {cause}.")


def test_no_empty_database_takes_the_place_of_a_locked_one(anylight, lock, tmp_path):
    # The first release kept this data directory's database in vault/inner.
    data_dir = tmp_path / "vault%2Finner"
    lock("vault", SHUT)
    [said] = anylight("export", "all.zip", ANYLIGHT_DATA_DIR=str(data_dir))
    assert said.endswith(f"Cannot open {tmp_path}/vault/inner/anylight.db: Permission denied.")
    assert not data_dir.exists()
