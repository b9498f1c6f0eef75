"""An image's id as the UUID that CompreFace's clients expect. Each gives the other."""

from uuid import UUID

_NO_IMAGE = ""


def uuid_of(image_id: str) -> UUID:
    """The id's 24 digits, around the version and the variant of a random UUID."""
    digits = image_id.removeprefix("i_")
    return UUID(f"{digits[:12]}4{digits[12:15]}8{digits[15:]}000000")


def image_id_of(uuid: UUID) -> str:
    image_id = f"i_{uuid.hex[:12]}{uuid.hex[13:16]}{uuid.hex[17:26]}"
    return image_id if uuid_of(image_id) == uuid else _NO_IMAGE
