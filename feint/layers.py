"""A feint for playing over other motion: on the upper body alone, or as a difference."""

import numpy as np

from feintlab.animation import quaternion
from feintlab.animation.body import UP, Body
from feintlab.animation.kinematics import local_rotations, world_rotations
from feintlab.animation.limb import FEET, HANDS
from feintlab.animation.motion.followers import Followers
from feintlab.animation.pose import Pose


def upper_nodes(body: Body, run: Pose) -> list[int]:
    """The spine from above the hips, with all that hangs from it, and whatever follows a hand.

    Empty for a rig on which these cannot be turned without the legs.
    """
    spine = _spine(body)
    upper = body.skeleton.subtree(spine[0]) if spine else []
    if not {body.roles["head"], *map(body.node, HANDS)} <= set(upper):
        return []
    followers = Followers.of(body, run)
    held = zip(followers.nodes, followers.leaders, strict=True)
    return list(dict.fromkeys(upper + [node for node, leader in held if leader in upper]))


def upper_body(body: Body, run: Pose, legs: Pose, heading_rad: float = 0.0) -> Pose:
    """The run's upper body on the hips and legs of another run, turned back by `heading_rad`.

    A fighter's pelvis is side-on and turns with the blow, but a walker's faces ahead. The spine
    takes up the difference, a share at each joint, so the chest, head and arms turn as they did.
    """
    skeleton, spine, followers = body.skeleton, _spine(body), Followers.of(body, run)
    upper, out = skeleton.subtree(spine[0]), legs.copy()
    up = quaternion.rotate(quaternion.inverse(body.stage_rotation), UP)
    ahead = quaternion.from_rotation_vector(-heading_rad * up)
    wanted = quaternion.multiply(ahead, world_rotations(skeleton, run))
    world, pelvis = world_rotations(skeleton, out), skeleton.parents[spine[0]]
    back = quaternion.multiply(world[:, pelvis], quaternion.inverse(wanted[:, pelvis]))
    back = quaternion.to_rotation_vector(back)
    world[:, upper] = wanted[:, upper]
    for index, node in enumerate(spine, start=1):
        share = quaternion.from_rotation_vector(back * (1 - index / len(spine)))
        world[:, node] = quaternion.multiply(share, wanted[:, node])
    out.rotation[:, upper] = local_rotations(skeleton, world)[:, upper]
    out.translation[:, upper], out.scale[:, upper] = run.translation[:, upper], run.scale[:, upper]
    return followers.attached(out, followers.offsets(run))


def difference_on(base: Pose, run: Pose) -> Pose:
    """Each node's change since the run's first frame, in its own space, laid on the pose `base`."""
    first = run[0]
    turn = quaternion.multiply(quaternion.inverse(first.rotation), run.rotation)
    return Pose(
        base.translation + run.translation - first.translation,
        quaternion.multiply(base.rotation, turn),
        base.scale * run.scale / np.where(first.scale == 0, 1, first.scale),
    )


def _spine(body: Body) -> list[int]:
    """From the lowest joint that carries no leg, up to the chest."""
    skeleton = body.skeleton
    legs = {node for foot in FEET for node in skeleton.lineage(body.chain(foot)[0])}
    return [node for node in skeleton.lineage(body.roles["chest"])[1:] if node not in legs]
