"""Motion warping: the last few centimetres between a clip's blow and its target."""

from dataclasses import dataclass

import numpy as np

from animation import quaternion
from animation.arrays import Floats, length, unit
from animation.body import Body
from animation.ik import reach
from animation.kinematics import transform_points, world_positions, world_rotations
from animation.pose import Pose
from viewer.staging.curves import window
from viewer.staging.targets import Limb

WARP_TICKS = (-16, -1, 3, 20)  # about the contact: it begins, is whole, fades and is gone
_STRAIGHTEST = 0.995


@dataclass(frozen=True, eq=False)
class Warp:
    """The limb swings about its root by the rotation vector `swing`, then bends or straightens to
    move its end by `stretch`. Both are in ring space."""

    tick: int
    limb: Limb
    swing: Floats
    stretch: Floats


def aimed(tick: int, limb: Limb, world: Floats, strike: Floats, target: Floats) -> Warp:
    """The warp that takes the point `strike` of a limb, posed as in `world`, to `target`."""
    root = world[limb.chain[0], :3, 3]
    swing = quaternion.to_rotation_vector(quaternion.between(strike - root, target - root))
    short_m = length(target - root) - length(strike - root)
    return Warp(tick, limb, swing, unit(target - root) * short_m * limb.bends)


def warped(body: Body, poses: Pose, places: Floats, ticks: Floats, warp: Warp) -> Pose:
    """A run of poses with the warp applied. `places` lead from the file's world to the ring."""
    weight = window(ticks - warp.tick, *WARP_TICKS)[:, None]
    skeleton, (root, middle, end) = body.skeleton, warp.limb.chain
    to_file = np.linalg.inv(places[:, :3, :3])
    swing = unit(to_file @ warp.swing) * length(warp.swing) * weight
    own = world_rotations(skeleton, poses)[:, root]
    local = quaternion.from_rotation_vector(quaternion.rotate(quaternion.inverse(own), swing))
    out = poses.copy()
    out.rotation[:, root] = quaternion.multiply(poses.rotation[:, root], local)
    if not warp.limb.bends:
        return out

    at = transform_points(places[:, None], world_positions(skeleton, out)[:, [root, middle, end]])
    now, wanted = at[:, 2] - at[:, 0], at[:, 2] + weight * warp.stretch - at[:, 0]
    longest = np.maximum(_STRAIGHTEST * length(np.diff(at, axis=1)).sum(axis=1), length(now))
    goal = at[:, 0] + unit(wanted) * np.minimum(length(wanted), longest)[:, None]
    return reach(skeleton, out, warp.limb.chain, transform_points(np.linalg.inv(places), goal))
