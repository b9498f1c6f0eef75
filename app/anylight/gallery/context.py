"""What the use cases share within one process."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field

from sqlalchemy import Connection

from anylight.detection.face import Framing
from anylight.gallery.lookup import collection_made_by
from anylight.gallery.names import DEFAULT_COLLECTION
from anylight.gallery.provisioning import provide
from anylight.gallery.rebuilding import Progress, rebuild_outdated, stored_recipes
from anylight.gallery.snapshots import Snapshots
from anylight.networks.loading import Networks
from anylight.recognition.recipes import has_networks, is_current, recipe_for
from anylight.settings import Settings
from anylight.store import collections
from anylight.store.collections import Collection
from anylight.store.database import Database
from anylight.store.errors import StoreReadOnly, StoreUnavailable


@dataclass(frozen=True)
class Context:
    settings: Settings
    database: Database
    snapshots: Snapshots
    networks: Networks | None
    notice: str | None
    """Why there are no networks, and how to get them."""
    stopping: threading.Event = field(default_factory=threading.Event)
    """Set to make long work give up."""

    @property
    def recipe(self) -> int:
        return recipe_for(self.networks is not None)

    def networks_for(self, framing: Framing) -> Networks | None:
        return self.networks if framing is Framing.FACE else None

    def collection(self, connection: Connection, name: str, *, lock: bool = False) -> Collection:
        """For whatever reads or writes its models."""
        return collection_made_by(self.recipe, connection, name, lock=lock)


@contextmanager
def open_context(
    settings: Settings,
    *,
    fetching: bool = False,
    following: bool = False,
    progress: Progress = lambda _done, _total: None,
) -> Iterator[Context]:
    """Open the database, first creating it or bringing it up to this release.

    A command that is `following` never changes whether the database uses the networks. That
    would pull the models from under a running server.
    """
    with closing(Database(settings.database)) as database:
        recipes = stored_recipes(database)
        needed = any(map(has_networks, recipes))
        if following and needed and settings.networks == "off":
            raise StoreUnavailable(
                "This database is served with the networks. Unset ANYLIGHT_NETWORKS."
            )
        stays_without = following and not needed and any(map(is_current, recipes))
        chosen = settings.model_copy(update={"networks": "off"}) if stays_without else settings
        networks, notice = provide(chosen, needed=needed, fetching=fetching)
        recipe = recipe_for(networks is not None)
        rebuild_outdated(database, networks, progress)
        with suppress(StoreReadOnly), database.writing() as connection:
            collections.add(connection, DEFAULT_COLLECTION, Framing.FACE, recipe)
        yield Context(settings, database, Snapshots(database, recipe), networks, notice)
