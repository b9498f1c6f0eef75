import io
import struct
import zlib
from functools import cache

import cv2
import numpy as np
import pytest
import tifffile
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageCms, PngImagePlugin

from anylight.imaging import rasters
from anylight.imaging.decoding import TooManyPixels, UnreadableImage, decode, without_metadata
from anylight.rendering import Head, Light, render_crop
from tests.data import SHARED, needs_shared
from tests.imaging.forms import FORMS, SAMPLES, STORED_FOR, deep, netpbm, saved, turned

GREY = render_crop(Head(1), Light(35, 10))[::2, ::2]
WITH_EXIF = ["JPEG", "PNG", "WEBP", "TIFF", "HEIF", "AVIF"]


@cache
def file_in(form):
    return FORMS[form](GREY)


def distance(first, second):
    assert first.shape == second.shape
    return np.abs(first.astype(float) - second).mean()


def shown(data, max_side=None):
    copy, media_type = without_metadata(data, max_side)
    image = Image.open(io.BytesIO(copy))
    assert image.get_format_mimetype() == media_type
    return image


def refusal(data, **options):
    with pytest.raises(UnreadableImage) as raised:
        decode(data, **options)
    return raised.value


def png_chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def png_header(width, height):
    size = png_chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + size + png_chunk(b"IDAT", b"")


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_picture(form):
    picture = decode(file_in(form))
    assert (picture.height, picture.width) == GREY.shape
    assert picture.pixels.dtype in (np.uint8, np.float32)
    assert distance(picture.pixels, GREY) < 2
    assert distance(np.asarray(shown(file_in(form)).convert("L")), GREY) < 2.5


@pytest.mark.parametrize("orientation", STORED_FOR)
@pytest.mark.parametrize("kind", WITH_EXIF)
def test_exif_rotation_is_applied_once(kind, orientation):
    data = turned(GREY, kind, orientation, "RGB")
    picture = decode(data)
    assert (picture.height, picture.width) == GREY.shape
    assert distance(picture.pixels, GREY) < 4
    assert distance(decode(without_metadata(data)[0]).pixels, GREY) < 4


@pytest.mark.parametrize("orientation", STORED_FOR)
def test_deep_files_are_turned_once_too(orientation):
    for kind in ("PNG", "TIFF"):
        data = turned(GREY * np.uint16(257), kind, orientation)
        assert distance(decode(data).pixels, GREY) < 0.01
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    data = deep(STORED_FOR[orientation](GREY), ".png", channels=3)
    data = data[:33] + png_chunk(b"eXIf", exif.tobytes()[6:]) + data[33:]
    assert distance(decode(data).pixels, GREY) < 0.01


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize("exif", [b"Exif\0\0nonsense", b"Exif\0\0II*\0\x08\0\0\0\xff\xff\x12\x01"])
def test_broken_exif_does_not_cost_the_picture(kind, exif):
    assert distance(decode(saved(GREY, kind, exif=exif)).pixels, GREY) < 4


@pytest.mark.parametrize(("extension", "channels"), [(".png", 1), (".png", 3), (".tif", 3)])
def test_16_bits_keep_the_detail_within_one_8_bit_level(extension, channels):
    ramp = np.linspace(0, 1, 64).reshape(8, 8)
    ramp[-1, -1] = 255
    pixels = decode(deep(ramp, extension, channels=channels)).pixels
    assert len(np.unique(pixels)) == 64
    np.testing.assert_allclose(pixels, ramp, atol=0.01)


