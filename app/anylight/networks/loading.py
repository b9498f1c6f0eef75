"""The detector and the embedding, ready to run."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from anylight.networks.sface import SIDE, SFace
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
    def load(cls, folder: Path, threads: int = 1) -> Networks:
        """So many calls may run at once, each on one core."""
        yunet, sface = YUNET.read(folder), SFACE.read(folder)
        sweepers = YuNet(yunet, threads), YuNet(yunet, threads)
        return cls(*sweepers, YuNet(yunet, threads, CLOSE_UP), SFace(sface, threads))

    def warm_up(self) -> None:
        """Compile one copy of each now, and not in the first call."""
        for yunet in self.upright, self.sideways, self.close_up:
            yunet(np.zeros((CLOSE_UP, CLOSE_UP, 3), np.uint8), 0.5)
        self.sface(np.zeros((SIDE, SIDE, 3), np.uint8))
