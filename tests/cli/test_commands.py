"""The commands that call a server, against a real one."""

import json
import os
import shlex
import socket
import subprocess
import sys
from contextlib import suppress

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from anylight.cli import app
from anylight.imaging.views import png
from tests.data import crop_png
from tests.parts import marked
from tests.pictures import pixels_of
from tests.servers import COMMAND

WALL = png(np.indices((120, 400))[0])


def anylight(*arguments, exits=0):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == exits, result.output
    return result


@pytest.fixture(autouse=True)
def _in_a_folder_by_the_server(tmp_path, monkeypatch, server):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ANYLIGHT_URL", server.url)
    monkeypatch.setenv("ANYLIGHT_DATA_DIR", str(server.data_dir))
    monkeypatch.delenv("ANYLIGHT_API_KEY", raising=False)


@pytest.fixture
def run(collection):
    return lambda *arguments, **options: anylight(*arguments, "-c", collection, **options)


@pytest.fixture
def write(tmp_path):
    def write(files):
        for name, data in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(data)

    return write


@pytest.fixture
def _probes(api, write):
    api.enrol_head("ada", 5)
    api.enrol_head("[bold]ben", 7)
    write({"ada.png": crop_png(5, 40), "ben.png": crop_png(7, -40), "new.png": crop_png(8)})


def photo_counts(api):
    return {it["name"]: len(it["images"]) for it in api.get("/people").json()["people"]}


def test_enroll_skips_clutter_and_is_safe_to_run_again(run, write, api):
    write({"staff/Ada L/1.png": crop_png(5), "staff/Ada L/no ending": crop_png(5, 20)})
    write({"staff/佐藤/1.JPG": crop_png(7)})
    clutter = [".DS_Store", "Ada L/._1.png", "Ada L/Thumbs.db", "__MACOSX/x/1.png", "notes.txt"]
    write({f"staff/{name}": b"\0" for name in clutter})
    first = run("enroll", "staff")
    assert first.stdout.endswith("3 photos added, 5 skipped as clutter.\n")
    assert "Ada L, 佐藤: Three or more photos" in first.stdout
    assert first.stderr == ""
    assert "0 photos added, 3 already there" in run("enroll", "staff").stdout
    assert photo_counts(api) == {"Ada L": 2, "佐藤": 1}


def test_enroll_names_each_file_it_does_not_take_and_goes_on(run, write, api, tmp_path):
    write({"p/ada/1.png": crop_png(5), "p/ada/2.png": b"", "p/ada/old/1.png": crop_png(5, 20)})
    write({"p/ben/1.png": b"words", "p/loose.png": crop_png(7), f"p/{'x' * 201}/1.png": WALL})
    write({"p/zoe/1.png": crop_png(2)})
    (tmp_path / "p/empty").mkdir()
    (tmp_path / "p/zoe/gone.png").symlink_to("nowhere")
    faults = run("enroll", "p", exits=1).stderr.splitlines()
    assert sorted(line.partition(":")[0] for line in faults) == [
        *(f"Left out p/{name}" for name in ("ada/old", "empty", "loose.png", "zoe/gone.png")),
        *(f"Refused p/{name}" for name in ("ada/2.png", "ben/1.png", f"{'x' * 201}/1.png")),
    ]
    assert photo_counts(api) == {"ada": 1, "zoe": 1}


def test_enroll_takes_one_person_and_tells_files_of_one_name_apart(run, write, api, tmp_path):
    write({"me/a/1.png": crop_png(5), "me/b/1.png": b"words", "me/c/1.png": crop_png(5, 20)})
    (tmp_path / "me/c/loop").symlink_to(tmp_path / "me")
    result = run("enroll", "--person", "ada", "--recursive", "me", exits=1)
    assert result.stderr.startswith("Refused me/b/1.png: The file is not an image")
    assert photo_counts(api) == {"ada": 2}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such names")
def test_enroll_copes_with_names_that_are_not_text(run, write, api):
    latin = os.fsdecode(b"Zo\xeb")
    write({f"p/ada/{latin}\x1b[2J.png": crop_png(5), f"p/{latin}/\x1b[2J.png": crop_png(7)})
    result = run("enroll", "p", exits=1)
    assert "not UTF-8" in result.stderr
    assert "\\x1b[2J" in result.stderr
    assert photo_counts(api) == {"ada": 1}


