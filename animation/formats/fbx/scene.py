"""An FBX file's objects, their properties and the connections between them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from feintlab.animation.formats import limits
from feintlab.animation.formats.fbx.tree import FbxRecord

Properties = Mapping[bytes, tuple[Any, ...]]


class Scene:
    def __init__(self, root: FbxRecord, budget: limits.Budget) -> None:
        self.budget = budget
        self.ticks_per_s = _ticks_per_s(root.child("FBXHeaderExtension"))
        self.settings = _own_properties(root.child("GlobalSettings"))
        self._objects = {r.values[0]: r for r in root.child("Objects").children if r.values}
        self._defaults = {
            text(kind.values[0]): _own_properties(kind.child("PropertyTemplate"))
            for kind in root.child("Definitions").all("ObjectType")
        }
        self._listed_ranges = {
            text(take.values[0]): take.child("LocalTime").values
            for take in root.child("Takes").all("Take")
        }
        self._inputs: dict[tuple[FbxRecord, str], dict[tuple[FbxRecord, bytes], None]] = {}
        for link in root.child("Connections").all("C"):
            source, target = self._objects.get(link.values[1]), self._objects.get(link.values[2])
            if source and target:
                slot = link.values[3] if len(link.values) > 3 else b""
                self._inputs.setdefault((target, source.name), {})[source, slot] = None

    def all(self, kind: str) -> list[FbxRecord]:
        return [record for record in self._objects.values() if record.name == kind]

    def inputs(self, target: FbxRecord, kind: str) -> list[tuple[FbxRecord, bytes]]:
        """The objects of a kind connected to `target`, each with the property it drives, if any."""
        found = list(self._inputs.get((target, kind), ()))
        self.budget.spend(limits.RECORDS, len(found))
        return found

    def attached(
        self, target: FbxRecord, kind: str, subkind: bytes | None = None
    ) -> list[FbxRecord]:
        return [r for r, _ in self.inputs(target, kind) if subkind in (None, r.values[2])]

    def properties(self, record: FbxRecord) -> Properties:
        found = self._defaults.get(record.name, {}) | _own_properties(record)
        self.budget.spend(limits.RECORDS, 1 + len(found) // 8)
        return found

    def range_s(self, stack: FbxRecord) -> tuple[float, float]:
        """A take's start and stop. Older files give them only in their list of takes."""
        properties = self.properties(stack)
        start, stop = number(properties, b"LocalStart", 0), number(properties, b"LocalStop", 0)
        if stop <= start and len(listed := self._listed_ranges.get(name_of(stack), ())) == 2:
            start, stop = listed
        return start / self.ticks_per_s, stop / self.ticks_per_s

    def array(self, record: FbxRecord, name: str, kind: type = float) -> NDArray[Any]:
        """Empty where the record has no such child."""
        stored = record.value(name)
        return np.zeros(0, kind) if stored is None else stored.unpacked(self.budget).astype(kind)


def text(value: bytes) -> str:
    return value.decode("utf-8", "replace")


def name_of(record: FbxRecord) -> str:
    return text(record.values[1].split(b"\0\1")[0])


def number(properties: Properties, name: bytes, default: float) -> float:
    return float((properties.get(name) or (default,))[0])


def vector(properties: Properties, name: bytes, default: float = 0) -> tuple[float, float, float]:
    x, y, z = (properties.get(name) or (default,) * 3)[:3]
    return float(x), float(y), float(z)


def _ticks_per_s(header: FbxRecord) -> int:
    """Since FBX 2019.5 a file can opt into a coarser clock."""
    definition = header.child("OtherFlags").value("TCDefinition")
    opted_in = header.value("FBXHeaderVersion", 0) >= 1004 and definition == 0
    return 141_120_000 if opted_in else 46_186_158_000


def _own_properties(record: FbxRecord) -> dict[bytes, tuple[Any, ...]]:
    return {p.values[0]: p.values[4:] for p in record.child("Properties70").all("P")}
