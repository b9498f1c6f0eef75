"""`/compare` on real photos, over HTTP."""

from itertools import chain

import pytest

from anylight.evaluation.protocols import PROTOCOLS
from anylight.evaluation.source import Source
from tests.data import SHARED, needs_networks, needs_shared

pytestmark = [needs_shared, needs_networks, pytest.mark.slow]


def matched(api, pairs):
    """A refusal is no match."""
    replies = (api.upload("/compare", *pair) for pair in pairs)
    return [reply.json().get("match", False) for reply in replies]


def test_news_photos(networks_server):
    people = [[shot.upload() for shot in own] for own in Source(SHARED / "lfw").read().values()]
    same = matched(networks_server.api, ((own[n], own[n + 4]) for own in people for n in range(4)))
    others = [(people[n - 1 - k][k], own[k]) for n, own in enumerate(people) for k in range(3)]
    different = matched(networks_server.api, others)
    print(f"{sum(same)} of {len(same)} and {sum(different)} of {len(different)} matched")
    assert sum(same) >= 0.97 * len(same)
    assert sum(different) <= 0.01 * len(different)


def test_strangers_who_share_a_trait(networks_server):
    trials = PROTOCOLS["traits"].trials(Source(SHARED / "london"))
    alone = [trial for trial in trials if len(trial.enrolled) == 1][::3]
    pairs = (
        [(owner.upload(), stranger.upload()) for stranger in trial.probes[:5]]
        for trial in alone
        for owner in chain(*trial.enrolled.values())
    )
    different = matched(networks_server.api, chain(*pairs))
    print(f"{sum(different)} of {len(different)} matched")
    assert sum(different) <= 0.01 * len(different)
