"""Running an ONNX file with OpenVINO, from many threads."""

import sys
import threading
from collections.abc import Sequence

import cv2

from anylight.arrays import Array, Floats


class Network:
    """Takes one uint8 RGB picture at a time, of any size that the network allows."""

    def __init__(self, onnx: bytes, threads: int, *, side: int = -1, bgr: bool = False) -> None:
        # OpenVINO reports every import to its makers, unless it cannot find this package.
        sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
        import openvino

        core = openvino.Core()
        model = core.read_model(onnx)
        # SFace's file still lists as inputs the weights that quantising replaced.
        for stale in model.get_parameters()[1:]:
            model.remove_parameter(stale)
        model.reshape([1, 3, side, side])
        steps = openvino.preprocess.PrePostProcessor(model)
        steps.input().tensor().set_element_type(openvino.Type.u8).set_layout(
            openvino.Layout("NHWC")
        )
        steps.input().model().set_layout(openvino.Layout("NCHW"))
        options = {
            # The default depends on the processor, and replicas must give the same answers.
            "INFERENCE_PRECISION_HINT": "f32",
            "NUM_STREAMS": threads,
            "INFERENCE_NUM_THREADS": threads,
            "ENABLE_CPU_PINNING": False,
        }
        self._compiled = core.compile_model(steps.build(), "CPU", options)
        self._bgr = bgr
        self._local = threading.local()

    def __call__(self, rgb: Array) -> Sequence[Floats]:
        """The outputs, in the file's order."""
        if not hasattr(self._local, "request"):
            self._local.request = self._compiled.create_infer_request()
        pixels = cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR) if self._bgr else rgb
        return list(self._local.request.infer(pixels[None]).values())
