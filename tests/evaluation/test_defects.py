import numpy as np
import pytest

from anylight.evaluation.defects import Defect, is_found
from anylight.evaluation.trials import Shot, UnsuitableFolder
from anylight.imaging.picture import Box, Picture
from anylight.imaging.views import png
from anylight.inspection.regions import Region

HALF_LIT = Picture.of(np.repeat(np.uint8([[5] * 60 + [200] * 60]), 80, axis=0))


@pytest.mark.parametrize(
    ("kind", "area", "grey"), [("scratch", 80, 40), ("spot", 28, 40), ("stain", 707, 160)]
)
def test_a_defect_has_its_size_and_depth_and_lies_on_a_lit_part(kind, area, grey):
    for defect in (Defect(kind, seed) for seed in range(10)):
        mask, painted = defect.mask(HALF_LIT), defect(HALF_LIT)
        assert mask.sum() == pytest.approx(area, rel=0.15)
        assert np.array_equal(mask, painted != HALF_LIT.pixels)
        assert np.median(painted[mask]) == grey
        assert not mask[:, :59].any()


def test_only_a_region_that_touches_it_finds_it(tmp_path):
    (path := tmp_path / "a.png").write_bytes(png(HALF_LIT.pixels))
    shot = Shot("a", path, alteration=Defect("spot", 0))
    found = [is_found(shot, [Region(Box(x, 0, 59, 80), 1)]) for x in (0, 60)]
    assert found == [False, True]


def test_an_image_with_no_room_is_told_so():
    with pytest.raises(UnsuitableFolder, match="stain"):
        Defect("stain", 0).mask(Picture.of(HALF_LIT.pixels[:20]))
