"""The pipeline that a user would pick: OpenCV's detector and recogniser, on the same networks."""

from pathlib import Path

import cv2
import numpy as np
import onnx

from anylight.arrays import Array, Floats
from anylight.networks.weights import SFACE, YUNET

_LEAST_SCORE = 0.8
"""Anylight's. At OpenCV's 0.9 it would miss faces, and so be spared their embeddings."""
_CHIP = (112, 112)


class OpenCvPipeline:
    def __init__(self, models: Path, scratch: Path) -> None:
        yunet = str(models / YUNET.filename)
        self._detector = cv2.FaceDetectorYN.create(yunet, "", (320, 320), _LEAST_SCORE)
        self._recogniser = cv2.FaceRecognizerSF.create(str(_loadable(models, scratch)), "")

    def embeddings(self, frame: Array, is_crop: bool = False) -> list[Floats]:
        """A crop in which it finds no face is embedded whole."""
        if self._detector.getInputSize() != frame.shape[1::-1]:
            self._detector.setInputSize(frame.shape[1::-1])
        _, faces = self._detector.detect(frame)
        if faces is None:
            chips = [cv2.resize(frame, _CHIP)] if is_crop else []
        else:
            chips = [self._recogniser.alignCrop(frame, face) for face in faces]
        return [self.embedding(chip) for chip in chips]

    def embedding(self, chip: Array) -> Floats:
        return np.ravel(self._recogniser.feature(chip))

    def faces_in(self, video: Path) -> int:
        """Matching a few enrolled people would add microseconds, and is left out."""
        capture, faces = cv2.VideoCapture(str(video)), 0
        while (read := capture.read())[0]:
            faces += len(self.embeddings(read[1]))
        return faces


def _loadable(models: Path, scratch: Path) -> Path:
    """SFace's file lists weights among its inputs, which OpenCV 5 then asks to be given."""
    if not (path := scratch / SFACE.filename).exists():
        model = onnx.load(models / SFACE.filename)
        del model.graph.input[1:]
        onnx.save(model, path)
    return path
