from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from anylight.recognition.shortlist import THOROUGH
from tests.faces import ask, crop, gallery_of, person

PEOPLE = range(16)


@cache
def crowd():
    """More than any shortlist holds. Each extra person is a patchwork of the others' cells."""
    rng, parts = np.random.default_rng(0), np.stack([person(n).clusters[:1] for n in range(4, 16)])
    extras = {}
    for n in range(3 * THOROUGH.searched):
        donors = rng.integers(len(parts), size=(1, 1, 1, 1, 1, 64))
        extras[f"extra {n}"] = replace(person(4), clusters=np.take_along_axis(parts, donors, 0)[0])
    return gallery_of(range(4)).updated(extras)


def answer(gallery):
    found = ask(crop(1, 50, 10), gallery, top_k=5)
    return found.key, found.decision, found.candidates


@settings(max_examples=20)
@given(st.lists(st.tuples(st.sets(st.sampled_from(PEOPLE)), st.sets(st.sampled_from(PEOPLE)))))
def test_a_gallery_depends_on_who_is_in_it_and_not_on_how_they_came(changes):
    gallery, present = gallery_of([]), set()
    for added, removed in changes:
        gallery = gallery.updated({str(n): person(n) for n in added}, map(str, removed))
        present = (present | added) - removed
    fresh = gallery_of(sorted(present))
    assert set(gallery) == set(map(str, present))
    assert list(gallery.clusters()) == list(fresh.clusters())
    assert answer(gallery) == answer(fresh)


def test_an_update_leaves_the_old_gallery_as_it_was():
    gallery = gallery_of(PEOPLE)
    before = answer(gallery)
    assert answer(gallery.updated({"1": person(40)}, ["2"]))[0] is None
    assert answer(gallery) == before


@pytest.mark.parametrize("camera", [{}, {"shift": (8, -8), "turn": 3}, {"shift": (-7, 0)}])
def test_a_person_is_found_in_a_crowd(camera):
    found = [ask(crop(seed, 50, 10, **camera), crowd()).key for seed in range(4)]
    assert found == ["0", "1", "2", "3"]


def test_a_long_ranking_reaches_past_the_shortlist():
    candidates = ask(crop(1, 50, 10), crowd(), top_k=500).candidates
    assert len({candidate.key for candidate in candidates}) == 500
    assert candidates[0].key == "1"


def test_anybody_in_a_crowd_can_be_verified():
    def confidence(key):
        return ask(crop(1, 50, 10), crowd(), claimed=key).decision.confidence

    assert confidence("1") > 0.99
    assert max(confidence(f"extra {n}") for n in range(10)) < 0.5