def test_enroll_with_nobody_to_enrol_says_what_to_give(run, write):
    write({"ada/1.png": crop_png(5)})
    assert "--person" in run("enroll", "ada", exits=2).stderr
    assert "--person" in run("enroll", "ada/1.png", exits=2).stderr


def test_enroll_creates_its_collection_and_suggests_whole_framing(write, collection):
    write({"things/wall/1.png": WALL})
    result = anylight("enroll", "things", "-c", new := f"{collection}-new", exits=1)
    assert f"Created the collection '{new}', with face framing" in result.stdout
    assert "--framing whole" in result.stderr
    assert "1 photo added" in anylight("enroll", "things", "-c", new, "--framing", "whole").stdout


def test_a_server_with_a_key_and_low_limits(start_server, write, monkeypatch):
    server = start_server(api_key="full", door_key="door", max_files=2, max_body_bytes=200_000)
    monkeypatch.setenv("ANYLIGHT_URL", server.url)
    write({f"p/ada/{n}.png": crop_png(5, 5 * n) for n in range(5)})
    write({"p/ada/huge.png": bytes(20_000_000)})
    assert "Set ANYLIGHT_API_KEY" in anylight("people", exits=4).stderr

    monkeypatch.setenv("ANYLIGHT_API_KEY", "full")
    result = anylight("enroll", "p", "--framing", "whole", exits=1)
    assert result.stderr.startswith("Refused p/ada/huge.png: The request is larger")
    assert photo_counts(server.api) == {"ada": 5}

    monkeypatch.setenv("ANYLIGHT_API_KEY", "door")
    assert anylight("recognize", "p/ada/1.png").stdout.splitlines()[1].split()[1] == "ada"
    assert "door key" in anylight("people", exits=4).stderr


@pytest.mark.usefixtures("_probes")
def test_recognize_exits_with_0_only_when_everyone_is_named(run, write):
    rows = [line.split() for line in run("recognize", "ada.png", "ben.png").stdout.splitlines()]
    assert [row[:2] for row in rows[1:]] == [["ada.png", "ada"], ["ben.png", "[bold]ben"]]
    assert rows[1][3] == "168x192+0+0"
    assert "unknown" in run("recognize", "ada.png", "new.png", exits=5).stdout
    run("recognize", "new.png", "--min-confidence", 0)
    write({"bad.png": b"words"})
    result = run("recognize", ".", exits=1)
    assert len(result.stdout.splitlines()) == 4
    assert result.stderr.startswith("bad.png: The file is not an image")


def test_recognize_does_not_pass_a_picture_with_no_face(run, write, api, collection):
    api.create(collection, "face")
    write({"wall.png": WALL})
    assert run("recognize", "wall.png", exits=5).stdout.endswith("no face\n")


@pytest.mark.usefixtures("_probes")
def test_recognize_prints_the_servers_json(run, write, api):
    write({"bad.png": b""})
    options = ("--json", "--method", "pa_ransac", "--top-k", 1)
    good, bad = json.loads(run("recognize", "ada.png", "bad.png", *options, exits=1).stdout)
    reply = api.upload("/recognize", crop_png(5, 40), method="pa_ransac", top_k=1).json()
    assert good == {"file": "ada.png", **reply}
    assert (bad["file"], "empty" in bad["error"]) == ("bad.png", True)


@pytest.mark.usefixtures("_probes")
def test_train_makes_svm_usable(run):
    assert "anylight train" in run("recognize", "ada.png", "-m", "svm", exits=1).stderr
    assert "was trained" in run("train").stdout
    assert "needs no training: 2 people, 10 photos" in run("train").stdout
    run("recognize", "ada.png", "-m", "svm")


