"""The detector and the embedding, ready to run."""

from dataclasses import dataclass
from pathlib import Path

from anylight.networks.sface import SFace
from anylight.networks.weights import SFACE, YUNET
from anylight.networks.yunet import YuNet


@dataclass(frozen=True)
class Networks:
    yunet: YuNet
    sface: SFace

    @classmethod
    def load(cls, folder: Path, threads: int = 1) -> "Networks":
        """So many calls may run at once, each on one core."""
        return cls(YuNet(YUNET.read(folder), threads), SFace(SFACE.read(folder), threads))
