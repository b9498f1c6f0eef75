"""Reading a folder that holds one folder for each person."""

import re
from pathlib import Path

from anylight.evaluation.trials import Shot, UnsuitableFolder

_CLUTTER = {"thumbs.db", "desktop.ini", "__macosx"}


def read_people(folder: Path) -> dict[str, list[Shot]]:
    """People and their files, both in the order of their names, with 2 before 10."""
    people = {
        own.name: shots
        for own in _entries(folder)
        if own.is_dir() and (shots := [Shot(own.name, path) for path in files_in(own)])
    }
    if not people:
        raise UnsuitableFolder(f"{folder} should hold a folder of images for each person.")
    return people


def files_in(folder: Path) -> list[Path]:
    return [path for path in _entries(folder) if path.is_file()]


def _entries(folder: Path) -> list[Path]:
    paths = (p for p in folder.iterdir() if p.name[0] != "." and p.name.lower() not in _CLUTTER)
    return sorted(paths, key=_natural)


def _natural(path: Path) -> tuple[list[str | int], str]:
    parts = re.split(r"([0-9]+)", path.name.casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)], path.name
