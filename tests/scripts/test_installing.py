"""Each way of installing, in an environment of its own, run away from the checkout."""

import os
import re
import shutil
import subprocess
import sys
import venv
from pathlib import Path
from zipfile import ZipFile

import pytest
from uv import find_uv_bin

from tests import servers
from tests.servers import json_of

ROOT = Path(__file__).parents[2]
LOCK = ROOT / "requirements.lock"
VERSION = (ROOT / ".python-version").read_text("utf-8").strip()
NOT_SOURCE = shutil.ignore_patterns(
    ".git", ".venv", "node_modules", ".benchmark", ".*_cache", "__pycache__"
)


def run(*line, **options):
    done = subprocess.run(list(map(str, line)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """A copy of the tree, in a folder whose name is awkward. The test runs beside it."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    return shutil.copytree(ROOT, tmp_path / "my façades", ignore=NOT_SOURCE)


@pytest.fixture
def try_out(start_server, monkeypatch):
    """Serve with the command given, and do what a newcomer would."""

    def with_command(*command):
        monkeypatch.setattr(servers, "COMMAND", list(map(str, command)))
        server = start_server()
        demo = server.command("demo", "--url", server.url)
        assert demo.returncode == 0, demo.stderr
        api, query = server.api, {"collection": "demo"}
        probe = Path("demo/ada-side-light.png").read_bytes()
        for method in "relit", "pa_ransac", "svm":
            assert api.recognise(probe, method=method, explain=True, **query)["person"] == "ada"
        assert api.recognise(Path("demo/stranger.png").read_bytes(), **query)["person"] is None
        assert json_of(api.upload("/clean", probe, **query))["person"] == "ada"
        for page in "/", "/docs":
            assets = re.findall(r'(?:src|href)="([^"#]+\.(?:js|css))"', api.get(page).text)
            assert assets
            assert all(api.get(asset).is_success for asset in assets), assets

    return with_command


def wheel_of(checkout, pip):
    run(pip, "wheel", "--no-deps", checkout)
    [wheel] = Path.cwd().glob("anylight-*.whl")
    sources = {
        "anylight": checkout / "app/anylight",
        "anylight/migrations": checkout / "migrations",
    }
    wanted = {
        f"{place}/{path.relative_to(folder).as_posix()}"
        for place, folder in sources.items()
        for path in folder.rglob("*")
        if path.is_file()
    }
    assert "anylight/matching/reference.bin" in wanted
    with ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == wanted
    return wheel


def git_url_of(checkout, _pip):
    author = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
    for step in ["init"], ["add", "--all"], [*author, "commit", "--no-gpg-sign", "-m", "All"]:
        run("git", *step, cwd=checkout)
    return f"git+{checkout.as_uri()}"


@pytest.mark.slow
@pytest.mark.parametrize("package_of", [wheel_of, git_url_of])
def test_an_installed_package_needs_no_checkout(checkout, try_out, package_of):
    venv.create(environment := Path.cwd() / "environment", with_pip=True)
    pip = environment / "bin/pip"
    run(pip, "install", package_of(checkout, pip))
    shutil.rmtree(checkout)
    try_out(environment / "bin/anylight")
    run(environment / "bin/python", "-c", "import anylight.papers")
    for extra, *words in ("watch", "watch", "0"), ("plot", "evaluate", ".", "--plot=a.png"):
        done = subprocess.run(
            [environment / "bin/anylight", *words], capture_output=True, text=True
        )
        assert (done.returncode, f"pip install '.[{extra}]'" in done.stderr) == (1, True)


def test_the_right_python_rebuilds_a_linked_venv_where_it_lies(checkout, tmp_path):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    (elsewhere / "left-over").touch()
    (checkout / ".venv").symlink_to(elsewhere)
    run(sys.executable, "-c", "import run; run.make_venv()", cwd=checkout / "scripts")
    assert run(elsewhere / "bin/python", "--version").stdout.startswith(f"Python {VERSION}.")
    assert not (elsewhere / "left-over").exists()


@pytest.fixture
def older_python():
    """A Python that is too old for the project, and enough for the script that installs it."""
    line = [find_uv_bin(), "python", "find", "--system", "--no-project", f">=3.11,<{VERSION}"]
    found = subprocess.run(line, capture_output=True, text=True)
    if found.returncode and not os.environ.get("CI"):
        pytest.skip(f"needs a Python older than {VERSION}")
    assert found.returncode == 0, found.stderr
    # What was found may be a version manager's shim.
    return Path(run(found.stdout.strip(), "-c", "import sys; print(sys.executable)").stdout.strip())


@pytest.fixture
def programs(older_python, checkout, tmp_path, monkeypatch):
    """The only folder on PATH. It has that Python as `python3`, which has made a `.venv` too."""
    (folder := tmp_path / "bin").mkdir()
    (folder / "python3").symlink_to(older_python)
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.setenv("UV_PYTHON_INSTALL_DIR", str(tmp_path / "fetched"))
    monkeypatch.setenv("UV_PYTHON_DOWNLOADS", "never")
    run("python3", "-m", "venv", "--without-pip", checkout / ".venv")
    (checkout / ".venv/left-over").touch()
    return folder


@pytest.mark.slow
@pytest.mark.usefixtures("programs")
def test_if_the_right_python_cannot_be_fetched_one_sentence_says_what_to_install(
    checkout, web, monkeypatch
):
    asked = []
    mirror = web(lambda request: asked.append(request.path) or request.send_error(404))
    monkeypatch.setenv("UV_PYTHON_INSTALL_MIRROR", mirror)
    monkeypatch.delenv("UV_PYTHON_DOWNLOADS")
    line = ["python3", checkout / "scripts/run.py", "serve"]
    done = subprocess.run(line, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "")
    assert "Traceback" not in done.stderr
    assert done.stderr.splitlines()[-1].startswith(f"Python {VERSION} could not be found")
    assert f"/cpython-{VERSION}." in asked[0]
    assert (checkout / ".venv/left-over").exists()


@pytest.mark.slow
def test_the_readme_commands_install_once_from_the_lock_and_leave_nothing_to_compile(
    programs, checkout, try_out
):
    (programs / f"python{VERSION}").symlink_to(Path(sys.executable).resolve())
    (checkout / ".venv/pyvenv.cfg").unlink()  # An interrupted removal can leave it so.
    command, installed = ("python3", checkout / "scripts/run.py"), checkout / ".venv/bin"
    assert "Installing" in run(*command, "--help").stderr
    assert "Installing" not in run(*command, "--help").stderr
    assert run(installed / "python", "--version").stdout.startswith(f"Python {VERSION}.")
    assert not (checkout / ".venv/left-over").exists()

    kernels = set(checkout.glob("app/**/*.nbc"))
    assert kernels
    try_out(*command)
    assert set(checkout.glob("app/**/*.nbc")) == kernels

    run(*command, "install")
    run(installed / "anylight", "--help")
    run(installed / "python", "-c", "import anylight.client, av, matplotlib, psycopg")
    frozen = run(installed / "pip", "freeze", "--exclude-editable").stdout
    locked = {line.partition(" ;")[0] for line in LOCK.read_text("utf-8").splitlines()}
    assert set(frozen.lower().replace("_", "-").split()) <= locked
