"""Models are derived from the original files, and derived again when the recipe changes."""

import pytest

from anylight.detection.face import Framing
from anylight.gallery import collections, enrolment, people, training
from anylight.gallery.collections import SvmState
from anylight.gallery.errors import Unavailable
from anylight.gallery.uploads import Upload
from anylight.recognition.recipes import recipe_for
from anylight.store import tables
from anylight.store.errors import StoreUnavailable
from tests.pictures import noise_png
from tests.stored import checked_contents, context_at


def test_another_recipes_models_are_rebuilt_at_start(database_url):
    with context_at(database_url) as old:
        collections.put(old, "default", Framing.WHOLE)
        for seed, name in enumerate(["ada", "ben"]):
            enrolment.enrol(old, "default", name, [Upload("a.png", noise_png(seed))])
        training.train(old, "default")
        before = checked_contents(database_url)
        with old.database.writing() as connection:
            connection.execute(tables.collections.update().values(recipe=0))
            connection.execute(tables.models.update().values(recipe=0, arrays=b"obsolete"))
        with pytest.raises(Unavailable, match="Another server"):
            people.show(old, "default", "ada")
    assert checked_contents(database_url) == before
    with context_at(database_url) as new:
        assert collections.show(new, "default").svm is SvmState.NEEDS_TRAINING


def test_a_newer_recipes_models_are_left_alone(database_url):
    with context_at(database_url) as newer, newer.database.writing() as connection:
        connection.execute(tables.collections.update().values(recipe=recipe_for(networks=True) + 1))
    for _ in range(2):
        with pytest.raises(StoreUnavailable, match="newer release"), context_at(database_url):
            pass
