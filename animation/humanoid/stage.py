"""A body's size, up and facing, measured from the body since files declare them wrongly."""

from collections.abc import Mapping

import numpy as np

from feintlab.animation.arrays import Floats, dot, length, unit
from feintlab.animation.body import STAGE_HEIGHT_M, stature
from feintlab.animation.character import Character
from feintlab.animation.kinematics import world_matrices
from feintlab.animation.limb import SIDES
from feintlab.animation.mesh import posed_vertices


def stage_transform(character: Character, roles: Mapping[str, int], samples: Floats) -> Floats:
    """Body.to_stage. `samples` are (poses, nodes, 3) world positions with the rest pose first."""
    axes = _axes(roles, samples)
    up, size = axes[1], stature(roles, samples[0])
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


def _axes(roles: Mapping[str, int], samples: Floats) -> Floats:
    """Rows: the body's left, up and forward."""
    feet = (samples[:, roles["left_foot"]] + samples[:, roles["right_foot"]]) / 2
    ups = unit(samples[:, roles["head"]] - feet)
    up, model = _snapped(ups[0], 25), 0
    # Some exporters leave the rest pose lying down and stand the body up in its clips.
    if len(ups) > 1 and up[1] < 0.9 and (ups[1:] @ up).max() < np.cos(np.radians(40)):
        up, model = _snapped(np.median(ups[1:], axis=0), 45), 1
    pose = samples[model]
    across = pose[roles["left_thigh"]] - pose[roles["right_thigh"]]
    left = unit(across - dot(across, up) * up)
    # A symmetric pose shows the facing exactly; a fighting stance only to the nearest axis.
    hands = pose[roles["left_hand"]] - pose[roles["right_hand"]]
    symmetric = length(np.cross(unit(hands), left)) < 0.05
    left = _snapped(left, 3 if symmetric else 46)
    left = unit(left - dot(left, up) * up)
    return np.array([left, up, np.cross(left, up)])


def _snapped(direction: Floats, within_degrees: float) -> Floats:
    """The nearest coordinate axis if it is that near, else the direction itself."""
    direction = unit(direction)
    axis = int(np.abs(direction).argmax())
    if abs(direction[axis]) < np.cos(np.radians(within_degrees)):
        return direction
    return np.eye(3)[axis] * np.sign(direction[axis])
