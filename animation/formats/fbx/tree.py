"""The records of a binary FBX file, with every byte kept, so that it can be written back."""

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
VERSION_7 = 7000
WIDE_OFFSETS_VERSION = 7500
_SCALARS = {
    kind: struct.Struct("<" + code) for kind, code in zip("ZBCYILFD", "bBBhiqfd", strict=True)
}
_ELEMENTS = {"b": "u1", "c": "u1", "i": "<i4", "l": "<i8", "f": "<f4", "d": "<f8"}
_SIZE = struct.Struct("<I")
_ARRAY = struct.Struct("<III")
_WRONG_LENGTH = "a record has the wrong length"
_LONGEST_SHARED = 4096  # bytes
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
        stored = np.asarray(values, _ELEMENTS[kind])
        return cls(kind, stored.size, False, stored.tobytes())

    def unpacked(self, budget: limits.Budget) -> NDArray[Any]:
        element = np.dtype(_ELEMENTS[self.kind])
        size = self.count * element.itemsize
        budget.spend(limits.UNPACKED_BYTES, 8 * self.count)
        data = (
            zlib.decompressobj().decompress(self.data, size + 1) if self.compressed else self.data
        )
        if len(data) != size:
            raise damaged("an array is not as long as it claims")
        return np.frombuffer(data, element)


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

    def __reduce__(self) -> tuple[Any, ...]:
        """Several times quicker than the default, when a worker sends back a file's records."""
        return FbxRecord, (self.name, self.kinds, self.values, self.children, self.closed)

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


class _Deferred(FbxRecord):
    """An object whose children are parsed on first use. Those of many objects never are."""

    __slots__ = ("source",)
    source: tuple["_Parser", int, int]

    def __getattr__(self, name: str) -> Any:
        if name not in ("children", "closed"):
            raise AttributeError(name)
        parser, start, stop = self.source
        try:
            self.children, self.closed, _ = parser.records(start, stop, 2)
        except (struct.error, IndexError) as error:
            raise damaged(_WRONG_LENGTH) from error
        return getattr(self, name)

    def __reduce__(self) -> tuple[Any, ...]:
        if not hasattr(self, "source"):  # It is a changed copy of one.
            return super().__reduce__()
        return _deferred, (self.name, self.kinds, self.values, self.source)


def _deferred(
    name: str, kinds: str, values: tuple[Any, ...], source: tuple["_Parser", int, int]
) -> FbxRecord:
    record = _Deferred(name, kinds, values)
    record.source = source
    del record.children, record.closed
    return record


@dataclass(frozen=True, eq=False)
class Tree:
    """`header` runs up to the version number, and `footer` from the end of the records."""

    header: bytes
    version: int
    root: FbxRecord
    footer: bytes
    footer_at: int


def parse(data: bytes) -> Tree:
    if len(data) < 27:
        raise cut_off()
    (version,) = _SIZE.unpack_from(data, 23)
    check_version(version)
    parser = _Parser(data, version)
    try:
        records, closed, end = parser.records(27, len(data), 0)
    except (struct.error, IndexError) as error:
        raise cut_off() from error
    if not closed:
        raise cut_off()
    return Tree(data[:23], version, FbxRecord("", children=records, closed=True), data[end:], end)


def release(tree: Tree) -> None:
    """Free what can be parsed again, as a library of files is kept for long and seldom written."""
    parsers = set()
    for record in tree.root.child("Objects").children:
        if isinstance(record, _Deferred):
            parsers.add(record.source[0])
            record.children, record.closed = (), False
            del record.children, record.closed
    for parser in parsers:
        parser.count, parser.leaves = 0, {}


def check_version(version: int) -> None:
    if not 6000 <= version < 8000:
        raise AnimationError(
            f"FBX version {version} is not read; export it as FBX 2006 to 2020, or as glTF"
        )


def serialized(tree: Tree) -> bytes:
    """The inverse of `parse`, byte for byte."""
    head = _head(tree.version)
    gap = bytes(head.size)
    out = bytearray(tree.header + _SIZE.pack(tree.version))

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
        return kind.encode() + _SIZE.pack(len(value)) + value
    return kind.encode() + _ARRAY.pack(value.count, value.compressed, len(value.data)) + value.data


def _footer(tree: Tree, at: int) -> bytes:
    """Its id, which Autodesk's reader checks against CreationTime, is padded to 16 bytes."""
    if at % 16 == tree.footer_at % 16 or len(tree.footer) < 16 + _FOOTER_END:
        return tree.footer
    return tree.footer[:16] + bytes(16 - at % 16) + tree.footer[-_FOOTER_END:]


class _Parser:
    def __init__(self, data: bytes, version: int) -> None:
        self.data, self.version = data, version
        self.head = _head(version)
        self.count = 0
        self.leaves: dict[bytes, FbxRecord] = {}  # Most records without children occur many times.

    def __reduce__(self) -> tuple[Any, ...]:
        return _Parser, (self.data, self.version)

    def records(
        self, at: int, stop: int, depth: int, defer: bool = False
    ) -> tuple[tuple[FbxRecord, ...], bool, int]:
        """The records from `at`, whether an empty one closed them, and where they end."""
        limits.RECORD_DEPTH.check(depth)
        data, leaves, unpack, head_size = (
            self.data,
            self.leaves,
            self.head.unpack_from,
            self.head.size,
        )
        found: list[FbxRecord] = []
        while at < stop:
            end, count, size, name_size = unpack(data, at)
            at += head_size
            if end == 0:
                return tuple(found), True, at
            start = at + name_size
            below = start + size
            if not below <= end <= stop or count > size:
                raise cut_off() if end > stop and not depth else damaged(_WRONG_LENGTH)
            self.count += 1 + count // 8
            if self.count > limits.RECORDS.most:
                limits.RECORDS.check(self.count)
            stored = data[at - 1 : end] if below == end and size < _LONGEST_SHARED else None
            record = leaves.get(stored) if stored else None
            if record is None:
                kinds, values = self.values(start, count, below)
                name = data[at:start].decode("latin-1")
                if below == end:
                    record = FbxRecord(name, kinds, values)
                    if stored:
                        leaves[stored] = record
                elif defer:
                    record = _deferred(name, kinds, values, (self, below, end))
                else:
                    are_objects = name == "Objects" and not depth
                    children, closed, _ = self.records(below, end, depth + 1, are_objects)
                    record = FbxRecord(name, kinds, values, children, closed)
            found.append(record)
            at = end
        return tuple(found), False, at

    def values(self, at: int, count: int, stop: int) -> tuple[str, tuple[Any, ...]]:
        data, kinds, values = self.data, "", []
        for _ in range(count):
            kind = chr(data[at])
            at += 1
            if scalar := _SCALARS.get(kind):
                values.append(scalar.unpack_from(data, at)[0])
                at += scalar.size
            elif kind in "SR":
                start, at = at + 4, at + 4 + _SIZE.unpack_from(data, at)[0]
                values.append(data[start:at])
            elif kind in _ELEMENTS:
                length, encoding, size = _ARRAY.unpack_from(data, at)
                start, at = at + 12, at + 12 + size
                values.append(Array(kind, length, bool(encoding), data[start:at]))
            else:
                raise damaged("a value is of no known type")
            if at > stop:
                raise damaged(_WRONG_LENGTH)
            kinds += kind
        return kinds, tuple(values)
