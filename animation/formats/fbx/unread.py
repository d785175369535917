"""Notes on what bears on a pose in an FBX file, and is not read."""

from collections.abc import Iterator, Sequence

import numpy as np

from feintlab.animation.formats.fbx.rig import CHANNELS, FIXED_PROPERTIES
from feintlab.animation.formats.fbx.scene import Scene, name_of, number
from feintlab.animation.formats.fbx.tree import FbxRecord
from feintlab.animation.formats.sampling import KEY_SLACK_S

_BAKE = "bake the animation onto the skeleton when you export it"
_HOLD = ord("C")  # what a curve does past its keys, unless it says otherwise
_CONTROLS = (b"IKEffector", b"FKEffector")


def notes(scene: Scene, models: Sequence[FbxRecord]) -> list[str]:
    found = [f"{what}; {_BAKE}" for what in dict.fromkeys(_unread(scene, models))]
    if any("\N{REPLACEMENT CHARACTER}" in name_of(model) for model in models):
        found.append("some node names are not UTF-8 and lose letters; rename those nodes")
    return found


def _unread(scene: Scene, models: Sequence[FbxRecord]) -> Iterator[str]:
    for constraint in scene.all("Constraint"):
        # A Character only names the body's parts, unless a control rig drives it: see below.
        is_active = number(scene.properties(constraint), b"Active", 1)
        if is_active and constraint.values[2] != b"Character":
            yield "its constraints are not followed"
    posing, keyed = set(), set()
    for model in models:
        aims = any(slot == b"LookAtProperty" for _, slot in scene.inputs(model, "Model"))
        if aims and model.values[2] not in (b"Camera", b"Light"):
            yield "its look-at targets are not followed"
        for group, slot in scene.inputs(model, "AnimationCurveNode"):
            if slot in CHANNELS:
                posing.add(group)
                keyed.add(model.values[2])
            elif slot in FIXED_PROPERTIES and _varies(scene, group):
                yield f"the keys on {slot.decode()} of {name_of(model)!r} are not read"
                break
    if not keyed.isdisjoint(_CONTROLS) and b"LimbNode" not in keyed:
        yield "only its control rig has keys, and that is not followed"
    for stack in scene.all("AnimationStack"):
        layers, range_s = scene.attached(stack, "AnimationLayer"), scene.range_s(stack)
        if len(layers) > 1 and any(number(scene.properties(x), b"Solo", 0) for x in layers):
            yield "a layer is set to solo, but all are played"
        groups = (g for x in layers for g in scene.attached(x, "AnimationCurveNode") if g in posing)
        curves = (curve for group in groups for curve in scene.attached(group, "AnimationCurve"))
        if any(_runs_on(scene, curve, *range_s) for curve in curves):
            yield "curves that repeat or run on past their keys are held still there"


def _varies(scene: Scene, group: FbxRecord) -> bool:
    curves = scene.attached(group, "AnimationCurve")
    return any(np.diff(scene.array(curve, "KeyValueFloat")).any() for curve in curves)


def _runs_on(scene: Scene, curve: FbxRecord, start_s: float, stop_s: float) -> bool:
    for field in curve.children:
        if field.children and field.value("Type", _HOLD) != _HOLD:
            times_s = scene.array(curve, "KeyTime") / scene.ticks_per_s
            gaps_s = {
                "Pre-Extrapolation": times_s - start_s,
                "Post-Extrapolation": stop_s - times_s,
            }
            if len(times_s) > 1 and np.min(gaps_s.get(field.name, 0)) > KEY_SLACK_S:
                return True
    return False
