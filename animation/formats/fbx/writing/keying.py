"""A clip as an FBX animation stack."""

from collections.abc import Sequence

import numpy as np

from feintlab.animation.arrays import Flags, Floats, Ints
from feintlab.animation.formats.fbx.layers import AXES
from feintlab.animation.formats.fbx.records.tree import Array, FbxRecord
from feintlab.animation.formats.fbx.rig import CHANNELS, FbxRig
from feintlab.animation.formats.fbx.scene import Scene
from feintlab.animation.formats.fbx.writing.editing import (
    FbxEditor,
    identity,
    leaf,
    row,
    table,
    time_row,
    with_child,
)
from feintlab.animation.pose import Pose

_LINEAR = 0x104
_NO_TANGENTS = np.array([0, 0, 0x0D050D05, 0], "<i4").view("<f4")  # both weights are a third
_KEY_VERSION = leaf("KeyVer", "I", 4009)
_LINEAR_KEYS = (
    leaf("KeyAttrFlags", "i", Array.of("i", [_LINEAR])),
    leaf("KeyAttrDataFloat", "f", Array.of("f", _NO_TANGENTS)),
)
_SAME = 1e-6  # of a value's size, and of a degree or a unit


def add_stack(editor: FbxEditor, name: bytes, stop: int) -> int:
    """An empty take that ends on tick `stop`. Returns its layer."""
    # The starts too: a file that had no takes has no template to supply them, and ufbx takes a
    # span only if it finds both ends.
    span = table(
        time_row(b"LocalStart", 0),
        time_row(b"LocalStop", stop),
        time_row(b"ReferenceStart", 0),
        time_row(b"ReferenceStop", stop),
    )
    stack = editor.add_unconnected("AnimationStack", name + b"\0\1AnimStack", b"", span)
    return editor.add("AnimationLayer", b"Layer0\0\1AnimLayer", b"", to=stack)


def add_curves(
    editor: FbxEditor,
    layer: int,
    rig: FbxRig,
    models: Sequence[int | None],
    joints: Flags,
    run: Pose,
    ticks: Ints,
) -> None:
    """Key every joint's rotation, and whatever else leaves its default.

    `run` is in the file's units. A node that has been taken out of the file has no id.
    """
    values = rig.values(run)
    channels = np.stack([values.translation, rig.degrees(values.rotation), values.scale], axis=2)
    needed, moving = _differs(channels, rig.defaults), _differs(channels, channels[0])
    needed[:, 1] |= joints
    if not moving.any():  # so that the frame rate is still on record
        needed[0, 0] = moving[0, 0] = True
    ends = sorted({0, len(ticks) - 1})
    every_frame, both_ends = _timing(ticks), _timing(ticks[ends])
    for node, channel in np.argwhere(needed).tolist():
        if (model := models[node]) is None:
            continue
        frames = slice(None) if moving[node, channel] else ends
        tracks = channels[frames, node, channel].T
        starts = (
            row(a, b"Number", b"", b"A", "D", t[0]) for a, t in zip(AXES, tracks, strict=True)
        )
        label = b"TRS"[channel : channel + 1] + b"\0\1AnimCurveNode"
        group = editor.add("AnimationCurveNode", label, b"", table(*starts), to=layer)
        editor.connect(group, model, CHANNELS[channel])
        for axis, track in zip(AXES, tracks, strict=True):
            keys = _keys(*(every_frame if moving[node, channel] else both_ends), track)
            editor.add("AnimationCurve", b"\0\1AnimCurve", b"", *keys, to=group, slot=axis)


def carry_curves(editor: FbxEditor, layer: int, scene: Scene, stack: int, start_s: float) -> None:
    """Copy the other curves of the take with id `stack`, as of blend shapes, `start_s` earlier."""
    present = {identity(record) for record in editor.objects}
    driven: dict[int, list[tuple[int, bytes]]] = {}
    for link in editor.tree.root.child("Connections").all("C"):
        if link.values[0] == b"OP" and link.values[2] in present and link.values[3] not in CHANNELS:
            driven.setdefault(link.values[1], []).append(link.values[2:4])
    old_layers = scene.inputs(scene.with_ids([stack]), "AnimationLayer").sources
    old_groups = scene.inputs(old_layers[:1], "AnimationCurveNode").sources
    for number in old_groups[np.isin(scene.ids(old_groups), list(driven))]:
        old, curves = scene.record(number), scene.inputs([number], "AnimationCurve")
        group = editor.add(old.name, old.values[1], old.values[2], *old.children, to=layer)
        for target, slot in driven[identity(old)]:
            editor.connect(group, target, slot)
        slots = scene.index.read(curves.slots)
        for curve, slot in zip(map(scene.record, curves.sources), slots, strict=True):
            ticks = scene.array(curve, "KeyTime", np.int64) - round(start_s * scene.ticks_per_s)
            keys = with_child(curve, leaf("KeyTime", "l", Array.of("l", ticks))).children
            editor.add(curve.name, curve.values[1], curve.values[2], *keys, to=group, slot=slot)


def _timing(ticks: Ints) -> tuple[FbxRecord, FbxRecord]:
    """The key times and their count, which many curves share."""
    count = leaf("KeyAttrRefCount", "i", Array.of("i", [len(ticks)]))
    return leaf("KeyTime", "l", Array.of("l", ticks)), count


def _keys(times: FbxRecord, count: FbxRecord, track: Floats) -> tuple[FbxRecord, ...]:
    return (
        leaf("Default", "D", track[0]),
        _KEY_VERSION,
        times,
        leaf("KeyValueFloat", "f", Array.of("f", track)),
        *_LINEAR_KEYS,
        count,
    )


def _differs(channels: Floats, values: Floats) -> Flags:
    """(nodes, channels): whether any frame differs from these values."""
    return (np.abs(channels - values) > _SAME * (1 + np.abs(values))).any(axis=(0, 3))
