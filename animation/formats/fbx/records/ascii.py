"""An ASCII FBX file as the records of its binary twin, so that one reader and writer serve both.

Text does not say whether `1` is an int, a long or a double, and other programs insist on the right
one in a binary file. It is told from the record's name, or from the type that a property declares.
"""

import base64
import codecs
import re
import struct
from dataclasses import replace
from itertools import repeat
from string import ascii_letters
from typing import Any

import numpy as np

from feintlab.animation.errors import AnimationError
from feintlab.animation.formats import limits
from feintlab.animation.formats.damage import cut_off, damaged
from feintlab.animation.formats.fbx.records.tree import (
    MAGIC,
    VERSION_7,
    Array,
    FbxRecord,
    Tree,
    check_version,
)

# Every repeat is possessive, so no byte is looked at more than twice.
_NAME = rb"[A-Za-z_][\w|-]*+:"
_STATEMENT = re.compile(
    rb"(?:[\s\0\x1a]++|;[^\r\n]*+)*+(?:(?P<close>\})|(?P<name>" + _NAME + rb")"
    rb'(?P<body>(?:"[^"]*+"|[^"{};:\r\n]++|[\r\n]\s*+(?!' + _NAME + rb"))*+)(?P<open>\{)?)?"
)
_VALUE = re.compile(rb'"[^"]*+"|[^\s,"]++')
_WHOLE_NUMBER = re.compile(rb"[-+]?\d{1,20}")
_NOT_A_NUMBER = re.compile(rb"1\.#[A-Z]{3,4}+\d*+|nan\(\w{1,9}\)")  # as Windows prints one
_VERSION = re.compile(rb"FBXVersion:\s*+(\d{4})|; FBX (\d)\.(\d)")
_LETTERS = {letter.encode(): ord(letter) for letter in ascii_letters}
_LETTER_KINDS = dict.fromkeys(_LETTERS, "C")
_ESCAPES = {b"&quot;": b'"', b"&cr;": b"\r", b"&lf;": b"\n"}
_WEIGHTS_AS_BITS_VERSION = 7200


def _table(**names: str) -> dict[str, str]:
    return {name: kind for kind, listed in names.items() for name in listed.split()}


# Type letters. Other arrays and properties hold doubles, and other records what they look like.
_ARRAY_KINDS = _table(
    l="KeyTime",
    f="KeyValueFloat KeyAttrDataFloat",
    i="Edges Indexes Materials Smoothing PolygonGroup TextureId KeyAttrFlags KeyAttrRefCount",
    b="Visibility Hole",
)
_PROPERTY_KINDS = _table(
    I="int Int Integer enum Enum bool Bool VisibilityInheritance Blob",
    L="KTime LongLong ULongLong",
    Y="Short UShort",
    F="float Float",
)
_RECORD_KINDS = _table(
    L="C Node RootNode LocalTime ReferenceTime",
    D="Default Link_DeformAcuracy DeformPercent ModelUVTranslation ModelUVScaling Position Up "
    "LookAt AudioColor CameraOrthoZoom",
)
_LABELS = ("SceneInfo", "TextureName", "Media")

# Autodesk's reader checks these three against each other. Text has none, so these are the ones
# that go together in every file from Blender.
_CREATION_TIME = b"1970-01-01 10:00:00:000"
_FILE_ID = bytes.fromhex("28b32aebb624ccc2bfc8b02aa92bfcf1")
_FOOTER_ID = bytes.fromhex("fabcab09d0c8d466b176fb831cf7267e")
_SIGNATURE = bytes.fromhex("f85a8c6adef5d97eece90ce3758f290b")


def parse(data: bytes) -> Tree:
    limits.TEXT_BYTES.check(len(data))
    data = data.removeprefix(codecs.BOM_UTF8)
    versions = _VERSION.findall(data[:65536])
    if not versions:
        raise damaged("it has no FBXVersion")
    whole, major, minor = max(versions)  # The record is believed before the comment.
    version = int(whole or major + minor + b"00")
    check_version(version)
    sections = _AsciiParser(data, version).records("", 0)
    if not any(section.name == "Connections" for section in sections):
        raise cut_off()
    return _as_binary(sections, version)


def label(written: bytes) -> bytes:
    """`Model::Hips` as a binary file has it."""
    kind, found, name = written.partition(b"::")
    return name + b"\0\1" + kind if found and b"\0\1" not in written else written


def _as_binary(sections: tuple[FbxRecord, ...], version: int) -> Tree:
    header = next((s for s in sections if s.name == "FBXHeaderExtension"), FbxRecord(""))
    if not header.child("EncryptionType").values:
        plain = FbxRecord("EncryptionType", "I", (0,))
        children = (*header.children[:2], plain, *header.children[2:])
        header = replace(header, name="FBXHeaderExtension", children=children, closed=True)
    first = (
        header,
        FbxRecord("FileId", "R", (_FILE_ID,)),
        FbxRecord("CreationTime", "S", (_CREATION_TIME,)),
        replace(header.child("Creator"), name="Creator"),
    )
    rest = (s for s in sections if all(s.name != record.name for record in first))
    footer = _FOOTER_ID + bytes(20) + struct.pack("<I", version) + bytes(120) + _SIGNATURE
    root = FbxRecord("", children=(*first, *rest), closed=True)
    return Tree(MAGIC + b"\x1a\0", version, root, footer, 0)


