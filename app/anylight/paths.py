"""Asking what a path is, without taking "locked" for "not there".

`Path.exists`, `is_dir` and `is_file` answer False for any error, a lack of permission included.
These raise `OSError` instead, so that the user is told the true cause.
"""

import errno
import stat
from pathlib import Path

_NOTHING_THERE = (errno.ENOENT, errno.ENOTDIR, errno.ELOOP)


def exists(path: Path) -> bool:
    return bool(_mode(path))


def is_dir(path: Path) -> bool:
    return stat.S_ISDIR(_mode(path))


def is_file(path: Path) -> bool:
    return stat.S_ISREG(_mode(path))


def _mode(path: Path) -> int:
    """Return the mode of what the path leads to, or 0 if it leads nowhere."""
    try:
        return path.stat().st_mode
    except OSError as error:
        if error.errno in _NOTHING_THERE:
            return 0
        raise
