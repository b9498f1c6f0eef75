"""Why a use case was refused."""

from collections.abc import Mapping


class Refusal(Exception):
    """A stable `code`, the cause in words, and any `facts` that a program could act on."""

    def __init__(self, code: str, cause: str, **facts: object) -> None:
        super().__init__(cause)
        self.code = code
        self.facts: Mapping[str, object] = facts


class Invalid(Refusal):
    """The input cannot be used."""


class TooLarge(Refusal):
    """The input is past a limit."""


class NotFound(Refusal):
    pass


class Conflict(Refusal):
    """The input is sound, but the collection's state does not allow it."""


class Unavailable(Refusal):
    """This process cannot do it now. A later try, or another replica, may."""
