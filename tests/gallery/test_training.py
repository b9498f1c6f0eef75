"""Training beside other work."""

import pytest

from anylight.gallery import collections, enrolment, people, recognition, training
from anylight.gallery.collections import SvmState
from anylight.gallery.errors import Conflict, Unavailable
from anylight.gallery.recognition import Method
from anylight.gallery.uploads import Upload
from anylight.imaging.face import Framing
from anylight.recognizers import svm
from tests.pictures import noise_png
from tests.stored import checked_contents, gallery_at


def enrol(gallery, number):
    enrolment.enrol(gallery, "default", f"p{number}", [Upload("a.png", noise_png(number))])


def best(gallery, method):
    upload = Upload("a.png", noise_png(1))
    scene = recognition.recognise(gallery, "default", upload, method, 1, 0.99, False)
    return next(iter(scene.sightings[0].candidates))


@pytest.fixture
def gallery(database_url):
    with gallery_at(database_url) as gallery:
        collections.put(gallery, "default", Framing.WHOLE)
        for number in range(3):
            enrol(gallery, number)
        yield gallery


@pytest.fixture
def midway(monkeypatch):
    """Things to do, one in each attempt, between the fitting of an SVM and its storing."""
    waiting = []

    def train_svm(*arguments):
        fitted = svm.train_svm(*arguments)
        if waiting:
            waiting.pop(0)()
        return fitted

    monkeypatch.setattr(training, "train_svm", train_svm)
    return waiting


def test_a_replica_sees_the_progress_and_goes_on_recognising(gallery, database_url, midway):
    with gallery_at(database_url) as replica:
        seen = []
        midway.append(
            lambda: seen.extend([collections.show(replica, "default"), best(replica, Method.RELIT)])
        )
        training.train(gallery, "default")
        summary, name = seen
        assert (summary.svm, name) == (SvmState.TRAINING, "p1")
        assert 0 <= summary.progress.done <= summary.progress.total > 0
        assert collections.show(replica, "default").progress is None
        assert best(replica, Method.SVM) == "p1"


def test_somebody_erased_during_training_is_not_in_the_svm(gallery, database_url, midway):
    midway.append(lambda: people.erase(gallery, "default", "p0"))
    assert training.train(gallery, "default").collection.svm is SvmState.CURRENT
    assert sorted(checked_contents(database_url)) == ["p1", "p2"]


def test_training_gives_up_on_images_that_never_settle(gallery, midway):
    midway.extend(lambda number=number: enrol(gallery, number) for number in range(3, 20))
    with pytest.raises(Conflict, match="Train again"):
        training.train(gallery, "default")
    assert collections.show(gallery, "default").svm is SvmState.NEEDS_TRAINING


def test_training_gives_up_when_the_server_stops(gallery):
    gallery.stopping.set()
    with pytest.raises(Unavailable, match="stopping"):
        training.train(gallery, "default")


@pytest.mark.parametrize("limit", ["MAX_PEOPLE", "MAX_IMAGES"])
def test_past_its_limit_svm_is_refused_and_relit_answers(gallery, monkeypatch, limit):
    monkeypatch.setattr(svm, limit, 2)
    for call in (lambda: training.train(gallery, "default"), lambda: best(gallery, Method.SVM)):
        with pytest.raises(Conflict, match="Use relit"):
            call()
    assert best(gallery, Method.RELIT) == "p1"
