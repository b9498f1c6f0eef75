"""What one call takes, and the refusal by name of anything else."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from urllib.parse import quote

from anylight.api.problems import Problem

_SHOWN = 60
_SYNONYMS = {
    **dict.fromkeys(("image", "images", "photo", "picture", "upload"), "file"),
    **dict.fromkeys(("name", "subject"), "person"),
    "person": "name",
    "threshold": "min_confidence",
}


@dataclass(frozen=True)
class Contract:
    options: tuple[str, ...]
    """In the query."""
    fields: tuple[str, ...]
    """In a multipart form. Each is required."""
    keys: tuple[str, ...]
    """In a JSON body."""

    def check_options(self, given: Iterable[tuple[str, str]]) -> None:
        seen = set()
        for name, value in given:
            if name not in self.options:
                raise self.unknown("option", name, value)
            if name in seen:
                raise repeated("option", name)
            seen.add(name)

    def unknown(self, kind: str, name: str, value: str) -> Problem:
        """Refuse an option, a field or a key, and show what was probably meant."""
        known = (*self.options, *self.fields, *self.keys)
        name = name[:_SHOWN]
        guesses = [name, _SYNONYMS.get(name), *get_close_matches(name.lower(), known)]
        if meant := next((guess for guess in guesses if guess in known), None):
            advice = f"Send it as {self._spelling(meant, value[:_SHOWN] or '…')}"
        elif known:
            advice = f"It takes {', '.join(self._spelling(each, '…') for each in known)}"
        else:
            advice = "It takes none."
        return Problem(422, f"unknown_{kind}", f"This call has no {kind} '{name}'. {advice}")

    def missing(self, name: str) -> Problem:
        detail = f"'{name}' is missing. Send it as {self._spelling(name, 'NAME')}"
        return Problem(422, "missing_field", detail)

    def _spelling(self, name: str, value: str) -> str:
        if name in self.options:
            return f"?{name}={quote(value) if value != '…' else value}"
        if name in self.keys:
            return f"the JSON key '{name}'"
        return (
            f"the form field '{name}' (curl -F {name}={'@photo.jpg' if name == 'file' else value})"
        )


def repeated(kind: str, name: str) -> Problem:
    return Problem(422, f"repeated_{kind}", f"This call takes one '{name}'. Send it once.")
