"""An FBX file's objects and the connections between them. An object goes by its record's number."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from feintlab.animation.arrays import Flags, Floats, Ints
from feintlab.animation.formats import limits
from feintlab.animation.formats.fbx.properties import Properties
from feintlab.animation.formats.fbx.records.index import ABSENT, RecordIndex
from feintlab.animation.formats.fbx.records.tree import FbxRecord

_ID, _LABEL, _SUBKIND = range(3)  # an object's values

Objects = Ints | Sequence[int]


@dataclass(frozen=True, eq=False)
class Links:
    """Connections to some objects. `targets` are places among those, and `slots` are the values
    that name the property which a source drives, or ABSENT."""

    sources: Ints
    targets: Ints
    slots: Ints

    def __getitem__(self, chosen: Flags | Ints) -> "Links":
        return Links(self.sources[chosen], self.targets[chosen], self.slots[chosen])


class Scene:
    def __init__(self, data: bytes) -> None:
        """From a binary FBX 7."""
        self.budget = limits.Budget()
        self.index = index = RecordIndex(data, self.budget)
        self._records: dict[int, FbxRecord] = {}
        self.ticks_per_s = _ticks_per_s(index)
        self.settings = Properties(index, np.array([index.find("GlobalSettings")]))
        records = index.section("Objects")
        records = records[index.values(records, _ID) != ABSENT][::-1]  # Of twins, the last counts.
        self._ids, first = np.unique(self.ids(records), return_index=True)
        self._by_id, self._objects = records[first], np.sort(records[first])
        self._links = self._distinct_links()
        kinds = index.section("Definitions", "ObjectType")
        templates = index.child(kinds, "PropertyTemplate").tolist()
        self._templates = dict(zip(index.read(index.values(kinds, 0)), templates, strict=True))

    def all(self, kind: str) -> Ints:
        return self._objects[self.index.are(self._objects, kind)]

    def ids(self, objects: Ints) -> Ints:
        """What the file's connections call them. Unlike its number, an id outlasts an edit."""
        return self.index.keys[self.index.values(objects, _ID)]

    def with_ids(self, ids: Objects) -> Ints:
        places = np.searchsorted(self._ids, ids)
        is_known = places < np.searchsorted(self._ids, ids, "right")
        return np.append(self._by_id, ABSENT)[np.where(is_known, places, -1)]

    def names(self, objects: Objects) -> list[str]:
        labels = self.index.read(self.index.values(np.asarray(objects, int), _LABEL))
        return [text(label.split(b"\0\1")[0]) for label in labels]

    def are(self, objects: Ints, *subkinds: bytes) -> Flags:
        return self.index.equal(self.index.values(objects, _SUBKIND), *subkinds)

    def inputs(self, targets: Objects, kind: str, subkind: bytes | None = None) -> Links:
        """From objects of a kind, to each target in turn."""
        links = self._links
        bounds = (np.searchsorted(links.targets, targets, side) for side in ("left", "right"))
        found, owners = self.index.ranges(*bounds)
        sources = links.sources[found]
        wanted = self.index.are(sources, kind)
        if subkind is not None:
            wanted &= self.are(sources, subkind)
        return Links(sources, owners, links.slots[found])[wanted]

    def attached(self, target: int, kind: str, subkind: bytes | None = None) -> list[int]:
        return self.inputs([target], kind, subkind).sources.tolist()

    def properties(self, objects: Objects, kind: str) -> Properties:
        """Of objects that are all of this kind."""
        template = self._templates.get(kind.encode(), ABSENT)
        return Properties(self.index, np.asarray(objects, int), template)

    def ranges_s(self, stacks: Ints) -> Floats:
        """Each take's start and stop. Older files give them only in their list of takes."""
        index, properties = self.index, self.properties(stacks, "AnimationStack")
        ticks = np.column_stack([*map(properties.numbers, (b"LocalStart", b"LocalStop"))])
        if len(unset := np.flatnonzero(ticks[:, 1] <= ticks[:, 0])):
            takes = self.record(index.find("Takes")).all("Take")
            listed = {text(take.values[0]): take.child("LocalTime").values for take in takes}
            for place, name in zip(unset, self.names(stacks[unset]), strict=True):
                if len(listed.get(name, ())) == 2:
                    ticks[place] = listed[name]
        return ticks / self.ticks_per_s

    def record(self, number: int) -> FbxRecord:
        """An object with all its fields."""
        if number not in self._records:
            self._records[number] = self.index.record(number)
        return self._records[number]

    def array(self, record: FbxRecord, name: str, kind: type = float) -> NDArray[Any]:
        """Empty where the record has no such child."""
        stored = record.value(name)
        return np.zeros(0, kind) if stored is None else stored.unpacked(self.budget).astype(kind)

    def _distinct_links(self) -> Links:
        """Those between two objects, by target and then as in the file. Targets are objects."""
        index, rows = self.index, self.index.section("Connections", "C")
        sources, targets, slots = index.values(rows, np.array([[1], [2], [3]]))
        links = Links(self.with_ids(index.keys[sources]), self.with_ids(index.keys[targets]), slots)
        ends = np.stack([index.keys[slots], links.sources, links.targets])
        order = np.lexsort(ends)
        is_repeat = (ends[:, order[1:]] == ends[:, order[:-1]]).all(axis=0)
        kept = (ends[1:] != ABSENT).all(axis=0)
        kept[order[1:][is_repeat]] = False
        return links[np.flatnonzero(kept)[np.argsort(links.targets[kept], kind="stable")]]


def text(value: bytes) -> str:
    return value.decode("utf-8", "replace")


def _ticks_per_s(index: RecordIndex) -> int:
    """Since FBX 2019.5 a file can opt into a coarser clock."""
    header = index.find("FBXHeaderExtension")
    flags = index.find("OtherFlags", header)
    fields = np.array([index.find("FBXHeaderVersion", header), index.find("TCDefinition", flags)])
    version, definition = index.read(index.values(fields, 0))
    return 141_120_000 if (version or 0) >= 1004 and definition == 0 else 46_186_158_000
