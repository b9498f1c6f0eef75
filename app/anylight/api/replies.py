"""The JSON that the service sends. Descriptions and examples here become the manual at /docs."""

from datetime import datetime
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from anylight.detection.face import Framing
from anylight.gallery.advice import AdviceCode
from anylight.gallery.collections import SvmState
from anylight.recognition.decision import RejectReason
from anylight.recognition.methods import Method


def _if_any(description: str, *examples: object) -> Any:
    """A field that is left out of the reply, instead of being null."""
    return Field(
        description=description, examples=list(examples) or None, exclude_if=lambda it: it is None
    )


_PNG = "iVBORw0KGgo…"
Name = Annotated[str, Field(examples=["ada"])]
PersonId = Annotated[str, Field(examples=["p_5f0c1d2e3a4b5c6d7e8f9a0b"])]
CollectionName = Annotated[str, Field(examples=["default"])]
Filename = Annotated[str, Field(examples=["ada-front.jpg"])]
Png = Annotated[str, Field(description="A PNG of the face's box, in base64.", examples=[_PNG])]
Confidence = Annotated[
    float,
    Field(
        ge=0,
        le=1,
        description="The chance that a stranger would fit nobody in this collection this well.",
        examples=[0.999],
    ),
]
Lights = Annotated[
    int, Field(description="Independent lights in the photos, up to the 3 needed.", examples=[3])
]


class Reply(BaseModel):
    model_config = ConfigDict(from_attributes=True)


class Box(Reply):
    """In the pixels of the upright original."""

    x: int = Field(examples=[236])
    y: int = Field(examples=[144])
    width: int = Field(examples=[168])
    height: int = Field(examples=[192])


Boxes = Annotated[list[Box] | None, _if_any("The faces, when it is not clear which is meant.")]


class Candidate(Reply):
    person: Name
    person_id: PersonId
    score: float = Field(description="The method's own. Higher is better.", examples=[0.61])
    support: Annotated[float | None, _if_any("pa_ransac: the share of inliers.", 0.83)] = None
    light: Annotated[
        tuple[float, ...] | None,
        _if_any(
            "pa_ransac: the fitted mix of the person's three basis images.", [96.1, -31.4, 8.2]
        ),
    ] = None


class Decision(Reply):
    box: Box
    person: Name | None = Field(description="Null for a stranger, or when not sure.")
    person_id: PersonId | None = Field(description="It survives a rename.")
    confidence: Confidence
    reason: Annotated[str | None, _if_any("With a null person: what to try.")] = None
    reason_code: Annotated[RejectReason | None, _if_any("With a null person: why.")] = None
    candidates: Annotated[
        list[Candidate] | None, _if_any("Best first. Left out for the door key.")
    ] = None


class Cue(Reply):
    cue: Method = Field(description="`embedding` or `relit`.", examples=["relit"])
    person: Name = Field(description="Whom it puts first. This is no decision.")
    person_id: PersonId
    confidence: Confidence


class Face(Decision):
    cues: Annotated[list[Cue] | None, _if_any("With explain: what each cue says alone.")] = None
    reconstruction: Annotated[
        Png | None, _if_any("With explain: the best candidate in this light.")
    ] = None
    noise_mask: Annotated[Png | None, _if_any("With explain: white did not fit.")] = None


class Recognition(Reply):
    method: Method
    width: int = Field(description="Of the upright picture.", examples=[640])
    height: int = Field(examples=[480])
    faces: list[Face] = Field(description="Largest first.")


class FrameBox(Reply):
    frame: int = Field(description="From 0, in the order sent.", examples=[0])
    box: Box


class Track(Decision):
    best_frame: int = Field(description="It shows the face best, in `box`.", examples=[3])
    boxes: list[FrameBox] = Field(description="For each frame in which the face was found.")


class Tracks(Reply):
    method: Method
    tracks: list[Track] = Field(description="Longest first.")


class Verification(Reply):
    match: bool
    person_id: PersonId | None = Field(
        description="Of the person asked about. The door key gets it only with a match."
    )
    confidence: Confidence
    box: Box | None = Field(description="Null if no face was found.")
    reason: Annotated[str | None, _if_any("With no match: what to try.")] = None


class Comparison(Reply):
    match: bool
    confidence: Confidence = Field(
        description="The chance that two different people would be less alike."
    )
    boxes: list[Box] = Field(description="The face that was taken in each file.")
    reason: Annotated[str | None, _if_any("With no match: what to try.")] = None


