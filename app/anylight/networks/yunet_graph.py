"""YuNet's graph, rewritten to give the same numbers in two thirds of the time."""

from typing import Any

import numpy as np

from anylight.arrays import Floats
from anylight.networks.engine import openvino

STRIDES = (8, 16, 32)
_STEP, _NO_PADDING, _PADDING = [1, 1], [0, 0], [1, 1]


def streamlined(model: Any) -> Any:
    """It takes RGB, and gives one table with a row for each anchor, the finest grid first.

    A row has the logits of class and object, a centre, a log size and five landmarks.
    """
    engine = openvino()
    first = next(node for node in model.get_ordered_ops() if node.get_type_name() == "Convolution")
    from_rgb = engine.opset13.constant(_weights(first)[:, ::-1].copy())
    first.input(1).replace_source_output(from_rgb.output(0))
    results = model.get_results()
    grids = [_as_one_head(results[level :: len(STRIDES)]) for level in range(len(STRIDES))]
    return engine.Model([engine.opset13.concat(grids, 0)], model.get_parameters())


def _as_one_head(results: list[Any]) -> Any:
    """Each of a grid's four heads is a 1×1 and a depthwise convolution, too thin for the engine."""
    ops = openvino().opset13
    depthwise = [_last_bias(result) for result in results]
    pointwise = [_last_bias(bias) for bias in depthwise]
    mixers = np.concatenate([_weights(_source(bias)) for bias in pointwise])
    filters = np.concatenate([_weights(_source(bias)).ravel() for bias in depthwise])
    filters = filters.reshape(-1, 1, 1, 3, 3)
    features = _source(pointwise[0]).input_value(0)
    mixed = ops.convolution(features, mixers, _STEP, _NO_PADDING, _NO_PADDING, _STEP)
    mixed = ops.add(mixed, _joined(pointwise))
    grid = ops.group_convolution(mixed, filters, _STEP, _PADDING, _PADDING, _STEP)
    grid = ops.transpose(ops.add(grid, _joined(depthwise)), np.array([0, 2, 3, 1]))
    return ops.reshape(grid, np.array([-1, len(filters)]), special_zero=False)


def _source(node: Any) -> Any:
    return node.input_value(0).get_node()


def _last_bias(node: Any) -> Any:
    before = _source(node)
    return before if before.get_type_name() == "Add" else _last_bias(before)


def _joined(biases: list[Any]) -> Floats:
    return np.concatenate([_weights(bias).ravel() for bias in biases]).reshape(1, -1, 1, 1)


def _weights(node: Any) -> Floats:
    """As the file has them, before any reshaping."""
    held = node.input_value(1).get_node()
    while held.get_type_name() != "Constant":
        held = _source(held)
    return np.asarray(held.get_data())
