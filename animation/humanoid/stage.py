"""A body's size, up and facing, measured from the body since files declare them wrongly."""

from collections.abc import Mapping

import numpy as np

from feintlab.animation.arrays import Floats, dot, unit
from feintlab.animation.body import STAGE_HEIGHT_M, stature
from feintlab.animation.character import Character
from feintlab.animation.humanoid.gaze import head_left, is_neutral
from feintlab.animation.kinematics import world_matrices, world_positions
from feintlab.animation.limb import SIDES
from feintlab.animation.mesh import posed_vertices
from feintlab.animation.pose import Pose
from feintlab.animation.skeleton import Skeleton

UPRIGHT_COSINE = np.cos(np.radians(60))  # between the line of the legs and the trunk


def stage_transform(character: Character, roles: Mapping[str, int], poses: Pose) -> Floats:
    """Body.to_stage. `poses` are the rest pose, then some from the clips."""
    samples = world_positions(character.skeleton, poses)
    up, model = _up(roles, samples)
    left = _left(character.skeleton, roles, poses[model], up)
    axes = np.array([left, up, np.cross(left, up)])
    size = stature(roles, samples[0])
    feet = [roles[r] for s in SIDES for r in (f"{s}_foot", f"{s}_toe") if r in roles]
    lowest = (samples[:, feet] @ up).min(axis=1)
    # Where the rest pose floats, as it does with the hips at the origin, the clips show the floor.
    usual = float(np.quantile(lowest[1:], 0.25)) if len(lowest) > 1 else float(lowest[0])
    near_zero = [low for low in (lowest[0], usual) if -0.02 * size < low < 0.08 * size]
    sole = (0.012 if "left_toe" in roles else 0.05) * size
    floor = 0.0 if near_zero else usual - sole

    rest = world_matrices(character.skeleton, character.skeleton.rest)
    skins = [posed_vertices(mesh, rest) @ up for mesh in character.meshes if mesh.skinned]
    tall = np.clip(np.ptp(np.concatenate(skins)), size, 1.8 * size) if skins else size
    transform = np.eye(4)
    transform[:3, :3] = axes
    transform[1, 3] = -floor
    transform[:3] *= STAGE_HEIGHT_M / tall
    return transform


def _up(roles: Mapping[str, int], samples: Floats) -> tuple[Floats, int]:
    """The body's up, and the sample that best shows it standing."""
    head = samples[:, roles["head"]]
    feet, thighs = (
        (samples[:, roles[f"left_{part}"]] + samples[:, roles[f"right_{part}"]]) / 2
        for part in ("foot", "thigh")
    )
    ups = unit(head - feet)
    straight = dot(unit(thighs - feet), unit(head - thighs))
    if straight[0] < UPRIGHT_COSINE:
        legs = _snapped(thighs[0] - feet[0], 25)
        if legs[1] == 1 and straight[0] > 0:  # hunched on its feet, not seated
            return legs, 0
        model = int(straight.argmax())
        return _snapped(
            ups[model] if straight[model] > UPRIGHT_COSINE else head[0] - thighs[0], 45
        ), model
    up = _snapped(ups[0], 25)
    # Some exporters leave the rest pose lying down and stand the body up in its clips.
    if len(ups) > 1 and up[1] < 0.9 and (ups[1:] @ up).max() < np.cos(np.radians(40)):
        return _snapped(np.median(ups[1:], axis=0), 45), 1
    # Others leave it leaning, where only the clips' IK holds the feet under the body. Those stand
    # along the axis that is nearest to the lean, unlike a clip that is spent on the floor.
    usual = _snapped(np.median(ups[1:], axis=0), 25) if len(ups) > 1 else up
    leans = np.abs(up).max() < 1 and np.array_equal(usual, _snapped(up, 90))
    return (usual, 1) if leans else (up, 0)


def _left(skeleton: Skeleton, roles: Mapping[str, int], pose: Pose, up: Floats) -> Floats:
    """A neutral pose shows it exactly. A stance shows the nearest axis, and best by its head."""
    at = world_positions(skeleton, pose)
    across = head_left(skeleton, roles, pose)
    if across is None:
        # A stick figure's legs may start at one point, and its arms too.
        widths = (
            at[roles[f"left_{part}"]] - at[roles[f"right_{part}"]]
            for part in ("thigh", "upper_arm", "hand")
        )
        any_axis = np.roll(up, -1)
        across = next((width for width in widths if width.any()), any_axis)
    left = _snapped(across - dot(across, up) * up, 3 if is_neutral(roles, at) else 46)
    return unit(left - dot(left, up) * up)


def _snapped(direction: Floats, within_degrees: float) -> Floats:
    """The nearest coordinate axis if it is that near, else the direction itself."""
    direction = unit(direction)
    axis = int(np.abs(direction).argmax())
    if abs(direction[axis]) < np.cos(np.radians(within_degrees)):
        return direction
    return np.eye(3)[axis] * np.sign(direction[axis])
