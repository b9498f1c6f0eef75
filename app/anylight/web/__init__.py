"""The pages for browsers: the console at `/` and the API's manual at `/docs`."""

from pathlib import Path

from fastapi import FastAPI
from starlette.responses import FileResponse, Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

_STATIC = Path(__file__).parent / "static"
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src 'self' blob: data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Cache-Control": "no-cache",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Content-Security-Policy": _POLICY,
}
# With Trusted Types and no policy to make any, the browser refuses to parse a string as HTML.
_NO_HTML = "require-trusted-types-for 'script'; trusted-types 'none'"
_CONSOLE_HEADERS = _HEADERS | {"Content-Security-Policy": f"{_POLICY}; {_NO_HTML}"}


class _Assets(StaticFiles):
    """Files that a browser checks again on each visit, so that an upgrade shows at once."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(_HEADERS)
        return response


def mount(app: FastAPI) -> None:
    """Serve `/`, `/docs` and `/static/`. They hold no data, so they need no key."""

    @app.get("/", include_in_schema=False)
    async def console() -> FileResponse:
        return FileResponse(_STATIC / "console.html", headers=_CONSOLE_HEADERS)

    @app.get("/docs", include_in_schema=False)
    async def manual() -> FileResponse:
        return FileResponse(_STATIC / "docs.html", headers=_HEADERS)

    app.mount("/static", _Assets(directory=_STATIC, packages=[("fastapi_offline", "static")]))
