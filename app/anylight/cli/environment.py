"""What the commands that open the database take from the environment, and put into it."""

import os
from importlib.util import find_spec

lazy from pydantic import ValidationError

from anylight.cli.terminal import Exit, fail, warn
lazy from anylight.imaging.limits import decoding_memory
lazy from anylight.settings import Settings, stray_variables

_BLAS_THREADS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)


def require(module: str, extra: str, needed_by: str) -> None:
    if find_spec(module) is None:
        fail(
            f"{needed_by} needs the extra '{extra}'. In Anylight's clone: pip install '.[{extra}]'"
        )


def use_one_blas_thread() -> None:
    """Requests run in parallel, and BLAS's threads would fight them. Call it before NumPy loads."""
    os.environ.update(dict.fromkeys(_BLAS_THREADS, "1"))


def load_settings(**given: str) -> Settings:
    """The environment's settings, or an exit that names each variable that is wrong."""
    for variable, meant in stray_variables().items():
        guess = f" Did you mean {meant}?" if meant else ""
        warn(f"{variable} is no setting, and has no effect.{guess}")
    try:
        settings = Settings(**given)  # type: ignore[arg-type]
    except ValidationError as error:
        faults = [
            "".join(f"ANYLIGHT_{str(name).upper()}: " for name in fault["loc"][:1])
            + fault["msg"].removeprefix("Value error, ")
            for fault in error.errors()
        ]
        fail(f"{'. '.join(faults)}.", Exit.USAGE)
    decoding_memory.limit = settings.max_decoding_bytes
    return settings
