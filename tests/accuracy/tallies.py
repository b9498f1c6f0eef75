"""Running a protocol with the default method."""

from collections import defaultdict

import pytest

from anylight.evaluation.figures import Tally
from anylight.evaluation.protocols import PROTOCOLS
from anylight.evaluation.running import Run
from anylight.evaluation.source import Source
from tests.data import SHARED


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def tallies(name, framing=None, networks=None, people=None):
    """Of all, and of each case."""
    protocol = PROTOCOLS[name]
    trials = protocol.trials(Source(SHARED / protocol.dataset, people))
    return counted(trials, framing or protocol.framing, networks)


def counted(trials, framing, networks):
    [outcomes] = Run(framing, networks).outcomes(trials).values()
    print(Tally.of(outcomes))
    cases = defaultdict(list)
    for outcome in outcomes:
        cases[outcome.case].append(outcome)
    return Tally.of(outcomes), {case: Tally.of(own) for case, own in cases.items()}


def assert_safe(found, cases=None):
    assert found.strangers > 0
    assert found.strangers_named <= 0.01 * found.strangers
    assert found.misnamed <= 0.005 * found.probes
    over = {
        case: one
        for case, one in (cases or {}).items()
        if one.strangers_named > 0.02 * one.strangers
    }
    assert over == {}
