"""Telling the photos in a folder from what computers and cameras leave beside them."""

import mimetypes
from dataclasses import dataclass, field
from pathlib import Path

_CLUTTER_NAMES = {
    *("thumbs.db", "ehthumbs.db", "desktop.ini", "$recycle.bin", "system volume information"),
    *("__macosx", "icon\r", "@eadir", "#recycle", "lost+found", "readme", "license"),
}
_CLUTTER_ENDINGS = (".aae", ".xmp", ".thm", ".lnk", ".md", ".log", ".info", ".ini", "zone.identifier")


@dataclass
class Survey:
    """A walk through folders, which keeps account of all that it passes over."""

    recursive: bool
    clutter: int = 0
    left_out: list[tuple[Path, str]] = field(default_factory=list)
    """What may be a photo or hold some, and why it was not taken."""
    _walked: set[Path] = field(default_factory=set)

    def people(self, folder: Path) -> dict[str, list[Path]]:
        """The photos in each folder of `folder`, by its name."""
        loose, folders = self._entries(folder)
        cause = "It is in no person's folder. Move it to one, or say whose it is with --person."
        self.left_out += [(path, cause) for path in loose]
        people = {}
        for own in folders:
            explained = len(self.left_out)
            if photos := self.photos(own):
                people[own.name] = photos
            elif len(self.left_out) == explained:
                self.left_out.append((own, "The folder holds no photos."))
        return people

    def photos(self, folder: Path) -> list[Path]:
        photos, folders = self._entries(folder)
        self._walked.add(folder.resolve())
        for inner in folders:
            if not self.recursive:
                # It could as well be another person's: staff/ada and staff/ben are not one face.
                cause = f"It is a folder within {folder}. Add --recursive to take its photos too."
                self.left_out.append((inner, cause))
            elif inner.resolve() not in self._walked:
                photos += self.photos(inner)
        return photos

    def _entries(self, folder: Path) -> tuple[list[Path], list[Path]]:
        files: list[Path] = []
        folders: list[Path] = []
        try:
            for path in sorted(folder.iterdir()):
                name = path.name.lower()
                if name.startswith(".") or name in _CLUTTER_NAMES:
                    self.clutter += 1
                elif path.is_dir():
                    folders.append(path)
                elif _is_a_document(name):
                    self.clutter += 1
                elif path.is_file():
                    files.append(path)
                else:
                    self.left_out.append((path, "It is a broken link, or not an ordinary file."))
        except OSError as error:
            self.left_out.append((folder, f"{error.strerror}."))
        return files, folders


def _is_a_document(name: str) -> bool:
    """Whether a file is named as a note, a video or the like. The server judges the rest."""
    kind = mimetypes.types_map.get(Path(name).suffix, "image/")
    return name.endswith(_CLUTTER_ENDINGS) or not kind.startswith(("image/", "application/octet"))
