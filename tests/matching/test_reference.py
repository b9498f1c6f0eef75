import numpy as np
import pytest

from anylight.matching.reference import reference
from scripts.build_reference import build


@pytest.mark.slow
def test_the_shipped_reference_is_what_the_script_builds():
    built, shipped = build(), reference()
    np.testing.assert_allclose(built["slopes"], shipped.slopes, atol=0.01)
    np.testing.assert_allclose(built["typical"], shipped.typical, atol=0.002)
    np.testing.assert_allclose(built["contrast"], shipped.contrast, atol=0.01)
    # Another processor rounds differently, which flips the signs of a few faint responses.
    assert np.bitwise_count(built["strangers"] ^ shipped.strangers).mean() / 64 < 0.01
