"""The zip that moves collections: a folder a collection, a folder a person, and a manifest."""

import hashlib
import re
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import IO, Annotated, Any, Literal
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from pydantic import AwareDatetime, BaseModel, Field, ValidationError

from anylight.detection.face import Framing
from anylight.gallery.errors import Invalid, TooLarge
from anylight.gallery.names import IMAGE_ID, PERSON_ID

MANIFEST = "manifest.json"

_MANIFEST_BYTES = 256 * 2**20
_UNSAFE = re.compile(r'[<>:"/\\|?*]|^[. ]|[. ]$')
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
_NAME_BYTES = 100
_OWNER_ONLY_FILE = 0o100600


_Pixels = Annotated[int, Field(ge=0, le=65_535)]


class ArchivedBox(BaseModel):
    x: _Pixels
    y: _Pixels
    width: Annotated[_Pixels, Field(gt=0)]
    height: Annotated[_Pixels, Field(gt=0)]


class ArchivedImage(BaseModel):
    id: Annotated[str, Field(pattern=f"^{IMAGE_ID.pattern}$")]
    filename: str
    path: str
    sha256: str
    created_at: AwareDatetime
    box: ArchivedBox | None = None
    """The face that was taken. Exports of 0.1.0 have none."""


class ArchivedPerson(BaseModel):
    id: Annotated[str, Field(pattern=f"^{PERSON_ID.pattern}$")]
    name: str
    created_at: AwareDatetime
    metadata: dict[str, Any] = {}
    images: list[ArchivedImage]


class ArchivedCollection(BaseModel):
    name: str
    framing: Framing
    svm_trained: bool
    people: list[ArchivedPerson]


class Manifest(BaseModel):
    format: Literal[1]
    collections: list[ArchivedCollection]


class Writer:
    """Names in the zip are safe to unpack on any system. The manifest has the true ones."""

    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self._taken = {MANIFEST}

    def place(self, folder: str, name: str) -> str:
        """A path of its own in `folder`, even where case and accents do not count."""
        short = name.encode()[-_NAME_BYTES:].decode(errors="ignore")
        safe = _UNSAFE.sub("_", short)
        wanted = PurePosixPath(folder, f"_{safe}" if _DEVICE.match(safe) else safe)
        path, copies = wanted, 1
        while (folded := unicodedata.normalize("NFD", str(path)).casefold()) in self._taken:
            copies += 1
            path = wanted.with_name(f"{wanted.stem} ({copies}){wanted.suffix}")
        self._taken.add(folded)
        return str(path)

    def add(self, path: str, data: bytes) -> None:
        member = ZipInfo(path)
        member.external_attr = _OWNER_ONLY_FILE << 16
        self._archive.writestr(member, data)

    def finish(self, manifest: Manifest) -> None:
        self.add(MANIFEST, manifest.model_dump_json(indent=1).encode())


class Reader:
    """Opening checks every file, so that a damaged archive is refused before anything is stored.

    Images are found by their hash. So no path is trusted, and it does no harm that a file manager
    has unpacked the zip and packed it again.
    """

    def __init__(self, file: IO[bytes], max_file_bytes: int) -> None:
        with _as_damage():
            self._archive = ZipFile(file)
            members = [member for member in self._archive.infolist() if not member.is_dir()]
            if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
                raise _invalid("It uses an unusual compression. Pack it again as a plain zip.")
            listing = _manifest_among(members)
            self.manifest = _parsed(self._read(_within(listing, _MANIFEST_BYTES)))
            members.remove(listing)
            self._members = {self._hash(_within(each, max_file_bytes)): each for each in members}
        for collection in self.manifest.collections:
            for image in (image for person in collection.people for image in person.images):
                if image.sha256 not in self._members:
                    raise _invalid(f"{image.path} is missing from it, or has been changed.")

    def size(self, image: ArchivedImage) -> int:
        return self._members[image.sha256].file_size

    def read(self, image: ArchivedImage) -> bytes:
        with _as_damage():
            return self._read(self._members[image.sha256])

    def _read(self, member: ZipInfo) -> bytes:
        with self._archive.open(member) as file:
            # With no size given, it would unpack all there is, whatever size was declared.
            return file.read(member.file_size + 1)

    def _hash(self, member: ZipInfo) -> str:
        return hashlib.sha256(self._read(member)).hexdigest()


def _manifest_among(members: list[ZipInfo]) -> ZipInfo:
    found = [member for member in members if PurePosixPath(member.filename).name == MANIFEST]
    if not found:
        raise _invalid(
            f"It has no {MANIFEST}, so `anylight export` did not make it. "
            "To enrol a folder of photos, use `anylight enroll`."
        )
    return min(found, key=lambda member: member.filename.count("/"))


def _within(member: ZipInfo, limit: int) -> ZipInfo:
    if member.file_size > limit:
        cause = f"{member.filename} is larger than the limit of {limit:,} bytes."
        raise TooLarge("file_too_large", cause)
    return member


def _parsed(text: bytes) -> Manifest:
    try:
        return Manifest.model_validate_json(text.removeprefix(b"\xef\xbb\xbf"))
    except ValidationError as error:
        fault = error.errors()[0]
        if (fault["loc"], fault["type"]) == (("format",), "literal_error"):
            raise _invalid("A newer release made it. Upgrade Anylight to import it.") from None
        place = "".join(f"{step}: " for step in fault["loc"])
        raise _invalid(f"Its {MANIFEST} cannot be read: {place}{fault['msg']}.") from None


@contextmanager
def _as_damage() -> Iterator[None]:
    try:
        yield
    except (BadZipFile, zlib.error, EOFError, ValueError, OSError) as error:
        raise _invalid(f"It is not a zip, or is damaged or cut short ({error}).") from None
    except RuntimeError:
        raise _invalid("It is encrypted. Pack it again with no password.") from None


def _invalid(cause: str) -> Invalid:
    return Invalid("invalid_archive", cause)
