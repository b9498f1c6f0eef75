"""OpenCV's pipeline behind one FastAPI route, on the HTTP stack that Anylight uses."""

from pathlib import Path

import cv2
import numpy as np
import typer
import uvicorn
from fastapi import FastAPI, UploadFile

from scripts.benchmark.peer.opencv import OpenCvPipeline
from scripts.benchmark.photos import PEOPLE


def serve(models: Path, scratch: Path, port: int = 0) -> None:
    cv2.setNumThreads(1)
    pipeline = OpenCvPipeline(models, scratch)
    # The time of a search does not depend on who is enrolled.
    enrolled = np.random.default_rng(0).standard_normal((PEOPLE, 128), np.float32)
    app = FastAPI()

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.post("/recognize")
    async def recognize(file: UploadFile, crop: bool = False) -> dict[str, list[int]]:
        """On the event loop, which spares it the hand-over to a thread."""
        frame = cv2.imdecode(np.frombuffer(await file.read(), np.uint8), cv2.IMREAD_COLOR)
        assert frame is not None
        return {
            "faces": [int((enrolled @ one).argmax()) for one in pipeline.embeddings(frame, crop)]
        }

    uvicorn.run(app, port=port, http="h11", access_log=False)


if __name__ == "__main__":
    typer.run(serve)
