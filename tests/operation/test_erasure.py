"""What is erased is in none of SQLite's files, while the server is still running."""

import hashlib
import random
import sqlite3
from contextlib import closing

import pytest

from anylight.gallery import collections, enrolment, people
from anylight.gallery.uploads import Upload
from anylight.imaging.face import Framing
from tests.data import crop_png
from tests.pictures import noise_png
from tests.servers import json_of
from tests.stored import gallery_at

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
    """Rebalancing a tree leaves stale copies of rows, and it takes many rows to bring that on."""
    rng = random.Random(0)
    names = [f"name-{rng.randbytes(rng.randint(4, 40)).hex()}" for _ in range(120)]
    with gallery_at(f"sqlite:///{tmp_path}/a.db") as gallery:
        collections.put(gallery, "default", Framing.WHOLE)
        for name in names:
            enrolment.submit(
                gallery, "default", name, [enrolment.Submission(Upload(name, noise_png(0, 8)))]
            )
        for name in rng.sample(names, 100):
            people.erase(gallery, "default", name)
            assert name.encode() not in on_disk(tmp_path)
