"""Why a file gives no picture."""


class UnreadableImage(ValueError):
    """The message is the cause, without the file's name."""

    def __init__(self, code: str, cause: str) -> None:
        super().__init__(cause)
        self.code = code


class TooManyPixels(UnreadableImage):
    def __init__(self, cause: str) -> None:
        super().__init__("too_many_pixels", f"{cause} Send a smaller copy.")


class UnsupportedImage(UnreadableImage):
    def __init__(self, cause: str) -> None:
        super().__init__("unsupported_image", f"{cause} Save it as a PNG or an ordinary JPEG.")
