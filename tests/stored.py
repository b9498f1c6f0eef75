"""Looking into a database, beside or after the server that wrote it."""

from contextlib import contextmanager

from threadpoolctl import threadpool_limits

from anylight.detection.face import Framing
from anylight.gallery.context import open_context
from anylight.gallery.learning import stored_features
from anylight.gallery.snapshots import key_of
from anylight.recognition.person import learn_person
from anylight.recognition.svm import train_svm
from anylight.settings import Settings
from anylight.store import collections, images, people, svms


@contextmanager
def context_at(database_url, **settings):
    settings.setdefault("networks", "on" if "model_dir" in settings else "off")
    # With one thread, as in the server, models come out the same to the bit.
    with (
        threadpool_limits(1),
        open_context(Settings(database_url=database_url, **settings)) as context,
    ):
        yield context


def checked_contents(database_url, name="default", **settings):
    """The hashes of each person's images, once every model is known to be the one they give."""
    with context_at(database_url, **settings) as context, context.database.reading() as connection:
        if context.database.file:
            assert connection.exec_driver_sql("PRAGMA integrity_check").scalar() == "ok"
            assert not connection.exec_driver_sql("PRAGMA foreign_key_check").all()
        collection = collections.find(connection, name)
        contents, aligned = {}, {}
        for person in people.every(connection, collection):
            if not (faces := stored_features(connection, person)):
                assert people.model(connection, person) is None, person.name
                contents[person.name] = set()
                continue
            model = learn_person(faces, Framing(collection.framing))
            assert people.model(connection, person) == model.to_bytes(), person.name
            contents[person.name] = {image.sha256 for image in images.of(connection, person)}
            aligned[key_of(person)] = model.aligned_images(faces)
        trained = collection.svm_revision is not None
        assert svms.load(connection, collection) == (
            train_svm(aligned).to_bytes() if trained else b""
        )
        return contents
