"""A deprecated call in this project's code fails whichever test reaches it."""

import subprocess
import sys

import pytest

CATEGORIES = ["DeprecationWarning", "PendingDeprecationWarning", "FutureWarning", "UserWarning"]


def warning_in(module, category):
    call = f"import warnings; warnings.warn('It is deprecated.', {category})"
    return f"exec({call!r}, {{'__name__': {module!r}}})"


@pytest.mark.parametrize("category", CATEGORIES)
def test_in_the_process_of_the_tests(category):
    with pytest.raises(Warning, match="It is deprecated"):
        exec(warning_in("anylight.watching.decoding", category))


@pytest.mark.parametrize("category", CATEGORIES)
@pytest.mark.parametrize(
    ("module", "fails"),
    [("anylight.watching.decoding", True), ("0001_first_tables_py", True), ("av.video", False)],
)
def test_in_the_environment_of_a_server(server, category, module, fails):
    line = [sys.executable, "-c", warning_in(module, category)]
    done = subprocess.run(line, env=server.env, capture_output=True, text=True)
    assert done.returncode == fails, done.stderr