@pytest.mark.usefixtures("_probes")
def test_clean_writes_a_view_and_never_over_its_input(run, tmp_path):
    assert run("clean", "ada.png", "-o", "panel.png").stdout.startswith("ada: ")
    run("clean", "ada.png", "-o", "mask.png", "--view", "noise_mask", "--person", "[bold]ben")
    assert run("clean", "new.png", "-o", "other.png", exits=5).stdout.startswith("unknown")
    assert Image.open("mask.png").size == (168, 192)
    assert Image.open("panel.png").width >= 4 * 168

    run("clean", "ada.png", "-o", tmp_path / "ada.png", exits=2)
    run("clean", "ada.png", "-o", "panel.jpg", exits=2)
    assert (tmp_path / "ada.png").read_bytes() == crop_png(5, 40)
    assert run("clean", "ada.png", "-o", "no/p.png", exits=1).stderr.startswith("no/p.png: ")
    assert "anylight people" in run("clean", "ada.png", "-o", "p.png", "-p", "x", exits=1).stderr


@pytest.mark.usefixtures("_probes")
def test_clean_lists_the_regions_and_calls_the_server_once(run, write, server):
    def calls():
        return sum(
            n for name, n in server.metrics().items() if "/clean" in name and "total" in name
        )

    write({"spot.png": png(marked(pixels_of(crop_png(5)), np.s_[100:108, 30:40], 0.1))})
    before = calls()
    lines = run("clean", "spot.png", "-o", "panel.png").stdout.splitlines()
    assert calls() == before + 1
    assert "in 1 region." in lines[0]
    assert lines[2].split() == ["30", "100", "10", "8", "80"]
    reply = json.loads(run("clean", "spot.png", "-o", "p.png", "--threshold", 2, "--json").stdout)
    assert (reply["person"], reply["regions"], "cleaned" in reply) == ("ada", [], False)


@pytest.mark.usefixtures("_probes")
def test_people_lists_and_searches(run):
    rows = [line.split()[:2] for line in run("people").stdout.splitlines()]
    assert sorted(rows) == [["Name", "Photos"], ["[bold]ben", "5"], ["ada", "5"]]
    assert [it["name"] for it in json.loads(run("people", "AD", "--json").stdout)] == ["ada"]
    assert run("people", "zoe").stdout == ""
    assert "no collection 'typo'" in anylight("people", "-c", "typo", exits=1).stderr


def test_demo_leaves_probes_that_show_whom_they_are_named_for():
    suggested = anylight("demo", "my probes").stdout.splitlines()[-1]
    assert "ada" in anylight(*shlex.split(suggested)[1:]).stdout
    result = anylight("recognize", "my probes", "-c", "demo", "--json", exits=5)
    named = {it["file"]: it["faces"][0]["person"] for it in json.loads(result.stdout)}
    assert list(named.values()) == ["ada", "ben", "cleo", None], named


@pytest.mark.parametrize(
    "line",
    ["enroll -p a a.png", "recognize a.png", "clean a.png -o b.png", "train", "people", "demo"],
)
def test_a_server_that_is_not_there_is_one_line(line, write):
    write({"a.png": crop_png(5)})
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        [message] = anylight(*line.split(), "--url", url, exits=3).output.splitlines()
    assert message.startswith(f"No server answers at {url}")


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_enroll_shows_progress_on_a_terminal(write, collection):
    write({"p/ada/1.png": crop_png(5), "p/ben/1.png": crop_png(7)})
    screen, terminal = os.openpty()
    line, env = [*COMMAND, "enroll", "p", "-c", collection], os.environ | {"TERM": "xterm"}
    shown = b""
    with subprocess.Popen(line, stderr=terminal, env=env), os.fdopen(screen, "rb", 0) as output:
        os.close(terminal)
        with suppress(OSError):
            while chunk := output.read(4096):
                shown += chunk
    assert b"Enrolling" in shown
    assert b"2/2" in shown


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [(["--help"], {"numpy", "httpx2", "pydantic", "rich"}), (["people"], {"numpy", "fastapi"})],
)
def test_commands_load_only_what_they_need(arguments, unwanted):
    line = [sys.executable, "-X", "importtime", "-m", "anylight", *arguments]
    imports = subprocess.run(line, capture_output=True, text=True, check=True).stderr
    loaded = {row.rpartition("|")[2].strip() for row in imports.splitlines()}
    assert "typer" in loaded
    assert not loaded & unwanted
