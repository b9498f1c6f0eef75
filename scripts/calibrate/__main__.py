"""python -m scripts.calibrate SETS MODELS [--no-fit]"""

import json
import multiprocessing.pool
from itertools import product
from pathlib import Path
from typing import Annotated

import cv2
import typer

from anylight.cli import terminal
from anylight.recognition import calibration
from scripts.calibrate import fitting, promises, samples


def main(
    sets: Annotated[Path, typer.Argument(exists=True, help="Holds the public image sets.")],
    models: Annotated[Path, typer.Argument(exists=True, help="Holds the networks' two files.")],
    fit: Annotated[bool, typer.Option(help="Write new coefficients first.")] = True,
) -> None:
    if fit:
        _write(rendered_embedding=samples.rendered_embedding(models))
        with _workers() as pool:
            jobs = [(name, sets, each) for name, each in product(samples.SOURCES, (models, None))]
            gathered = pool.starmap(samples.gather, jobs, chunksize=1)
        _write(
            stranger_cosine=fitting.stranger_cosine([one.cosines for one in gathered]),
            own_features=fitting.own_features([one.fits for one in gathered]),
        )
    with _workers() as pool:
        rows = pool.starmap(promises.measure, [(sets, models), (sets, None)])
    terminal.table(promises.HEADINGS, [row for each in rows for row in each])


def _workers() -> multiprocessing.pool.Pool:
    """New processes, which read the file afresh."""
    return multiprocessing.get_context("spawn").Pool(None, cv2.setNumThreads, (1,))


def _write(**parts: object) -> None:
    path = Path(str(calibration.FILE))
    path.write_text(json.dumps(json.loads(path.read_text()) | parts, indent=1) + "\n")


if __name__ == "__main__":
    typer.run(main)
