"""One picture, saved in each of the forms in which users bring theirs."""

import io
from functools import partial

import cv2
import numpy as np
import tifffile
from PIL import ExifTags, Image

import anylight.imaging.files  # noqa: F401 (it teaches Pillow HEIF)
from tests.data import SHARED

SAMPLES = sorted(
    path
    for path in SHARED.glob("formats/*/*")
    if not path.name.startswith("LICENSE") and path.suffix != ".README"
)
"""The public files of every format, where they are at hand."""

STORED_FOR = {
    1: lambda upright: upright,
    2: np.fliplr,
    3: partial(np.rot90, k=2),
    4: np.flipud,
    5: lambda upright: upright.swapaxes(0, 1),
    6: np.rot90,
    7: lambda upright: np.rot90(upright, 2).swapaxes(0, 1),
    8: partial(np.rot90, k=-1),
}
"""How a camera stores an upright picture under each EXIF orientation."""


def saved(pixels, kind, mode=None, **options):
    image = Image.fromarray(np.ascontiguousarray(pixels))
    (image.convert(mode) if mode else image).save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def turned(pixels, kind, orientation, mode=None, **options):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    return saved(STORED_FOR[orientation](pixels), kind, mode, exif=exif.tobytes(), **options)


def deep(grey, extension, bits=16, channels=1):
    """A 16-bit file, of which only the low `bits` are used."""
    samples = np.rint(grey * ((2**bits - 1) / 255)).astype(np.uint16)
    planes = [samples] * min(channels, 3) + [np.full_like(samples, 65535)] * (channels == 4)
    return cv2.imencode(extension, np.dstack(planes))[1].tobytes()


def tiff(grey, white=65535, kind=np.uint16, photometric="minisblack", alpha=False, **options):
    """Planes come first with `planarconfig="separate"`."""
    light = grey * (white / 255)
    planes = {
        "minisblack": [light],
        "miniswhite": [white - light],
        "rgb": [light] * 3,
        "separated": [(white - light) / 2] * 3 + [white - 2 * light * white / (white + light)],
    }[photometric] + [np.full_like(light, white)] * alpha
    samples = np.stack(planes, 0 if options.get("planarconfig") == "separate" else -1).squeeze()
    samples = (samples if white == 1 else np.rint(samples)).astype(kind)
    extras = ["unassalpha"] if alpha else None
    file = io.BytesIO()
    tifffile.imwrite(file, samples, photometric=photometric, extrasamples=extras, **options)
    return file.getvalue()


def netpbm(grey, magic, white):
    samples = np.rint(grey * (white / 255)).astype(">u2" if white > 255 else "u1")
    samples = samples.repeat(3 if magic in ("P3", "P6") else 1)
    text = magic in ("P2", "P3")
    body = "".join(f"{n}\n" for n in samples.tolist()).encode() if text else samples.tobytes()
    return f"{magic}\n# a comment\n{grey.shape[1]} {grey.shape[0]}\n{white}\n".encode() + body


def _with_a_second_picture(grey, kind, mode):
    second = Image.fromarray(255 - grey).convert(mode)
    return saved(grey, kind, mode, save_all=True, append_images=[second], quality=90)


