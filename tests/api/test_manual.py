"""The OpenAPI document is complete, and the server keeps to it."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from anylight.settings import Settings
from tests.servers import PATIENCE, json_of

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def operations(server):
    paths = json_of(server.api.get("/openapi.json"))["paths"]
    return {
        f"{method.upper()} {path}": operation
        for path, methods in paths.items()
        for method, operation in methods.items()
    }


def test_every_call_is_described_with_its_options_and_errors(operations):
    assert len(operations) > 15
    for call, operation in operations.items():
        assert operation["summary"], call
        assert operation["description"], call
        assert all(option["description"] for option in operation.get("parameters", [])), call
        errors = {status: reply for status, reply in operation["responses"].items() if status > "4"}
        assert ("401" in errors) == (call != "GET /health")
        for status, reply in errors.items():
            assert list(reply["content"]) == ["application/problem+json"], (call, status)
            assert reply["content"]["application/problem+json"]["example"]["status"] == int(status)


def test_the_key_is_declared_for_the_authorize_button(server):
    document = json_of(server.api.get("/openapi.json"))
    [[scheme]] = document["security"]
    assert document["components"]["securitySchemes"][scheme]["name"] == "X-API-Key"


def test_the_docs_list_every_call(operations):
    page = (ROOT / "docs/api.md").read_text("utf-8")
    assert [call for call in operations if f"`{call}`" not in page] == []


def test_the_docs_list_every_setting():
    page = (ROOT / "docs/deployment.md").read_text("utf-8")
    listed = re.findall(r"^\| `ANYLIGHT_(\w+)`", page, re.MULTILINE)
    assert sorted(listed) == sorted(name.upper() for name in Settings.model_fields)


@pytest.mark.slow
def test_generated_requests_get_no_500_and_only_the_replies_declared(
    start_server, database_url, tmp_path
):
    server = start_server(database_url=database_url)
    server.api.create("default")
    server.api.enrol_head("ada", 5)
    checks = "not_a_server_error,status_code_conformance,content_type_conformance"
    run = subprocess.run(
        [
            *(sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json"),
            *("--checks", f"{checks},response_schema_conformance", "--no-color"),
            *("--header", f"X-API-Key: {server.key}"),
            *("--seed", "1", "--max-examples", "25", "--phases", "examples,coverage,fuzzing"),
            *("--generation-database", "none", "--request-timeout", str(PATIENCE)),
        ],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout + run.stderr
    assert server.log.count('"message": "request"') > 500
