"""Run each method once after an install, so that no request waits for Numba's compiler."""

from itertools import starmap
from pathlib import Path
from tempfile import TemporaryDirectory

from anylight.gallery import demo
from anylight.gallery.cleaning import clean
from anylight.gallery.context import open_context
from anylight.gallery.recognition import recognise
from anylight.gallery.uploads import Upload
from anylight.imaging.decoding import decode
from anylight.recognition import pipeline
from anylight.recognition.methods import available
from anylight.settings import Settings


def main() -> None:
    with TemporaryDirectory() as folder:
        # Built without the environment, which may name a database that is in use.
        settings = Settings.model_construct(data_dir=Path(folder), networks="off")
        with open_context(settings) as context:
            demo.set_up(context)
            for probe in starmap(Upload, demo.probes().items()):
                for method in available(embedding=False):
                    recognise(context, demo.COLLECTION, probe, method, 1, 0.0, explain=True)
                clean(context, demo.COLLECTION, probe, None, 0)
            gallery = context.snapshots.current(demo.COLLECTION).gallery
    # A large collection is scanned first, by a kernel of its own.
    crowd = gallery.updated(dict.fromkeys(map(str, range(1000)), next(iter(gallery.values()))))
    pipeline.recognise(decode(probe.data), None, crowd, pipeline.Query())


if __name__ == "__main__":
    main()
