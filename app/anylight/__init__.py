"""Face recognition for harsh light, deep shadow and half-covered faces."""

from anylight import kernel_cache

kernel_cache.choose_folder()
