"""Running an ONNX file with OpenVINO, from many threads."""

import os
import sys
import threading
from collections.abc import Callable
from typing import Any

import numpy as np

from anylight.arrays import Array, Floats

# The precision is the engine's choice: bf16 where the processor has it.
_OPTIONS = {
    # With several streams OpenVINO has got quantised weights wrong, and said nothing.
    "NUM_STREAMS": 1,
    "INFERENCE_NUM_THREADS": 1,
    "ENABLE_CPU_PINNING": False,
    # Kernels for a few sizes of picture. By default, mixed sizes would fill a gigabyte.
    "CPU_RUNTIME_CACHE_CAPACITY": 200,
}
_FIRST_USE = threading.Lock()
"""OpenVINO's bindings can deadlock if two threads reach one of them for the first time at once."""


def openvino() -> Any:
    # OpenVINO reports every import to its makers, unless it cannot find this package.
    sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
    # If its oneDNN is held to older instructions and it is not told, it picks bf16 and fails.
    if most := os.environ.get("ONEDNN_MAX_CPU_ISA"):
        os.environ.setdefault("OV_CPU_MAX_ISA", most)
    import openvino

    return openvino


class Network:
    """Takes one uint8 picture at a time, of `side` pixels each way or else of any size.

    Each call that runs beside others needs a compiled copy, so up to `threads` are made on demand.
    `rewrite` puts a quicker graph in place of the file's.
    """

    def __init__(self, onnx: bytes, threads: int, side: int, rewrite: Callable[[Any], Any]) -> None:
        self._onnx, self._side, self._rewrite = onnx, side, rewrite
        self._turns = threading.Semaphore(threads)
        self._idle: list[Any] = []

    def __call__(self, pixels: Array) -> Floats:
        with self._turns:
            try:
                request = self._idle.pop()
            except IndexError:
                with _FIRST_USE:
                    output = _inferred(request := self._compiled(), pixels)
            else:
                output = _inferred(request, pixels)
            self._idle.append(request)
        return output

    def _compiled(self) -> Any:
        engine = openvino()
        core = engine.Core()
        model = core.read_model(self._onnx)
        # SFace's file still lists as inputs the weights that quantising replaced.
        for stale in model.get_parameters()[1:]:
            model.remove_parameter(stale)
        model.reshape([1, 3, self._side, self._side])
        steps = engine.preprocess.PrePostProcessor(self._rewrite(model))
        steps.input().tensor().set_element_type(engine.Type.u8).set_layout(engine.Layout("NHWC"))
        steps.input().model().set_layout(engine.Layout("NCHW"))
        return core.compile_model(steps.build(), "CPU", _OPTIONS).create_infer_request()


def _inferred(request: Any, pixels: Array) -> Floats:
    return np.asarray(request.infer(np.ascontiguousarray(pixels)[None], share_inputs=True)[0])
