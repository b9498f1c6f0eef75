"""The protocol's paths and its errors, which the guard needs before any route is chosen."""

import re
from collections.abc import Mapping
from urllib.parse import unquote

from starlette.responses import JSONResponse

PREFIX = "/api/v1"

_LINK = re.compile(rf"{PREFIX}/static/([^/]+)/images/[^/]+")
_CODES = {
    10: ("wrong_key", "collection_not_found"),
    20: ("key_required",),
    21: ("empty_file", "not_an_image", "damaged_image", "unsupported_image", "not_a_file"),
    26: ("invalid_value", "invalid_name", "name_too_long"),
    28: ("no_face", "blank_image"),
    31: ("several_faces", "too_many_faces"),
    33: ("missing_option",),
    34: ("missing_field", "unknown_field", "not_a_form"),
    36: ("unknown_option", "repeated_field", "repeated_option", "malformed_json", "not_base64"),
    42: ("person_not_found",),
    43: ("name_taken",),
    44: ("image_not_found",),
}
_NUMBERS = {code: number for number, codes in _CODES.items() for code in codes}
_UNDEFINED, _SERVER_FAULT = 0, 41
_BAD_REQUESTS = (409, 415, 422)


def covers(path: str) -> bool:
    return path.startswith(f"{PREFIX}/")


def canonical_path(method: str, path: str) -> str:
    """A final slash is dropped, but not where an empty name would then erase everyone."""
    droppable = covers(path) and covers(path.removesuffix("/")) and method != "DELETE"
    return path.removesuffix("/") if droppable else path


def key_in(path: str) -> str | None:
    """A link to an image holds the key, since an <img> can send no header."""
    found = _LINK.fullmatch(path)
    return unquote(found[1]) if found else None


def error_reply(status: int, code: str, message: str, headers: Mapping[str, str]) -> JSONResponse:
    number = _NUMBERS.get(code, _SERVER_FAULT if status >= 500 else _UNDEFINED)
    body = {"message": message, "code": number}
    return JSONResponse(body, 400 if status in _BAD_REQUESTS else status, headers)
