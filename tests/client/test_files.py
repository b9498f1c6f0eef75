"""What the client takes as a picture, and its calls that the first tests do not make."""

import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image

from anylight.client import Client
from anylight.client.files import named_bytes
from tests.data import portrait_png
from tests.pictures import pixels_of


@given(
    arrays(np.uint8, st.sampled_from([(3, 5), (3, 5, 3), (3, 5, 4)])) | arrays(np.uint16, (3, 5))
)
def test_an_array_is_sent_without_loss_even_as_a_reversed_view(pixels):
    for view in pixels, pixels[..., ::-1]:
        assert np.array_equal(pixels_of(named_bytes(view)[1]), view)


@pytest.mark.parametrize("mode", ["1", "P", "CMYK", "YCbCr", "I", "F"])
def test_a_pillow_image_of_any_mode_is_sent_upright(mode):
    image = Image.new(mode, (5, 3))
    image.getexif()[0x0112] = 6
    assert pixels_of(named_bytes(image)[1]).shape[:2] == (5, 3)


@pytest.mark.parametrize(
    "thing", [np.zeros((9, 9)), np.zeros((3, 9, 9), np.uint8), io.StringIO(), None]
)
def test_what_is_no_picture_is_refused_with_what_to_give(thing):
    with pytest.raises((TypeError, ValueError), match=r"is not a picture\. Give"):
        named_bytes(thing)


def test_arrays_images_and_open_files_reach_the_server(server, collection, tmp_path):
    (path := tmp_path / "ada.png").write_bytes(portrait_png(5))
    with Client(server.url, key=server.key, collection=collection) as client:
        assert client.compare(pixels_of(portrait_png(5, 20)), Image.open(path))
        assert not client.compare(io.BytesIO(portrait_png(8)), path)
        assert client.add_person("ada", {"badge": 1}).metadata == {"badge": 1}
        with path.open("rb") as file:
            assert client.enroll("ada", file).images[0].filename == "ada.png"
        assert client.set_metadata("ada", {"badge": 2}).metadata == {"badge": 2}
