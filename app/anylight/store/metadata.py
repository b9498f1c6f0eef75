"""Rows of the metadata that a caller keeps on a person."""

import json
from collections import defaultdict
from typing import Any

from sqlalchemy import Connection, delete, insert, select

from anylight.store.people import Person
from anylight.store.tables import person_metadata

Metadata = dict[str, Any]


def of(connection: Connection, *owners: Person) -> defaultdict[str, Metadata]:
    """By person's id. It is empty for those who have none."""
    query = select(person_metadata.c.person_id, person_metadata.c.json)
    rows = connection.execute(
        query.where(person_metadata.c.person_id.in_([person.id for person in owners]))
    )
    return defaultdict(dict, {person_id: json.loads(text) for person_id, text in rows})


def save(connection: Connection, person: Person, metadata: Metadata) -> None:
    connection.execute(delete(person_metadata).where(person_metadata.c.person_id == person.id))
    if metadata:
        row = {"person_id": person.id, "json": json.dumps(metadata, ensure_ascii=False)}
        connection.execute(insert(person_metadata), row)
