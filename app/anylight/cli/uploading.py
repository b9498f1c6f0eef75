"""Sending one person's photos in requests that the server takes, and accounting for each file."""

import hashlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from anylight.cli.remote import blames_the_file, cause_in
from anylight.client import Client, Problem
from anylight.client.replies import Enrolment, RefusedFile

_BATCH_FILES = 20
_BATCH_BYTES = 32 * 2**20


class _Photo(NamedTuple):
    path: str
    filename: str
    data: bytes


@dataclass
class Upload:
    client: Client
    person: str
    force: bool = False
    added: int = 0
    already_there: int = 0
    refused: list[tuple[str, str]] = field(default_factory=list)
    faceless: bool = False
    """Whether any file was refused for showing no face."""
    other_people: bool = False
    """Or for showing somebody else."""
    _replies: list[Enrolment] = field(default_factory=list)

    @property
    def advice(self) -> list[str]:
        """As of the last request, but for a lookalike, who is told of in one request only."""
        earlier = [it for reply in self._replies[:-1] for it in reply.advice if it.person]
        last = [it for reply in self._replies[-1:] for it in reply.advice]
        return [advice.message for advice in earlier + last]

    def send(self, files: Mapping[str, Callable[[], tuple[str, bytes]]]) -> Iterator[int]:
        """Each path has a way to read its file. It gives the number settled by each request."""
        batch: list[_Photo] = []
        for number, (path, read) in enumerate(files.items(), 1):
            try:
                batch.append(_Photo(path, *read()))
            except OSError as error:
                self.refused.append((path, f"{error.strerror}."))
                yield 1
            full = len(batch) == _BATCH_FILES or sum(len(it.data) for it in batch) > _BATCH_BYTES
            if batch and (full or number == len(files)):
                self._send(batch)
                yield len(batch)
                batch = []

    def _send(self, batch: list[_Photo]) -> None:
        try:
            reply = self.client.enroll(
                self.person, *((it.filename, it.data) for it in batch), force=self.force
            )
        except UnicodeEncodeError:
            self._refuse_all(batch, "The person's name is not UTF-8 text. Rename their folder.")
        except Problem as problem:
            if problem.refused:
                self._note(batch, problem.refused)
            elif problem.status == 413 and len(batch) > 1:
                # This server's limits, or its proxy's, are lower than usual.
                self._send(batch[: len(batch) // 2])
                self._send(batch[len(batch) // 2 :])
            elif blames_the_file(problem) or problem.code in ("invalid_name", "person_not_found"):
                self._refuse_all(batch, problem.detail)
            else:
                raise
        else:
            self._replies.append(reply)
            self.added += sum(image.new for image in reply.images)
            self.already_there += sum(not image.new for image in reply.images)
            # Files are told by content, as two folders can each hold an IMG_0001.jpg.
            stored = {image.sha256 for image in reply.images}
            others = [it for it in batch if hashlib.sha256(it.data).hexdigest() not in stored]
            self._note(others, reply.refused)

    def _note(self, batch: list[_Photo], refusals: list[RefusedFile]) -> None:
        for photo, refusal in zip(batch, refusals, strict=True):
            cause = cause_in(refusal.reason, refusal.code, refusal.filename)
            self.refused.append((photo.path, cause))
            self.faceless |= refusal.code == "no_face"
            self.other_people |= refusal.code == "another_person"

    def _refuse_all(self, batch: list[_Photo], cause: str) -> None:
        self.refused += [(photo.path, cause) for photo in batch]
