"""What a call can raise."""

from collections.abc import Sequence

from anylight.client.replies import RefusedFile


class AnylightError(Exception):
    """Its text gives the cause in one line."""


class Unreachable(AnylightError):
    """Nothing answered at the address, or something other than Anylight did."""


class Problem(AnylightError):
    """The server refused a call. `code` is stable, and `refused` has each file of an enrolment."""

    def __init__(
        self, status: int, code: str, detail: str, refused: Sequence[RefusedFile] = ()
    ) -> None:
        super().__init__(status, code, detail, refused)
        self.status = status
        self.code = code
        self.detail = detail
        self.refused = list(refused)

    def __str__(self) -> str:
        return self.detail
