import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import array_shapes, arrays
from PIL import Image

from anylight.detection.face import Face
from anylight.detection.overlay import MAX_SIDE, over_box
from anylight.imaging.picture import Picture
from anylight.imaging.views import png, side_by_side


def read(data):
    image = Image.open(io.BytesIO(data))
    assert (image.format, image.mode, image.info) == ("PNG", "L", {})
    return np.asarray(image)


def waves(width, height):
    rows, columns = np.indices((height, width))
    return np.rint(120 + 50 * np.sin(9 * columns / width) + 50 * np.cos(7 * rows / height))


@given(arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, max_side=20)))
def test_a_png_holds_the_values_as_they_are(view):
    assert np.array_equal(read(png(view)), view)
    assert np.array_equal(read(png(view.T.astype(np.float32))), view.T)


def test_values_are_rounded_and_clipped_and_never_stretched():
    assert read(png(np.array([[40.4, 59.6]]))).tolist() == [[40, 60]]
    assert read(png(np.array([[-7.0, 100, 300]]))).tolist() == [[0, 100, 255]]


def test_a_mask_is_white_where_true():
    assert read(png(np.array([[True, False]]))).tolist() == [[255, 0]]


def test_a_panel_keeps_each_view_and_parts_them_with_grey():
    panel = side_by_side([np.full((3, 2), 10.0), np.ones((3, 1), bool)])
    assert panel.tolist() == [[10, 10, 128, 128, 128, 128, 255]] * 3


@pytest.mark.parametrize("turn", [0, 0.1])
def test_a_view_lies_over_the_box_as_it_was_uploaded(turn):
    pixels = waves(400, 300).astype(np.uint8)
    frame = np.array([[100, -120 * turn, 150], [100 * turn, 120, 60], [0, 0, 1]])
    face = Face.cut(Picture.of(pixels), frame)
    box = face.box
    under = pixels[box.y : box.y + box.height, box.x : box.x + box.width]
    drawn = over_box(face, face.sample())
    assert drawn.shape == under.shape
    assert np.median(np.abs(drawn - under.astype(float))) <= 1


def test_a_view_of_a_very_large_box_keeps_its_proportions():
    face = Face.whole(Picture(waves(200, 150), width=4000, height=3000))
    assert over_box(face, face.sample()).shape == (MAX_SIDE * 3 // 4, MAX_SIDE)


def test_a_mask_over_a_box_is_only_black_and_white():
    face = Face.whole(Picture.of(waves(160, 192)))
    mask = np.zeros((64, 64), bool)
    mask[:32, :16] = True
    expected = np.zeros((192, 160))
    expected[:96, :40] = 255
    drawn = over_box(face, mask)
    assert set(np.unique(drawn)) == {0, 255}
    assert (drawn != expected).sum() <= 2


def test_a_dark_view_is_still_proportional_and_smooth():
    dark = waves(168, 192) / 20
    face = Face.whole(Picture.of(dark.astype(np.float32)))
    assert np.abs(over_box(face, face.sample()) - dark).mean() < 0.3
