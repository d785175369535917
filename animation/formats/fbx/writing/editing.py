"""Adding objects to an FBX file and taking them out, with its tables kept in step."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import lru_cache
from itertools import count
from typing import Any

from feintlab.animation.formats import limits
from feintlab.animation.formats.fbx.records.index import RecordIndex
from feintlab.animation.formats.fbx.records.tree import FbxRecord, Tree, serialized

_FIRST_ID = 1_000_000_000


class FbxEditor:
    """Change `objects` and `links` freely. Whatever is not touched keeps its bytes."""

    def __init__(self, data: bytes, without: tuple[str, ...] = ()) -> None:
        """Objects of the kinds `without` are removed, which saves reading their fields."""
        self.tree = tree = _tree_of(data, without)
        self.objects = list(tree.root.child("Objects").children)
        self.links = list(tree.root.child("Connections").children)
        taken = {identity(record) for record in self.objects}
        self._free_ids = (number for number in count(_FIRST_ID) if number not in taken)
        self.remove(lambda record: record.name in without)

    def add(
        self,
        kind: str,
        label: bytes,
        subkind: bytes,
        *children: FbxRecord,
        to: int,
        slot: bytes = b"",
    ) -> int:
        """A new object, connected to the object `to` or to its property `slot`. Returns its id."""
        number = self.add_unconnected(kind, label, subkind, *children)
        self.connect(number, to, slot)
        return number

    def add_unconnected(self, kind: str, label: bytes, subkind: bytes, *children: FbxRecord) -> int:
        number = next(self._free_ids)
        self.objects.append(FbxRecord(kind, "LSS", (number, label, subkind), children, closed=True))
        return number

    def connect(self, source: int, target: int, slot: bytes = b"") -> None:
        values = (b"OP", source, target, slot) if slot else (b"OO", source, target)
        self.links.append(FbxRecord("C", "SLLS"[: len(values)], values))

    def remove(self, unwanted: Callable[[FbxRecord], bool]) -> None:
        """Drop these objects with their connections."""
        gone = {identity(record) for record in self.objects if unwanted(record)}
        self.objects = [record for record in self.objects if identity(record) not in gone]
        self.links = [link for link in self.links if gone.isdisjoint(link.values[1:3])]

    def set_section(self, section: FbxRecord) -> None:
        self.tree = replace(self.tree, root=with_child(self.tree.root, section))

    def finished(self) -> bytes:
        root = self.tree.root
        self.set_section(_counted(root.child("Definitions"), self.objects))
        self.set_section(FbxRecord("Objects", children=tuple(self.objects), closed=True))
        self.set_section(FbxRecord("Connections", children=tuple(self.links), closed=True))
        return serialized(self.tree)


@lru_cache(1)  # One character is written for clip after clip.
def _tree_of(data: bytes, hollow: tuple[str, ...]) -> Tree:
    return RecordIndex(data, limits.Budget()).tree(hollow)


def identity(record: FbxRecord) -> int:
    return record.values[0] if record.values else -1


def leaf(name: str, kinds: str, *values: Any) -> FbxRecord:
    return FbxRecord(name, kinds, values)


def row(name: bytes, kind: bytes, label: bytes, flags: bytes, code: str, value: Any) -> FbxRecord:
    """One line of a Properties70 table, whose value has the type letter `code`."""
    return leaf("P", "SSSS" + code, name, kind, label, flags, value)


def time_row(name: bytes, ticks: int) -> FbxRecord:
    return row(name, b"KTime", b"Time", b"", "L", ticks)


def table(*rows: FbxRecord) -> FbxRecord:
    return FbxRecord("Properties70", children=rows, closed=True)


def with_child(parent: FbxRecord, child: FbxRecord) -> FbxRecord:
    """In place of the first child of that name, or else at the end."""
    old = next(parent.all(child.name), None)
    children = [child if record is old else record for record in parent.children]
    return replace(parent, children=(*children, *(() if old else (child,))), closed=True)


def with_rows(owner: FbxRecord, *rows: FbxRecord) -> FbxRecord:
    """With these properties set."""
    known = {record.values[0]: record for record in (*owner.child("Properties70").children, *rows)}
    return with_child(owner, table(*known.values()))


def _counted(definitions: FbxRecord, objects: Iterable[FbxRecord]) -> FbxRecord:
    """The table of how many objects there are of each kind."""
    counts = Counter(record.name.encode("latin-1") for record in objects)
    counts[b"GlobalSettings"] = 1
    known = {kind.values[0]: kind for kind in definitions.all("ObjectType")}
    kinds = (
        with_child(known.get(name, leaf("ObjectType", "S", name)), leaf("Count", "I", counts[name]))
        for name in dict.fromkeys((*known, *counts))
        if counts[name]
    )
    head = (
        leaf("Version", "I", definitions.value("Version", 100)),
        leaf("Count", "I", counts.total()),
    )
    return FbxRecord("Definitions", children=(*head, *kinds), closed=True)
