"""Mirroring a clip from left to right, on any bone rolls.

Each node copies how its twin has turned and moved away from the T-pose, reflected in the plane
through the hips. Mirroring twice gives the input, and no scale becomes negative.
"""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from feintlab.animation import quaternion
from feintlab.animation.arrays import Floats, Ints, length
from feintlab.animation.body import Body
from feintlab.animation.clip import Clip
from feintlab.animation.humanoid.names import side_and_stem
from feintlab.animation.kinematics import (
    local_rotations,
    parent_matrices,
    world_matrices,
    world_rotations,
)
from feintlab.animation.limb import SIDES
from feintlab.animation.motion.followers import Followers
from feintlab.animation.motion.t_pose import t_pose

_TWIN_TOLERANCE = 0.05  # body heights between a node and its twin's reflection


def mirrored(body: Body, clip: Clip) -> Clip:
    """A node without a twin, such as a sword in one hand, keeps its own local motion. If it is
    only keyed to ride on a hand or foot, as Unreal's `ik_hand_gun` is, it stays on that one.
    """
    skeleton, neutral, twin = body.skeleton, t_pose(body), twins(body)
    paired = np.flatnonzero(twin >= 0)
    other = np.where(twin >= 0, twin, np.arange(len(twin)))
    normal = body.to_stage[0, :3] / body.stage_scale
    reflection = np.eye(3) - 2 * np.outer(normal, normal)

    at_neutral = world_rotations(skeleton, neutral)
    away = quaternion.multiply(
        world_rotations(skeleton, clip.poses), quaternion.inverse(at_neutral)
    )
    away = np.concatenate([-away[..., :3] @ reflection, away[..., 3:]], axis=-1)
    rotation = local_rotations(skeleton, quaternion.multiply(away[:, other], at_neutral))

    world = world_matrices(skeleton, neutral)
    spaces = np.array([parent_matrices(skeleton, world, n)[:3, :3] for n in range(len(twin))])
    carry = np.linalg.pinv(spaces) @ reflection @ spaces[other]
    shift = np.einsum(
        "nij,fnj->fni", carry, (clip.poses.translation - neutral.translation)[:, other]
    )
    growth = clip.poses.scale / np.where(neutral.scale == 0, 1, neutral.scale)

    poses = clip.poses.copy()
    poses.rotation[:, paired] = quaternion.continuous(rotation[:, paired])
    poses.translation[:, paired] = (neutral.translation + shift)[:, paired]
    poses.scale[:, paired] = (neutral.scale * growth[:, other])[:, paired]
    found = Followers.of(body, clip.poses)
    leaders = {n: to for n, to in zip(found.nodes, found.leaders, strict=True) if twin[n] < 0}
    riders = Followers(skeleton, list(leaders), list(leaders.values()))
    return replace(clip, poses=riders.attached(poses, riders.offsets(clip.poses)))


@lru_cache(maxsize=16)
def twins(body: Body) -> Ints:
    """Each node's opposite number: itself on the centre line, and -1 where there is none."""
    skeleton = body.skeleton
    at = body.stage_positions(t_pose(body))
    at = (at - at[body.roles["hips"]]) / body.stature_m
    twin = np.full(len(skeleton), -1)
    for role, node in body.roles.items():
        side, _, part = role.partition("_")
        if side not in SIDES:
            twin[skeleton.lineage(node)] = skeleton.lineage(node)
        elif (other := body.roles.get(f"{SIDES[side == 'left']}_{part}")) is not None:
            twin[node] = other
    for node in range(len(skeleton)):
        if twin[node] >= node:
            _pair_children(body, at, twin, skeleton.children[node], skeleton.children[twin[node]])
    return twin


def _pair_children(
    body: Body, at: Floats, twin: Ints, own: tuple[int, ...], opposite: tuple[int, ...]
) -> None:
    """Pair by name where names differ only in side, then by nearness to the reflection."""
    named = {node: side_and_stem(body.skeleton.names[node]) for node in own + opposite}
    options = []
    for a in own:
        for b, gap in zip(opposite, length(at[list(opposite)] - at[a] * [-1, 1, 1]), strict=True):
            by_name = named[a][1] == named[b][1] and {named[a][0], named[b][0]} == set(SIDES)
            joints = body.skeleton.is_joint[[a, b]].all()
            if joints and (by_name or gap < _TWIN_TOLERANCE):
                options.append((not by_name, gap, a, b))
    for *_, a, b in sorted(options):
        if twin[a] < 0 and twin[b] < 0:
            twin[a], twin[b] = b, a
