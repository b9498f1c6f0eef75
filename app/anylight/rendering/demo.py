"""The demo's people and probes, as PNG files."""

from anylight.imaging.views import png
from anylight.rendering import Head, Light, render_portrait

_LIGHTS = [Light(0, 0), Light(-20, 0), Light(20, 0), Light(0, 20), Light(0, -15)]


def enrolment() -> dict[str, dict[str, bytes]]:
    return {
        name: {
            f"{name}-{i}.png": png(render_portrait(Head(seed), light))
            for i, light in enumerate(_LIGHTS, 1)
        }
        for seed, name in enumerate(["ada", "ben", "cleo", "dev", "eli"])
    }


def probes() -> dict[str, bytes]:
    return {
        "ada-side-light.png": png(render_portrait(Head(0), Light(60, 10))),
        "ben-deep-shadow.png": png(render_portrait(Head(1), Light(-80, 20))),
        "cleo-covered.png": png(render_portrait(Head(2), Light(20, 10))),
        "stranger.png": png(render_portrait(Head(99), Light(20, 10))),
    }
