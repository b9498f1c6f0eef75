"""The manual's examples, run in order in an empty folder against a new server.

A `sh` block runs if it calls the server. A `json` block right after one shows part of what its last
command printed. Every `python` block runs.
"""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.servers import COMMAND, PATIENCE

ROOT = Path(__file__).parents[1]

_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
_NOT_RUN = re.compile(
    r"anylight (serve|evaluate|test|benchmark|install)\b|(git|cd|docker|pip|source) "
)
_ADDRESS = re.compile(r"(localhost|127\.0\.0\.1):8000")
_LINK = re.compile(r"\]\(([^#)]*)#?([^)]*)\)")
_UNKNOWN_FACE = 5


@pytest.mark.parametrize("page", ["README.md", "docs/cli.md", "docs/api.md"])
def test_the_examples_do_what_they_show(page, start_server, tmp_path):
    server = start_server()
    text = _ADDRESS.sub(server.url.removeprefix("http://"), (ROOT / page).read_text("utf-8"))
    env = server.env | {"ANYLIGHT_URL": server.url, "no_proxy": "*"}

    def run(*line, allowed=(0,)):
        done = subprocess.run(
            line, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=PATIENCE
        )
        assert done.returncode in allowed, f"{line[-1]}\n{done.stdout}{done.stderr}"
        return done.stdout

    prelude = (
        f'set -eo pipefail; anylight() {{ {shlex.join(COMMAND)} "$@"; }}\n'
        'curl() { command curl --silent --show-error --fail-with-body "$@"; }\n'
    )
    ran, printed = set(), None
    for language, block in _BLOCK.findall(text):
        before, printed = printed, None
        if language == "sh" and (commands := _commands_in(block)):
            for command in commands:
                if command.startswith("KEY="):  # A terminal would remember it.
                    env["KEY"] = run("bash", "-c", f'{prelude}{command}; printf %s "$KEY"')
                    continue
                assert "curl " not in command or server.url.removeprefix("http://") in command
                printed = run("bash", "-c", prelude + command, allowed=(0, _UNKNOWN_FACE))
        elif language == "json" and before is not None:
            assert shows(json.loads(block), json.loads(before)), f"It printed {before}"
        elif language == "python":
            run(sys.executable, "-c", block)
        else:
            continue
        ran.add(language)
    assert {"sh", "json"} <= ran


def test_every_link_leads_to_a_page_and_a_heading():
    pages = [ROOT / "README.md", ROOT / "CHANGELOG.md", *ROOT.glob("docs/*.md")]
    links = [(page, link) for page in pages for link in _LINK.findall(page.read_text("utf-8"))]
    assert len(links) > 20
    for page, (file, anchor) in links:
        target = page.parent / file if file else page
        assert target.exists(), (page.name, file)
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            anchors = [re.sub(r"[^\w -]", "", one).replace(" ", "-") for one in headings]
            assert anchor in anchors, (page.name, file, anchor)


def _commands_in(block):
    lines = block.replace("python3 scripts/run.py", "anylight").replace("\\\n", "").splitlines()
    commands = [line for line in lines if line.strip() and not _NOT_RUN.match(line)]
    calls_the_server = any(line.startswith(("curl ", "anylight ")) for line in commands)
    return [line for line in commands if calls_the_server and not line.startswith("#")]


def shows(example, real, key=None):
    """An example may leave out keys and the end of a list, and round what was measured."""
    match example, real:
        case dict(), dict():
            return all(name in real and shows(it, real[name], name) for name, it in example.items())
        case list(), list():
            fits = 0 < len(example) <= len(real) or example == real
            return fits and all(map(shows, example, real, strict=False))
        case float(), float() | int():
            return example == pytest.approx(real, rel=0.05, abs=0.02)
        case int(), int() if key in ("x", "y", "width", "height"):
            return abs(example - real) <= 3
    return example == real


@pytest.mark.parametrize(
    ("example", "right"),
    [
        ({"faces": [{"person": "ben", "confidence": 0.99, "x": 101}]}, True),
        ({"faces": [{"person": "ada"}]}, False),
        ({"faces": [{"name": "ben"}]}, False),
        ({"faces": [{"confidence": 0.9}]}, False),
        ({"faces": [{"x": 110}]}, False),
        ({"faces": [{}, {}, {}]}, False),
        ({"faces": []}, False),
    ],
)
def test_a_wrong_example_is_told_from_a_rounded_one(example, right):
    real = {"method": "relit", "faces": [{"person": "ben", "confidence": 0.9993, "x": 100}, {}]}
    assert shows(example, real) is right
