"""Folders of rendered people, laid out as users and the public sets have them."""

import pytest

from tests.data import ENROLMENT_LIGHTS, crop_png, portrait_png

PROBE_LIGHTS = [(20, 10), (-35, 15), (60, 20), (-95, 0)]
"""One for each of subsets 2 to 5."""


@pytest.fixture(scope="package")
def like_yale_b(tmp_path_factory):
    """Four people, with four lights in subset 1."""
    folder = tmp_path_factory.mktemp("lit")
    for seed in range(4):
        (own := folder / f"yaleB{seed:02}").mkdir()
        for azimuth, elevation in [(0, 0), (-10, 0), (10, 0), (0, 10), *PROBE_LIGHTS]:
            name = f"{own.name}_P00A{azimuth:+04}E{elevation:+03}.png"
            (own / name).write_bytes(crop_png(seed, azimuth, elevation))
    return folder


@pytest.fixture
def portraits(tmp_path):
    """Three people with five portraits each, in a folder that the test may spoil."""
    for seed, name in enumerate(["ada", "[bold]ben", "佐藤"]):
        (own := tmp_path / "people" / name).mkdir(parents=True)
        for number, light in enumerate(ENROLMENT_LIGHTS, 8):
            (own / f"{number}.png").write_bytes(portrait_png(seed, *light))
    return tmp_path / "people"
