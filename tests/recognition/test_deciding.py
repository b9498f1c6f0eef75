"""The decision alone, on made-up evidence."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anylight.recognition.decision import Evidence, RejectReason, decide
from anylight.recognition.quality import Quality

GOOD = Quality(width=120, sharpness=1.2, exposed=1, colour=1, yaw=5, length=12)
evidence = st.builds(Evidence, st.floats(-3, 12), st.floats(0, 1), st.booleans())


@given(evidence, st.none() | evidence, st.floats(0, 1))
def test_a_name_needs_the_threshold_and_no_rule_raises_confidence(claimed, rival, threshold):
    decision = decide(claimed, rival, GOOD, threshold)
    assert decision.confidence <= claimed.confidence
    assert decision.reject_reason or decision.confidence >= threshold


@pytest.mark.parametrize(
    ("flaw", "reason"),
    [
        ({}, RejectReason.NO_MATCH),
        ({"width": 26}, RejectReason.TOO_SMALL),
        ({"width": 26, "sharpness": 0.3}, RejectReason.TOO_SMALL),
        ({"sharpness": 0.3}, RejectReason.BLURRED),
        ({"yaw": 55}, RejectReason.TURNED_AWAY),
        ({"exposed": 0.1}, RejectReason.TOO_LITTLE_DETAIL),
        ({"length": 5}, RejectReason.TOO_LITTLE_DETAIL),
    ],
)
def test_a_flaw_explains_a_miss_and_never_stops_a_name(flaw, reason):
    quality = GOOD._replace(**flaw)
    assert decide(Evidence(1, 0.5), None, quality, 0.99).reject_reason is reason
    assert decide(Evidence(6, 0.999), None, quality, 0.99).reject_reason is None
