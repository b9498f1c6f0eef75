"""Getting the two files from the Hugging Face hub, which is all that ever leaves the machine."""

import os
from contextlib import suppress
from pathlib import Path

from anylight.networks.weights import SFACE, YUNET, Weights, WeightsUnavailable

_PATIENCE_SECONDS = 3


def fetch(folder: Path) -> None:
    """Download whichever is missing or damaged. The hub's library shows the progress."""
    for weights in YUNET, SFACE:
        with suppress(WeightsUnavailable):
            weights.read(folder)
            continue
        _download(weights, folder)
        weights.read(folder)


def _download(weights: Weights, folder: Path) -> None:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    # The quick question below bounds this wait anyway, and httpcore2 overflows on a huge value.
    os.environ.pop("HF_HUB_ETAG_TIMEOUT", None)
    import huggingface_hub as hub

    try:
        # A download tries again and again, so one quick question first says if there is a hub.
        url = hub.hf_hub_url(weights.repository, weights.filename)
        hub.get_hf_file_metadata(url, token=False, timeout=_PATIENCE_SECONDS)
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        hub.hf_hub_download(
            weights.repository, weights.filename, local_dir=folder, token=False, force_download=True
        )
    except Exception as error:  # Its own kinds, its HTTP library's, and the disk's.
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        failure = f"{weights.filename} could not be fetched from the Hugging Face hub"
        raise WeightsUnavailable(f"{failure}: {cause.rstrip('.')}.") from error
