"""Procedural heads under chosen lights, for the demo, the tests and the benchmark."""

from anylight.rendering.camera import Camera, render_crop, render_portrait
from anylight.rendering.head import Head
from anylight.rendering.lamps import Light

__all__ = ["Camera", "Head", "Light", "render_crop", "render_portrait"]
