"""Databases of each size, built once and kept for as long as the code would build the same."""

import hashlib
import multiprocessing
import shutil
from contextlib import AbstractContextManager
from itertools import islice
from pathlib import Path

import cv2

from anylight.cli.terminal import progress_bar, warn
from anylight.detection.face import Framing
from anylight.detection.finding import dominant_face, find_faces
from anylight.gallery import collections
from anylight.gallery.context import Context, open_context
from anylight.gallery.enrolment import submit
from anylight.gallery.names import DEFAULT_COLLECTION
from anylight.gallery.submissions import Submission
from anylight.gallery.uploads import Upload
from anylight.imaging.decoding import decode
from anylight.recognition.admission import too_poor
from anylight.recognition.features import Features, extract
from anylight.recognition.person import learn_person
from anylight.recognition.recipes import recipe_for
from anylight.rendering import Head
from anylight.settings import Settings
from scripts.benchmark.photos import PEOPLE, Filler, Photos

WHOLE = "whole"
"""A second collection, of the same 38 people with whole framing."""

_MIGRATIONS = Path(__file__).parents[2] / "migrations" / "versions"
_BATCH = 200


def opened(folder: Path) -> AbstractContextManager[Context]:
    # Built without the environment, which may name a database that is in use.
    return open_context(Settings.model_construct(data_dir=folder, networks="off"))


class Galleries:
    """Each is the 38 people and as many fillers as it takes, in the default collection."""

    def __init__(self, cache: Path, photos: Photos) -> None:
        self._photos = photos
        kind = cache / ("public-galleries" if photos.are_real else "rendered-galleries")
        self._folder = kind / _stamp(photos)
        for outdated in set(kind.glob("*")) - {self._folder}:
            shutil.rmtree(outdated)

    def built(self, size: int) -> Path:
        """Its data directory, which is for copying only."""
        done, draft = self._folder / str(size), self._folder / f"draft-{size}"
        if done.exists():
            return done
        warn(f"Enrolling {size:,} people. Later runs use them again.")
        shutil.rmtree(draft, ignore_errors=True)
        if size > PEOPLE:
            sizes = [int(path.name) for path in self._folder.glob("[0-9]*")]
            shutil.copytree(self.built(max((n for n in sizes if n < size), default=PEOPLE)), draft)
        with opened(draft) as context:
            if size > PEOPLE:
                self._fill(context, size)
            else:
                self._enrol_the_first(context)
        return draft.rename(done)

    def _enrol_the_first(self, context: Context) -> None:
        collections.put(context, WHOLE, Framing.WHOLE)
        for collection in DEFAULT_COLLECTION, WHOLE:
            for name, files in self._photos.enrolled.items():
                own = [Submission(Upload(name, file)) for file in files]
                if submit(context, collection, name, own) is None:
                    raise RuntimeError(f"Every image was refused: {own[0].refusal}")

    def _fill(self, context: Context, size: int) -> None:
        names = set(context.snapshots.current(DEFAULT_COLLECTION).keys)
        waiting = (filler for filler in self._photos.fillers() if filler.name not in names)
        spawn = multiprocessing.get_context("spawn")
        with spawn.Pool(None, cv2.setNumThreads, (1,)) as pool, progress_bar() as bar:
            task = bar.add_task("Enrolling", total=size)
            while missing := size - len(names):
                batch = list(islice(waiting, min(missing, _BATCH)))
                for filler, ready in zip(batch, pool.imap(_with_face, batch), strict=True):
                    if ready and submit(context, DEFAULT_COLLECTION, filler.name, [ready]):
                        names.add(filler.name)
                    bar.update(task, completed=len(names))


def _with_face(filler: Filler) -> Submission | None:
    """None for a photo that enrolment would refuse."""
    upload = Upload(filler.name, filler.file())
    return Submission(upload, features=found) if (found := _features(upload.data)) else None


def _features(file: bytes) -> Features | None:
    found = {
        one.face: one
        for one in find_faces(decode(file, colour=False), Framing.FACE, None, enrolling=True)
    }
    face = dominant_face(list(found))
    features = extract(found[face], None) if face else None
    return None if features is None or too_poor(features, Framing.FACE) else features


def _stamp(photos: Photos) -> str:
    """A digest of the tables, and of what today's code finds and learns in some people."""
    digest = hashlib.sha256(str(recipe_for(networks=False)).encode())
    for migration in sorted(_MIGRATIONS.glob("*.py")):
        digest.update(migration.read_bytes())
    fillers = [*islice(photos.fillers(), 8), Filler("rendered", Head(0))]
    for files in *photos.enrolled.values(), *([filler.file()] for filler in fillers):
        if faces := [features for file in files if (features := _features(file))]:
            digest.update(b"".join(face.to_bytes() for face in faces))
            digest.update(learn_person(faces, Framing.FACE).to_bytes())
    return digest.hexdigest()[:12]
