"""An FBX file as a Character, in metres with Y up."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from feintlab.animation.arrays import Flags
from feintlab.animation.character import Character
from feintlab.animation.clip import Clip
from feintlab.animation.errors import AnimationError
from feintlab.animation.formats import hierarchy, limits, naming, placement, sampling
from feintlab.animation.formats.damage import require_finite
from feintlab.animation.formats.fbx import ascii, tree, unread, version6
from feintlab.animation.formats.fbx.materials import Materials
from feintlab.animation.formats.fbx.meshes import read_meshes
from feintlab.animation.formats.fbx.rig import CHANNELS, FbxRig
from feintlab.animation.formats.fbx.scene import Scene, name_of, number
from feintlab.animation.formats.fbx.takes import read_takes
from feintlab.animation.formats.fbx.tree import FbxRecord
from feintlab.animation.formats.fbx.unity_clips import with_unity_clips
from feintlab.animation.formats.placement import Placement
from feintlab.animation.skeleton import Skeleton

_LIMBS = (b"LimbNode", b"Limb", b"Root")
_OLD = "it is FBX 6, which is written back only as GLB; for FBX, export it as FBX 2011 or later"
_WHOLE_RATES = {1: 120, 2: 100, 3: 60, 4: 50, 5: 48, 6: 30, 7: 30, 10: 25, 11: 24}
_NTSC_RATES = {9: 30000 / 1001, 8: 30000 / 1001, 13: 24000 / 1001, 17: 60000 / 1001}
FPS_OF_TIME_MODE = _WHOLE_RATES | _NTSC_RATES
CUSTOM_TIME_MODE = 14


@dataclass(frozen=True, eq=False)
class FbxDocument:
    """`models` has the record of each skeleton node. `originals` has each clip's stack, and the
    time at which it starts there."""

    tree: tree.Tree
    models: list[FbxRecord]
    placement: Placement
    originals: dict[Clip, tuple[FbxRecord, float]]


def read_fbx(data: bytes, path: Path) -> Character:
    parsed = tree.parse(data) if data.startswith(tree.MAGIC) else ascii.parse(data)
    is_old = parsed.version < tree.VERSION_7
    scene = Scene(version6.upgraded(parsed.root) if is_old else parsed.root, limits.Budget())
    models, parents = _models(scene)
    rig = FbxRig([scene.properties(model) for model in models], parents, scene.budget)
    rest = rig.rest()
    require_finite("the rest pose", rest.translation, rest.rotation, rest.scale)
    place = {model: node for node, model in enumerate(models)}
    meshes = tuple(read_meshes(scene, place, Materials(scene, path)))
    is_joint = np.array([model.values[2] in _LIMBS for model in models])
    for mesh in meshes:
        is_joint[mesh.bones] |= mesh.skinned
    skeleton = Skeleton(tuple(map(name_of, models)), parents, rest, is_joint)
    if not is_joint.any():
        skeleton = replace(skeleton, is_joint=_animated_nulls(scene, models, skeleton))
    declared_fps = _declared_fps(scene, parsed.root)
    takes = dict(read_takes(scene, models, rig))
    clips = sampling.sampled(list(takes.values()), rest, scene.budget, declared_fps)
    placed = _placement(scene, skeleton)
    with_parts, of_unity = with_unity_clips(
        naming.named(clips, path.stem), list(takes.values()), declared_fps, path, scene.budget
    )
    notes = (*unread.notes(scene, models), *naming.notes_on_repeats(clips), *of_unity)
    character = placed.character(Character(path.stem, skeleton, meshes, with_parts))
    character = replace(character, notes=(*notes, *[_OLD] * is_old))
    if is_old:
        return character
    tree.release(parsed)
    starts = ((stack, take.start_s) for stack, take in takes.items())
    originals = dict(zip(character.clips[: len(takes)], starts, strict=True))
    return replace(character, document=FbxDocument(parsed, models, placed, originals))


def _declared_fps(scene: Scene, root: FbxRecord) -> float | None:
    """Early FBX 6 gives it only as text, in a section of its own."""
    mode = int(number(scene.settings, b"TimeMode", 0))
    fps = FPS_OF_TIME_MODE.get(mode, 0)
    if mode == CUSTOM_TIME_MODE:
        fps = number(scene.settings, b"CustomFrameRate", 0)
    with suppress(ValueError):
        fps = fps or float(root.child("Version5").child("Settings").value("FrameRate", 0))
    return fps if 1 <= fps <= sampling.FASTEST_BAKED_FPS else None


def _models(scene: Scene) -> tuple[list[FbxRecord], np.ndarray]:
    models = scene.all("Model")
    if not models:
        raise AnimationError("it has no nodes; export it again with the armature selected")
    parent_of = {
        child: index
        for index, model in enumerate(models)
        for child, slot in scene.inputs(model, "Model")
        if not slot  # a connection to a property is a look-at target or the like
    }
    parents = [parent_of.get(model, -1) for model in models]
    order = hierarchy.parents_first(parents)
    return [models[index] for index in order], hierarchy.renumbered(parents, order)


def _animated_nulls(scene: Scene, models: list[FbxRecord], skeleton: Skeleton) -> Flags:
    slots = ({slot for _, slot in scene.inputs(model, "AnimationCurveNode")} for model in models)
    animated = np.array([not driven.isdisjoint(CHANNELS) for driven in slots])
    return hierarchy.with_descendants(skeleton, animated) & np.array(
        [model.values[2] == b"Null" for model in models]
    )


def _placement(scene: Scene, skeleton: Skeleton) -> Placement:
    unit_cm = number(scene.settings, b"UnitScaleFactor", 1)
    sign = -1 if number(scene.settings, b"UpAxisSign", 1) < 0 else 1
    axis = number(scene.settings, b"UpAxis", 1)
    return Placement(
        placement.unit_for(skeleton, unit_cm / 100 if 1e-6 < unit_cm < 1e9 else None),
        placement.upright(int(axis) if axis in (0, 2) else 1, sign),
    )
