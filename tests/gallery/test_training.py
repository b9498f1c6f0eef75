"""Training beside other work."""

import pytest

from anylight.detection.face import Framing
from anylight.gallery import collections, enrolment, people, recognition, training
from anylight.gallery.collections import SvmState
from anylight.gallery.errors import Conflict, Unavailable
from anylight.gallery.recognition import Method
from anylight.gallery.uploads import Upload
from anylight.recognition import svm
from tests.pictures import noise_png
from tests.stored import checked_contents, context_at


def enrol(context, number):
    enrolment.enrol(context, "default", f"p{number}", [Upload("a.png", noise_png(number))])


def best(context, method):
    upload = Upload("a.png", noise_png(1))
    scene = recognition.recognise(context, "default", upload, method, 1, 0.99, False)
    return next(iter(scene.results[0].candidates)).name


@pytest.fixture
def context(database_url):
    with context_at(database_url) as context:
        collections.put(context, "default", Framing.WHOLE)
        for number in range(3):
            enrol(context, number)
        yield context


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


def test_a_replica_sees_the_progress_and_goes_on_recognising(context, database_url, midway):
    with context_at(database_url) as replica:
        seen = []
        midway.append(
            lambda: seen.extend([collections.show(replica, "default"), best(replica, Method.RELIT)])
        )
        training.train(context, "default")
        summary, name = seen
        assert (summary.svm, name) == (SvmState.TRAINING, "p1")
        assert 0 <= summary.progress.done <= summary.progress.total > 0
        assert collections.show(replica, "default").progress is None
        assert best(replica, Method.SVM) == "p1"


def test_somebody_erased_during_training_is_not_in_the_svm(context, database_url, midway):
    midway.append(lambda: people.erase(context, "default", "p0"))
    assert training.train(context, "default").collection.svm is SvmState.CURRENT
    assert sorted(checked_contents(database_url)) == ["p1", "p2"]


def test_training_gives_up_on_images_that_never_settle(context, midway):
    midway.extend(lambda number=number: enrol(context, number) for number in range(3, 20))
    with pytest.raises(Conflict, match="Train again"):
        training.train(context, "default")
    assert collections.show(context, "default").svm is SvmState.NEEDS_TRAINING


def test_training_gives_up_when_the_server_stops(context):
    context.stopping.set()
    with pytest.raises(Unavailable, match="stopping"):
        training.train(context, "default")


@pytest.mark.parametrize("limit", ["MAX_PEOPLE", "MAX_IMAGES"])
def test_past_its_limit_svm_is_refused_and_relit_answers(context, monkeypatch, limit):
    monkeypatch.setattr(svm, limit, 2)
    for call in (lambda: training.train(context, "default"), lambda: best(context, Method.SVM)):
        with pytest.raises(Conflict, match="Use another method"):
            call()
    assert best(context, Method.RELIT) == "p1"
