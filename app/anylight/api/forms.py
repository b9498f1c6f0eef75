"""Starlette's reader of multipart forms, kept off the disk and held to a call's limits."""

from python_multipart.exceptions import FormParserError
from python_multipart.multipart import parse_options_header
from starlette.datastructures import FormData
from starlette.formparsers import MultiPartException, MultiPartParser

from anylight.api.bodies import BoundedRequest
from anylight.api.problems import Problem
from anylight.api.signatures import Signature, repeated

_TEXT_BYTES = 8 * 2**10
_MOST_TEXTS = 16


async def read_form(request: BoundedRequest, signature: Signature) -> FormData:
    parser = _Parser(request, signature)
    try:
        form = await parser.parse()
    except MultiPartException, FormParserError:
        raise _malformed("does not follow its Content-Type") from None
    if not parser.ended:
        raise _malformed("was cut short")
    return form


class _Parser(MultiPartParser):
    spool_max_size = 0
    """No size sends an upload to a temporary file, which would leave a face on a disk."""
    ended = False

    def __init__(self, request: BoundedRequest, signature: Signature) -> None:
        super().__init__(request.headers, request.stream(), max_files=float("inf"))
        self._signature = signature
        self._most_files = request.settings.max_files

    def on_headers_finished(self) -> None:
        """A part is refused as it begins, before its content arrives."""
        part, signature = self._current_part, self._signature
        _, options = parse_options_header(part.content_disposition)
        name = options.get(b"name", b"").decode(errors="replace")
        if name in signature.files and b"filename" not in options:
            part.content_disposition = b'form-data; name="%s"; filename=""' % name.encode()
        elif name in signature.fields and name not in signature.files:
            # Some clients give every part a file name.
            part.content_disposition = b'form-data; name="%s"' % name.encode()
        super().on_headers_finished()
        if part.file is None:
            if self._current_fields > _MOST_TEXTS:
                signature.check("field", self.items, signature.fields)
        elif name not in signature.files:
            raise signature.unknown("field", name)
        elif name not in signature.lists and name in dict(self.items):
            raise repeated("field", name)
        elif name in signature.lists and self._current_files > self._most_files:
            detail = f"A request may hold {self._most_files} files. Send them in several."
            raise Problem(413, "too_many_files", detail)

    def on_part_data(self, data: bytes, start: int, end: int) -> None:
        part = self._current_part
        if part.file is None and len(part.data) + end - start > _TEXT_BYTES:
            detail = f"'{part.field_name[:60]}' is too long to be text. An image goes in 'file'."
            raise Problem(413, "field_too_large", detail)
        super().on_part_data(data, start, end)

    def on_part_end(self) -> None:
        """Starlette would guess at Latin-1, and so enrol a garbled name."""
        part = self._current_part
        if part.file is None:
            self.items.append((part.field_name, part.data.decode(errors="surrogateescape")))
        else:
            super().on_part_end()

    def on_end(self) -> None:
        self.ended = True


def _malformed(fault: str) -> Problem:
    advice = "Let the HTTP client write the form and its Content-Type, as curl -F does."
    return Problem(400, "malformed_form", f"The form {fault}. {advice}")
