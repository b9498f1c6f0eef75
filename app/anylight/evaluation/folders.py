"""Reading a folder that holds one folder for each person."""

import re
from pathlib import Path

from anylight.clutter import is_clutter
from anylight.evaluation.trials import Shot, UnsuitableFolder
from anylight.paths import exists, is_dir, is_file


def read_people(folder: Path) -> dict[str, list[Shot]]:
    """People and their files, both in the order of their names, with 2 before 10."""
    people = {
        own.name: shots
        for own in _folders_in(folder)
        if (shots := [Shot(own.name, path) for path in files_in(own)])
    }
    if not people:
        raise UnsuitableFolder(f"{folder} should hold a folder of images for each person.")
    return people


def passed_over(folder: Path) -> dict[Path, str]:
    """What `read_people` does not take though it may be a photo or hold some, with the cause."""
    causes = dict.fromkeys(files_in(folder), "It is in no person's folder.")
    for own in _folders_in(folder):
        inner = _folders_in(own)
        causes |= dict.fromkeys(inner, "It is a folder within a person's folder.")
        if not inner and not files_in(own):
            causes[own] = "The folder holds no photos."
    return causes


def files_in(folder: Path) -> list[Path]:
    return [path for path in _entries(folder) if is_file(path) or not exists(path)]


def _folders_in(folder: Path) -> list[Path]:
    return [path for path in _entries(folder) if is_dir(path)]


def _entries(folder: Path) -> list[Path]:
    return sorted((path for path in folder.iterdir() if not is_clutter(path)), key=_natural)


def _natural(path: Path) -> tuple[list[str | int], str]:
    parts = re.split(r"([0-9]+)", path.name.casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)], path.name
