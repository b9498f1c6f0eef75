"""Options that several calls take."""

from typing import Annotated
from urllib.parse import unquote

from fastapi import Path, Query
from pydantic import AfterValidator

Collection = Annotated[str, Query(description="A collection's name. `default` always exists.")]
MaxSide = Annotated[
    int | None, Query(ge=1, le=65_535, description="Shrink it to this many pixels each way.")
]
WhichFace = Annotated[
    int | None, Query(ge=0, description="Which face, from 0. By default the dominant one.")
]

# Routing leaves slashes and per cent signs escaped: see `middleware`.
PersonInPath = Annotated[
    str,
    Path(description="A person's name, percent-encoded, or their id.", examples=["ada"]),
    AfterValidator(lambda text: unquote(text)),
]
NameInPath = Annotated[
    str,
    Path(description="A collection's name, percent-encoded.", examples=["default"]),
    AfterValidator(lambda text: unquote(text)),
]
