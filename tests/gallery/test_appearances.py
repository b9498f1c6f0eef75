"""Full-size models are built when first needed, held within a bound, and erased."""

from types import SimpleNamespace

import pytest

from anylight.detection.face import Framing
from anylight.gallery import cleaning, collections, enrolment, images, people
from anylight.gallery.appearances import Appearances
from anylight.gallery.context import open_context
from anylight.gallery.uploads import Upload
from anylight.settings import Settings
from tests.pictures import noise_png

FILES = [Upload("a.png", noise_png(seed)) for seed in range(2)]
ERASURES = {
    "image": lambda c: images.erase(c, None, people.show(c, "parts", "a").images[0].id),
    "person": lambda c: people.erase(c, "parts", "a"),
    "everyone": lambda c: people.erase_everyone(c, "parts"),
    "collection": lambda c: collections.erase(c, "parts"),
}


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    with open_context(Settings.model_construct(data_dir=folder, networks="off")) as context:
        yield context


@pytest.fixture
def context(opened):
    collections.put(opened, "parts", Framing.WHOLE)
    enrolment.enrol(opened, "parts", "a", FILES)
    return opened


@pytest.mark.parametrize("erase", ERASURES.values(), ids=ERASURES)
def test_a_model_is_built_once_on_first_use_and_goes_with_an_erasure(context, erase, monkeypatch):
    cache = context.snapshots.appearances
    context.snapshots.current("parts")
    assert cache.nbytes == 0
    cleaning.clean(context, "parts", FILES[0], "a", 0)
    assert cache.nbytes > 2 * 2 * 64 * 64
    enrolment.enrol(context, "parts", "somebody else", [Upload("b.png", noise_png(2))])
    monkeypatch.setattr(cleaning, "learn_appearance", lambda *_: pytest.fail("It was built again."))
    cleaning.clean(context, "parts", FILES[0], "a", 0)
    erase(context)
    assert cache.nbytes == 0


def test_an_erasure_during_the_build_leaves_nothing(context, monkeypatch):
    def learn(*arguments, real=cleaning.learn_appearance):
        people.erase(context, "parts", "a")
        return real(*arguments)

    monkeypatch.setattr(cleaning, "learn_appearance", learn)
    cleaning.clean(context, "parts", FILES[0], "a", 0)
    assert context.snapshots.appearances.nbytes == 0


def test_the_least_recently_used_makes_room():
    cache, person = Appearances(max_bytes=25), object()
    for key in "abac":
        cache.built("parts", key, person, lambda: SimpleNamespace(nbytes=10))
    assert [key for key in "abc" if cache.held("parts", key, person)] == ["a", "c"]
