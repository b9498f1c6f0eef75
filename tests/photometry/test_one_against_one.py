import numpy as np
import pytest
from sklearn.svm import SVC

from anylight.photometry.one_against_one import train_one_against_one

pytestmark = pytest.mark.filterwarnings("error")


def clusters(counts):
    """Images class after class, their labels, and a probe near each class."""
    rng = np.random.default_rng(len(counts))
    centres = rng.normal(size=(len(counts), 200))
    labels = np.repeat(np.arange(len(counts)), counts)
    images = centres[labels] + 0.5 * rng.normal(size=(len(labels), 200))
    return images, labels, centres + 0.5 * rng.normal(size=centres.shape)


@pytest.mark.parametrize(
    "counts", [[3, 5], [1, 4, 2], [1, 2, 3, 6] * 50, [300, 2, 280, 4]], ids=lambda c: len(c)
)
def test_each_margin_is_that_of_an_svm_trained_on_its_pair_alone(counts):
    images, labels, probes = clusters(counts)
    margins = train_one_against_one(images, counts).margins(probes[1])
    np.testing.assert_allclose(margins, -margins.T)
    for first in range(0, len(counts), 45):
        for second in set(range(len(counts))) - {first}:
            pair = np.isin(labels, (first, second))
            alone = SVC(kernel="linear").fit(images[pair], labels[pair] == first)
            expected = alone.decision_function(probes[1:2]).item()
            assert margins[first, second] == pytest.approx(expected, abs=5e-3)


@pytest.mark.parametrize(
    "counts", [[4], [1, 1], [1] * 70, [3] * 40, [4] * 130], ids=lambda c: len(c)
)
def test_whoever_wins_the_most_duels_comes_first(counts):
    images, _, probes = clusters(counts)
    svms = train_one_against_one(images, counts)
    for owner, probe in enumerate(probes):
        scores, wins = svms.scores(probe), (svms.margins(probe) > 0).sum(axis=1)
        assert scores.argmax() == owner
        assert (np.diff(wins[np.argsort(scores)]) >= 0).all()
        assert 0 <= scores.min() <= scores.max() <= 1


def test_two_classes_with_the_same_images_do_not_upset_the_rest():
    images, _, probes = clusters([3, 3, 3])
    images[3:6] = images[:3]
    svms = train_one_against_one(images, [3, 3, 3])
    assert svms.scores(probes[2]).argmax() == 2
    assert svms.scores(probes[0]).argmin() == 2


@pytest.mark.parametrize("seed", range(5))
def test_classes_that_overlap_get_the_soft_margin(seed):
    rng, labels = np.random.default_rng(seed), np.repeat([True, False], [25, 15])
    images, probe = rng.normal(size=(40, 3)) + labels[:, None], rng.normal(size=3)
    expected = SVC(kernel="linear").fit(images, labels).decision_function([probe]).item()
    margin = train_one_against_one(images, [25, 15]).margins(probe)[0, 1]
    assert margin == pytest.approx(expected, abs=0.01)


def test_progress_counts_up_to_its_total():
    reports = []
    train_one_against_one(clusters([2] * 300)[0], [2] * 300, lambda *report: reports.append(report))
    assert len(reports) > 1
    assert reports == [(done, len(reports)) for done in range(1, len(reports) + 1)]
