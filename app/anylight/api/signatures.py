"""The names that an endpoint's parameters declare, and the refusal by name of any other."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from typing import get_args, get_origin
from urllib.parse import quote

from fastapi import params
from fastapi.dependencies.models import Dependant

from anylight.api.problems import Problem
from anylight.gallery.names import printable_filename

_SHOWN = 60
_SYNONYMS = {
    **dict.fromkeys(("image", "images", "photo", "picture", "upload"), "file"),
    **dict.fromkeys(("name", "subject"), "person"),
    "person": "name",
    "threshold": "min_confidence",
}


@dataclass(frozen=True)
class Signature:
    options: tuple[str, ...]
    """In the query."""
    fields: tuple[str, ...]
    """In a form."""
    keys: tuple[str, ...]
    """In a JSON body."""
    files: frozenset[str]
    required: tuple[str, ...]
    """Of the fields."""
    lists: frozenset[str]
    """The names that may come more than once."""

    @classmethod
    def of(cls, endpoint: Dependant) -> Signature:
        query = [param for each in _with_dependencies(endpoint) for param in each.query_params]
        body = [param for each in _with_dependencies(endpoint) for param in each.body_params]
        types = {param.alias: param.field_info.annotation for param in (*query, *body)}
        fields = [param.alias for param in body if isinstance(param.field_info, params.Form)]
        objects = [types[param.alias] for param in body if param.alias not in fields]
        models = [model for each in objects for model in (each, *get_args(each))]
        return cls(
            tuple(param.alias for param in query),
            tuple(fields),
            tuple(key for model in models for key in getattr(model, "model_fields", ())),
            frozenset(param.alias for param in body if isinstance(param.field_info, params.File)),
            tuple(p.alias for p in body if p.alias in fields and p.field_info.is_required()),
            frozenset(name for name, each in types.items() if get_origin(each) is list),
        )

    def check(self, kind: str, given: Iterable[tuple[str, object]], known: Iterable[str]) -> None:
        """Each of the options or fields that are `given` must be known, and come once."""
        seen = set()
        for name, value in given:
            if name not in known:
                raise self.unknown(kind, name, value)
            if name in seen and name not in self.lists:
                raise repeated(kind, name)
            seen.add(name)

    def unknown(self, kind: str, name: str, value: object = None) -> Problem:
        """The refusal shows what was probably meant."""
        known = (*self.options, *self.fields, *self.keys)
        name = printable_filename(name[:_SHOWN])
        shown = printable_filename(value[:_SHOWN]) if value and isinstance(value, str) else "…"
        guesses = [name, _SYNONYMS.get(name), *get_close_matches(name.lower(), known)]
        if meant := next((guess for guess in guesses if guess in known), None):
            advice = f"Send it as {self._spelling(meant, shown)}"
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
        value = "@photo.jpg" if name in self.files else value
        return f"the form field '{name}' (curl -F {name}={value})"


def repeated(kind: str, name: str) -> Problem:
    return Problem(422, f"repeated_{kind}", f"This call takes one '{name}'. Send it once.")


def _with_dependencies(dependant: Dependant) -> Iterator[Dependant]:
    yield dependant
    for dependency in dependant.dependencies:
        yield from _with_dependencies(dependency)
