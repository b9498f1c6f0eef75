"""Running an ONNX file with OpenVINO, from many threads."""

import sys
import threading
from collections.abc import Sequence
from typing import Any

import cv2

from anylight.arrays import Array, Floats

_OPTIONS = {
    # The default depends on the processor, and replicas must give the same answers.
    "INFERENCE_PRECISION_HINT": "f32",
    # With several streams OpenVINO gets SFace's quantised weights wrong, and says nothing.
    "NUM_STREAMS": 1,
    "INFERENCE_NUM_THREADS": 1,
    "ENABLE_CPU_PINNING": False,
}


class Network:
    """Takes one uint8 RGB picture at a time, of any size that the network allows.

    Each call that runs beside others needs a compiled copy, so up to `threads` are made on demand.
    """

    def __init__(self, onnx: bytes, threads: int, *, side: int = -1, bgr: bool = False) -> None:
        self._onnx, self._side, self._bgr = onnx, side, bgr
        self._turns = threading.Semaphore(threads)
        self._idle = [self._compiled()]

    def __call__(self, rgb: Array) -> Sequence[Floats]:
        """The outputs, in the file's order."""
        pixels = cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR) if self._bgr else rgb
        with self._turns:
            try:
                request = self._idle.pop()
            except IndexError:
                request = self._compiled()
            outputs = list(request.infer(pixels[None]).values())
            self._idle.append(request)
        return outputs

    def _compiled(self) -> Any:
        # OpenVINO reports every import to its makers, unless it cannot find this package.
        sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
        import openvino

        core = openvino.Core()
        model = core.read_model(self._onnx)
        # SFace's file still lists as inputs the weights that quantising replaced.
        for stale in model.get_parameters()[1:]:
            model.remove_parameter(stale)
        model.reshape([1, 3, self._side, self._side])
        steps = openvino.preprocess.PrePostProcessor(model)
        steps.input().tensor().set_element_type(openvino.Type.u8).set_layout(
            openvino.Layout("NHWC")
        )
        steps.input().model().set_layout(openvino.Layout("NCHW"))
        return core.compile_model(steps.build(), "CPU", _OPTIONS).create_infer_request()
