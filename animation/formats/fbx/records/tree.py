"""An FBX file's records as objects, with every byte kept, and the binary file that they make."""

import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from feintlab.animation.errors import AnimationError
from feintlab.animation.formats import limits
from feintlab.animation.formats.damage import cut_off, damaged

MAGIC = b"Kaydara FBX Binary  \0"
VERSION_AT = 23
VERSION_7 = 7000
WIDE_OFFSETS_VERSION = 7500
_SCALARS = {
    kind: struct.Struct("<" + code) for kind, code in zip("ZBCYILFD", "bBBhiqfd", strict=True)
}
ELEMENTS = {
    kind: np.dtype(code)
    for kind, code in zip("bcilfd", ("u1", "u1", "<i4", "<i8", "<f4", "<f8"), strict=True)
}
SIZE = struct.Struct("<I")
ARRAY_HEAD = struct.Struct("<III")  # the count, whether it is compressed, and the bytes stored
_FOOTER_END = 144  # bytes: four zeros, the version, 120 zeros and a signature


@dataclass(frozen=True, slots=True)
class Array:
    """An array as stored: it is unpacked only if something asks for it."""

    kind: str
    count: int
    compressed: bool
    data: bytes

    @classmethod
    def of(cls, kind: str, values: ArrayLike) -> "Array":
        stored = np.asarray(values, ELEMENTS[kind])
        return cls(kind, stored.size, False, stored.tobytes())

    def unpacked(self, budget: limits.Budget) -> NDArray[Any]:
        element = ELEMENTS[self.kind]
        budget.spend(limits.UNPACKED_BYTES, 8 * self.count)
        return np.frombuffer(
            inflated(self.data, self.compressed, self.count * element.itemsize), element
        )


def inflated(stored: bytes, compressed: int, size: int) -> bytes:
    """An array's bytes, of which it claims to have `size`."""
    data = zlib.decompressobj().decompress(stored, size + 1) if compressed else stored
    if len(data) != size:
        raise damaged("an array is not as long as it claims")
    return data


@dataclass(eq=False, slots=True)
class FbxRecord:
    """`kinds` has FBX's type letter for each value. Text stays bytes.

    `closed` says whether an empty record follows the children, which writers differ on.
    A record is never changed. It is not frozen only because that makes it slower to build.
    """

    name: str
    kinds: str = ""
    values: tuple[Any, ...] = ()
    children: tuple["FbxRecord", ...] = ()
    closed: bool = False
    _encoded: bytes | None = field(default=None, init=False, repr=False)

    @property
    def encoded(self) -> bytes:
        """The values as stored. They are kept, since one character is written for many clips."""
        if self._encoded is None:
            self._encoded = b"".join(map(_encoded, self.kinds, self.values))
        return self._encoded

    def all(self, name: str) -> Iterator["FbxRecord"]:
        return (child for child in self.children if child.name == name)

    def child(self, name: str) -> "FbxRecord":
        """The first child of that name, or an empty record."""
        for child in self.children:
            if child.name == name:
                return child
        return _ABSENT

    def value(self, name: str, default: Any = None) -> Any:
        """The first value of the first child of that name."""
        values = self.child(name).values
        return values[0] if values else default


_ABSENT = FbxRecord("")


@dataclass(frozen=True, eq=False)
class Tree:
    """`header` runs up to the version number, and `footer` from the end of the records."""

    header: bytes
    version: int
    root: FbxRecord
    footer: bytes
    footer_at: int


def version_of(data: bytes) -> int:
    """Of a binary file."""
    if len(data) < VERSION_AT + SIZE.size:
        raise cut_off()
    (version,) = SIZE.unpack_from(data, VERSION_AT)
    check_version(version)
    return version


def check_version(version: int) -> None:
    if not 6000 <= version < 8000:
        raise AnimationError(
            f"FBX version {version} is not read; export it as FBX 2006 to 2020, or as glTF"
        )


def serialized(tree: Tree) -> bytes:
    """Of a tree that was read from a binary file, this is that file."""
    head = _head(tree.version)
    gap = bytes(head.size)
    out = bytearray(tree.header + SIZE.pack(tree.version))

    def write_below(parent: FbxRecord) -> None:
        for record in parent.children:
            start, name, values = len(out), record.name.encode("latin-1"), record.encoded
            out.extend(gap + name + values)
            if record.children or record.closed:
                write_below(record)
            head.pack_into(out, start, len(out), len(record.values), len(values), len(name))
        if parent.closed:
            out.extend(gap)

    write_below(tree.root)
    return bytes(out + _footer(tree, len(out)))


def _head(version: int) -> struct.Struct:
    return struct.Struct("<QQQB" if version >= WIDE_OFFSETS_VERSION else "<IIIB")


def _encoded(kind: str, value: Any) -> bytes:
    if kind in _SCALARS:
        return kind.encode() + _SCALARS[kind].pack(value)
    if kind in "SR":
        return kind.encode() + SIZE.pack(len(value)) + value
    return (
        kind.encode() + ARRAY_HEAD.pack(value.count, value.compressed, len(value.data)) + value.data
    )


def _footer(tree: Tree, at: int) -> bytes:
    """Its id, which Autodesk's reader checks against CreationTime, is padded to 16 bytes."""
    if at % 16 == tree.footer_at % 16 or len(tree.footer) < 16 + _FOOTER_END:
        return tree.footer
    return tree.footer[:16] + bytes(16 - at % 16) + tree.footer[-_FOOTER_END:]
