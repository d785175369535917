"""The numbers in the Properties70 tables of some FBX objects."""

import numpy as np

from feintlab.animation.arrays import Flags, Floats, Ints
from feintlab.animation.formats.fbx.records.index import ABSENT, RecordIndex, key_of

_FIRST_NUMBER = 4  # after a property's name, type, label and flags


class Properties:
    """Answers have a row for each of `objects`. What one leaves out comes from the `template`."""

    def __init__(self, index: RecordIndex, objects: Ints, template: int = ABSENT) -> None:
        self._index, self._count = index, len(objects)
        tables = index.child(np.append(objects, template), "Properties70")
        rows, owners = index.children(tables, "P")
        filled = index.values(rows, _FIRST_NUMBER) != ABSENT
        self._rows, self._owners = rows[filled], owners[filled]
        self._names = index.keys[index.values(self._rows, 0)]

    def have(self, name: bytes) -> Flags:
        return self._rows_of(name) != ABSENT

    def numbers(self, name: bytes, default: float = 0) -> Floats:
        return self._filled(name, default, 1)[:, 0]

    def vectors(self, name: bytes, default: float = 0) -> Floats:
        return self._filled(name, default, 3)

    def _filled(self, name: bytes, default: float, width: int) -> Floats:
        index, rows = self._index, self._rows_of(name)
        found, given = np.full((self._count, width), float(default)), rows != ABSENT
        places = np.arange(_FIRST_NUMBER, _FIRST_NUMBER + width)
        found[given] = index.numbers(index.values(rows[given, None], places))
        return found

    def _rows_of(self, name: bytes) -> Ints:
        named, rows = self._names == key_of(name), np.full(self._count + 1, ABSENT)
        rows[self._owners[named]] = self._rows[named]
        return np.where(rows[:-1] == ABSENT, rows[-1], rows[:-1])
