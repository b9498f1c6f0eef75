"""Set up `.venv` with the right Python and the locked dependencies, then run Anylight in it.

    python3 scripts/run.py serve        or any other `anylight` command
    python3 scripts/run.py test         with any options for pytest
    python3 scripts/run.py benchmark    see docs/measuring.md
    python3 scripts/run.py install      only installs, with every extra

This file needs nothing but a Python, which may be of another version than `.python-version` names.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[1]
PROJECT, LOCK, VENV = ROOT / "pyproject.toml", ROOT / "requirements.lock", ROOT / ".venv"
VERSION = (ROOT / ".python-version").read_text("utf-8").strip()
IN_A_VENV = "Scripts/python.exe" if os.name == "nt" else "bin/python"
PYTHON = VENV / IN_A_VENV
LINKS = os.name != "nt"

TOOLS = {"test": "pytest", "benchmark": "scripts.benchmark"}


def extras_for(command: str) -> list[str]:
    """Each is large, and so waits until something needs it."""
    needed = {
        "plot": command == "evaluate",
        "postgres": "ANYLIGHT_DATABASE_URL" in map(str.upper, os.environ),
        "watch": command == "watch",
    }
    return [extra for extra in needed if needed[extra] or command in (*TOOLS, "install")]


def step(*line: str | Path) -> None:
    if subprocess.run(line, cwd=ROOT, stdout=subprocess.DEVNULL).returncode:
        sys.exit("The installation failed. The cause is above.")


def pip_install(python: Path, *packages: str) -> None:
    """Install with pip and not uv, because pip follows the user's settings for a mirror."""
    # Most modules are never imported, and their bytecode would take 60 MB.
    options = "--quiet", "--disable-pip-version-check", "--no-compile", "--constraint", LOCK.name
    step(python, "-m", "pip", "install", *options, *packages)


def is_on_version(python: Path) -> bool:
    """Ask it, since a venv's Python is a link to one that may have been upgraded or removed."""
    if not python.exists():
        return False
    answer = subprocess.run([python, "--version"], capture_output=True, text=True)
    return answer.stdout.startswith(f"Python {VERSION}.")


def make_venv() -> None:
    """Have uv find or fetch that Python. An old `.venv` is kept until it has succeeded."""
    if is_on_version(Path(sys.executable)):
        venv.create(VENV.resolve(), clear=True, symlinks=LINKS)
        return
    with TemporaryDirectory() as folder:
        helper, trial = Path(folder, "helper"), Path(folder, "trial")
        venv.create(helper, with_pip=True, symlinks=LINKS)
        pip_install(helper / IN_A_VENV, "uv")
        options = "--quiet", "--no-cache", "--python", f"cpython@{VERSION}"
        uv_venv: list[str | Path] = [helper / IN_A_VENV, "-m", "uv", "venv", *options]
        if subprocess.run([*uv_venv, trial], cwd=ROOT).returncode:
            sys.exit(
                f"Python {VERSION} could not be found or fetched, so install it from python.org "
                f"or your system's packages, and run this script with python{VERSION}."
            )
        # Without --force, uv refuses to clear a .venv that was left half made.
        step(*uv_venv, "--clear", "--force", VENV)


def install(extras: list[str], with_tools: bool) -> None:
    """Install, unless that was done since the dependencies changed or the folder moved."""
    wanted = f"{ROOT}\n".encode(errors="replace") + PROJECT.read_bytes() + LOCK.read_bytes()
    parts = ["anylight", *extras, *["tools"] * with_tools]
    receipts = [VENV / f"{part}.installed" for part in parts]
    on_version = is_on_version(PYTHON)
    if on_version and all(one.exists() and one.read_bytes() == wanted for one in receipts):
        return
    print(f"Installing into {VENV}. The first time takes a minute or two.", file=sys.stderr)
    if not on_version:
        make_venv()
    # A venv may lack pip, whether this script or the user made it.
    step(PYTHON, "-m", "ensurepip", "--default-pip")
    package = f".[{','.join(extras)}]" if extras else "."
    pip_install(PYTHON, "--editable", package, *["--group=dev"] * with_tools)
    if with_tools:
        pip_install(PYTHON, "--no-deps", "--group=sdk")
    step(PYTHON, ROOT / "scripts/compile_kernels.py")
    for receipt in receipts:
        receipt.write_bytes(wanted)


def main(command: str = "--help", *options: str) -> None:
    install(extras_for(command), with_tools=command in TOOLS)
    if command == "install":
        print(f"The anylight command, and a Python that has its client, are in {PYTHON.parent}.")
        return
    if command in TOOLS:
        os.chdir(ROOT)
    module = [TOOLS[command]] if command in TOOLS else ["anylight", command]
    line = [str(PYTHON), "-m", *module, *options]
    if os.name == "nt":  # which has no true exec
        sys.exit(subprocess.run(line).returncode)
    os.execv(PYTHON, line)


if __name__ == "__main__":
    main(*sys.argv[1:])
