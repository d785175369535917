"""An FBX file as a Character, in metres with Y up."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from feintlab.animation.arrays import Flags, Ints
from feintlab.animation.character import Character
from feintlab.animation.clip import Clip
from feintlab.animation.errors import AnimationError
from feintlab.animation.formats import hierarchy, limits, naming, placement, sampling
from feintlab.animation.formats.damage import require_finite
from feintlab.animation.formats.fbx import unread, version6
from feintlab.animation.formats.fbx.meshes import read_meshes
from feintlab.animation.formats.fbx.records import ascii, tree
from feintlab.animation.formats.fbx.records.index import RecordIndex
from feintlab.animation.formats.fbx.rig import CHANNELS, FbxRig
from feintlab.animation.formats.fbx.scene import Scene
from feintlab.animation.formats.fbx.takes import read_takes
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
    """`data` is the file in binary, and `models` has the id there of each skeleton node.
    `originals` has the id of each clip's stack, and the time at which it starts there."""

    data: bytes
    models: list[int]
    placement: Placement
    originals: dict[Clip, tuple[int, float]]


def read_fbx(data: bytes, path: Path) -> Character:
    data, is_old = _as_binary_7(data)
    scene = Scene(data)
    models, parents = _models(scene)
    rig = FbxRig(scene.properties(models, "Model"), parents, scene.budget)
    rest = rig.rest()
    require_finite("the rest pose", rest.translation, rest.rotation, rest.scale)
    meshes = tuple(read_meshes(scene, models, path))
    is_joint = scene.are(models, *_LIMBS)
    for mesh in meshes:
        is_joint[mesh.bones] |= mesh.skinned
    skeleton = Skeleton(tuple(scene.names(models)), parents, rest, is_joint)
    if not is_joint.any():
        skeleton = replace(skeleton, is_joint=_animated_nulls(scene, models, skeleton))
    declared_fps = _declared_fps(scene)
    takes = dict(read_takes(scene, models, rig))
    clips = sampling.sampled(list(takes.values()), rest, scene.budget, declared_fps)
    placed = _placement(scene, skeleton)
    with_parts, of_unity = with_unity_clips(
        naming.named(clips, path.stem), list(takes.values()), declared_fps, path, scene.budget
    )
    notes = (*unread.notes(scene, models, skeleton.names), *naming.notes_on_repeats(clips))
    character = placed.character(Character(path.stem, skeleton, meshes, with_parts))
    character = replace(character, notes=(*notes, *of_unity, *[_OLD] * is_old))
    if is_old:
        return character
    starts = ((stack, take.start_s) for stack, take in takes.items())
    originals = dict(zip(character.clips[: len(takes)], starts, strict=True))
    document = FbxDocument(data, scene.ids(models).tolist(), placed, originals)
    return replace(character, document=document)


def _as_binary_7(data: bytes) -> tuple[bytes, bool]:
    """Any FBX in the one form that the reader knows, and whether it was an FBX 6."""
    if not data.startswith(tree.MAGIC):
        parsed = ascii.parse(data)
    elif tree.version_of(data) < tree.VERSION_7:
        parsed = RecordIndex(data, limits.Budget()).tree()
    else:
        return data, False
    is_old = parsed.version < tree.VERSION_7
    if is_old:
        parsed = replace(parsed, root=version6.upgraded(parsed.root))
    return tree.serialized(parsed), is_old


def _declared_fps(scene: Scene) -> float | None:
    """Early FBX 6 gives it only as text, in a section of its own."""
    mode = int(_setting(scene, b"TimeMode", 0))
    fps = FPS_OF_TIME_MODE.get(mode, 0)
    if mode == CUSTOM_TIME_MODE:
        fps = _setting(scene, b"CustomFrameRate", 0)
    with suppress(ValueError):
        early = scene.record(scene.index.find("Version5"))
        fps = fps or float(early.child("Settings").value("FrameRate", 0))
    return fps if 1 <= fps <= sampling.FASTEST_BAKED_FPS else None


def _setting(scene: Scene, name: bytes, default: float) -> float:
    return scene.settings.numbers(name, default).item()


def _models(scene: Scene) -> tuple[Ints, Ints]:
    models = scene.all("Model")
    if not len(models):
        raise AnimationError("it has no nodes; export it again with the armature selected")
    links, parents = scene.inputs(models, "Model"), np.full(len(models), -1)
    # A connection to a property is a look-at target or the like.
    links = links[scene.index.equal(links.slots, b"")]
    parents[np.searchsorted(models, links.sources)] = links.targets
    order = hierarchy.parents_first(listed := parents.tolist())
    return models[order], hierarchy.renumbered(listed, order)


def _animated_nulls(scene: Scene, models: Ints, skeleton: Skeleton) -> Flags:
    groups, animated = scene.inputs(models, "AnimationCurveNode"), np.zeros(len(models), bool)
    animated[groups.targets[scene.index.equal(groups.slots, *CHANNELS)]] = True
    return hierarchy.with_descendants(skeleton, animated) & scene.are(models, b"Null")


def _placement(scene: Scene, skeleton: Skeleton) -> Placement:
    unit_cm = _setting(scene, b"UnitScaleFactor", 1)
    sign = -1 if _setting(scene, b"UpAxisSign", 1) < 0 else 1
    axis = _setting(scene, b"UpAxis", 1)
    return Placement(
        placement.unit_for(skeleton, unit_cm / 100 if 1e-6 < unit_cm < 1e9 else None),
        placement.upright(int(axis) if axis in (0, 2) else 1, sign),
    )
