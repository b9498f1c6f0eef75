"""What CompreFace's protocol costs over the native call on the same picture."""

from base64 import b64encode

from scripts.benchmark.bench import Bench, shows_a_face
from scripts.benchmark.calls import Request, request
from scripts.benchmark.report import ms
from scripts.benchmark.timing import in_turns

_RECOGNISE = "POST /api/v1/recognition/recognize"
_NATIVE, _FORM, _BASE64 = _WAYS = "`/recognize`", "CompreFace's, as a form", "As base64"


def run(bench: Bench) -> None:
    frames = bench.photos.frames[: bench.count(100, least=5)]
    with bench.server() as server:
        # The protocol answers a picture with no face with an error.
        pictures = {
            "A 168×192 crop": [crop for _, crop in bench.probes_with_faces(server, 300)],
            "A camera frame": [frame for frame in frames if shows_a_face(server, frame)],
        }
        times = in_turns(
            {
                (label, way): server.jobs(_request(way, file) for file in files)
                for label, files in pictures.items()
                for way in _WAYS
            }
        )
    rows = [[label, *(ms(times[label, way]) for way in _WAYS)] for label in pictures]
    bench.report.table("CompreFace's protocol: 38 people, median ms", ["Picture", *_WAYS], rows)
    for label in pictures:
        for way, name in (_FORM, "a form"), (_BASE64, "base64"):
            ratio = times[label, way] / times[label, _NATIVE]
            bench.report.at_most(f"{label}: CompreFace's call with {name}, to native", ratio, 1.1)


def _request(way: str, file: bytes) -> Request:
    """Each asks for one candidate, which is the protocol's default."""
    if way == _NATIVE:
        return request("POST /recognize", file, top_k=1)
    if way == _FORM:
        return request(_RECOGNISE, file, det_prob_threshold=0.8)
    return request(_RECOGNISE, json={"file": b64encode(file).decode()}, det_prob_threshold=0.8)
