"""Finding the photos in the folders that a command is given."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from anylight.clutter import is_clutter
from anylight.paths import is_dir, is_file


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
        self._walked.add(folder.resolve())
        cause = "It is in no person's folder. Move it to one, or say whose it is with --person."
        self.left_out += [(path, cause) for path in loose]
        return {own.name: photos for own in folders if (photos := self.photos([own]))}

    def photos(self, paths: Iterable[Path]) -> list[Path]:
        """The files among `paths`, whatever their names, and the photos in the folders."""
        photos = []
        for path in paths:
            explained = len(self.left_out)
            found = self._photos_in(path) if path.is_dir() else [path]
            if not found and len(self.left_out) == explained:
                self.left_out.append((path, "The folder holds no photos."))
            photos += found
        return photos

    def _photos_in(self, folder: Path) -> list[Path]:
        photos, folders = self._entries(folder)
        self._walked.add(folder.resolve())
        for inner in folders:
            if not self.recursive:
                # It could as well be another person's: staff/ada and staff/ben are not one face.
                cause = f"It is a folder within {folder}. Add --recursive to take its photos too."
                self.left_out.append((inner, cause))
            elif inner.resolve() not in self._walked:
                photos += self._photos_in(inner)
        return photos

    def _entries(self, folder: Path) -> tuple[list[Path], list[Path]]:
        files: list[Path] = []
        folders: list[Path] = []
        with self._unless_unreadable(folder):
            for path in sorted(folder.iterdir()):
                with self._unless_unreadable(path):
                    if is_clutter(path):
                        self.clutter += 1
                    elif is_dir(path):
                        folders.append(path)
                    elif is_file(path):
                        files.append(path)
                    else:
                        cause = "It is a broken link, or not an ordinary file."
                        self.left_out.append((path, cause))
        return files, folders

    @contextmanager
    def _unless_unreadable(self, path: Path) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self.left_out.append((path, f"{error.strerror}."))
