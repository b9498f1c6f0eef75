"""`relit` on the public sets, without the networks."""

import pytest

from anylight.detection.face import Framing
from tests.accuracy.tallies import slow, tallies
from tests.data import needs_shared

pytestmark = needs_shared


def tally(name, framing=None):
    return tallies(name, framing)[0]


@pytest.mark.parametrize(
    ("name", "framing", "most_wrong"),
    [
        ("light", Framing.WHOLE, 6),
        slow("light", Framing.FACE, 21),
        slow("one-shot", Framing.WHOLE, 15),
        slow("cover", Framing.WHOLE, 107),
        slow("shift", Framing.WHOLE, 21),
        slow("two-lights", Framing.WHOLE, 6),
    ],
)
def test_harsh_light(name, framing, most_wrong):
    found = tally(name, framing)
    assert found.probes == 2151
    assert found.wrong <= most_wrong
    assert found.misnamed <= 0.001 * found.probes


@pytest.mark.parametrize(("name", "share"), [("portraits", 0.02), ("smile", 0.02), ("pose", 0.05)])
def test_ordinary_photos(name, share):
    found = tally(name)
    assert found.wrong <= share * found.probes


@pytest.mark.parametrize(
    ("name", "named", "misnamed"),
    [
        slow("strangers", 0.95, 0.001),
        slow("strangers-one-shot", 0.92, 0.001),
        slow("strangers-single", 0.85, 0),
        ("portraits-strangers", 0.78, 0.01),
        ("smile-strangers", 0.85, 0.01),
        ("pose-strangers", 0.7, 0.01),
        slow("snapshots", 0, 0.01),
    ],
)
def test_strangers(name, named, misnamed):
    found = tally(name)
    assert found.strangers > 0
    assert found.strangers_named <= 0.01 * found.strangers
    assert found.misnamed <= misnamed * found.probes
    assert found.named_rightly >= named * found.probes
