"""Names and ids of people, images and collections."""

import re
import secrets
import unicodedata

from anylight.gallery.errors import Invalid

DEFAULT_COLLECTION = "default"
PERSON_ID = re.compile(r"p_[0-9a-f]{24}")
IMAGE_ID = re.compile(r"i_[0-9a-f]{24}")

_NOT_TEXT = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_INVISIBLE = "\ufeff\u200b\u200e\u200f\u202a\u202c\u2060"
_BLANK = _INVISIBLE + "".join(filter(str.isspace, map(chr, range(0x3001))))
_FILENAME_LENGTH = 255
# Those of Latin, Greek, Cyrillic, Hebrew and Arabic. In other scripts a mark makes another letter.
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u0655\u0670]")
# Unicode does not take these apart.
_PLAIN_LETTERS = str.maketrans("øłđðħŧı’", "olddhti'") | str.maketrans({"æ": "ae", "œ": "oe"})


def canonical(name: str) -> str:
    """The one spelling of a name: accents composed, and nothing blank at its ends."""
    name = name.strip(_BLANK)
    if not name:
        raise Invalid("invalid_name", "The name is empty. Give one with a visible character.")
    if found := _NOT_TEXT.search(name):
        cause = f"The name holds U+{ord(found[0]):04X}, which is not text. Take it out."
        raise Invalid("invalid_name", cause)
    return unicodedata.normalize("NFC", name)


def folded(text: str) -> str:
    """Without accents or case, for searching and sorting."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold()
    return unicodedata.normalize("NFC", bare.translate(_PLAIN_LETTERS))


def new_name(name: str, max_length: int) -> str:
    """The canonical form of a name that is about to be given."""
    name = canonical(name)
    if len(name) > max_length:
        cause = f"The name has {len(name):,} characters, and the limit is {max_length}."
        raise Invalid("name_too_long", cause)
    if PERSON_ID.fullmatch(name):
        raise Invalid("invalid_name", "The name has the form of a person's id. Choose another.")
    return name


def new_collection_name(name: str, max_length: int) -> str:
    """A collection has no id to stand for it, so its name must fit in a path."""
    name = new_name(name, max_length)
    if name in (".", ".."):
        raise Invalid("invalid_name", f"'{name}' cannot stand in a path. Choose another name.")
    return name


def printable_filename(filename: str) -> str:
    return _NOT_TEXT.sub("\ufffd", filename[-_FILENAME_LENGTH:]) or "unnamed"


def new_person_id() -> str:
    return f"p_{secrets.token_hex(12)}"


def new_image_id() -> str:
    return f"i_{secrets.token_hex(12)}"
