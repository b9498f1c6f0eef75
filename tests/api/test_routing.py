"""A route written in plain FastAPI gets the limits and the refusals with no more said."""

import asyncio
import tempfile
from types import SimpleNamespace
from typing import Annotated

import httpx2
import pytest
from fastapi import APIRouter, FastAPI, Form, UploadFile

from anylight.api.bodies import Budget
from anylight.api.problems import Problem
from anylight.api.routing import Route
from anylight.settings import Settings

LARGE = bytes(3 * 2**20)
router = APIRouter(route_class=Route)


@router.post("/frames")
async def frames(frame: list[UploadFile], camera: Annotated[str, Form()] = "", every: int = 1):
    return [camera, every, *[len(await each.read()) for each in frame]]


def post(path, **request):
    app, budget = FastAPI(), Budget(10**7)
    app.include_router(router)
    service = SimpleNamespace(
        context=SimpleNamespace(settings=Settings(max_files=2)), budget=budget
    )

    async def served(scope, receive, send):
        await app(scope | {"state": {"service": service}}, receive, send)

    async def call():
        async with httpx2.AsyncClient(transport=httpx2.ASGITransport(served)) as client:
            return await client.post(f"http://localhost{path}", **request)

    try:
        return asyncio.run(call()).json()
    finally:
        assert budget.free == 10**7


def test_a_large_upload_stays_off_the_disk(monkeypatch):
    monkeypatch.delattr(tempfile.SpooledTemporaryFile, "rollover")
    reply = post("/frames?every=2", data={"camera": "hall"}, files=[("frame", LARGE)] * 2)
    assert reply == ["hall", 2, len(LARGE), len(LARGE)]


@pytest.mark.parametrize(
    ("path", "files", "words"),
    [
        ("/frames?evry=2", [("frame", b"x")], "?every=2"),
        ("/frames", [("frames", b"x")], "-F frame=@"),
        ("/frames", [("frame", b"x")] * 3, "may hold 2 files"),
    ],
)
def test_what_it_does_not_declare_is_refused_by_name(path, files, words):
    with pytest.raises(Problem) as refusal:
        post(path, files=files)
    assert words in str(refusal.value)
