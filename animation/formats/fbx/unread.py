"""Notes on what bears on a pose in an FBX file, and is not read."""

from collections.abc import Iterator

import numpy as np

from feintlab.animation.arrays import Ints
from feintlab.animation.formats.fbx.records.index import ABSENT
from feintlab.animation.formats.fbx.rig import CHANNELS, FIXED_PROPERTIES
from feintlab.animation.formats.fbx.scene import Scene
from feintlab.animation.formats.sampling import KEY_SLACK_S

_BAKE = "bake the animation onto the skeleton when you export it"
_HOLD = ord("C")  # what a curve does past its keys, unless it says otherwise
_CONTROLS = (b"IKEffector", b"FKEffector")


def notes(scene: Scene, models: Ints, names: tuple[str, ...]) -> list[str]:
    found = [f"{what}; {_BAKE}" for what in dict.fromkeys(_unread(scene, models, names))]
    if any("\N{REPLACEMENT CHARACTER}" in name for name in names):
        found.append("some node names are not UTF-8 and lose letters; rename those nodes")
    return found


def _unread(scene: Scene, models: Ints, names: tuple[str, ...]) -> Iterator[str]:
    index, constraints = scene.index, scene.all("Constraint")
    # A Character only names the body's parts, unless a control rig drives it: see below.
    constraints = constraints[~scene.are(constraints, b"Character")]
    if len(constraints) and scene.properties(constraints, "Constraint").numbers(b"Active", 1).any():
        yield "its constraints are not followed"
    aimed = scene.inputs(models[~scene.are(models, b"Camera", b"Light")], "Model")
    if index.equal(aimed.slots, b"LookAtProperty").any():
        yield "its look-at targets are not followed"

    groups, told = scene.inputs(models, "AnimationCurveNode"), set()
    posing = groups[index.equal(groups.slots, *CHANNELS)]
    fixed = groups[index.equal(groups.slots, *FIXED_PROPERTIES)]
    for group, node, slot in zip(
        fixed.sources, fixed.targets, index.read(fixed.slots), strict=True
    ):
        if node not in told and _varies(scene, group):
            told.add(node)
            yield f"the keys on {slot.decode()} of {names[node]!r} are not read"
    keyed = models[posing.targets]
    if scene.are(keyed, *_CONTROLS).any() and not scene.are(keyed, b"LimbNode").any():
        yield "only its control rig has keys, and that is not followed"

    stacks = scene.all("AnimationStack")
    layers = scene.inputs(stacks, "AnimationLayer")
    several = layers.sources[np.bincount(layers.targets)[layers.targets] > 1]
    if len(several) and scene.properties(several, "AnimationLayer").numbers(b"Solo").any():
        yield "a layer is set to solo, but all are played"
    groups = scene.inputs(layers.sources, "AnimationCurveNode")
    groups = groups[np.isin(groups.sources, posing.sources)]
    curves = scene.inputs(groups.sources, "AnimationCurve")
    stack_of_curve = layers.targets[groups.targets[curves.targets]]
    if _run_on(scene, curves.sources, stacks, stack_of_curve):
        yield "curves that repeat or run on past their keys are held still there"


def _varies(scene: Scene, group: int) -> bool:
    curves = map(scene.record, scene.attached(group, "AnimationCurve"))
    return any(np.diff(scene.array(curve, "KeyValueFloat")).any() for curve in curves)


def _run_on(scene: Scene, curves: Ints, stacks: Ints, stack_of_curve: Ints) -> bool:
    """Whether a curve goes on moving in a part of its stack's range where it has no keys."""
    index = scene.index
    for side, name in enumerate(("Pre-Extrapolation", "Post-Extrapolation")):
        fields, owners = index.children(curves, name)
        if not len(fields):
            continue
        kinds = index.values(index.child(fields, "Type"), 0)
        times = index.values(index.child(curves[owners], "KeyTime"), 0)
        moving = (kinds != ABSENT) & (index.keys[kinds] != _HOLD) & (times != ABSENT)
        ticks, sizes = index.joined(times[moving])
        several, stops = sizes > 1, sizes.cumsum()
        outer_key_s = ticks[(stops - 1 if side else stops - sizes)[several]] / scene.ticks_per_s
        end_s = scene.ranges_s(stacks)[stack_of_curve[owners[moving][several]], side]
        if ((end_s - outer_key_s if side else outer_key_s - end_s) > KEY_SLACK_S).any():
            return True
    return False