class Region(Reply):
    box: Box
    area: int = Field(description="How many of the box's pixels are noise.", examples=[80])


class Cleaning(Reply):
    person: Name | None = Field(description="Null if nobody was asked for or recognised.")
    person_id: PersonId | None
    reason: Annotated[str | None, _if_any("With a null person: what to try.")] = None
    compared_with: Name = Field(description="Whose model was used: `person`, or else the closest.")
    compared_with_id: PersonId
    box: Box
    noise_rate: float = Field(
        description="The share of brightness that is noise. Negative where noise is dark.",
        examples=[-0.12],
    )
    noise_fraction: float = Field(description="The share of pixels.", examples=[0.25])
    iterations: int = Field(examples=[4])
    coefficients: list[float] = Field(
        description="The projection's place in the eigenspace.", examples=[[0.002, -0.001]]
    )
    regions: list[Region] = Field(description="Each connected piece of noise, largest first.")
    input: Png
    projection: Png
    cleaned: Png
    noise_mask: Png


class Image(Reply):
    id: str = Field(examples=["i_0a1b2c3d4e5f6a7b8c9d0e1f"])
    filename: Filename
    sha256: str = Field(description="Of the file as it was uploaded.")
    created_at: datetime


class EnrolledImage(Image):
    new: bool = Field(description="False if the person had this very file already.")
    box: Box = Field(description="The face that was taken.")


class RefusedFile(Reply):
    filename: Filename
    code: str = Field(examples=["not_an_image"])
    reason: str = Field(examples=["notes.jpg: The file is not an image."])
    boxes: Boxes = None


class Advice(Reply):
    code: AdviceCode
    message: str
    image_ids: list[str] = Field(description="The images that it is about, if any.")
    person: Annotated[str | None, _if_any("The other person, for a lookalike.", "grace")] = None
    person_id: Annotated[PersonId | None, _if_any("That person's id.")] = None


class Enrolment(Reply):
    person: Name
    person_id: PersonId
    images: list[EnrolledImage] = Field(description="One for each file that was not refused.")
    refused: list[RefusedFile]
    image_count: int = Field(description="How many images the person has now.", examples=[5])
    lights: Lights
    advice: list[Advice]


class Person(Reply):
    id: PersonId
    name: Name
    created_at: datetime
    metadata: dict[str, Any] = Field(description="Your own data.", examples=[{"badge": 1815}])
    images: list[Image] = Field(description="Empty for somebody who has no photo yet.")


class Profile(Person):
    lights: Lights
    advice: list[Advice]


class People(Reply):
    people: list[Person]
    total: int = Field(description="How many there are on all pages.", examples=[38])
    offset: int
    limit: int = Field(examples=[100])


class Progress(Reply):
    stage: str = Field(description="`reading`, then `fitting`.", examples=["fitting"])
    done: int = Field(examples=[120])
    total: int = Field(examples=[703])


class Collection(Reply):
    name: CollectionName
    framing: Framing
    people: int = Field(examples=[38])
    images: int = Field(examples=[263])
    svm: SvmState = Field(description="The other methods are always current.")
    progress: Progress | None = Field(description="Null unless `svm` is `training`.")


class Collections(Reply):
    collections: list[Collection]


class Training(Reply):
    collection: Collection
    trained: bool = Field(description="False if the models were current already.")
    seconds: float = Field(examples=[0.4])


class Probes(Reply):
    probes: list[str] = Field(
        description="Each is at /demo/{filename}.", examples=[["ada-side-light.png"]]
    )


class Demo(Probes):
    collection: Collection
    people: list[Name]


class Health(Reply):
    status: str = Field(examples=["ok"])
    networks: bool = Field(description="Whether the face detector and the embedding are in use.")
    notice: Annotated[str | None, _if_any("Without the networks: how to get them.")] = None


class ProblemDetails(Reply):
    """RFC 9457, with a stable `code`."""

    type: str = "about:blank"
    title: str
    status: int
    code: str = Field(description="Stable, for programs.")
    detail: str = Field(description="The cause, and what to do next.")
    request_id: str = Field(description="Also in the X-Request-ID header, and in the log.")
    collection: Annotated[str | None, _if_any("The collection that it is about.")] = None
    boxes: Boxes = None
    frame: Annotated[int | None, _if_any("/track: the frame at fault, from 0.")] = None
    refused: Annotated[list[RefusedFile] | None, _if_any("/enroll: every file.")] = None
