"""`fused` on the public sets, as plain uploads. Each bound is one that a weakened cue breaks."""

import pytest

from anylight.detection.face import Framing
from tests.accuracy.tallies import assert_safe, slow, tallies
from tests.data import needs_networks, needs_shared, networks

pytestmark = [needs_shared, needs_networks]


@pytest.mark.parametrize(
    ("name", "named"),
    [
        slow("snapshots", 0.97),
        slow("door", 0.8),
        slow("door-to-door", 0.76),
        slow("turns", 0.9),
        slow("days", 0.99),
        ("masks", 0.75),
        slow("groups", 0.9),
        slow("pose-strangers", 0.98),
        ("portraits-strangers", 0.98),
        slow("smile-strangers", 0.98),
        slow("strangers", 0.99),
    ],
)
def test_people_are_named_and_strangers_are_not(name, named):
    found, cases = tallies(name, Framing.FACE, networks())
    assert_safe(found, cases)
    assert found.named_rightly >= named * found.probes


@pytest.mark.slow
@pytest.mark.parametrize(("name", "people"), [("walks", 25), ("long-walks", 6)])
def test_more_frames_give_a_stranger_no_more_tries(name, people):
    """On a few people, for time. docs/results.md has the figures for all."""
    found, _ = tallies(name, Framing.FACE, networks(), people)
    assert_safe(found)
    assert found.named_rightly >= 0.85 * found.probes


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "most_wrong", "named"),
    [("light", 4, 0.99), ("one-shot", 5, 0.97), ("cover", 80, 0.7), ("shift", 9, 0.98)],
)
def test_harsh_light(name, most_wrong, named):
    found, _ = tallies(name, Framing.FACE, networks())
    assert found.probes == 2151
    assert found.wrong <= most_wrong
    assert found.named_rightly >= named * found.probes
    assert found.misnamed <= 0.001 * found.probes


def test_half_covered_crops_of_a_few_people_are_named():
    found, _ = tallies("cover", Framing.FACE, networks(), people=3)
    assert found.wrong <= 0.1 * found.probes
    assert found.named_rightly >= 0.55 * found.probes
