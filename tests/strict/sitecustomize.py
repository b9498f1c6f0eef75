"""Make an error of any warning that is blamed on this project's code.

`conftest.py` puts this folder on PYTHONPATH, so the rule holds in every server, command and worker
that a test starts. It takes every category, because libraries also announce a deprecation as a
`FutureWarning` or a `UserWarning`. A library's warnings about its own code are left alone.
"""

import warnings

OUR_MODULES = r"(anylight|scripts|tests|__main__|env_py|\d{4}_\w+_py)\b"
"""The last two are the names that Alembic gives the migrations."""

warnings.filterwarnings("error", module=OUR_MODULES)
# This one is blamed on whatever happens to run when the garbage is collected.
warnings.filterwarnings("ignore", category=ResourceWarning)
