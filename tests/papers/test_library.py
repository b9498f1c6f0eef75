import re
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from sklearn.base import clone
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

import anylight
from anylight.papers import (
    Cleaner,
    Eigenspace,
    NormalisedSvm,
    NotFittedError,
    PaRansac,
    basis_images,
)
from tests import parts
from tests.photometry.scenes import SHADOWLESS, SHAPE, matt_basis, photos, unexplained

ROOT = Path(__file__).parents[2]
NAMES = ["cleo", "ada", "ben"]
LABELS = np.repeat(NAMES, len(SHADOWLESS))
FORMS = {
    "oblong": lambda images: images[:, 5:42, :59],
    "flat": lambda images: images.reshape(len(images), -1),
    "tiny": lambda images: images[:, ::8, ::6],
    "colour": lambda images: images[..., None] * [1, 0.7, 0.4],
    "0 to 1": lambda images: images / 255,
    "16 bits": lambda images: (images * 257).astype(np.uint16),
}


def shots(seed, lights=SHADOWLESS):
    return photos(matt_basis(seed), lights).reshape(-1, *SHAPE)


def everyone(lights=SHADOWLESS):
    return np.concatenate([shots(seed, lights) for seed in range(len(NAMES))])


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_every_method_takes_images_of_any_shape_and_scale(form):
    probes = form(everyone([(12, -9)]))
    for model in (PaRansac(rng=0), NormalisedSvm()):
        assert model.fit(form(everyone()), LABELS).predict(probes).tolist() == NAMES
        assert model.classes_[model.decision_function(probes).argmax(axis=1)].tolist() == NAMES
    basis = basis_images(form(shots(0)))
    assert basis.shape == (3, *probes.shape[1:])
    assert unexplained(probes[0].ravel(), basis.reshape(3, -1) / probes[0].size ** 0.5) < 0.01
    assert np.isfinite(basis_images(form(shots(0)[:1]))).all()
    space = Eigenspace().fit(form(shots(0)))
    [again] = space.inverse_transform(space.transform(probes[:1]))
    np.testing.assert_allclose(again, probes[0] / probes[0].sum(), rtol=0.01)


def test_pa_ransac_reports_the_light_and_a_planted_cover():
    model, [lit] = PaRansac(rng=0).fit(everyone(), LABELS), shots(1, [(50, 20)])
    covered = lit.copy()
    covered[10:40, 35:60] = 0
    found = model.align(covered)
    assert found.label == "ada"
    basis = model.bases_[model.classes_.tolist().index("ada")]
    np.testing.assert_allclose(np.tensordot(found.light, basis, 1).clip(0), lit, atol=0.5)
    np.testing.assert_allclose(found.reconstruction, lit, atol=0.5)
    assert np.array_equal(found.inliers, lit - covered < 0.3 * covered.mean())
    assert found.support < 0.85
    assert (
        model.align(covered, "ben").score < found.score == model.decision_function([covered]).max()
    )


def test_the_draws_follow_rng_alone():
    noise = np.random.default_rng(0).random((1, *SHAPE))
    models = [PaRansac(rng).fit(everyone(), LABELS) for rng in (1, np.random.default_rng(1), 2)]
    first, again, same, other = (m.decision_function(noise).tolist() for m in [models[0], *models])
    assert first == again == same != other


def test_the_eigenspace_projects_past_a_cover_of_an_oblong_image():
    space, [bare] = Eigenspace().fit(shots(0)[:, :40]), shots(0, [(12, -8)])[:, :40]
    covered = bare.copy()
    covered[10:30, 20:50] = 0
    found = space.project(covered)
    assert np.array_equal(found.noise, covered == 0)
    np.testing.assert_allclose(found.cleaned, bare / bare.sum(), rtol=1e-3)
    assert not space.project(covered, threshold=5).noise.any()
    assert len(Eigenspace(1).fit(shots(0)).components_) == 1


def test_the_cleaner_answers_in_the_images_own_scale():
    good = parts.photo(0, (12, 10)) / 255
    bad = good.copy()
    bad[90:96, 150:156] = 0
    found = Cleaner().fit(np.uint16(parts.photos(0)) * 257).clean(bad)
    np.testing.assert_allclose(found.cleaned, good, atol=0.06)


def test_scikit_learn_takes_them_for_its_own():
    assert cross_val_score(PaRansac(rng=0), everyone(), LABELS, cv=2).tolist() == [1, 1]
    assert cross_val_score(NormalisedSvm(), everyone(), LABELS, cv=2).min() > 0.9
    assert clone(Cleaner().set_params(threshold=0.3)).threshold == 0.3
    eigenfaces = make_pipeline(Eigenspace(8), KNeighborsClassifier(1)).fit(everyone(), LABELS)
    assert eigenfaces.score(everyone(), LABELS) == 1
    for use in PaRansac().predict, NormalisedSvm().predict, Eigenspace().project, Cleaner().clean:
        with pytest.raises(NotFittedError):
            use(shots(0))


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: basis_images([]), "one image or more"),
        (lambda: basis_images([np.ones((8, 8)), np.ones((9, 8))]), "one shape"),
        (lambda: basis_images(-shots(0)), "not negative"),
        (lambda: basis_images(shots(0) * np.nan), "finite"),
        (lambda: NormalisedSvm().fit(shots(0), LABELS), "6 images"),
        (lambda: PaRansac().fit(everyone(), LABELS).predict(shots(0)[0]), r"shape \(64, 64\)"),
        (lambda: PaRansac().fit(everyone(), LABELS).align(shots(0)[0], "zoe"), "zoe"),
        (lambda: Eigenspace(0).fit(shots(0)), "n_components"),
        (lambda: Cleaner().fit([]), "one image or more"),
        (lambda: Cleaner().fit([np.ones((8, 8, 4))]), "rows, columns, 3"),
        (lambda: Cleaner(0).fit(shots(0)).clean(shots(0)[0]), "above 0"),
    ],
)
def test_a_mistake_is_named(mistake, message):
    with pytest.raises(ValueError, match=message):
        mistake()


def test_the_manuals_page_goes_from_a_folder_to_a_mask_and_loads_no_server(tmp_path):
    (tmp_path / "good").mkdir()
    for number, image in enumerate(parts.photos(0)):
        Image.fromarray(parts.painted(image)).save(tmp_path / "good" / f"{number}.png")
    scratch = np.zeros(parts.SHAPE, bool)
    scratch[110:112, 120:160] = True
    bad = parts.marked(parts.painted(parts.photo(0, (12, 10))), scratch, 0.2)
    Image.fromarray(bad).save(tmp_path / "part.png")
    page = (ROOT / "docs" / "research.md").read_text("utf-8")
    blocks = re.findall(r"^```python\n(.*?)^```$", page, re.MULTILINE | re.DOTALL)
    script = "".join(blocks) + "import sys; print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert np.array_equal(Image.open(tmp_path / "mask.png"), scratch)
    assert f"# {done.stdout.splitlines()[0]}" in page
    loaded = set(done.stdout.splitlines()[-1].split())
    assert "anylight.papers" in loaded
    assert not loaded & {"fastapi", "starlette", "uvicorn", "sqlalchemy", "openvino", "onnxruntime"}
    assert "sklearn" not in loaded


def test_the_version_is_the_projects():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert anylight.__version__ == project["version"]
