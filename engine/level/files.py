"""Reading other tools' files within limits, with a message for each way that it fails."""

import io
import json
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING, TypeVar

import msgspec
import numpy as np

from engine.arrays import Array
from engine.ogt.fence import leads_out
from engine.ogt.problems import Refused
from engine.ogt.tokens import excerpt, has_control_characters

if TYPE_CHECKING:
    from PIL import Image

MAX_FILE_BYTES = 512 << 20
MAX_JSON_VALUES = 20_000_000
MAX_JSON_CONTAINERS = 3_000_000
MAX_IMAGE_SIDE = 8193

EXPORT_AGAIN = "Export the file again."

Shape = TypeVar("Shape")


def read_bytes(path: Path) -> bytes:
    try:
        size = path.stat().st_size
        if size > MAX_FILE_BYTES:
            message = f"The file is over the limit of {MAX_FILE_BYTES >> 20} MiB."
            raise Refused.file(path, "too-large", message, "Export only what the level needs.")
        return path.read_bytes() if size else b""  # a pipe or a device has no size, and may never end
    except OSError as error:
        message = f"The file cannot be read: {error.strerror}."
        raise Refused.file(path, "unreadable", message, "Check its path and permissions.") from error


def file_beside(path: Path, name: str) -> Path:
    """The file that `path` refers to by a relative name. A URL is never fetched."""
    if PureWindowsPath(name).anchor or "://" in name or has_control_characters(name):
        message = f"{excerpt(name)} is not a relative path, and is never fetched."
        raise Refused.file(path, "bad-path", message, "Put that file beside this one and name it from there.")
    other = path.parent / name.replace("\\", "/")
    try:
        if other.is_file() and not leads_out(path, other):
            return other.resolve()
    except OSError:  # the name is too long for this system
        pass
    message = f"It needs the file {excerpt(name)}, which is missing."
    raise Refused.file(path, "missing-file", message, f"Put that file beside {path.name}.")


def parse_json(path: Path, data: bytes, shape: type[Shape]) -> Shape:
    """JSON checked against a `msgspec` type."""
    if data.count(b",") > MAX_JSON_VALUES or data.count(b"{") + data.count(b"[") > MAX_JSON_CONTAINERS:
        message = f"The JSON has over {MAX_JSON_VALUES:,} values or {MAX_JSON_CONTAINERS:,} objects."
        raise Refused.file(path, "too-large", message, "Split it into several files.")
    try:
        return msgspec.convert(json.loads(data), shape, strict=False)
    except json.JSONDecodeError as error:
        message = f"The JSON is damaged or cut short: {error.msg.lower()}."
        raise Refused.file(path, "bad-json", message, EXPORT_AGAIN, error.lineno) from error
    except UnicodeDecodeError as error:
        raise Refused.file(path, "encoding", "This is not UTF-8 text.", "Save it as UTF-8.") from error
    except RecursionError as error:
        raise Refused.file(path, "too-deep", "The JSON is nested too deeply.", EXPORT_AGAIN) from error
    except (ValueError, OverflowError) as error:
        raise Refused.file(path, "bad-json", f"A value is wrong. {error}.", EXPORT_AGAIN) from error


def decode_image(path: Path, data: bytes, formats: tuple[str, ...]) -> "Image.Image":
    """An image as 8-bit red, green and blue."""
    with _open_image(path, data, formats) as image:
        if image.mode == "I;16":  # converting it would clip it, not scale it
            return image.point(lambda shade: shade / 256).convert("RGB")
        return image.convert("RGB")


def decode_png(path: Path) -> Array:
    """A PNG's pixels at their full depth of 8 or 16 bits, as [rows, columns, 1 to 4 channels]."""
    import imagecodecs  # Pillow keeps only 8 of the 16 bits where there are several channels

    data = read_bytes(path)
    with _open_image(path, data, ("PNG",)):
        return np.atleast_3d(imagecodecs.png_decode(data))


@contextmanager
def _open_image(path: Path, data: bytes, formats: tuple[str, ...]) -> Iterator["Image.Image"]:
    """Its size is checked before any pixel is decoded. A failure to decode it raises `Refused`."""
    from PIL import Image  # slow to import, and most levels have no image

    message = f"The image is over the limit of {MAX_IMAGE_SIDE:,} pixels a side."
    too_large = Refused.file(path, "too-large", message, "Scale it down.")
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(io.BytesIO(data), formats=formats)
        if max(image.size) > MAX_IMAGE_SIDE:
            raise too_large
        yield image
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, RuntimeError, SyntaxError, ValueError) as error:
        message = f"The image is damaged, cut short or not a {' or '.join(formats)}."
        raise Refused.file(path, "bad-image", message, f"Save it again as a {formats[0]}.") from error
