"""Analytic two-bone inverse kinematics, on any number of frames at once."""

import numpy as np

from feintlab.animation import quaternion
from feintlab.animation.arrays import Floats, dot, length, unit
from feintlab.animation.kernels import cross_product
from feintlab.animation.kinematics import turned, world_positions
from feintlab.animation.pose import Pose
from feintlab.animation.skeleton import Skeleton


def reach(
    skeleton: Skeleton,
    pose: Pose,
    chain: tuple[int, int, int],
    target: Floats,
    bend_towards: Floats | None = None,
) -> Pose:
    """Turn a chain's root and middle node so that its end lies at `target`, in world space.

    The end keeps its world rotation. The middle joint bends in the plane that it already has;
    `bend_towards`, a world direction, decides for a limb that is nearly straight. A target out of
    reach straightens the limb towards it.
    """
    at = world_positions(skeleton, pose)
    root, middle, end = (at[..., node, :] for node in chain)
    upper, lower = middle - root, end - middle
    a, b = length(upper), length(lower)
    wanted = np.clip(length(target - root), np.abs(a - b), a + b)

    hinge = cross_product(unit(upper), unit(lower))
    if bend_towards is not None:
        straightness = np.clip(1 - length(hinge) / 0.15, 0, 1)[..., None]
        hinge = hinge + 0.3 * straightness * cross_product(unit(bend_towards), unit(end - root))
    hinge = unit(hinge - dot(hinge, unit(upper))[..., None] * unit(upper))
    angle = np.arccos(np.clip((wanted**2 - a**2 - b**2) / np.maximum(2 * a * b, 1e-30), -1, 1))
    bent = quaternion.rotate(quaternion.from_rotation_vector(hinge * angle[..., None]), unit(upper))
    bend = quaternion.between(lower, bent)
    swing = quaternion.between(upper + bent * b[..., None], target - root)

    turns = (swing, bend, quaternion.inverse(quaternion.multiply(swing, bend)))
    return turned(
        pose, _chain_rotations(skeleton, pose, chain), dict(zip(chain, turns, strict=True))
    )


def _chain_rotations(skeleton: Skeleton, pose: Pose, chain: tuple[int, int, int]) -> Floats:
    """As `world_rotations`, but quicker, and right only for the chain and the nodes above it."""
    world = pose.rotation.copy()
    for node in sorted({above for member in chain for above in skeleton.lineage(member)}):
        if (parent := skeleton.parents[node]) >= 0:
            world[..., node, :] = quaternion.multiply(world[..., parent, :], world[..., node, :])
    return world
