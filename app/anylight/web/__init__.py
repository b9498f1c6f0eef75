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
# Python asks Windows' registry, which may call a script plain text, and `nosniff` then blocks it.
_MEDIA_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}


class _Assets(StaticFiles):
    """Files that a browser checks again on each visit, so that an upgrade shows at once."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(_HEADERS)
        if media_type := _MEDIA_TYPES.get(Path(path).suffix):
            response.headers["Content-Type"] = media_type
        return response


def mount(app: FastAPI) -> None:
    """Serve `/`, `/docs` and `/static/`. They hold no data, so they need no key."""

    @app.get("/", include_in_schema=False)
    async def console() -> FileResponse:
        return _page("console.html", _CONSOLE_HEADERS)

    @app.get("/docs", include_in_schema=False)
    async def manual() -> FileResponse:
        return _page("docs.html", _HEADERS)

    app.mount("/static", _Assets(directory=_STATIC, packages=[("fastapi_offline", "static")]))


def _page(name: str, headers: dict[str, str]) -> FileResponse:
    return FileResponse(_STATIC / name, headers=headers, media_type=_MEDIA_TYPES[".html"])
