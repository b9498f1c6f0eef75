"""The detector and the embedding, ready to run."""

from dataclasses import dataclass
from pathlib import Path

from anylight.networks.sface import SFace
from anylight.networks.weights import SFACE, YUNET
from anylight.networks.yunet import YuNet

CLOSE_UP = 128


@dataclass(frozen=True)
class Networks:
    """A change of size costs the engine as much as a small picture, so each use has a detector."""

    upright: YuNet
    sideways: YuNet
    close_up: YuNet
    sface: SFace

    @classmethod
    def load(cls, folder: Path, threads: int = 1) -> "Networks":
        """So many calls may run at once, each on one core."""
        yunet, sface = YUNET.read(folder), SFACE.read(folder)
        sweepers = YuNet(yunet, threads), YuNet(yunet, threads)
        return cls(*sweepers, YuNet(yunet, threads, CLOSE_UP), SFace(sface, threads))
