"""What a process holds in memory follows the database, and follows it cheaply."""

import random
from contextlib import suppress

import pytest

from anylight.detection.face import Framing
from anylight.gallery import collections, enrolment, images, merging, people, training
from anylight.gallery.errors import Conflict, NotFound
from anylight.gallery.snapshots import Snapshots
from anylight.gallery.uploads import Upload
from tests.pictures import noise_png
from tests.stored import checked_contents, context_at


def enrol(context, name, seed):
    collections.put(context, "default", Framing.WHOLE)
    return enrolment.enrol(context, "default", name, [Upload("a.png", noise_png(seed))])


def described(snapshots):
    snapshot = snapshots.current("default")
    models = {key: model.to_bytes() for key, model in snapshot.gallery.items()}
    svm = snapshots.svm(snapshot).to_bytes() if snapshot.collection.svm_revision else None
    return snapshot.collection, snapshot.people, snapshot.keys, snapshot.alphabetical, models, svm


@pytest.mark.parametrize("seed", range(2))
def test_catching_up_after_any_changes_equals_loading_afresh(database_url, seed):
    rng = random.Random(seed)

    def anybody():
        return rng.choice("abcd")

    with context_at(database_url) as writer, context_at(database_url) as reader:

        def erase_an_image():
            if own := people.show(writer, "default", anybody()).images:
                images.erase(writer, None, rng.choice(own).id)

        weights = {
            lambda: enrol(writer, anybody(), rng.randrange(12)): 8,
            lambda: people.change(writer, "default", anybody(), anybody(), None): 6,
            lambda: merging.rename_or_merge(writer, "default", anybody(), anybody()): 3,
            lambda: people.add(writer, "default", anybody(), {"a": 1}): 3,
            lambda: images.erase_all(writer, "default", rng.choice([*"abcd", None])): 2,
            lambda: people.erase(writer, "default", anybody()): 3,
            erase_an_image: 4,
            lambda: training.train(writer, "default"): 3,
            lambda: collections.erase(writer, "default"): 0.5,
        }
        for _ in range(25):
            for change in rng.choices([*weights], [*weights.values()], k=rng.randint(1, 5)):
                with suppress(NotFound, Conflict):
                    change()
            assert described(reader.snapshots) == described(
                Snapshots(reader.database, reader.recipe)
            )
    checked_contents(database_url)


def test_only_who_changed_is_read_again(database_url, monkeypatch):
    monkeypatch.setattr("anylight.store.people._BATCH", 2)
    with context_at(database_url) as writer, context_at(database_url) as reader:
        for seed, name in enumerate("abcde"):
            enrol(writer, name, seed)
        old = reader.snapshots.current("default")
        assert reader.snapshots.current("default") is old
        enrol(writer, "a", 9)
        people.erase(writer, "default", "b")
        new = reader.snapshots.current("default")
    kept = [name for name, key in new.keys.items() if new.gallery[key] is old.gallery[key]]
    assert sorted(kept) == list("cde")
    assert sorted(old.keys) == list("abcde")
