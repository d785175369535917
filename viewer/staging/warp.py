"""Motion warping: moving the end of a limb a little, for a while."""

from dataclasses import dataclass

import numpy as np

from animation import quaternion
from animation.arrays import Floats, length, smoothstep, unit
from animation.body import Body
from animation.ik import reach
from animation.kinematics import transform_points, world_matrices, world_rotations
from animation.pose import Pose
from viewer.staging.rig import Limb

_STRAIGHTEST, _FOLDED = 0.995, 0.65  # of the length of a limb


@dataclass(frozen=True, eq=False)
class Warp:
    """From `first_tick`, the centre of the limb's tip moves by (ticks, 3) `offsets` in the ring."""

    side: int
    limb: Limb
    first_tick: int
    offsets: Floats


@dataclass(frozen=True, eq=False)
class Run:
    """A fighter's poses from `first_tick`. `places` lead from the file's world to the ring."""

    body: Body
    first_tick: int
    poses: Pose
    places: Floats

    def matrices(self) -> Floats:
        return self.places[:, None] @ world_matrices(self.body.skeleton, self.poses)


def warped(run: Run, warp: Warp) -> Run:
    """The limb swings about its root, which spares the wrist, then bends or straightens."""
    rows = np.arange(len(run.poses)) + run.first_tick - warp.first_tick
    inside = (rows >= 0) & (rows < len(warp.offsets))
    to_file = np.linalg.inv(run.places)
    offsets = np.zeros((len(rows), 3))
    offsets[inside] = np.einsum("tij,tj->ti", to_file[inside, :3, :3], warp.offsets[rows[inside]])

    skeleton, chain = run.body.skeleton, warp.limb.chain
    world = world_matrices(skeleton, run.poses)
    root, middle, end = (world[:, node, :3, 3] for node in chain)
    now = transform_points(world[:, warp.limb.centre.nodes[0]], warp.limb.centre.points[0]) - root
    span = length(middle - root) + length(end - middle)
    # A folded limb would have to whirl to move its end far, so it takes less of the offset.
    unfolded = smoothstep(length(end - root) / (_FOLDED * span)) ** 2 if warp.limb.bends else 1.0
    wanted = now + (offsets.T * unfolded).T
    swing = quaternion.between(now, wanted)
    own = world_rotations(skeleton, run.poses)[:, chain[0]]
    local = quaternion.multiply(quaternion.inverse(own), quaternion.multiply(swing, own))
    poses = run.poses.copy()
    poses.rotation[:, chain[0]] = quaternion.multiply(poses.rotation[:, chain[0]], local)
    if warp.limb.bends:
        goal = quaternion.rotate(swing, end - root) + wanted - quaternion.rotate(swing, now)
        allowed = np.minimum(length(goal), np.maximum(_STRAIGHTEST * span, length(end - root)))
        poses = reach(skeleton, poses, chain, root + unit(goal) * allowed[:, None])
    return Run(run.body, run.first_tick, poses, run.places)
