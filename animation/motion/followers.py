"""Joints outside the body that a clip keeps on a hand or a foot.

Unreal's `ik_hand_r` and `ik_foot_l`, weapon bones and exported IK controls hang from the root, and
are keyed to follow. New motion for the body would leave them behind.
"""

from dataclasses import dataclass

import numpy as np

from feintlab.animation.arrays import length
from feintlab.animation.body import Body
from feintlab.animation.kinematics import parent_matrices, world_matrices
from feintlab.animation.limb import EXTREMITIES, SIDES
from feintlab.animation.pose import Pose, from_matrices
from feintlab.animation.skeleton import Skeleton

# In body heights.
_NEAR = 0.3
_STEADY = 0.25  # how much its distance from the leader may change
_ON = 0.03
IN_HAND = 0.08  # from the wrist


@dataclass(frozen=True, eq=False)
class Followers:
    """Each of `nodes`, parents first, rides on the node at the same place in `leaders`."""

    skeleton: Skeleton
    nodes: list[int]
    leaders: list[int]

    @classmethod
    def of(cls, body: Body, run: Pose, near: float = _NEAR) -> "Followers":
        """Those that stay near one hand or foot all through the run."""
        skeleton = body.skeleton
        inside = {node for role in body.roles.values() for node in skeleton.lineage(role)}
        ends = [body.node(limb) for limb in EXTREMITIES]
        inside.update(node for end in (*ends, body.roles["head"]) for node in skeleton.subtree(end))
        for limb in EXTREMITIES:
            inside.update(skeleton.subtree(body.chain(limb)[0]))
        ends += [body.roles[f"{side}_toe"] for side in SIDES if f"{side}_toe" in body.roles]
        trunk = set(skeleton.subtree(body.roles["hips"]))
        above = skeleton.lineage(body.roles["hips"])[:-1]
        at = body.stage_positions(run) / body.stature_m
        nodes, leaders = [], []
        for node in sorted(set(np.flatnonzero(skeleton.is_joint).tolist()) - inside):
            distances = length(at[:, [node]] - at[:, ends])
            best = int((distances.mean(axis=0) + 3 * np.ptp(distances, axis=0)).argmin())
            far, drift = distances[:, best].max(), np.ptp(distances[:, best])
            # A bone that marks the root or rides on the trunk may be near a limb by chance.
            marks_root = length(at[:, [node]] - at[:, above]).max(axis=0).min(initial=1) < 0.001
            by_chance = marks_root or (node in trunk and far > _ON)
            if far < near and drift < _STEADY and not by_chance:
                nodes.append(node)
                leaders.append(ends[best])
        return cls(skeleton, nodes, leaders)

    def offsets(self, poses: Pose) -> Pose:
        """Each follower's place in its leader."""
        world = world_matrices(self.skeleton, poses)
        leaders, nodes = (world[..., each, :, :] for each in (self.leaders, self.nodes))
        return from_matrices(np.linalg.pinv(leaders) @ nodes)

    def attached(self, poses: Pose, offsets: Pose) -> Pose:
        """The poses with each follower at these offsets from its leader."""
        out, wanted = poses.copy(), offsets.matrices()
        for index, (node, leader) in enumerate(zip(self.nodes, self.leaders, strict=True)):
            world = world_matrices(self.skeleton, out)
            above = np.linalg.pinv(parent_matrices(self.skeleton, world, node))
            local = from_matrices(above @ world[..., leader, :, :] @ wanted[..., index, :, :])
            out.translation[..., node, :] = local.translation
            out.rotation[..., node, :] = local.rotation
        return out