FORMS = {
    "grey.jpg": partial(saved, kind="JPEG", quality=90),
    "colour.jpg": partial(saved, kind="JPEG", mode="RGB", quality=90),
    "progressive.jpg": partial(saved, kind="JPEG", mode="RGB", quality=90, progressive=True),
    "cmyk.jpg": partial(saved, kind="JPEG", mode="CMYK", quality=90),
    "rgb-coded.jpg": partial(saved, kind="JPEG", mode="RGB", quality=90, keep_rgb=True),
    "sideways.jpg": partial(turned, kind="JPEG", orientation=6, mode="RGB", quality=90),
    "no-end-mark.jpg": lambda grey: FORMS["colour.jpg"](grey)[:-2],
    "no-end-mark-progressive.jpg": lambda grey: FORMS["progressive.jpg"](grey)[:-2],
    "stereo.mpo": partial(_with_a_second_picture, kind="MPO", mode="RGB"),
    "grey.png": partial(saved, kind="PNG"),
    "palette.png": partial(saved, kind="PNG", mode="P"),
    "alpha.png": partial(saved, kind="PNG", mode="RGBA"),
    "grey-alpha.png": partial(saved, kind="PNG", mode="LA"),
    "animated.png": partial(_with_a_second_picture, kind="PNG", mode="RGB"),
    "16-bit.png": partial(deep, extension=".png"),
    "16-bit-colour.png": partial(deep, extension=".png", channels=3),
    "16-bit-alpha.png": partial(deep, extension=".png", channels=4),
    "12-in-16-bit.png": partial(deep, extension=".png", bits=12),
    "10-in-16-bit-colour.png": partial(deep, extension=".png", bits=10, channels=3),
    "lossy.webp": partial(saved, kind="WEBP", mode="RGB", quality=90),
    "lossless.webp": partial(saved, kind="WEBP", mode="RGBA", lossless=True, method=0),
    "sideways.webp": partial(turned, kind="WEBP", orientation=6, mode="RGB", quality=90),
    "animated.webp": partial(_with_a_second_picture, kind="WEBP", mode="RGB"),
    "phone.heic": partial(turned, kind="HEIF", orientation=6, mode="RGB", quality=70),
    "10-bit.heic": lambda grey: saved(grey * np.uint16(257), "HEIF", quality=70),
    "colour.avif": partial(saved, kind="AVIF", mode="RGB", quality=85, speed=10),
    "still.gif": partial(saved, kind="GIF"),
    "animated.gif": partial(_with_a_second_picture, kind="GIF", mode="L"),
    "colour.bmp": partial(saved, kind="BMP", mode="RGB"),
    "palette.bmp": partial(saved, kind="BMP", mode="P"),
    "plain.tif": partial(saved, kind="TIFF", mode="RGB"),
    "lzw.tif": partial(saved, kind="TIFF", compression="tiff_lzw"),
    "cmyk.tif": partial(saved, kind="TIFF", mode="CMYK"),
    "lab.tif": lambda grey: saved(np.dstack([grey] * 3), "TIFF", "LAB"),
    "16-bit.tif": partial(deep, extension=".tif"),
    "16-bit-big-endian.tif": lambda grey: saved((grey * np.uint16(257)).astype(">u2"), "TIFF"),
    "12-in-16-bit-colour.tif": partial(deep, extension=".tif", bits=12, channels=3),
    "32-bit.tif": lambda grey: saved(grey * np.int32(257), "TIFF"),
    "float.tif": lambda grey: saved(grey / np.float32(255), "TIFF"),
    "jpeg.tif": partial(saved, kind="TIFF", mode="YCbCr", compression="jpeg", quality=90),
    "palette.tif": partial(saved, kind="TIFF", mode="P"),
    "white-is-zero.tif": partial(tiff, white=255, kind=np.uint8, photometric="miniswhite"),
    "16-bit-white-is-zero.tif": partial(tiff, photometric="miniswhite"),
    "16-bit-planes.tif": partial(tiff, photometric="rgb", planarconfig="separate"),
    "16-bit-zstd.tif": partial(tiff, photometric="rgb", compression="zstd", predictor=True),
    "16-bit-lzma.tif": partial(tiff, photometric="rgb", compression="lzma"),
    "16-bit-grey-alpha.tif": partial(tiff, alpha=True),
    "16-bit-cmyk.tif": partial(tiff, photometric="separated"),
    "16-bit-tiled-big.tif": partial(tiff, tile=(32, 32), bigtiff=True, compression="zlib"),
    "float-colour.tif": partial(tiff, white=1, kind=np.float32, photometric="rgb"),
    "half-float-alpha.tif": partial(tiff, white=1, kind=np.float16, photometric="rgb", alpha=True),
    "8-bit.pgm": partial(netpbm, magic="P5", white=255),
    "12-bit.pgm": partial(netpbm, magic="P5", white=4095),
    "16-bit.pgm": partial(netpbm, magic="P5", white=65535),
    "text.pgm": partial(netpbm, magic="P2", white=255),
    "8-bit.ppm": partial(netpbm, magic="P6", white=255),
    "16-bit.ppm": partial(netpbm, magic="P6", white=65535),
}
"""Each takes 8-bit grey pixels, and gives a file that looks the same."""
