"""An FBX 6 file's records laid out as FBX 7's, for reading only.

In FBX 6 an object goes by its name, a model holds its own mesh, arrays are lists of values, and
keys stand in the Takes section, with letters for how they are joined.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np

from feintlab.animation.errors import AnimationError
from feintlab.animation.formats.damage import damaged
from feintlab.animation.formats.fbx import tangents
from feintlab.animation.formats.fbx.records.ascii import label
from feintlab.animation.formats.fbx.records.tree import Array, FbxRecord
from feintlab.animation.formats.fbx.rig import CHANNELS, FIXED_PROPERTIES

_ARRAYS = {
    *("Vertices", "PolygonVertexIndex", "Normals", "NormalsIndex", "UV", "UVIndex", "Materials"),
    *("TextureId", "Indexes", "Weights", "Transform", "TransformLink"),
}
_KINDS = {bytes: "S", int: "L", float: "D"}
_TRANSFORM = dict(zip((b"T", b"R", b"S"), CHANNELS, strict=True))
_AUTOMATIC = tangents.CUBIC | tangents.TIME_INDEPENDENT | tangents.NO_OVERSHOOT
# By the letter after `U`: the key's flags, how many numbers follow, and how many of those are used.
_TANGENTS = {
    **dict.fromkeys(b"sb", (tangents.CUBIC | tangents.USER, 2, 2)),
    **dict.fromkeys(b"pq", (_AUTOMATIC, 2, 0)),
    ord("a"): (_AUTOMATIC, 0, 0),
    ord("d"): (_AUTOMATIC, 1, 0),
    ord("t"): (tangents.CUBIC | tangents.TCB, 3, 3),
}
# By the letter after those: which of the two weights follow.
_WEIGHTS = {ord("n"): (), ord("c"): (), ord("a"): (0, 1), ord("r"): (0,), ord("l"): (1,)}
_CONSTANT, _LINEAR, _CUBIC, _NEXT = b"CLUn"


def upgraded(root: FbxRecord) -> FbxRecord:
    """Objects keep their names for ids. Those that FBX 6 lacks get numbers."""
    scene = _Upgrade()
    links = [link.values for link in root.child("Connections").all("Connect")]
    connected = {link[1] for link in links}
    for record in root.child("Objects").children:
        is_viewport = record.values[1:] in ((b"Camera",), (b"CameraSwitcher",))
        if record.values and not (is_viewport and record.values[0] not in connected):
            scene.add_object(record)
    scene.add_links(links)
    for take in root.child("Takes").all("Take"):
        scene.add_take(take)
    settings = root.child("Objects").child("GlobalSettings")
    sections = (
        FbxRecord("GlobalSettings", children=tuple(map(_upgraded_field, settings.children))),
        FbxRecord("Objects", children=tuple(scene.objects.values())),
        FbxRecord("Connections", children=tuple(scene.links)),
        FbxRecord("Takes", children=tuple(map(_without_keys, root.child("Takes").all("Take")))),
        *root.all("Version5"),
    )
    return FbxRecord("", children=sections, closed=True)


class _Upgrade:
    def __init__(self) -> None:
        self.objects: dict[bytes | int, FbxRecord] = {}
        self.links: list[FbxRecord] = []
        self._geometry_of: dict[bytes, int] = {}
        self._numbers = count(1)

    def add_object(self, record: FbxRecord) -> None:
        name, subkind = (*record.values, b"")[:2]
        fields = tuple(map(_upgraded_field, record.children))
        self.objects[name] = _record(record.name, (name, label(name), subkind), fields)
        if record.name == "Model" and record.child("Vertices").values:
            self._geometry_of[name] = self._add("Geometry", b"", b"Mesh", *fields)
            self._link(self._geometry_of[name], name)

    def add_links(self, links: list[tuple[Any, ...]]) -> None:
        attached: dict[tuple[bytes, str], list[bytes]] = {}
        for kind, source, target, *slot in links:
            if kind in (b"OO", b"OP") and source in self.objects:
                what = self.objects[source].name
                attached.setdefault((target, what), []).append(source)
                on_mesh = what == "Deformer" and target in self._geometry_of
                self._link(source, self._geometry_of[target] if on_mesh else target, *slot[:1])
        for model, geometry in self._geometry_of.items():
            materials, textures = (attached.get((model, k), []) for k in ("Material", "Texture"))
            for material, texture in _paired_slots(self.objects[geometry]):
                if 0 <= material < len(materials) and 0 <= texture < len(textures):
                    self._link(textures[texture], materials[material], b"DiffuseColor")

    def add_take(self, take: FbxRecord) -> None:
        layer = self._add("AnimationLayer", b"", b"")
        self._link(layer, self._add("AnimationStack", take.values[0], b""))
        for model in take.all("Model"):
            for slot, channel in _channels(model):
                axes = {b"d|" + axis.values[0]: axis for axis in channel.all("Channel")}
                constants = tuple(
                    _record("P", (name, b"", b"", b"", axis.value("Default")))
                    for name, axis in axes.items()
                    if axis.value("Default") is not None
                )
                table = FbxRecord("Properties70", children=constants)
                group = self._add("AnimationCurveNode", b"", b"", table)
                self._link(group, layer)
                self._link(group, model.values[0], slot)
                for name, axis in axes.items():
                    if axis.child("Key").values:
                        fields = (*_keys(axis), *_without_keys(axis).children)
                        self._link(self._add("AnimationCurve", b"", b"", *fields), group, name)

    def _add(self, kind: str, name: bytes, subkind: bytes, *fields: FbxRecord) -> int:
        number = next(self._numbers)
        self.objects[number] = _record(kind, (number, name, subkind), fields)
        return number

    def _link(self, source: bytes | int, target: bytes | int, *slot: bytes) -> None:
        self.links.append(_record("C", (b"OP" if slot else b"OO", source, target, *slot)))


def _upgraded_field(record: FbxRecord) -> FbxRecord:
    if record.name == "Properties60":
        rows = (_record("P", (*p.values[:2], b"", *p.values[2:])) for p in record.children)
        return FbxRecord("Properties70", children=tuple(rows))
    if record.name in _ARRAYS and not isinstance(next(iter(record.values), None), Array):
        return _array(record.name, "d", record.values) if record.values else record
    if record.name.startswith("LayerElement"):
        return FbxRecord(record.name, children=tuple(map(_upgraded_field, record.children)))
    return record


def _without_keys(record: FbxRecord) -> FbxRecord:
    """A take or a channel, without what has become curves."""
    kept = (child for child in record.children if child.name not in ("Model", "Key"))
    return replace(record, children=tuple(kept))


def _record(name: str, values: tuple[Any, ...], children: tuple[FbxRecord, ...] = ()) -> FbxRecord:
    kinds = (v.kind if isinstance(v, Array) else _KINDS[type(v)] for v in values)
    return FbxRecord(name, "".join(kinds), values, children)


def _array(name: str, kind: str, values: Any) -> FbxRecord:
    return FbxRecord(name, kind, (Array.of(kind, values),))


def _paired_slots(geometry: FbxRecord) -> list[tuple[int, int]]:
    """Each material with the texture of its first polygon: textures hang from the model."""
    materials, textures = (
        np.frombuffer(stored.data, float) if stored and stored.kind == "d" else np.zeros(1)
        for stored in (
            geometry.child("LayerElementMaterial").value("Materials"),
            geometry.child("LayerElementTexture").value("TextureId"),
        )
    )
    slots, first = np.unique(materials.astype(int), return_index=True)
    return list(zip(slots, textures.astype(int).take(first, mode="clip"), strict=True))


def _channels(model: FbxRecord) -> Iterator[tuple[bytes, FbxRecord]]:
    """Those that bear on the pose, each with the property that it drives."""
    for channel in model.all("Channel"):
        if channel.values[0] == b"Transform":
            parts = channel.all("Channel")
            yield from ((_TRANSFORM[p.values[0]], p) for p in parts if p.values[0] in _TRANSFORM)
        elif channel.values[0] in (*CHANNELS, *FIXED_PROPERTIES):
            yield channel.values[0], channel


def _keys(channel: FbxRecord) -> tuple[FbxRecord, ...]:
    """A key is a time, a value and a letter, and then more letters, each with its own numbers."""
    stored = channel.child("Key")
    values, kinds, at = stored.values, stored.kinds + " ", 0
    keys: list[tuple[float, ...]] = []  # time, value, flags, three numbers and two weights
    while at < len(values):
        time, value, mode = values[at : at + 3]
        at += 3
        flags, numbers, weights = 0, (), [0.0, 0.0]
        if mode == _CONSTANT:
            flags = tangents.CONSTANT
            if kinds[at] == "C":
                flags |= tangents.HOLD_NEXT * (values[at] == _NEXT)
                at += 1
        elif mode == _CUBIC and values[at] in _TANGENTS:
            flags, given, used = _TANGENTS[values[at]]
            numbers = values[at + 1 : at + 1 + used]
            at += 1 + given
            sides = _WEIGHTS.get(values[at], ()) if kinds[at] == "C" else ()
            for place, side in enumerate(sides, start=at + 1):
                flags, weights[side] = flags | tangents.WEIGHTED[side], values[place]
            while kinds[at] == "C":  # the weights, and then velocities, which change nothing
                at += 1 + len(_WEIGHTS.get(values[at], ()))
        elif mode != _LINEAR:
            raise AnimationError(
                "it has FBX 6 keys of an unknown kind; export it as FBX 2011 or later"
            )
        keys.append((time, value, flags, *(*numbers, 0, 0, 0)[:3], *weights))
    if len(keys) != channel.value("KeyCount", len(keys)):
        raise damaged("a curve does not have as many keys as it claims")
    table = np.array(keys, float)
    data = np.zeros((len(keys), 4), "<f4")
    data[:, :3] = table[:, 3:6]
    weighted = table[:, 6:].any(axis=1)
    data.view("<u2")[weighted, 4:6] = (
        table[weighted, 6:].clip(0, 1) * tangents.FULL_WEIGHT
    ).round()
    return (
        _array("KeyTime", "d", table[:, 0]),
        _array("KeyValueFloat", "f", table[:, 1]),
        _array("KeyAttrFlags", "i", table[:, 2]),
        _array("KeyAttrDataFloat", "f", data),
        _array("KeyAttrRefCount", "i", np.ones(len(keys))),
    )