def test_a_dim_16_bit_picture_stays_dim():
    assert distance(decode(deep(GREY // 8, ".png")).pixels, GREY // 8) < 0.01


def test_a_pgm_of_any_depth_stays_proportional():
    for white in (63, 100, 1000, 16383):
        pixels = decode(netpbm(GREY, "P5", white)).pixels
        assert distance(pixels * (GREY.mean() / pixels.mean()), GREY) < 1.5


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_a_text_pgm_needs_no_final_newline(line_end):
    assert np.array_equal(decode(file_in("text.pgm").replace(b"\n", line_end).strip()).pixels, GREY)


def test_floats_that_are_no_brightness_become_black():
    samples = np.array([[np.nan, np.inf, -np.inf], [-3, 0.5, 1]], np.float32)
    assert decode(saved(samples, "TIFF")).pixels.tolist() == [[0, 0, 0], [0, 127.5, 255]]


def test_colour_counts_by_its_brightness_at_any_depth():
    colours = np.array([[[255, 0, 0], [0, 255, 0], [0, 0, 255]]], np.uint8)
    in_16_bits = cv2.imencode(".png", colours[..., ::-1] * np.uint16(257))[1].tobytes()
    for data in (saved(colours, "PNG"), in_16_bits):
        np.testing.assert_allclose(decode(data).pixels, [[76, 150, 29]], atol=0.5)
        assert decode(data).colour.tolist() == [(255 * np.eye(3)).tolist()]
        assert decode(data, colour=False).colour is None
        assert np.array_equal(shown(data), colours)


@pytest.mark.parametrize("kind", ["PNG", "WEBP", "TIFF", "GIF", "16-bit"])
def test_what_is_hidden_under_transparency_is_neither_seen_nor_served(kind):
    opaque = np.broadcast_to(np.arange(GREY.shape[1]) < 40, GREY.shape)
    layers = np.dstack([GREY, GREY, GREY, opaque * np.uint8(255)])
    if kind == "16-bit":
        data = cv2.imencode(".png", layers * np.uint16(257))[1].tobytes()
    else:
        data = saved(layers, kind, lossless=True, exact=True)
    for pixels in (decode(data).pixels, np.asarray(shown(data).convert("L"))):
        assert not pixels[~opaque].any()
        assert distance(pixels[opaque], GREY[opaque]) < 5


@pytest.mark.parametrize(
    ("kind", "size", "decoded"),
    [
        ("JPEG", (2560, 1920), (2560, 1920)),
        ("JPEG", (4033, 3025), (2017, 1513)),
        ("JPEG", (8160, 6120), (4080, 3060)),
        ("JPEG", (12000, 9000), (3000, 2250)),
        ("TIFF", (3001, 2001), (1501, 1001)),
    ],
)
def test_a_large_photo_is_reduced_and_keeps_its_own_size(kind, size, decoded):
    picture = decode(turned(cv2.resize(GREY, size), kind, 6))
    assert (picture.width, picture.height) == size
    assert picture.pixels.shape[::-1] == decoded
    assert distance(picture.pixels, cv2.resize(GREY, decoded)) < 2


def test_a_large_deep_picture_is_reduced_too():
    picture = decode(saved(cv2.resize(GREY, (3001, 2001)) * np.uint16(257), "TIFF"))
    assert (picture.width, picture.height) == (3001, 2001)
    assert distance(picture.pixels, cv2.resize(GREY, (1501, 1001))) < 1


@pytest.mark.parametrize(
    ("data", "code", "cause"),
    [
        (b"", "empty_file", "empty"),
        (b"photos/ada.jpg", "not_an_image", "not an image"),
        (bytes(4096), "not_an_image", "not an image"),
        (b"%PDF-1.7\n", "not_an_image", "PDF"),
        (b"\n<!DOCTYPE html><title>404</title>", "not_an_image", "web page"),
        (b"data:image/png;base64,iVBORw0KGgo", "not_an_image", "base64"),
        (b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n", "not_an_image", "Send a JPEG"),
        (b"\0\0\0\x18ftypmp42\0\0\0\0mp42isom", "not_an_image", "Send a JPEG"),
        (b"\xff\xd8\xff\xe0", "damaged_image", "JPEG file is truncated"),
        (b"\x89PNG\r\n\x1a\n", "damaged_image", "PNG file is truncated"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_with_no_picture_is_refused_with_the_cause(data, code, cause):
    error = refusal(data)
    assert error.code == code
    assert cause in str(error)


@pytest.mark.parametrize("form", FORMS)
def test_a_truncated_file_is_refused_unless_its_picture_is_all_there(form):
    data = file_in(form)
    assert refusal(data[: len(data) // 4]).code == "damaged_image"
    for length in np.linspace(32, len(data) - 4, 12).astype(int):
        try:
            pixels = decode(data[:length]).pixels
        except UnreadableImage:
            continue
        assert np.array_equal(pixels, decode(data).pixels)


@pytest.mark.parametrize("form", ["grey.jpg", "colour.jpg", "progressive.jpg", "cmyk.jpg"])
def test_a_jpeg_may_lack_its_end_mark_but_none_of_its_picture(form):
    data = file_in(form)
    for ending in (data[:-1], data[:-2]):
        assert np.array_equal(decode(ending).pixels, decode(data).pixels)
    for missing in range(4, 20):
        assert refusal(data[:-missing]).code == "damaged_image"


def test_a_jpeg_of_endless_scans_is_refused():
    data = file_in("progressive.jpg")
    last_scan = data[data.rindex(b"\xff\xda") : -2]
    assert refusal(data[:-2] + 1000 * last_scan + data[-2:]).code == "unsupported_image"


@pytest.mark.parametrize("planes", ["contig", "separate"])
@pytest.mark.parametrize("byteorder", "<>")
@pytest.mark.parametrize(("kind", "white"), [("u1", 255), ("u2", 65535), ("f4", 1), ("f8", 1)])
def test_a_tiff_keeps_its_colours_in_every_layout(kind, white, byteorder, planes):
    colours = np.dstack([GREY, GREY // 2, 255 - GREY])
    samples = (colours * (white / 255)).astype(kind)
    samples = np.moveaxis(samples, -1, 0) if planes == "separate" else samples
    layout = {"photometric": "rgb", "byteorder": byteorder, "planarconfig": planes}
    tifffile.imwrite(file := io.BytesIO(), samples, **layout)
    assert np.array_equal(decode(file.getvalue()).colour, colours)


def test_a_sound_tiff_of_a_kind_that_is_not_read_is_not_called_damaged():
    samples = np.zeros((8, 8, 3), np.uint16)
    tifffile.imwrite(file := io.BytesIO(), samples, photometric="cielab")
    error = refusal(file.getvalue())
    assert error.code == "unsupported_image"
    assert "16-bit CIELAB" in str(error)


@pytest.mark.parametrize("form", FORMS)
def test_bands_leave_no_seam(form, monkeypatch):
    def results():
        return decode(file_in(form)).pixels.tobytes(), without_metadata(file_in(form), 20)

    whole = results()
    monkeypatch.setattr(rasters, "BAND_PIXELS", 7 * GREY.shape[1])
    assert results() == whole


@settings(max_examples=400)
@given(st.sampled_from(list(FORMS)), st.dictionaries(st.integers(0, 400), st.integers(0, 255)))
def test_a_damaged_file_gives_a_sound_picture_or_a_refusal(form, changes):
    data = bytearray(file_in(form))
    for place, value in changes.items():
        data[place] = value
    try:
        picture = decode(bytes(data), max_pixels=1_000_000)
        without_metadata(bytes(data), 64)
    except UnreadableImage:
        return
    assert picture.pixels.shape == (picture.height, picture.width)
    assert 0 <= picture.pixels.min() <= picture.pixels.max() <= 255


@pytest.mark.parametrize("form", FORMS)
def test_the_pixel_limit_holds_in_every_form(form):
    assert decode(file_in(form), max_pixels=GREY.size).pixels.size == GREY.size
    error = refusal(file_in(form), max_pixels=GREY.size - 1)
    assert isinstance(error, TooManyPixels)
    assert f"{GREY.size - 1:,}" in str(error)


@pytest.mark.parametrize(
    "header",
    [
        png_header(12_000, 12_000),
        png_header(100_000, 100_000),
        png_header(1, 100_000_000),
        b"P5 20000 10000 255\n",
        b"GIF89a\1\0\1\0\0\0\0" + b"!\xf9\4\x08\0\0\0\0" + b",\0\0\0\0\xff\xff\xff\xff\0\x08",
    ],
    ids=["large", "vast", "thin", "pgm", "gif frame larger than its screen"],
)
def test_too_many_pixels_are_refused_from_the_header_alone(header):
    assert refusal(header).code == "too_many_pixels"


@pytest.mark.parametrize("max_side", [None, 32])
@pytest.mark.parametrize("kind", [*WITH_EXIF, "GIF"])
def test_a_copy_carries_no_metadata(kind, max_side):
    exif = Image.Exif()
    exif[ExifTags.Base.Artist] = "SECRET"
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSMapDatum: "SECRET"}
    text = PngImagePlugin.PngInfo()
    text.add_text("Author", "SECRET")
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    notes = {"xmp": b"<x>SECRET</x>", "comment": b"SECRET", "pnginfo": text, "icc_profile": profile}
    data = saved(GREY, kind, "RGB", exif=exif.tobytes(), **notes)
    assert b"SECRET" in data

    assert b"SECRET" not in without_metadata(data + b"SECRET", max_side)[0]
    copy = shown(data, max_side)
    assert not copy.getexif()
    assert all(key.startswith("jfif") for key in copy.info)


def test_a_copy_of_a_lossless_file_is_exact():
    assert np.array_equal(shown(file_in("grey.png")), GREY)


@pytest.mark.parametrize("form", ["sideways.jpg", "16-bit.png", "phone.heic"])
def test_a_copy_fits_the_side_asked_for_and_is_never_enlarged(form):
    assert shown(file_in(form), 48).size == (42, 48)
    assert shown(file_in(form), 500).size == (84, 96)


@needs_shared
@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.name)
def test_public_samples_decode_and_their_copies_look_the_same(path):
    picture = decode(path.read_bytes())
    copy = decode(without_metadata(path.read_bytes())[0])
    assert (copy.width, copy.height) == (picture.width, picture.height)
    assert distance(copy.pixels, picture.pixels) < 3


@needs_shared
@pytest.mark.parametrize(
    "pattern", ["exif-orientation/*.jpg", "pillow/hopper[._]*", "pillow-heif/RGB_1*"]
)
def test_public_samples_of_one_scene_agree(pattern):
    first, *others = (
        decode(path.read_bytes()).pixels for path in sorted(SHARED.glob(f"formats/{pattern}"))
    )
    assert others
    for other in others:
        assert np.corrcoef(first.ravel(), other.ravel())[0, 1] > 0.95
