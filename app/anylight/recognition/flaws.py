"""What is wrong with a picture, in the ways that sway the network's cosines."""

from math import log2

import numpy as np

from anylight.arrays import Floats
from anylight.matching.reference import reference
from anylight.matching.texture import ANOMALIES, anomalies
from anylight.recognition.likeness import rendered
from anylight.recognition.quality import Quality

OF_QUALITY = ("obscure", "blurred", "patterned", "grey", "small", "turned", "dark", "rendered")
WORN = {"edged": (0.22, 0.37), "striped": (0.1, 0.35), "repeating": (0.08, 0.4)}
"""Anomalies that the network takes for a likeness, each with its usual and its plain level."""


def flaws(quality: Quality, direction: Floats, textures: Floats) -> Floats:
    """OF_QUALITY, then WORN in the worst of `textures`. Each is 0 if absent, and about 1 if bad."""
    levels = anomalies(textures, reference().contrast).mean(axis=2).max(axis=0)
    excesses_and_limits = [
        ((13 - quality.length) / 3, 1.5),
        ((1 - quality.sharpness) / 0.6, 1.3),
        ((quality.sharpness - 1.35) / 0.6, 1),
        (1 - quality.colour, 1),
        (log2(90 / quality.width), 2),
        ((quality.yaw - 10) / 30, 1),
        (1 - quality.exposed, 1),
        (float(rendered(direction)), 1),
        *(
            ((levels[ANOMALIES.index(kind)] - usual) / (plain - usual), 1)
            for kind, (usual, plain) in WORN.items()
        ),
    ]
    return np.array([min(max(excess, 0), limit) for excess, limit in excesses_and_limits])
