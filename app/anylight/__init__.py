"""Face recognition for harsh light, deep shadow and half-covered faces."""

from importlib.metadata import version

from anylight import kernel_cache

__version__ = version("anylight")

kernel_cache.choose_folder()
