"""`anylight recognize`."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from anylight.cli import remote
from anylight.cli.arguments import existing
from anylight.cli.folders import Survey
from anylight.cli.terminal import Exit, progress_bar, rounded_down, table, warn
lazy from anylight.client import Problem
lazy from anylight.client.replies import Recognition


def recognize(
    paths: Annotated[
        list[Path],
        typer.Argument(
            callback=existing, metavar="FILE", description="Pictures, or folders of them."
        ),
    ],
    method: Annotated[
        Literal["fused", "embedding", "relit", "pa_ransac", "svm"] | None,
        typer.Option(
            "--method",
            "-m",
            description="svm needs `anylight train` first.",
            show_default="the server's",
        ),
    ] = None,
    min_confidence: Annotated[
        float | None,
        typer.Option(ge=0, le=1, description="Below this, a face is unknown.", show_default="0.99"),
    ] = None,
    top_k: Annotated[
        int | None, typer.Option(ge=1, description="Candidates a face, in JSON.", show_default="5")
    ] = None,
    as_json: remote.AsJson = False,
    collection: remote.Collection = "default",
    url: remote.Url = None,
) -> None:
    """Say who is in each picture. It exits with 0 only if every face is named."""
    survey = Survey(recursive=True)
    files = survey.photos(paths)
    failures = survey.left_out
    answers: list[tuple[Path, Recognition]] = []
    with remote.connect(url, collection) as client, progress_bar() as bar:
        ask = partial(client.recognize, method=method, top_k=top_k, min_confidence=min_confidence)
        for file in bar.track(files, description="Recognising"):
            try:
                answers.append((file, ask(file)))
            except OSError as error:
                failures.append((file, f"{error.strerror}."))
            except Problem as problem:
                if not remote.blames_the_file(problem):
                    raise
                failures.append((file, remote.cause_in(problem.detail, problem.code, file.name)))

    if as_json:
        read = [
            {"file": os.fspath(file), **answer.model_dump(mode="json", exclude_unset=True)}
            for file, answer in answers
        ]
        remote.print_json(read + [{"file": os.fspath(f), "error": why} for f, why in failures])
    elif answers:
        rows = [row for answer in answers for row in _rows(*answer)]
        table(["File", "Person", "Confidence", "Box", "Note"], rows)
    for file, cause in failures:
        warn(f"{file}: {cause}")
    if failures:
        raise typer.Exit(Exit.FAILED)
    if not all(it.faces and all(face.person for face in it.faces) for _, it in answers):
        raise typer.Exit(Exit.UNKNOWN)


def _rows(file: Path, answer: Recognition) -> Iterator[tuple[object, ...]]:
    if not answer.faces:
        yield file, "-", "-", "-", "no face"
    for face in answer.faces:
        box = f"{face.box.width}x{face.box.height}+{face.box.x}+{face.box.y}"
        confidence = rounded_down(face.confidence)
        note = (face.reason_code or "").replace("_", " ")
        yield file, face.person or "unknown", confidence, box, note
