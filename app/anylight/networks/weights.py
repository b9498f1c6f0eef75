"""The networks' two files."""

import hashlib
from dataclasses import dataclass
from pathlib import Path


class WeightsUnavailable(Exception):
    """The message is the cause."""


@dataclass(frozen=True)
class Weights:
    repository: str
    """On the Hugging Face hub."""
    filename: str
    sha256: str

    def read(self, folder: Path) -> bytes:
        """The calibration holds for these very bytes, so no others are taken."""
        path = folder / self.filename
        try:
            data = path.read_bytes()
        except OSError as error:
            raise WeightsUnavailable(f"{path} cannot be read: {error.strerror}.") from error
        if hashlib.sha256(data).hexdigest() != self.sha256:
            raise WeightsUnavailable(
                f"{path} is damaged or another version: its SHA-256 should be {self.sha256}."
            )
        return data


YUNET = Weights(
    "opencv/face_detection_yunet",
    "face_detection_yunet_2023mar.onnx",
    "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4",
)
SFACE = Weights(
    "opencv/face_recognition_sface",
    "face_recognition_sface_2021dec_int8bq.onnx",
    "fb143eea07838aa532d1c95df5f69899974ea0140e1fba05e94204be13ed74ee",
)
