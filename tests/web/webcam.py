"""A webcam that plays rendered scenes."""

import json
from base64 import b64encode

import numpy as np

from anylight.imaging.views import png
from tests.scenes import HEIGHT, WIDTH, scene
from tests.web.pages import FIREFOX

_RATE = 5
_NOTE_STREAMS = """
    window.streams = [];
    const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
    navigator.mediaDevices.getUserMedia = async (wanted) => {
        const stream = await (window.playFilm ?? open)(wanted);
        streams.push(stream);
        await window.permission;
        return stream;
    };
"""
# Firefox's fake camera plays no file, so there a canvas stands in for the device.
_PLAY_FILM = """
    window.playFilm = async () => {
        const pictures = FRAMES.map((src) => Object.assign(new Image(), { src }));
        await Promise.all(pictures.map((picture) => picture.decode()));
        const { width, height } = pictures[0];
        const canvas = Object.assign(document.createElement("canvas"), { width, height });
        const context = canvas.getContext("2d");
        let shown = 0;
        setInterval(() => context.drawImage(pictures[shown++ % pictures.length], 0, 0), PERIOD);
        return canvas.captureStream();
    };
"""


class Webcam:
    def __init__(self, page, film):
        self.page, self.film = page, film

    def play(self, *frames):
        """In a loop. Call it before the page is opened."""
        if FIREFOX:
            urls = [f"data:image/png;base64,{b64encode(png(frame)).decode()}" for frame in frames]
            script = _PLAY_FILM.replace("PERIOD", str(1000 / _RATE))
            self.page.add_init_script(script.replace("FRAMES", json.dumps(urls)))
        else:
            self.write(self.film, frames)
            self.page.context.grant_permissions(["camera"])
        self.page.add_init_script(f"if (navigator.mediaDevices) {{ {_NOTE_STREAMS} }}")

    def states(self):
        """Of each stream that the page has had: "live" or "ended"."""
        return self.page.evaluate("streams.map((stream) => stream.getTracks()[0].readyState)")

    @staticmethod
    def write(path, frames):
        with path.open("wb") as file:
            file.write(f"YUV4MPEG2 W{WIDTH} H{HEIGHT} F{_RATE}:1 Ip A1:1 C420jpeg\n".encode())
            for frame in frames or [scene()]:
                grey = np.rint(16 + frame * (219 / 255)).astype(np.uint8)
                file.write(b"FRAME\n" + grey.tobytes() + b"\x80" * (grey.size // 2))
