"""SFace's graph, with its dearest layers in 8-bit arithmetic. Cosines move by about 0.007.

It needs no sample pictures: a batch normalisation says how each channel is spread (Nagel et al.
2019). Each channel gets its own 256 levels, and the next layer's weights take up their size.
"""

from typing import Any, NamedTuple

import numpy as np

from anylight.arrays import Floats
from anylight.networks.engine import openvino

_EXACT_LAYERS = 5
"""The first have few weights, and long tails that a byte would cut off."""
_DEVIATIONS = np.linspace(-10, 10, 201, dtype=np.float32)
_CHANCES = np.exp(-(_DEVIATIONS**2) / 2) / np.exp(-(_DEVIATIONS**2) / 2).sum()


class _Channels(NamedTuple):
    """A node, and what each of its channels is expected to hold: (1, channels, 1, 1)."""

    node: Any
    lowest: Floats
    highest: Floats
    mean: Floats


def quantised(model: Any) -> Any:
    engine = openvino()
    convolutions = _nodes(model, "Convolution", "GroupConvolution")
    *norms, before_dense, after_dense = _nodes(model, "BatchNormInference")
    flow = _Channels(convolutions[0].input_value(0), *np.zeros((3, 1), np.float32))
    for n, layer in enumerate(zip(convolutions, norms, _nodes(model, "PRelu"), strict=True)):
        flow = _layer(flow, *layer, exact=n < _EXACT_LAYERS)
    [dense] = _nodes(model, "MatMul")
    return engine.Model(
        [_embedding(flow, before_dense, dense, after_dense)], model.get_parameters()
    )


def _layer(before: _Channels, convolution: Any, norm: Any, prelu: Any, exact: bool) -> _Channels:
    ops, layout = openvino().opset13, convolution.get_attributes()
    gain, bias = _affine(norm)
    source, weights = before.node, _weights(convolution)
    weights *= gain.reshape(-1, *[1] * (weights.ndim - 1))
    depthwise = convolution.get_type_name() == "GroupConvolution"
    if not (exact or depthwise):
        source, weights, bias = _in_bytes(before, weights, bias, weights.shape)
    convolve = ops.group_convolution if depthwise else ops.convolution
    steps = (layout[name] for name in ("strides", "pads_begin", "pads_end", "dilations"))
    summed = ops.add(convolve(source, weights, *steps), _by_channel(bias))

    [slopes], (_, centres, _, variances) = _constants(prelu), _constants(norm)
    values = centres[:, None] + np.outer(gain * np.sqrt(variances), _DEVIATIONS)
    values *= np.where(values > 0, 1, slopes.reshape(-1, 1))
    expected = values.min(axis=1), values.max(axis=1) + 1e-6, values @ _CHANCES
    return _Channels(ops.prelu(summed, _by_channel(slopes)), *map(_by_channel, expected))


def _embedding(before: _Channels, first_norm: Any, dense: Any, last_norm: Any) -> Any:
    ops, weights = openvino().opset13, _weights(dense)
    weights = weights.reshape(len(weights), *before.node.get_output_shape(0)[1:])
    (gain, shift), (last_gain, last_shift) = _affine(first_norm), _affine(last_norm)
    bias: Floats = _weights(last_norm.input_value(0).get_node()).ravel()
    bias = bias + weights.sum(axis=(2, 3)) @ shift
    weights *= np.outer(last_gain, gain)[..., None, None]
    source, matrix, bias = _in_bytes(
        before, weights, last_gain * bias + last_shift, (len(bias), -1)
    )
    flat = ops.reshape(source, np.array([1, -1]), special_zero=False)
    return ops.add(ops.matmul(flat, matrix, transpose_a=False, transpose_b=True), bias)


def _in_bytes(
    before: _Channels, weights: Floats, bias: Floats, shape: tuple[int, ...]
) -> tuple[Any, Any, Floats]:
    """The input from 0 to 255, and the weights (out, in, rows, columns) and bias to match."""
    ops, (source, lowest, highest, mean) = openvino().opset13, before
    step = (highest - lowest) / 255
    usual = weights.sum(axis=(2, 3)) @ mean.ravel()
    weights *= step
    unit = np.maximum(weights.max(axis=(1, 2, 3)), -weights.min(axis=(1, 2, 3))) / 127 + 1e-30
    weights /= unit[:, None, None, None]
    np.rint(weights, out=weights)
    # The bias makes up for the shift of the levels, and for what rounding does on average.
    bias = bias + usual - unit * (weights.sum(axis=(2, 3)) @ ((mean - lowest) / step).ravel())
    bounds = (ops.constant(np.float32(bound)) for bound in (lowest, highest, 0, 255))
    rounded = ops.convert(ops.constant(weights.astype(np.int8).reshape(shape)), "f32")
    scaled = ops.multiply(rounded, unit.reshape(-1, *[1] * (len(shape) - 1)))
    return ops.fake_quantize(source, *bounds, 256), scaled, bias


def _nodes(model: Any, *kinds: str) -> list[Any]:
    return [node for node in model.get_ordered_ops() if node.get_type_name() in kinds]


def _constants(node: Any) -> list[Floats]:
    return [value.get_node().get_data() for value in node.input_values()[1:]]


def _affine(norm: Any) -> tuple[Floats, Floats]:
    scales, centres, means, variances = _constants(norm)
    gain = scales / np.sqrt(variances + norm.get_attributes()["epsilon"])
    return gain, centres - means * gain


def _weights(node: Any) -> Floats:
    """Of its second input. The file has them in blocks of bytes, each with a zero and a scale."""
    stored, waiting = {}, [node.input_value(1).get_node()]
    while waiting:
        if (one := waiting.pop()).get_type_name() == "Constant":
            stored[one.get_friendly_name().rpartition("_")[2]] = one.get_data()
        waiting += [value.get_node() for value in one.input_values()]
    scales = stored["scales"].reshape(-1, 1)
    blocks = stored["quantized"].reshape(len(scales), -1).astype(np.float32)
    blocks -= stored["point"].reshape(-1, 1)
    blocks *= scales
    return np.asarray(blocks.reshape(list(node.input(1).get_shape())))


def _by_channel(values: Floats) -> Floats:
    return values.astype(np.float32).reshape(1, -1, 1, 1)
