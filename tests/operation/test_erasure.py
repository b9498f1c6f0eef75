"""What is erased is in none of SQLite's files, while the server is still running."""

import hashlib
import random
import re
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from anylight.store import collections, people
from anylight.store.database import Database
from anylight.store.people import Person
from tests.data import crop_png
from tests.pictures import noise_png
from tests.servers import json_of

PIECE = 32


def pieces(*blobs):
    """Runs short enough to lie within a page, and too varied to turn up by chance."""
    starts = ((blob, start) for blob in blobs for start in range(0, len(blob), 1024))
    runs = (blob[start : start + PIECE] for blob, start in starts)
    return {run for run in runs if len(set(run)) > PIECE * 0.6}


def on_disk(folder):
    return b"".join(file.read_bytes() for file in folder.iterdir())


def stored_blobs(server):
    query = """
        SELECT original FROM images UNION ALL SELECT face FROM images
        UNION ALL SELECT arrays FROM models UNION ALL SELECT arrays FROM svms"""
    with closing(sqlite3.connect(server.data_dir / "anylight.db")) as database:
        return [blob for (blob,) in database.execute(query)]


@pytest.fixture(scope="module")
def own_server(start_module_server):
    return start_module_server()


@pytest.mark.parametrize("what", ["image", "person", "collection", "default collection"])
def test_nothing_remains(own_server, what):
    api, collection = own_server.api, "default" if what.startswith("default") else what
    query = {"collection": collection}
    api.create(collection)
    api.enrol("stays", noise_png(0), **query)
    files = {"secret-front.png": crop_png(5), "second.png": crop_png(5, 20)}
    first = api.enrol("Former Secret", *files.items(), **query)["images"][0]
    json_of(api.patch("/people/Former Secret", params=query, json={"name": "Secret Name"}))
    json_of(api.post("/train", params=query))
    before, disk = pieces(*stored_blobs(own_server)), on_disk(own_server.data_dir)
    words = {b"secret-front", hashlib.sha256(crop_png(5)).hexdigest().encode()}
    words |= {b"Former Secret"} if what == "image" else {b"Former Secret", b"Secret Name"}
    assert all(word in disk for word in words)

    path = {"image": f"/images/{first['id']}", "person": "/people/Secret Name?collection=person"}
    assert api.delete(path.get(what, f"/collections/{collection}")).status_code == 204

    after, left = on_disk(own_server.data_dir), b"".join(stored_blobs(own_server))
    erased = {piece for piece in before if piece not in left and piece in disk}
    assert len(erased) > 100
    assert len(erased & pieces(crop_png(5))) > 5
    assert [trace for trace in erased | words if trace in after] == []
    assert len(stored_blobs(own_server)) == {"image": 6, "person": 3}.get(what, 0)
    api.delete(f"/collections/{collection}")


def test_no_name_outlives_its_person_however_the_pages_were_shuffled(tmp_path):
    """Without the padding, rebalancing leaves a stale copy of about one row in a thousand."""
    rng, now = random.Random(0), datetime.now(UTC)
    everyone = [Person(f"{n}", n, f"<{n}>" * rng.randint(2, 120), now) for n in range(8000)]
    erased = rng.sample(everyone, 4800)
    with closing(Database(f"sqlite:///{tmp_path}/a.db")) as database:
        with database.erasing() as connection:
            collections.add(connection, "c", "whole", 1)
            collection = collections.find(connection, "c")
            changes = [(people.add, person) for person in everyone]
            changes += [(people.remove, person) for person in erased]
            for revision, (change, person) in enumerate(changes):
                change(connection, replace(collection, revision=revision), person)
        found = {int(serial) for serial in re.findall(rb"<(\d+)><\1>", on_disk(tmp_path))}
    assert found == {person.serial for person in {*everyone} - {*erased}}
