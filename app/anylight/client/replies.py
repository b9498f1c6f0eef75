"""The server's replies, as a caller sees them: pictures are PNG bytes, and codes are plain text.

They stand apart from the server's own models so that a client reads a newer server's replies, and
starts without NumPy. A test holds them to the OpenAPI document.
"""

from datetime import datetime
from typing import Any

from pydantic import Base64Bytes, BaseModel, ConfigDict, Field


class Reply(BaseModel):
    model_config = ConfigDict(frozen=True, extra="allow", defer_build=True)


class Box(Reply):
    x: int
    y: int
    width: int
    height: int


class Candidate(Reply):
    person: str
    person_id: str
    score: float
    support: float | None = None
    light: list[float] | None = None


class Cue(Reply):
    cue: str
    person: str
    person_id: str
    confidence: float


class _Decision(Reply):
    box: Box
    person: str | None
    person_id: str | None
    confidence: float
    reason: str | None = None
    reason_code: str | None = None
    candidates: list[Candidate] = []


class Face(_Decision):
    cues: list[Cue] = []
    reconstruction: Base64Bytes | None = Field(default=None, repr=False)
    noise_mask: Base64Bytes | None = Field(default=None, repr=False)


class Recognition(Reply):
    method: str
    width: int
    height: int
    faces: list[Face]


class FrameBox(Reply):
    frame: int
    box: Box


class Track(_Decision):
    best_frame: int
    boxes: list[FrameBox]


class Tracks(Reply):
    method: str
    tracks: list[Track]


class Verification(Reply):
    match: bool
    person_id: str | None
    confidence: float
    box: Box | None
    reason: str | None = None

    def __bool__(self) -> bool:
        """So that `if client.verify(...)` does not let everybody in."""
        return self.match


class Comparison(Reply):
    match: bool
    confidence: float
    boxes: list[Box]
    reason: str | None = None

    def __bool__(self) -> bool:
        return self.match


class Region(Reply):
    box: Box
    area: int


class Cleaning(Reply):
    person: str | None
    person_id: str | None
    reason: str | None = None
    compared_with: str
    compared_with_id: str
    box: Box
    noise_rate: float
    noise_fraction: float
    iterations: int
    coefficients: list[float]
    regions: list[Region]
    input: Base64Bytes = Field(repr=False)
    projection: Base64Bytes = Field(repr=False)
    cleaned: Base64Bytes = Field(repr=False)
    noise_mask: Base64Bytes = Field(repr=False)


class Image(Reply):
    id: str
    filename: str
    sha256: str
    created_at: datetime


class EnrolledImage(Image):
    new: bool
    box: Box


class RefusedFile(Reply):
    filename: str
    code: str
    reason: str
    boxes: list[Box] = []


class Advice(Reply):
    code: str
    message: str
    image_ids: list[str]
    person: str | None = None
    person_id: str | None = None


class Enrolment(Reply):
    person: str
    person_id: str
    images: list[EnrolledImage]
    refused: list[RefusedFile]
    image_count: int
    lights: int
    advice: list[Advice]


class Person(Reply):
    id: str
    name: str
    created_at: datetime
    metadata: dict[str, Any]
    images: list[Image]


class Profile(Person):
    lights: int
    advice: list[Advice]


class People(Reply):
    people: list[Person]
    total: int
    offset: int
    limit: int


class Progress(Reply):
    stage: str
    done: int
    total: int


class Collection(Reply):
    name: str
    framing: str
    people: int
    images: int
    svm: str
    progress: Progress | None


class Collections(Reply):
    collections: list[Collection]


class Training(Reply):
    collection: Collection
    trained: bool
    seconds: float


class Demo(Reply):
    collection: Collection
    people: list[str]
    probes: list[str]


class ProblemDetails(Reply):
    status: int
    code: str
    detail: str
    refused: list[RefusedFile] = []
