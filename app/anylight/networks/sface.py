"""SFace (Zhong et al. 2021): 128 numbers that stand for a face."""

import numpy as np

from anylight.arrays import Array, Floats
from anylight.networks.engine import Network
from anylight.networks.sface_graph import quantised

SIDE = 112
LANDMARKS = np.array([38.29 + 51.7j, 73.53 + 51.5j, 56.03 + 71.74j, 41.55 + 92.37j, 70.73 + 92.2j])
"""Where it expects the five landmarks: ArcFace's template."""


class SFace:
    def __init__(self, onnx: bytes, threads: int) -> None:
        self._network = Network(onnx, threads, SIDE, quantised)

    def __call__(self, chip: Array) -> Floats:
        """Embeddings compare by cosine. One is shorter where the face is hard to see."""
        return self._network(chip).ravel()
