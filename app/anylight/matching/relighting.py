"""Relighting: how a face's codes change when the light moves to either side, up or down."""

import cv2
import numpy as np

from anylight.arrays import Array, Floats
from anylight.matching.codes import MARGIN, Band, encode, respond, template

_RIDGE = 0.003
_SWING = 1.5
_TEMPLATE_SEED = 1


def relit_templates(logs: Floats, generic_slopes: Floats, band: Band) -> Array:
    """Templates of a face as enrolled and under four other lights: (lights, 2, CELLS).

    Moving a light by (u, v) adds about u·P + v·Q to a matt surface's log image, where P and Q are
    its slopes. That is photometric stereo in logarithms. `logs` are aligned canvases (n, side,
    side). Where their lights do not reveal the slopes, the two `generic_slopes` stand in.
    """
    mean = logs.mean(axis=0)
    changes = (logs - mean).reshape(len(logs), -1)
    lights = _light_offsets(logs - mean)
    normal = lights.T @ lights + _RIDGE * np.eye(2)
    generic = [
        cv2.resize(slope, mean.shape, interpolation=cv2.INTER_AREA).ravel()
        for slope in generic_slopes.astype(np.float32)
    ]
    slopes = np.linalg.solve(normal, lights.T @ changes + _RIDGE * np.array(generic))

    plain = respond(mean, _TEMPLATE_SEED)
    templates = [plain]
    for slope in slopes.reshape(2, *mean.shape).astype(np.float32):
        change = respond(slope, _TEMPLATE_SEED + len(templates))
        # Sized to the face's own texture, so that everybody's templates are equally varied.
        change *= _SWING * np.sqrt(_energy(plain, band) / _energy(change, band))
        templates += [plain + change, plain - change]
    return np.stack([template(encode(light, band), band) for light in templates])


def _light_offsets(changes: Floats) -> Floats:
    """How far each image's light is from the mean one, (n, 2), read from its overall ramp."""
    side = changes.shape[1]
    margin = round(side * MARGIN / (1 + 2 * MARGIN))
    crop = changes[:, margin:-margin, margin:-margin]
    ramp = np.linspace(-1, 1, side - 2 * margin)
    ramps = np.stack([crop.mean(axis=1) @ ramp, crop.mean(axis=2) @ ramp], axis=1)
    return np.asarray(ramps / (ramp @ ramp))


def _energy(responses: Floats, band: Band) -> Floats:
    return np.asarray(cv2.GaussianBlur(np.square(responses).sum(axis=0), (0, 0), 2 * band.stride))
