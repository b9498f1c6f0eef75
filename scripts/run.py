"""Set up `.venv` with the locked dependencies, then run Anylight in it.

    python3 scripts/run.py serve        or any other `anylight` command
    python3 scripts/run.py test         with any options for pytest
    python3 scripts/run.py benchmark    see docs/measuring.md

This file needs nothing but Python.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(f"Anylight needs Python 3.11 or later, and this is {sys.version.split()[0]}.")

import tomllib

ROOT = Path(__file__).resolve().parents[1]
PROJECT, LOCK, VENV = ROOT / "pyproject.toml", ROOT / "requirements.lock", ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

TOOLS = {"test": "pytest", "benchmark": "scripts.benchmark"}


def extras_for(command: str) -> list[str]:
    """Each is large, and so waits until something needs it."""
    needed = {
        "plot": command == "evaluate",
        "postgres": "ANYLIGHT_DATABASE_URL" in map(str.upper, os.environ),
        "watch": command == "watch",
    }
    return [extra for extra in needed if needed[extra] or command in TOOLS]


def install(extras: list[str], with_tools: bool) -> None:
    """Install, unless that was done since the dependencies changed or the folder moved."""
    project = PROJECT.read_text("utf-8")
    wanted = f"{ROOT}\n{project}{LOCK.read_text('utf-8')}".encode(errors="replace")
    parts = ["anylight", *extras, *["tools"] * with_tools]
    receipts = [VENV / f"{part}.installed" for part in parts]
    if PYTHON.exists() and all(one.exists() and one.read_bytes() == wanted for one in receipts):
        return
    print(f"Installing into {VENV}. The first time takes a minute or two.", file=sys.stderr)
    if not (PYTHON.exists() and receipts[0].exists()):
        # If the Python that it was made from has gone, so has the use of its packages.
        venv.create(VENV, clear=receipts[0].exists(), with_pip=True, symlinks=os.name != "nt")
    groups = tomllib.loads(project)["dependency-groups"]
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    pip.append("--no-compile")  # Most modules are never imported, and would take 60 MB.
    locked = ["--constraint", LOCK.name, "--editable", f".[{','.join(extras)}]" if extras else "."]
    steps = [locked + groups["dev"], ["--no-deps", *groups["sdk"]]] if with_tools else [locked]
    for packages in steps:
        if subprocess.run([*pip, *packages], cwd=ROOT, stdout=sys.stderr).returncode:
            sys.exit("The installation failed. pip's message is above.")
    subprocess.run([PYTHON, ROOT / "scripts/compile_kernels.py"], check=True)
    for receipt in receipts:
        receipt.write_bytes(wanted)


def main(command: str = "--help", *options: str) -> None:
    install(extras_for(command), with_tools=command in TOOLS)
    if command in TOOLS:
        os.chdir(ROOT)
    module = [TOOLS[command]] if command in TOOLS else ["anylight", command]
    line = [str(PYTHON), "-m", *module, *options]
    if os.name == "nt":  # which has no true exec
        sys.exit(subprocess.run(line).returncode)
    os.execv(PYTHON, line)


if __name__ == "__main__":
    main(*sys.argv[1:])
