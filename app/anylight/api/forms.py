"""Reading a multipart form into memory.

Starlette's reader spools large uploads to temporary files, which would leave faces on a disk.
"""

from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, field
from io import BytesIO
from typing import TYPE_CHECKING

from python_multipart.exceptions import FormParserError
from python_multipart.multipart import MultipartParser, parse_options_header

from anylight.api.problems import Problem

if TYPE_CHECKING:
    from python_multipart.multipart import MultipartCallbacks

_TEXT_BYTES = 8 * 2**10


@dataclass
class Part:
    name: str
    filename: str | None
    """None for a text field."""
    content: BytesIO = field(default_factory=BytesIO)


async def read_parts(
    chunks: AsyncIterator[bytes], boundary: bytes, check: Callable[[list[Part]], None]
) -> list[Part]:
    """`check` sees the parts as each one begins, so it can refuse before the content arrives."""
    reader = _Reader(check)
    try:
        parser = MultipartParser(boundary, reader.callbacks())
        async for chunk in chunks:
            parser.write(chunk)
    except FormParserError:
        raise _malformed("does not follow its Content-Type") from None
    if not reader.ended:
        raise _malformed("was cut short")
    return reader.parts


class _Reader:
    def __init__(self, check: Callable[[list[Part]], None]) -> None:
        self.parts: list[Part] = []
        self.ended = False
        self._check = check
        self._header = bytearray()
        self._value = bytearray()
        self._disposition = b""

    def callbacks(self) -> "MultipartCallbacks":
        return {
            "on_header_field": lambda data, start, end: self._header.extend(data[start:end]),
            "on_header_value": lambda data, start, end: self._value.extend(data[start:end]),
            "on_header_end": self._end_header,
            "on_headers_finished": self._begin_content,
            "on_part_data": self._add_content,
            "on_end": self._end,
        }

    def _end_header(self) -> None:
        if self._header.lower() == b"content-disposition":
            self._disposition = bytes(self._value)
        self._header.clear()
        self._value.clear()

    def _begin_content(self) -> None:
        _, options = parse_options_header(self._disposition)
        self._disposition = b""
        texts = {key: value.decode(errors="replace") for key, value in options.items()}
        if b"name" not in texts:
            raise _malformed("has a part with no name")
        self.parts.append(Part(texts[b"name"], texts.get(b"filename")))
        self._check(self.parts)

    def _add_content(self, data: bytes, start: int, end: int) -> None:
        part = self.parts[-1]
        part.content.write(memoryview(data)[start:end])
        if part.name != "file" and part.content.tell() > _TEXT_BYTES:
            detail = (
                f"'{part.name[:60]}' is too long to be text. An image goes in the field 'file'."
            )
            raise Problem(413, "field_too_large", detail)

    def _end(self) -> None:
        self.ended = True


def _malformed(fault: str) -> Problem:
    advice = "Let the HTTP client write the form and its Content-Type, as curl -F does."
    return Problem(400, "malformed_form", f"The form {fault}. {advice}")
