"""Each way of installing, in an environment of its own, run away from the checkout."""

import ast
import re
import shutil
import subprocess
import sys
import tomllib
import venv
from importlib.metadata import packages_distributions
from itertools import chain
from pathlib import Path
from zipfile import ZipFile

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests import servers
from tests.servers import json_of

ROOT = Path(__file__).parents[2]
LOCK = ROOT / "requirements.lock"
NOT_SOURCE = shutil.ignore_patterns(".git", ".venv", ".benchmark", ".*_cache", "__pycache__")


def run(*line, **options):
    done = subprocess.run(list(map(str, line)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def pins():
    lines = LOCK.read_text("utf-8").splitlines()
    return [Requirement(line) for line in lines if not line.startswith("#")]


def dependencies():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    return [*project["dependencies"], *chain(*project["optional-dependencies"].values())]


def test_the_lock_pins_every_dependency_and_names_no_host():
    assert not re.search(r"://|^\s*-", LOCK.read_text("utf-8"), re.MULTILINE)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    for need in map(Requirement, dependencies() + project["dependency-groups"]["dev"]):
        versions = [str(p.specifier).removeprefix("==") for p in pins() if p.name == need.name]
        assert versions, need
        assert all(version in need.specifier for version in versions), need


def imported_by(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_all_that_the_package_imports_is_declared_with_a_lower_bound():
    needs = map(Requirement, dependencies())
    bounded = {need.name: any(each.operator == ">=" for each in need.specifier) for need in needs}
    assert all(bounded.values()), bounded
    files = [*ROOT.glob("app/**/*.py"), *ROOT.glob("migrations/**/*.py")]
    modules = {module for file in files for module in imported_by(file)}
    providers = packages_distributions()
    assert "numpy" in modules
    for module in modules - sys.stdlib_module_names - {"anylight"}:
        assert bounded.keys() & set(map(canonicalize_name, providers.get(module, [module]))), module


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
    run(pip, "install", "--constraint", LOCK, package_of(checkout, pip))
    shutil.rmtree(checkout)
    try_out(environment / "bin/anylight")
    run(environment / "bin/python", "-c", "import anylight.papers")
    for extra, *words in ("watch", "watch", "0"), ("plot", "evaluate", ".", "--plot=a.png"):
        done = subprocess.run(
            [environment / "bin/anylight", *words], capture_output=True, text=True
        )
        assert (done.returncode, f"pip install '.[{extra}]'" in done.stderr) == (1, True)


@pytest.mark.slow
def test_the_readme_command_installs_once_from_the_lock_and_leaves_nothing_to_compile(
    checkout, try_out
):
    command = sys.executable, checkout / "scripts/run.py"
    assert "Installing" in run(*command, "--help").stderr
    assert "Installing" not in run(*command, "--help").stderr
    frozen = run(checkout / ".venv/bin/pip", "freeze", "--exclude-editable").stdout
    installed = set(frozen.lower().replace("_", "-").split())
    assert installed <= {f"{pin.name}{pin.specifier}" for pin in pins()}

    kernels = set(checkout.glob("app/**/*.nbc"))
    assert kernels
    try_out(*command)
    assert set(checkout.glob("app/**/*.nbc")) == kernels
