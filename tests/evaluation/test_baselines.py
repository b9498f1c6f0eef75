import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from anylight.evaluation.baselines import BASELINES
from anylight.photometry.normalising import normalised
from tests.photometry.scenes import SHADOWLESS, matt_basis, photos

RNG = np.random.default_rng(0)
BASES = [0.85 * matt_basis(99) + 0.15 * matt_basis(seed) for seed in range(8)]
"""Much alike, so that the light decides more than the person does, and methods differ."""


def taken(basis, angles):
    images = photos(basis, angles) * RNG.uniform(0.6, 1.2, (len(angles), 1))
    return np.maximum(images + RNG.normal(0, 1, images.shape), 0)


PEOPLE = [taken(basis, SHADOWLESS) for basis in BASES]
NEAR, FAR = ([taken(basis, [(a, 10), (-a, -10)]) for basis in BASES] for a in (25, 88))


def answers(name, probes):
    return [*map(BASELINES[name](PEOPLE), np.concatenate(probes))]


def wrong(name, probes):
    return (answers(name, probes) != np.repeat(range(len(BASES)), 2)).sum()


@pytest.mark.parametrize(
    ("name", "model"),
    [
        *((f"NN-{n}", KNeighborsClassifier(1)) for n in (1, 2)),
        *(
            (f"EF-{n}", make_pipeline(PCA(5, svd_solver="full"), KNeighborsClassifier(1)))
            for n in (1, 2)
        ),
        ("SVM-1", SVC(kernel="linear")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_it_answers_as_scikit_learns_own_does(name, model):
    prepared = normalised if name.endswith("-2") else np.asarray
    model.fit(prepared(np.concatenate(PEOPLE)), np.repeat(range(len(PEOPLE)), len(SHADOWLESS)))
    assert answers(name, NEAR) == model.predict(prepared(np.concatenate(NEAR))).tolist()


@pytest.mark.parametrize("n", [1, 2])
def test_fisher_faces_discount_the_light_that_misleads_eigenfaces(n):
    assert wrong(f"FLD-{n}", NEAR) < wrong(f"EF-{n}", NEAR)


def test_both_least_squares_fits_take_a_new_light_and_only_pa_ls_clamps():
    assert wrong("IS", NEAR) == wrong("PA-LS", NEAR) == 0
    assert wrong("PA-LS", FAR) < wrong("IS", FAR)


@pytest.mark.parametrize("name", BASELINES)
@pytest.mark.parametrize("people", [1, 3])
def test_one_image_a_person_is_enough_to_answer(name, people):
    classify = BASELINES[name]([own[:1] for own in PEOPLE[:people]])
    assert classify(PEOPLE[people - 1][0]) == people - 1
