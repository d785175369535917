"""Where each record and value of a binary FBX file is, for questions about many of them at once.

A clip has thousands of records, and making an object of each would take longer than all the rest of
reading it. So records and values go by their numbers, and ABSENT stands for one that is not there.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from feintlab.animation.arrays import Flags, Floats, Ints
from feintlab.animation.formats import limits
from feintlab.animation.formats.damage import cut_off, damaged, of_the_wrong_type
from feintlab.animation.formats.fbx.records import scan
from feintlab.animation.formats.fbx.records.tree import (
    ARRAY_HEAD,
    ELEMENTS,
    SIZE,
    VERSION_AT,
    WIDE_OFFSETS_VERSION,
    Array,
    FbxRecord,
    Tree,
    inflated,
    version_of,
)

ROOT, ABSENT = 0, -1

_VALUES_PER_RECORD = 8  # as many count as one more record, against the limit
_VISITS_PER_QUESTION = 100  # what it costs to ask at all
_FIRST_ROOM = 2**13  # records: enough for a clip without a mesh
_IS_WHOLE, _IS_REAL = (np.isin(np.arange(256), list(kinds)) for kinds in (b"ZBCYIL", b"FD"))


class RecordIndex:
    """`kinds` has each value's type letter, as a byte. `keys` are equal where values are: a whole
    number is its own key, and text or an array has a fingerprint. An absent value has 0 in both.
    """

    def __init__(self, data: bytes, budget: limits.Budget) -> None:
        self.data, self.budget, self.version = data, budget, version_of(data)
        self._records, self._value_at, self.keys = _scanned(data, self.version)
        self._first_child, self._first_value = self._records[[scan.FIRST_CHILD, scan.FIRST_VALUE]]
        self.kinds = np.frombuffer(data, np.uint8)[self._value_at]
        self.kinds[ABSENT] = 0

    def __len__(self) -> int:
        return len(self._first_child) - 1

    def ranges(self, starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
        """Every number from each start up to its stop, and the place of the range that it is in.

        A small file can use one object many times over, so each use is counted.
        """
        sizes = np.maximum(stops - starts, 0)
        ends = sizes.cumsum()
        self.budget.spend(limits.RECORD_VISITS, _VISITS_PER_QUESTION + int(ends[-1:].sum()))
        owners = np.arange(len(sizes)).repeat(sizes)
        return np.arange(len(owners)) + (stops - ends)[owners], owners

    def are(self, records: Ints, name: str) -> Flags:
        return self._records[scan.NAME][records] == key_of(name.encode())

    def children(self, parents: Ints, name: str | None = None) -> tuple[Ints, Ints]:
        """Those of that name, or all, and the place in `parents` of each one's parent."""
        found, owners = self.ranges(self._first_child[parents], self._first_child[parents + 1])
        if name is None:
            return found, owners
        named = self.are(found, name)
        return found[named], owners[named]

    def child(self, parents: Ints, name: str) -> Ints:
        """The first of that name in each."""
        found, owners = self.children(parents, name)
        first = np.full(len(parents), ABSENT)
        first[owners[::-1]] = found[::-1]
        return first

    def find(self, name: str, parent: int = ROOT) -> int:
        """`child`, for one parent."""
        first, stop = self._first_child[parent], self._first_child[parent + 1]
        named = (self._records[scan.NAME, first:stop] == key_of(name.encode())).nonzero()[0]
        return int(first + named[0]) if len(named) else ABSENT

    def section(self, name: str, each: str | None = None) -> Ints:
        """The records in one of the file's sections."""
        return self.children(np.array([self.find(name)]), each)[0]

    def values(self, records: Ints, position: int | Ints) -> Ints:
        values = self._first_value[records] + position
        return np.where(values < self._first_value[records + 1], values, ABSENT)

    def equal(self, values: Ints, *texts: bytes) -> Flags:
        return self.choices(values, texts) >= 0

    def choices(self, values: Ints, texts: Sequence[bytes]) -> Ints:
        """The place of each value in `texts`, or -1."""
        keys, found = self.keys[values], np.full(len(values), -1)
        for place, text in enumerate(texts):
            found[keys == key_of(text)] = place
        return found

    def numbers(self, values: Ints) -> Floats:
        kinds, keys = self.kinds[values], self.keys[values]
        real = _IS_REAL[kinds]
        if not (real | _IS_WHOLE[kinds]).all():
            raise of_the_wrong_type()
        return np.where(real, keys.view(float), keys)

    def read(self, values: Ints) -> list[Any]:
        """As an FbxRecord holds them, with None for one that is absent."""
        data, keys, found = self.data, self.keys[values], list[Any]()
        kinds, places = self.kinds[values].tobytes().decode(), (self._value_at[values] + 1).tolist()
        numbers = zip(keys.tolist(), keys.view(float).tolist(), strict=True)
        for kind, at, (whole, real) in zip(kinds, places, numbers, strict=True):
            if kind in "SR":
                found.append(data[at + 4 : at + 4 + SIZE.unpack_from(data, at)[0]])
            elif kind in ELEMENTS:
                count, encoding, size = ARRAY_HEAD.unpack_from(data, at)
                found.append(Array(kind, count, bool(encoding), data[at + 12 : at + 12 + size]))
            else:
                found.append(real if kind in "FD" else None if kind == "\0" else whole)
        return found

    def joined(self, values: Ints) -> tuple[Floats, Ints]:
        """The numbers in these arrays, one array after another, and how many each has."""
        kinds = self.kinds[values].tobytes().decode()
        if not ELEMENTS.keys() >= set(kinds):
            raise of_the_wrong_type()
        if len(set(kinds)) != 1:
            parts = [array.unpacked(self.budget) for array in self.read(values)]
            return np.concatenate([[], *parts]), np.array([len(part) for part in parts], int)
        at, element = self._value_at[values] + 1, ELEMENTS[kinds[0]]
        heads = scan.words_of(self.data)[at + np.array([[0], [4], [8]])] & 0xFFFFFFFF
        self.budget.spend(limits.UNPACKED_BYTES, 8 * int(heads[0].sum()))
        stored = zip((at + ARRAY_HEAD.size).tolist(), *heads.tolist(), strict=True)
        data = b"".join(
            inflated(self.data[start : start + size], encoding, count * element.itemsize)
            for start, count, encoding, size in stored
        )
        return np.frombuffer(data, element).astype(float), heads[0]

    def record(self, number: int) -> FbxRecord:
        """With all that is below it. An absent one is empty."""
        return self.records(np.array([number]))[0]

    def tree(self, hollow: Sequence[str] = ()) -> Tree:
        end, (root,) = int(self._records[scan.END, ROOT]), self.records(np.array([ROOT]), hollow)
        return Tree(self.data[:VERSION_AT], self.version, root, self.data[end:], end)

    def records(self, records: Ints, hollow: Sequence[str] = ()) -> list[FbxRecord]:
        """`record`, for many. Those with a name in `hollow` come without their children."""
        if not len(records):
            return []
        parents = records.copy()
        for name in hollow:
            parents[self.are(records, name)] = ABSENT
        below, child_of = self.children(parents)
        own, value_of = self.ranges(self._first_value[records], self._first_value[records + 1])
        children, values = tuple(self.records(below, hollow)), tuple(self.read(own))
        kinds, data = self.kinds[own].tobytes().decode(), self.data
        c, v = (
            np.searchsorted(of, range(len(records) + 1)).tolist() for of in (child_of, value_of)
        )
        places, closed = (self._records[n][records].tolist() for n in (scan.NAME_AT, scan.CLOSED))
        return [
            FbxRecord(
                data[at : at + data[at - 1]].decode("latin-1") if at else "",
                kinds[v[n] : v[n + 1]],
                values[v[n] : v[n + 1]],
                children[c[n] : c[n + 1]],
                bool(closed[n]),
            )
            for n, at in enumerate(places)
        ]


