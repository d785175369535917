"""Other files that an animation file names.

Only those in or below its own folder are opened, and images in a `textures` folder beside that.
"""

import io
import warnings
from pathlib import Path, PureWindowsPath

from feintlab.animation.formats import limits

_SIGNATURES = {
    "image/png": (0, b"\x89PNG\r\n\x1a\n"),
    "image/jpeg": (0, b"\xff\xd8\xff"),
    "image/webp": (8, b"WEBP"),
    "image/ktx2": (0, b"\xabKTX 20\xbb"),
    "image/avif": (4, b"ftypavif"),
    "image/vnd-ms.dds": (0, b"DDS "),
}
_CONVERTED = ("WEBP", "TGA", "BMP", "TIFF", "DDS", "GIF")
_TEXTURE_FOLDERS = ("textures", "texture")


def file_within(folder: Path, link: str) -> Path | None:
    """The ordinary file that a relative link names, in any letter case, as on Windows."""
    relative = PureWindowsPath(link)
    if relative.anchor or ".." in relative.parts:
        return None
    try:
        path = folder
        for part in relative.parts:
            spellings = (p for p in path.iterdir() if p.name.casefold() == part.casefold())
            path = path / part if (path / part).exists() else min(spellings, default=path / part)
        path = path.resolve()
        return path if path.is_relative_to(folder.resolve()) and path.is_file() else None
    except (OSError, RuntimeError, ValueError):
        return None


def linked_bytes(folder: Path, link: str, budget: limits.Budget) -> bytes | None:
    """The file's contents, or None where it is absent, out of bounds or unreadable."""
    path = file_within(folder, link)
    if path is None:
        return None
    try:
        budget.spend(limits.UNPACKED_BYTES, path.stat().st_size)
        return path.read_bytes()
    except OSError:
        return None


def linked_image(folder: Path, link: str, budget: limits.Budget) -> bytes | None:
    """As `linked_bytes`, also from `../textures`, which the models of a pack often share."""
    parts = PureWindowsPath(link).parts
    if len(parts) > 2 and parts[0] == ".." and parts[1].casefold() in _TEXTURE_FOLDERS:
        pack = folder.resolve().parent
        path = file_within(pack, "/".join(parts[1:]))
        inside = path.relative_to(pack) if path else None  # where symbolic links really lead
        if inside and inside.parts[0].casefold() in _TEXTURE_FOLDERS:
            return linked_bytes(pack, str(inside), budget)
    return linked_bytes(folder, link, budget)


def image_type(data: bytes) -> str | None:
    """The media type of an image that glTF can hold."""
    return next(
        (kind for kind, (at, mark) in _SIGNATURES.items() if data.startswith(mark, at)), None
    )


def as_texture(data: bytes | None) -> bytes | None:
    """An image as PNG or JPEG, or None for one that is missing, unreadable or absurdly large."""
    if not data:
        return None
    from PIL import Image

    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data), formats=("PNG", "JPEG", *_CONVERTED))
            if image.width * image.height > limits.TEXTURE_PIXELS:
                return None
            if image.format not in _CONVERTED:
                image.verify()
                return data
            converted = io.BytesIO()
            image.convert("RGBA").save(converted, "PNG", compress_level=1)
            return converted.getvalue()
    except Exception:  # Pillow's decoders raise many kinds
        return None
