"""What endpoints ask FastAPI for: the service, the caller, and the form's fields."""

import re
from typing import Annotated

from fastapi import Depends, File, Form, Request, UploadFile
from pydantic import WithJsonSchema

from anylight.api.access import Role
from anylight.api.metrics import Metrics
from anylight.api.problems import Problem
from anylight.api.service import Service
from anylight.gallery.names import printable_filename
from anylight.gallery.uploads import Upload

# Swagger UI offers to pick a file for this format only.
ImageFile = Annotated[UploadFile, WithJsonSchema({"type": "string", "format": "binary"})]

_IMAGE = "An image, in any common format."
_LONGEST_PATH = 1024
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")


def upload_of(file: UploadFile) -> Upload:
    """The file is in memory, so reading waits for nothing, and closing frees the second copy."""
    with file.file as content:
        data = content.read()
    short = not file.filename and len(data) < _LONGEST_PATH
    if short and data.decode(errors="replace").isprintable():
        detail = "'file' holds text instead of a file. With curl, add an @: -F file=@photo.jpg"
        raise Problem(422, "not_a_file", detail)
    return Upload(printable_filename(file.filename or ""), data)


# Plain functions, since solving a dependency takes FastAPI a tenth of a millisecond.
def metrics_of(request: Request) -> Metrics:
    metrics: Metrics = request.state.metrics
    return metrics


def role_of(request: Request) -> Role:
    return Role(request.state.admission.role)


# These are `async`, as FastAPI would send a plain function to a thread.
async def _service(request: Request) -> Service:
    service: Service = request.state.service
    return service


async def _photo(file: Annotated[ImageFile, File(description=_IMAGE)]) -> Upload:
    return upload_of(file)


async def _photos(
    file: Annotated[list[ImageFile], File(description=_IMAGE, min_length=1)],
) -> list[Upload]:
    return [upload_of(each) for each in file]


async def _person(
    person: Annotated[str, Form(description="A person's name, or their id.", examples=["ada"])],
) -> str:
    if _UNDECODED_BYTE.search(person):
        raise Problem(422, "invalid_name", "The name is not in UTF-8. Send it so.")
    return person


ServiceDep = Annotated[Service, Depends(_service)]
Photo = Annotated[Upload, Depends(_photo)]
Photos = Annotated[list[Upload], Depends(_photos)]
PersonInForm = Annotated[str, Depends(_person)]
