"""Run each method once after an install, so that no request waits for Numba's compiler."""

from pathlib import Path
from tempfile import TemporaryDirectory

from anylight.gallery import demo
from anylight.gallery.gallery import open_gallery
from anylight.gallery.recognition import Method, clean, recognise
from anylight.gallery.uploads import Upload, picture_and_faces
from anylight.recognizers import decision
from anylight.recognizers.relit import Relit
from anylight.settings import Settings


def main() -> None:
    with TemporaryDirectory() as folder:
        # Built without the environment, which may name a database that is in use.
        settings = Settings.model_construct(data_dir=Path(folder))
        with open_gallery(settings) as gallery:
            demo.set_up(gallery)
            for probe in map(Upload, demo.probes(), demo.probes().values()):
                for method in Method:
                    recognise(gallery, demo.COLLECTION, probe, method, 1, 0.0, explain=True)
                clean(gallery, demo.COLLECTION, probe, None, 0)
            roster = gallery.snapshots.current(demo.COLLECTION).roster
    # A large collection is scanned first, by a kernel of its own.
    crowd = roster.updated(dict.fromkeys(map(str, range(1000)), next(iter(roster.values()))))
    _, faces = picture_and_faces(probe, roster.framing, settings)
    decision.recognise(faces[0], crowd, Relit(), 1)


if __name__ == "__main__":
    main()
