"""Where a clip keeps its travel over the ground: on the hips, nowhere, or on a root bone."""

from dataclasses import replace

import numpy as np

from feintlab.animation import quaternion
from feintlab.animation.arrays import Floats
from feintlab.animation.body import FLAT, UP, Body
from feintlab.animation.clip import Clip
from feintlab.animation.errors import AnimationError
from feintlab.animation.kinematics import moved, parent_matrices, world_matrices
from feintlab.animation.motion.connected import connected
from feintlab.animation.pose import Pose

_STILL = 0.01  # in stage metres or body heights: it is no travel in either


def root_bone(body: Body) -> int | None:
    """The topmost joint above the hips."""
    above = body.skeleton.lineage(body.roles["hips"])[:-1]
    return next((node for node in above if body.skeleton.is_joint[node]), None)


def stays_rooted(body: Body, at: Floats) -> bool:
    """Whether there is a root bone, and it keeps still in these (frames, nodes, 3) positions."""
    root = root_bone(body)
    return root is not None and bool(np.ptp(at[:, root], axis=0).max() < _STILL)


def placed(body: Body, poses: Pose, shift: Floats, turn_rad: float = 0.0) -> Pose:
    """Every joint, the root bone too, turned about the stage's +Y and moved by stage metres."""
    if not (turn_rad or shift.any()):
        return poses
    skeleton, move = body.skeleton, np.eye(4)
    move[:3, :3] = quaternion.to_matrix(quaternion.from_rotation_vector(turn_rad * UP))
    move[:3, 3] = shift
    carried = np.zeros(len(skeleton) + 1, bool)  # the last stands for no parent
    for node, parent in enumerate(skeleton.parents):
        carried[node] = carried[parent] or skeleton.is_joint[node]
        if carried[node] and not carried[parent]:
            poses = moved(
                skeleton, poses, node, np.linalg.inv(body.to_stage) @ move @ body.to_stage
            )
    return poses


def extracted(body: Body, clip: Clip) -> Clip:
    """The root bone travels as the hips do. Every other joint stays where it was in the world."""
    root = root_bone(body)
    if root is None:
        raise AnimationError("it has no root bone above its hips")
    shift = _travel(body, clip.poses, _pelvis(body)) - _travel(body, clip.poses, root)
    poses = _shifted(body, clip.poses, [root], shift)
    return replace(clip, poses=_shifted(body, poses, list(body.skeleton.children[root]), -shift))


def in_place(body: Body, clip: Clip) -> Clip:
    """The hips stay over the spot where they start. They still rise, sink and turn."""
    top = root_bone(body)
    if top is None:
        top = body.roles["hips"]
    else:
        clip = extracted(body, clip)
    shift = -_travel(body, clip.poses, _pelvis(body))
    return replace(clip, poses=_shifted(body, clip.poses, [top], shift))


def _pelvis(body: Body) -> int:
    """The hips, or the foot of the spine where limbs and spine hang from a node that stays put."""
    whole = connected(body)
    return int(whole.order[whole.body.roles["hips"]]) if whole else body.roles["hips"]


def _travel(body: Body, poses: Pose, node: int) -> Floats:
    """(frames, 3): a node's way over the ground since the first frame, in the file's world."""
    path = body.stage_positions(poses)[:, node]
    return (path - path[0]) * FLAT @ np.linalg.inv(body.to_stage[:3, :3]).T


def _shifted(body: Body, poses: Pose, siblings: list[int], shift: Floats) -> Pose:
    world = world_matrices(body.skeleton, poses)
    above = parent_matrices(body.skeleton, world, siblings[0])[:, :3, :3]
    moved = poses.copy()
    moved.translation[:, siblings] += (np.linalg.pinv(above) @ shift[..., None])[:, None, :, 0]
    return moved