class _AsciiParser:
    def __init__(self, data: bytes, version: int) -> None:
        self.data, self.version, self.at = data, version, 0
        self.budget = limits.Budget()
        self._leaves: dict[tuple[str, bytes], FbxRecord] = {}  # Most lines occur many times.

    def records(self, parent: str, depth: int) -> tuple[FbxRecord, ...]:
        """Those up to the closing brace, or at depth 0 up to the end."""
        limits.RECORD_DEPTH.check(depth)
        records: list[FbxRecord] = []
        while (found := self._statement())["name"]:
            name, body = found["name"][:-1].decode(), found["body"]
            try:
                records.append(self._record(name, body, bool(found["open"]), parent, depth))
            except AnimationError:
                raise
            except (ValueError, OverflowError) as error:
                raise self._senseless(found.start("name")) from error
        if bool(found["close"]) != bool(depth) or (not depth and self.at < len(self.data)):
            raise self._senseless(self.at - bool(found["close"]))
        return tuple(records)

    def _statement(self) -> re.Match[bytes]:
        found = _STATEMENT.match(self.data, self.at)
        assert found  # It can match nothing.
        self.at = found.end()
        self.budget.spend(limits.RECORDS, 1)
        return found

    def _senseless(self, at: int) -> AnimationError:
        if self.data.find(b"}", at) < 0:
            return cut_off()
        line = self.data.count(b"\n", 0, at) + 1
        return damaged(f"line {line} makes no sense")

    def _record(self, name: str, body: bytes, is_open: bool, parent: str, depth: int) -> FbxRecord:
        is_object = parent == "Objects" or name == "Document"
        if is_object and not is_open:
            return FbxRecord(name, *self._values(name, body, is_object))
        if not is_open:
            if (name, body) not in self._leaves:
                self._leaves[name, body] = FbxRecord(name, *self._values(name, body))
            return self._leaves[name, body]
        if body.lstrip().startswith(b"*"):
            array = self._array(name, int(body.strip()[1:]))
            return FbxRecord(name, array.kind, (array,))
        kinds, values = self._values(name, body, is_object)
        return FbxRecord(name, kinds, values, self.records(name, depth + 1), closed=True)

    def _array(self, name: str, count: int) -> Array:
        """From `a: 1,2,3 }`."""
        found = self._statement()
        text = found["body"] or b""
        if found["open"] or not (self._statement() if found["name"] else found)["close"]:
            raise ValueError
        self.budget.spend(limits.UNPACKED_BYTES, 48 * text.count(b","))
        words = _words(text)
        if len(words) != count:
            raise ValueError
        kind = _ARRAY_KINDS.get(name, "i" if name.endswith(("Index", "IndexArray")) else "d")
        as_bits = name == "KeyAttrDataFloat" and self.version >= _WEIGHTS_AS_BITS_VERSION
        if as_bits and not re.search(rb"[.eE]", text):
            return Array.of(kind, np.fromiter(map(int, words), "i8").astype("u4").view("f4"))
        if kind in "fd":
            return Array.of(kind, np.fromiter(map(float, words), float))
        return Array.of(kind, np.fromiter(map(int, words), "i8"))

    def _values(
        self, name: str, body: bytes, is_object: bool = False
    ) -> tuple[str, tuple[Any, ...]]:
        self.budget.spend(limits.RECORDS, max(body.count(b","), body.count(b'"')) // 8)
        if self.version < VERSION_7 and b'"' not in body:  # FBX 6 lists its arrays as values.
            words = _words(body)
            try:
                numbers = tuple([_LETTERS.get(word) or float(word) for word in words])
                return "".join(map(_LETTER_KINDS.get, words, repeat("D"))), numbers
            except ValueError:
                pass  # It has a bare word.
        words = []
        for found in _VALUE.finditer(body):
            words.append(found[0])
            limits.RECORDS.check(len(words))
        self.budget.spend(limits.RECORDS, len(words) // 8)
        if name in ("Content", "BinaryData"):
            return "R", (b"".join(base64.b64decode(word.strip(b'"') + b"==") for word in words),)
        number_kind = "L" if is_object else _RECORD_KINDS.get(name)
        if name == "P" and len(words) > 1:
            declared = words[1].translate(None, b'" ').decode("latin-1")
            number_kind = _PROPERTY_KINDS.get(declared, "D")
        typed = [_typed(word, number_kind) for word in words]
        values = [value for _, value in typed]
        at = int(is_object)
        if self.version >= VERSION_7 and (is_object or name in _LABELS) and len(values) > at:
            values[at] = label(values[at])
        return "".join(kind for kind, _ in typed), tuple(values)


def _words(numbers: bytes) -> list[bytes]:
    if b"#" in numbers or b"(" in numbers:
        numbers = _NOT_A_NUMBER.sub(b"nan", numbers)
    numbers = numbers.translate(None, b" \t\r\n").strip(b",")
    return numbers.split(b",") if numbers else []


def _typed(word: bytes, number_kind: str | None) -> tuple[str, Any]:
    if word.startswith(b'"'):
        for escape, character in _ESCAPES.items():
            word = word.replace(escape, character)
        return "S", word[1:-1]
    if word in _LETTERS:
        return "C", _LETTERS[word]
    if number_kind not in ("D", "F") and _WHOLE_NUMBER.fullmatch(word):
        number = (int(word) + 2**63) % 2**64 - 2**63  # Some writers print ids without a sign.
        kind = number_kind or "I"
        return kind if abs(number) < (2**15 if kind == "Y" else 2**31) else "L", number
    try:
        real = float(_NOT_A_NUMBER.sub(b"nan", word))
    except ValueError:
        return "S", word
    return "F" if number_kind == "F" and abs(real) < 1e38 else "D", real
