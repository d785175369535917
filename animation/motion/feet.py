"""Putting feet where they belong."""

import numpy as np

from feintlab.animation import quaternion
from feintlab.animation.arrays import Floats, length
from feintlab.animation.body import Body
from feintlab.animation.kernels import cross_product
from feintlab.animation.kinematics import parent_matrices, transform_points, world_matrices
from feintlab.animation.limb import FEET, SIDES, Limb
from feintlab.animation.motion.connected import connected
from feintlab.animation.motion.ik import reach
from feintlab.animation.pose import Pose


def ball_of_foot(body: Body, foot: Limb) -> int:
    """The joint on which a foot stands and pivots: the toe, or without one the ankle."""
    return body.roles.get(f"{foot.side}_toe", body.node(foot))


def with_ankles_at(body: Body, pose: Pose, ankles: Floats) -> Pose:
    """Bend both legs to put the ankles at (..., 2, 3) stage positions, left first."""
    if body.loose_ends and (whole := connected(body)):
        return whole.outward(with_ankles_at(whole.body, whole.inward(pose), ankles))
    targets = transform_points(np.linalg.inv(body.to_stage), ankles)
    at = body.stage_positions(pose)
    left, right = (at[..., body.roles[f"{side}_thigh"], :] for side in SIDES)
    facing = cross_product(left - right, at[..., body.roles["head"], :] - left)
    ahead = quaternion.rotate(quaternion.inverse(body.stage_rotation), facing)
    for index, foot in enumerate(FEET):
        pose = reach(body.skeleton, pose, body.chain(foot), targets[..., index, :], ahead)
    return pose


def drop_to_reach(body: Body, pose: Pose, ankles: Floats) -> Floats:
    """How far the hips must sink, in stage metres, for both legs to reach (..., 2, 3) ankles."""
    legs = body.stage_positions(pose)[..., [body.chain(foot) for foot in FEET], :]
    span = length(np.diff(legs, axis=-2)).sum(axis=-1)
    down = legs[..., 0, :] - ankles
    height_allowed = np.sqrt(np.maximum(span**2 - down[..., 0] ** 2 - down[..., 2] ** 2, 0))
    return np.clip(down[..., 1] - height_allowed, 0, 0.2 * span).max(axis=-1)


def with_hips_shifted(body: Body, pose: Pose, shift: Floats) -> Pose:
    """Move the hips, and so the whole body, by (..., 3) stage metres."""
    return with_shifted(body, pose, body.roles["hips"], shift)


def with_shifted(body: Body, pose: Pose, node: int, shift: Floats) -> Pose:
    """Move a node, and all below it, by (..., 3) stage metres."""
    space = body.to_stage @ parent_matrices(
        body.skeleton, world_matrices(body.skeleton, pose), node
    )
    out = pose.copy()
    out.translation[..., node, :] += np.einsum(
        "...ij,...j->...i", np.linalg.pinv(space[..., :3, :3]), shift
    )
    return out
