"""dlib behind a minimal FastAPI route. It runs in an environment of its own, without Anylight."""

import io
import os
import time
from importlib.util import find_spec
from pathlib import Path

import dlib
import numpy as np
from fastapi import FastAPI, UploadFile
from PIL import Image

# The package cannot be imported without pkg_resources, which setuptools no longer has.
MODELS = Path(find_spec("face_recognition_models").origin).with_name("models")
CHIP = (150, 150)

detector = dlib.get_frontal_face_detector()
landmarks = dlib.shape_predictor(str(MODELS / "shape_predictor_5_face_landmarks.dat"))
network = dlib.face_recognition_model_v1(str(MODELS / "dlib_face_recognition_resnet_model_v1.dat"))


def embeddings(file, is_crop):
    """The least that dlib can do: a crop is not aligned, and a frame is not enlarged."""
    image = Image.open(io.BytesIO(file))
    if is_crop:
        chip = image.resize(CHIP, Image.Resampling.BILINEAR).convert("RGB")
        return [network.compute_face_descriptor(np.array(chip))]
    pixels = np.array(image.convert("RGB"))
    shapes = [landmarks(pixels, box) for box in detector(pixels, 0)]
    return [network.compute_face_descriptor(pixels, shape) for shape in shapes]


paths = sorted(Path(os.environ["PEOPLE"]).glob("*/*"))
enrolled = np.array([embeddings(path.read_bytes(), is_crop=True)[0] for path in paths])
app = FastAPI()


@app.get("/health")
async def health():
    return {"status": "ok"}


@app.post("/recognize")
async def recognize(file: UploadFile, crop: bool = False):
    """On the event loop, since dlib holds the interpreter's lock and a thread would only cost."""
    data = await file.read()
    started = time.perf_counter()
    distances = [np.linalg.norm(enrolled - one, axis=1) for one in embeddings(data, crop)]
    faces = [{"person": paths[row.argmin()].parent.name} for row in distances]
    return {"faces": faces, "seconds": time.perf_counter() - started}
