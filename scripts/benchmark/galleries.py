"""Databases of each size, built once and kept for as long as the tables and the recipe stay."""

import hashlib
import multiprocessing
import shutil
from contextlib import AbstractContextManager
from functools import cache, partial
from itertools import islice
from pathlib import Path

import cv2

from anylight.cli.terminal import progress_bar, warn
from anylight.detection.face import Framing
from anylight.detection.finding import find_faces
from anylight.gallery import collections
from anylight.gallery.context import Context, open_context
from anylight.gallery.enrolment import submit
from anylight.gallery.names import DEFAULT_COLLECTION
from anylight.gallery.submissions import Submission
from anylight.gallery.uploads import Upload
from anylight.imaging.decoding import decode
from anylight.networks.loading import Networks
from anylight.recognition.features import extract
from anylight.recognition.recipes import recipe_for
from anylight.settings import Settings
from scripts.benchmark.photos import PEOPLE, Filler, Photos

WHOLE, VISITORS = "whole", "visitors"
"""Two more collections: the same 38 people with whole framing, and the visitors."""

_MIGRATIONS = Path(__file__).parents[2] / "migrations" / "versions"
_BATCH = 200


class Galleries:
    """Each is the 38 people and as many fillers as it takes, in the default collection."""

    def __init__(self, cache: Path, photos: Photos, models: Path | None) -> None:
        self._photos, self._models = photos, models
        kind = cache / f"{'public' if photos.are_real else 'rendered'}-{recipe_for(bool(models))}"
        self._folder = kind / _stamp()
        for outdated in set(kind.glob("*")) - {self._folder}:
            shutil.rmtree(outdated)

    def opened(self, folder: Path) -> AbstractContextManager[Context]:
        # Built without the environment, which may name a database that is in use.
        settings = Settings.model_construct(
            data_dir=folder, networks="on" if self._models else "off", model_dir=self._models
        )
        return open_context(settings)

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
        with self.opened(draft) as context:
            if size > PEOPLE:
                self._fill(context, size)
            else:
                self._enrol_the_first(context)
        return draft.rename(done)

    def _enrol_the_first(self, context: Context) -> None:
        photos = self._photos
        for collection, framing, people in (
            (DEFAULT_COLLECTION, Framing.FACE, photos.enrolled),
            (WHOLE, Framing.WHOLE, photos.enrolled),
            (VISITORS, Framing.FACE, photos.visitors),
        ):
            collections.put(context, collection, framing)
            for name, files in people.items():
                own = [Submission(Upload(name, file), face_index=0) for file in files]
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
                examined = pool.imap(partial(_with_face, self._models), batch)
                for filler, ready in zip(batch, examined, strict=True):
                    if ready and submit(context, DEFAULT_COLLECTION, filler.name, [ready]):
                        names.add(filler.name)
                    bar.update(task, completed=len(names))


_networks = cache(Networks.load)


def _with_face(models: Path | None, filler: Filler) -> Submission | None:
    """None for a photo with no face."""
    upload, networks = Upload(filler.name, filler.file()), _networks(models) if models else None
    found = find_faces(decode(upload.data), Framing.FACE, networks, enrolling=True)
    return Submission(upload, features=extract(found[0], networks)) if found else None


def _stamp() -> str:
    """A digest of the tables. The models have their recipe, which is in the folder's name."""
    tables = b"".join(migration.read_bytes() for migration in sorted(_MIGRATIONS.glob("*.py")))
    return hashlib.sha256(tables).hexdigest()[:12]
