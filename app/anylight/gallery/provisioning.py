"""Whether a process runs with the networks, by its settings and by its database's past."""

from functools import cache

from anylight.networks.fetching import fetch
from anylight.networks.loading import Networks
from anylight.networks.weights import SFACE, YUNET, WeightsUnavailable
from anylight.settings import Settings
from anylight.store.errors import StoreUnavailable

HOW_TO_GET_THEM = (
    "To get them, start with access to huggingface.co and ANYLIGHT_NETWORKS not off. Or put "
    f"{YUNET.filename} (from {YUNET.repository}) and {SFACE.filename} (from {SFACE.repository}) "
    "in a folder, and set ANYLIGHT_MODEL_DIR to it."
)
WITHOUT = "Running without the networks, so only people who face the camera are named."

_load = cache(Networks.load)


def provide(
    settings: Settings, *, needed: bool, fetching: bool
) -> tuple[Networks | None, str | None]:
    """The networks, or else a notice of why there are none. `needed`: the database has had them."""
    if settings.networks == "off":
        return (
            None,
            f"{WITHOUT} ANYLIGHT_NETWORKS is off. {HOW_TO_GET_THEM}",
        )
    folder = settings.model_dir or settings.data_dir / "models"
    try:
        if fetching and settings.model_dir is None:
            fetch(folder)
        return _load(folder, settings.threads), None
    except WeightsUnavailable as error:
        if settings.networks == "on":
            raise StoreUnavailable(f"ANYLIGHT_NETWORKS is on. {error} {HOW_TO_GET_THEM}") from error
        if needed:
            raise StoreUnavailable(
                f"This database is served with the networks. {error} {HOW_TO_GET_THEM} "
                "To rebuild its models without them, set ANYLIGHT_NETWORKS=off."
            ) from error
        return None, f"{WITHOUT} {error} {HOW_TO_GET_THEM}"
