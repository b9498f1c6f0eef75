"""What may be kept as a person's metadata."""

import json

from anylight.gallery.errors import Invalid, TooLarge
from anylight.store.metadata import Metadata

MAX_BYTES = 4096
MAX_DEPTH = 16


def check(metadata: Metadata) -> None:
    """Whatever passes can be stored, sent back and exported as it came."""
    if _deeper_than(MAX_DEPTH, metadata):
        raise TooLarge("metadata_too_large", f"Metadata may be nested {MAX_DEPTH} levels deep.")
    try:
        text = json.dumps(metadata, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
        size = len(text.encode())
    except ValueError:
        cause = "The metadata holds NaN, an infinity or half a surrogate pair, which are not JSON."
        raise Invalid("invalid_value", cause) from None
    if size > MAX_BYTES:
        cause = f"The metadata has {size:,} bytes, and the limit is {MAX_BYTES:,}."
        raise TooLarge("metadata_too_large", cause)


def _deeper_than(levels: int, value: object) -> bool:
    if not isinstance(value, dict | list):
        return False
    inner = value.values() if isinstance(value, dict) else value
    return not levels or any(_deeper_than(levels - 1, each) for each in inner)
