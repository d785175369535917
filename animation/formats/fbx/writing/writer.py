"""The user's own FBX file with other takes."""

from collections.abc import Container
from dataclasses import replace

import numpy as np

from feintlab.animation.character import Character
from feintlab.animation.clip import Clip
from feintlab.animation.errors import AnimationError
from feintlab.animation.formats import naming
from feintlab.animation.formats.damage import check_clips, reporting_damage
from feintlab.animation.formats.fbx.reader import CUSTOM_TIME_MODE, FPS_OF_TIME_MODE, FbxDocument
from feintlab.animation.formats.fbx.records.tree import FbxRecord
from feintlab.animation.formats.fbx.rig import FbxRig
from feintlab.animation.formats.fbx.scene import Scene
from feintlab.animation.formats.fbx.writing import keying
from feintlab.animation.formats.fbx.writing.editing import (
    FbxEditor,
    identity,
    leaf,
    row,
    time_row,
    with_child,
    with_rows,
)
from feintlab.animation.formats.in_betweens import keys_of

_ANIMATION = ("AnimationStack", "AnimationLayer", "AnimationCurveNode", "AnimationCurve")
_SURFACE = (
    *("Geometry", "Deformer", "Material", "Texture", "LayeredTexture", "Video"),
    *("Implementation", "BindingTable", "Pose"),
)


def fbx_bytes(
    character: Character, *, mesh: bool = True, in_betweens: Container[Clip] = ()
) -> bytes:
    """The file that the character was read from, with its clips as the only takes.

    Clips get a linear key on every frame. If nothing was changed, the result is the file itself.
    """
    source = character.document
    if not isinstance(source, FbxDocument):
        raise AnimationError("an FBX is written only for a character that came from one")
    check_clips(character)
    with reporting_damage():
        scene = Scene(source.data)
        renamed = _new_labels(character, source, scene)
        if character.clips == tuple(source.originals) and mesh and not renamed:
            return source.data
        editor = FbxEditor(source.data, without=_ANIMATION)
        if not mesh:
            _remove_meshes(editor, character, source, scene)
        for at, record in enumerate(editor.objects):
            if label := renamed.get(identity(record)):
                editor.objects[at] = replace(
                    record, values=(identity(record), label, record.values[2])
                )
        _replace_takes(editor, character, source, scene, in_betweens)
        return editor.finished()


def _new_labels(character: Character, source: FbxDocument, scene: Scene) -> dict[int, bytes]:
    """For the id of each node that has been renamed."""
    old_names = scene.names(scene.with_ids(source.models))
    nodes = zip(source.models, old_names, character.skeleton.names, strict=True)
    return {model: new.encode() + b"\0\1Model" for model, old, new in nodes if old != new}


def _replace_takes(
    editor: FbxEditor,
    character: Character,
    source: FbxDocument,
    scene: Scene,
    in_betweens: Container[Clip],
) -> None:
    skeleton, nodes = character.skeleton, scene.with_ids(source.models)
    rig = FbxRig(scene.properties(nodes, "Model"), skeleton.parents, scene.budget)
    present = {identity(record) for record in editor.objects}
    models = [model if model in present else None for model in source.models]
    names = naming.unique(clip.name.replace("\0", " ") for clip in character.clips)
    stops = {}
    for clip, name in zip(character.clips, map(str.encode, names), strict=True):
        times_s, poses = keys_of(skeleton, clip, clip in in_betweens)
        ticks = np.round(times_s * scene.ticks_per_s).astype(np.int64)
        stops[name] = int(ticks[-1])
        layer = keying.add_stack(editor, name, stops[name])
        run = source.placement.undone(poses, skeleton)
        keying.add_curves(editor, layer, rig, models, skeleton.is_joint, run, ticks)
        if copied := naming.predecessor(clip, source.originals):
            keying.carry_curves(editor, layer, scene, *source.originals[copied])
    _list_takes(editor, stops)
    if character.clips:
        _set_clock(editor, character.clips[0].fps, max(stops.values()))


def _list_takes(editor: FbxEditor, stops: dict[bytes, int]) -> None:
    first = next(iter(stops), b"")
    takes = (
        FbxRecord(
            "Take",
            "S",
            (name,),
            (
                leaf("FileName", "S", b"take%d.tak" % number),
                leaf("LocalTime", "LL", 0, stop),
                leaf("ReferenceTime", "LL", 0, stop),
            ),
            closed=True,
        )
        for number, (name, stop) in enumerate(stops.items(), start=1)
    )
    editor.set_section(
        FbxRecord("Takes", children=(leaf("Current", "S", first), *takes), closed=True)
    )
    documents = editor.tree.root.child("Documents")
    for document in list(documents.all("Document"))[:1]:
        active = row(b"ActiveAnimStackName", b"KString", b"", b"", "S", first)
        editor.set_section(with_child(documents, with_rows(document, active)))


def _set_clock(editor: FbxEditor, fps: float, stop: int) -> None:
    mode = next((mode for mode, rate in FPS_OF_TIME_MODE.items() if rate == fps), CUSTOM_TIME_MODE)
    rows = (
        row(b"TimeMode", b"enum", b"", b"", "I", mode),
        row(
            b"CustomFrameRate",
            b"double",
            b"Number",
            b"",
            "D",
            fps if mode == CUSTOM_TIME_MODE else -1,
        ),
        time_row(b"TimeSpanStart", 0),
        time_row(b"TimeSpanStop", stop),
    )
    settings = replace(editor.tree.root.child("GlobalSettings"), name="GlobalSettings")
    editor.set_section(with_rows(settings, *rows))


def _remove_meshes(
    editor: FbxEditor, character: Character, source: FbxDocument, scene: Scene
) -> None:
    """A mesh's node goes too, unless it is a joint or other nodes' paths depend on it."""
    skeleton, is_mesh = character.skeleton, scene.are(scene.with_ids(source.models), b"Mesh")
    holders = {
        model: bool(skeleton.children[node] or skeleton.is_joint[node])
        for node, model in enumerate(source.models)
        if is_mesh[node]
    }
    tops = [source.models[node] for node in np.flatnonzero(skeleton.parents < 0)]
    staying = [model for model in tops if holders.get(model) is not False]
    if len(staying) == 1 and not skeleton.is_joint[source.models.index(staying[0])]:
        # Unity drops a lone empty at the top from every path, so one stays to keep it company.
        holders |= dict.fromkeys([top for top in tops if top not in staying][:1], True)
    editor.remove(lambda record: record.name in _SURFACE or holders.get(identity(record)) is False)
    for at, record in enumerate(editor.objects):
        if identity(record) in holders:
            editor.objects[at] = replace(record, values=(*record.values[:2], b"Null"))
