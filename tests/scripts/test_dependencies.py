"""The project's files agree on which Python and which libraries it needs."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from itertools import chain
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
LOCK = (ROOT / "requirements.lock").read_text("utf-8")
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
PROJECT = PYPROJECT["project"]


def dependencies():
    extras = PROJECT["optional-dependencies"].values()
    return list(map(Requirement, chain(PROJECT["dependencies"], *extras)))


def pins():
    return dict(re.findall(r"^([\w-]+)==(\S+)", LOCK, re.MULTILINE))


def test_every_file_names_the_same_python():
    version = (ROOT / ".python-version").read_text("utf-8").strip()
    assert re.fullmatch(r"3\.\d+", version)
    assert PROJECT["requires-python"] == f">={version}"
    assert f"--python-version {version} " in LOCK
    assert f"BASE=python:{version}-slim\n" in (ROOT / "Dockerfile").read_text("utf-8")


def test_the_locks_name_no_host():
    assert not re.search(r"://|^\s*-", LOCK, re.MULTILINE)
    assert '"resolved"' not in (ROOT / "package-lock.json").read_text("utf-8")


def test_the_lock_pins_every_tool():
    for need in map(Requirement, PYPROJECT["dependency-groups"]["dev"]):
        assert pins()[need.name] in need.specifier, need


def test_each_lower_bound_is_the_locked_version_so_that_the_oldest_allowed_is_tested():
    for need in dependencies():
        assert str(need.specifier) == f">={pins()[need.name]}", need


def imported_by(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_all_that_the_package_imports_is_declared():
    declared = {need.name for need in dependencies()}
    files = [*ROOT.glob("app/**/*.py"), *ROOT.glob("migrations/**/*.py")]
    modules = {module for file in files for module in imported_by(file)}
    providers = packages_distributions()
    assert "numpy" in modules
    for module in modules - sys.stdlib_module_names - {"anylight"}:
        assert declared & set(map(canonicalize_name, providers.get(module, [module]))), module
