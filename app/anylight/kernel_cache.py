"""Where Numba keeps the compiled kernels.

Left alone, it refuses to start with no folder to write in. It also checks only a kernel's own file
for changes, though functions and constants of other files are compiled into it.
"""

import atexit
import hashlib
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

SOURCES = ("arrays.py", "matching/*.*", "photometry/*.*")
"""The kernels, and all that they can import. Numba itself checks its version and the processor."""

_PACKAGE = Path(__file__).parent
_VARIABLE = "NUMBA_CACHE_DIR"
_PREFIX = "anylight-kernels-"


def choose_folder() -> None:
    """Give Numba the first writable folder, named for the kernels' source."""
    name = _PREFIX + _fingerprint()
    with suppress(OSError):  # With nowhere at all to write, the client still works.
        folder = next(filter(_is_writable, (root / name for root in _roots())), None)
        os.environ[_VARIABLE] = str(folder or "")
    if numba := sys.modules.get("numba"):
        numba.config.reload_config()


def _fingerprint() -> str:
    digest = hashlib.sha256()
    for file in sorted(file for pattern in SOURCES for file in _PACKAGE.glob(pattern)):
        if file.is_file():
            digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


def _roots() -> Iterator[Path]:
    if given := os.environ.get(_VARIABLE):
        # A worker inherits the folder that its parent chose.
        yield Path(given).parent if Path(given).name.startswith(_PREFIX) else Path(given)
    yield _PACKAGE / "__pycache__"
    yield user_cache_path("anylight", appauthor=False)
    # Never one with a fixed name, in which another user could plant code.
    scratch = tempfile.mkdtemp(prefix="anylight-")
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    yield Path(scratch)


def _is_writable(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return False
    return True
