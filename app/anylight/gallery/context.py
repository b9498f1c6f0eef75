"""What the use cases share within one process."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field

from anylight.detection.face import Framing
from anylight.gallery.names import DEFAULT_COLLECTION
from anylight.gallery.rebuilding import rebuild_outdated
from anylight.gallery.snapshots import Snapshots
from anylight.recognition.person import RECIPE
from anylight.settings import Settings
from anylight.store import collections
from anylight.store.database import Database


@dataclass(frozen=True)
class Context:
    settings: Settings
    database: Database
    snapshots: Snapshots
    stopping: threading.Event = field(default_factory=threading.Event)
    """Set to make long work give up."""


@contextmanager
def open_context(settings: Settings) -> Iterator[Context]:
    """Open the database, first creating it or bringing it up to this release."""
    with closing(Database(settings.database)) as database:
        rebuild_outdated(database)
        with database.writing() as connection:
            collections.add(connection, DEFAULT_COLLECTION, Framing.FACE, RECIPE)
        yield Context(settings, database, Snapshots(database))
