"""Telling the photos in a folder from what computers and cameras leave beside them."""

import mimetypes
from pathlib import Path

from anylight.paths import is_dir

_NAMES = {
    *("thumbs.db", "ehthumbs.db", "desktop.ini", "$recycle.bin", "system volume information"),
    *("__macosx", "icon\r", "@eadir", "#recycle", "lost+found", "readme", "license"),
}
_ENDINGS = (".aae", ".xmp", ".thm", ".lnk", ".md", ".log", ".info", ".ini", "zone.identifier")


def is_clutter(path: Path) -> bool:
    """Whether it is hidden, the system's own, or a file named as a note, a video or the like.

    Whether the rest are images is told by their content.
    """
    name = path.name.lower()
    if name.startswith(".") or name in _NAMES:
        return True
    kind = mimetypes.types_map.get(Path(name).suffix, "image/")
    is_a_document = name.endswith(_ENDINGS) or not kind.startswith(("image/", "application/octet"))
    return is_a_document and not is_dir(path)
