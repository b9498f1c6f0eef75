"""The usual loop over a video: OpenCV's detector and recogniser, on every frame."""

from pathlib import Path

import cv2
import numpy as np
import onnx

from anylight.arrays import Array, Floats
from anylight.networks.weights import SFACE, YUNET


class OpenCvPipeline:
    def __init__(self, models: Path, scratch: Path) -> None:
        self._detector = cv2.FaceDetectorYN.create(str(models / YUNET.filename), "", (320, 320))
        self._recogniser = cv2.FaceRecognizerSF.create(str(_loadable(models, scratch)), "")

    def embeddings(self, frame: Array) -> list[Floats]:
        self._detector.setInputSize(frame.shape[1::-1])
        _, faces = self._detector.detect(frame)
        crops = (
            self._recogniser.alignCrop(frame, face) for face in ([] if faces is None else faces)
        )
        return [np.ravel(self._recogniser.feature(crop)) for crop in crops]

    def faces_in(self, video: Path) -> int:
        """Matching a few enrolled people would add microseconds, and is left out."""
        capture, faces = cv2.VideoCapture(str(video)), 0
        while (read := capture.read())[0]:
            faces += len(self.embeddings(read[1]))
        return faces


def _loadable(models: Path, scratch: Path) -> Path:
    """SFace's file lists weights among its inputs, which OpenCV 5 then asks to be given."""
    model = onnx.load(models / SFACE.filename)
    del model.graph.input[1:]
    onnx.save(model, path := scratch / SFACE.filename)
    return path
