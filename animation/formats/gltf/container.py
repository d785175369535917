"""A glTF file's JSON and the bytes that it points to."""

import base64
import json
import struct
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote, unquote_to_bytes

from feintlab.animation.errors import AnimationError
from feintlab.animation.formats import limits, links
from feintlab.animation.formats.damage import cut_off, damaged
from feintlab.animation.formats.gltf.compression import MESHOPT, meshopt_view

Json = dict[str, Any]


_BUFFER_SUFFIXES = (".bin", ".glbin", ".glbuf")
_MOST_PADDING = 64


@dataclass(frozen=True, eq=False)
class Gltf:
    """Nothing here refers to the disk: `views` are uncompressed, and a missing image is None."""

    json: Json
    views: list[bytes] = field(default_factory=list, repr=False)
    images: list[bytes | None] = field(default_factory=list, repr=False)

    def item(self, kind: str, index: int) -> Json:
        return pick(self.json.get(kind, []), index, kind)


def pick(items: list[Any], index: int, kind: str) -> Any:
    if type(index) is not int or not 0 <= index < len(items):
        raise damaged(f"it refers to {kind}[{str(index)[:20]}], which does not exist")
    return items[index]


def whole(record: Json, key: str, default: int | None = None) -> int:
    """A count, size or offset."""
    value = record[key] if default is None else record.get(key, default)
    if not isinstance(value, int | float) or value < 0 or value != int(value):
        raise damaged(f"a {key} is not a whole number")
    return int(value)


def load(data: bytes, folder: Path, budget: limits.Budget) -> Gltf:
    text, binary = _chunks(data) if data.startswith(b"glTF") else (data, b"")
    document = _parse_json(text)
    buffers = [_buffer(entry, binary, folder, budget) for entry in document.get("buffers", [])]
    views = [_view(entry, buffers, budget) for entry in document.get("bufferViews", [])]
    images = [_image(entry, views, folder, budget) for entry in document.get("images", [])]
    return Gltf(document, views, images)


def glb(document: Json, binary: bytes) -> bytes:
    text = json.dumps(document, separators=(",", ":"), allow_nan=False).encode()
    body = b""
    for kind, chunk, padding in ((b"JSON", text, b" "), (b"BIN\0", binary, b"\0")):
        if chunk:
            padded = chunk + padding * (-len(chunk) % 4)
            body += struct.pack("<I4s", len(padded), kind) + padded
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def _chunks(data: bytes) -> tuple[bytes, bytes]:
    if len(data) < 20:
        raise cut_off()
    version, end = struct.unpack_from("<II", data, 4)
    _require_version_two(str(version))
    if end > len(data):
        raise cut_off()
    chunks: dict[bytes, bytes] = {}
    at = 12
    while at + 8 <= end and len(chunks) < 2:
        size, kind = struct.unpack_from("<I4s", data, at)
        if at + 8 + size > end or kind in chunks:
            raise damaged("a chunk has the wrong length")
        chunks[kind] = data[at + 8 : at + 8 + size]
        at += 8 + size
    return chunks[b"JSON"].rstrip(b"\0"), chunks.get(b"BIN\0", b"")


def _parse_json(text: bytes) -> Json:
    limits.TEXT_BYTES.check(len(text))
    limits.RECORDS.check(text.count(b"{") + text.count(b"["))
    try:
        document = json.loads(text.decode("utf-8-sig", "replace"))
    except json.JSONDecodeError as error:
        if not text.rstrip().endswith(b"}") or error.pos >= len(error.doc.rstrip()):
            raise cut_off() from error
        raise damaged(f"its JSON breaks at line {error.lineno}, column {error.colno}") from error
    if "asset" not in document:
        raise AnimationError("it is JSON, but not glTF; export it as glTF 2.0")
    _require_version_two(str(document["asset"].get("version", "2.0")))
    return document


def _require_version_two(version: str) -> None:
    if version.split(".")[0] != "2":
        raise AnimationError(f"glTF version {version[:12]} is not read; export it as glTF 2.0")


def _follow(uri: str, linked: Callable[[str], bytes | None]) -> bytes | None:
    if uri.startswith("data:"):
        header, _, payload = uri.partition(",")
        data = unquote_to_bytes(payload)
        return base64.b64decode(data + b"==") if header.endswith(";base64") else data
    return linked(unquote(uri)) or linked(uri)


def _buffer(entry: Json, binary: bytes, folder: Path, budget: limits.Budget) -> bytes:
    if any(entry.get("extensions", {}).get(name, {}).get("fallback") for name in MESHOPT):
        return b""
    if "uri" not in entry:
        return binary
    uri = entry["uri"]
    if not uri.startswith("data:") and not uri.lower().endswith(_BUFFER_SUFFIXES):
        raise AnimationError(f"its data file {uri[:200]!r} is not a .bin file; export it as GLB")
    data = _follow(uri, partial(links.linked_bytes, folder, budget=budget))
    if data is None:
        raise AnimationError(
            f"its data file {uri[:200]!r} is not in its folder, and no link that leads elsewhere "
            "is followed; put the two side by side, or export it as GLB"
        )
    size = whole(entry, "byteLength")
    if len(data) < size:
        which = "its data" if uri.startswith("data:") else f"its data file {uri!r}"
        if data.startswith(b"version https://git-lfs"):
            raise AnimationError(f"{which} is a Git LFS pointer; run `git lfs pull`")
        raise AnimationError(f"{which} is cut off before its end; export or download it again")
    if len(data) > size + _MOST_PADDING and not uri.startswith("data:"):
        raise AnimationError(
            f"its data file {uri!r} is not the size that it declares, so belongs to another file; "
            "export both again, or export it as GLB"
        )
    return data[:size]


def _view(entry: Json, buffers: list[bytes], budget: limits.Budget) -> bytes:
    for name in MESHOPT:
        if packed := entry.get("extensions", {}).get(name):
            count, stride = whole(packed, "count"), whole(packed, "byteStride")
            data = _slice(packed, buffers, budget)
            return meshopt_view(
                data, count, stride, packed["mode"], packed.get("filter", "NONE"), budget
            )
    return _slice(entry, buffers, budget)


def _slice(entry: Json, buffers: list[bytes], budget: limits.Budget) -> bytes:
    buffer: bytes = pick(buffers, entry["buffer"], "buffers")
    start, size = whole(entry, "byteOffset", 0), whole(entry, "byteLength")
    if start + size > len(buffer):
        raise damaged("a buffer view runs past the end of its buffer")
    budget.spend(limits.UNPACKED_BYTES, size)
    return buffer[start : start + size]


def _image(entry: Json, views: list[bytes], folder: Path, budget: limits.Budget) -> bytes | None:
    try:
        if "bufferView" in entry:
            data = pick(views, entry["bufferView"], "bufferViews")
        else:
            data = _follow(entry.get("uri", ""), partial(links.linked_image, folder, budget=budget))
    except ValueError:
        return None
    return data if data and links.image_type(data) else None
