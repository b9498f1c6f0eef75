"""`anylight key`."""

from anylight.cli.environment import load_settings
from anylight.cli.terminal import fail, say


def key() -> None:
    """Print this machine's API key, making one if there is none."""
    from anylight.api.keys import api_key

    try:
        say(api_key(load_settings()))
    except OSError as error:
        fail(f"Cannot read or make the key: {error}.")