@cache
def key_of(text: bytes) -> int:
    return scan.fingerprint(scan.words_of(text + bytes(8)), 0, len(text))


def _scanned(data: bytes, version: int) -> tuple[Ints, Ints, Ints]:
    """The tables, each with one more entry at its end, which is the absent record or value."""
    words, width = scan.words_of(data), 8 if version >= WIDE_OFFSETS_VERSION else 4
    room, outcome = _FIRST_ROOM, scan.OUT_OF_ROOM
    while outcome == scan.OUT_OF_ROOM:
        records = np.empty((len(scan.COLUMNS), room), np.int64)
        value_at, keys = np.empty((2, _VALUES_PER_RECORD * room), np.int64)
        deepest = limits.RECORD_DEPTH.most
        outcome, found, values = scan.scan(words, width, deepest, records, value_at, keys)
        limits.RECORDS.check(max(found - 1, values // _VALUES_PER_RECORD))
        room = min(4 * room, limits.RECORDS.most + 2)
    if outcome == scan.TOO_DEEP:
        limits.RECORD_DEPTH.check(deepest + 1)
    if outcome == scan.CUT_OFF:
        raise cut_off()
    if outcome == scan.UNKNOWN_TYPE:
        raise damaged("a value is of no known type")
    if outcome == scan.WRONG_LENGTH:
        raise damaged("a record has the wrong length")
    records[:, found] = value_at[values] = keys[values] = 0
    records[scan.FIRST_CHILD, found], records[scan.FIRST_VALUE, found] = found, values
    return records[:, : found + 1], value_at[: values + 1], keys[: values + 1]
