"""Keeping a two-handed grip closed while the arms are given new motion.

A hold is where the second wrist is in the weapon's own space.
"""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import grey_closing

from feintlab.animation import quaternion
from feintlab.animation.arrays import Floats, dot, length, smoothstep, unit
from feintlab.animation.body import Body
from feintlab.animation.kinematics import transform_points, turned, world_matrices, world_rotations
from feintlab.animation.limb import Limb
from feintlab.animation.motion.ik import reach
from feintlab.animation.pose import Pose, at_frames
from feintlab.animation.props import Prop
from feintlab.animation.weapons.hands import fist

_ON, _OFF = 1.8, 2.6  # hands' sizes from the second palm to the handle
_UP_THE_SHAFT = 0.6  # share of the way to the tip
_MOSTLY = 0.6
_FIRM = 8
_MOMENT = 15  # frames
_STRAIGHTEST = 0.995  # of the length of an arm


@dataclass(frozen=True, eq=False)
class SecondHand:
    """The hand that does not hold `weapon`."""

    body: Body
    weapon: Prop

    @property
    def chain(self) -> tuple[int, int, int]:
        return self.body.chain(self.weapon.hand.opposite)

    def closed(self, poses: Pose) -> Floats:
        """For each pose, from 0 where the hand is elsewhere to 1 where it is on the handle."""
        weapon, mount = self.weapon, fist(self.body, self.weapon.hand.opposite)
        world = self.body.to_stage @ world_matrices(self.body.skeleton, poses)
        palm = transform_points(world[..., mount.node, :, :], mount.point)
        butt, grip, tip = (weapon.at(world, p) for p in (weapon.butt, weapon.grip, weapon.tip))
        axis = unit(grip - butt)
        along = np.clip(dot(palm - grip, axis), -length(grip - butt) - mount.size_m, None)
        along = np.minimum(along, _UP_THE_SHAFT * length(tip - grip))
        away = length(palm - grip - along[..., None] * axis) / mount.size_m
        return smoothstep((_OFF - away) / (_OFF - _ON))

    def firmness(self, poses: Pose) -> Floats:
        """As `closed`, for a run. A hand that is loose, or off for a moment, counts as tight."""
        return grey_closing(np.minimum(_FIRM * self.closed(poses), 1), _MOMENT, mode="nearest")

    def holds(self, poses: Pose) -> Floats:
        """(..., 3)."""
        world = world_matrices(self.body.skeleton, poses)
        to_weapon = np.linalg.pinv(world[..., self.weapon.node, :, :])
        return transform_points(to_weapon, world[..., self.chain[2], :3, 3])

    def turns(self, poses: Pose) -> Floats:
        """(..., 4): the hand's rotation in the weapon's space."""
        world = world_rotations(self.body.skeleton, poses)
        to_weapon = quaternion.inverse(world[..., self.weapon.node, :])
        return quaternion.multiply(to_weapon, world[..., self.chain[2], :])

    def put(self, poses: Pose, holds: Floats, turns: Floats) -> Pose:
        """The run with the hand at these. A weapon that is out of its reach is drawn in."""
        skeleton, own = self.body.skeleton, self.body.chain(self.weapon.hand)
        for _ in range(6):
            world = world_matrices(skeleton, poses)
            shoulder, elbow, wrist = (world[:, node, :3, 3] for node in self.chain)
            wanted = self.weapon.at(world, holds) - shoulder
            span = _STRAIGHTEST * (length(elbow - shoulder) + length(wrist - elbow))
            short = length(wanted) - np.maximum(span, length(wrist - shoulder))
            if short.max() <= 1e-4 * span.max():
                break
            drawn = world[:, own[2], :3, 3] - np.maximum(short, 0)[:, None] * unit(wanted)
            poses = reach(skeleton, poses, own, drawn, bulge(world, own))
        world = world_matrices(skeleton, poses)
        target = self.weapon.at(world, holds)
        poses = reach(skeleton, poses, self.chain, target, bulge(world, self.chain))
        rotations, wrist_node = world_rotations(skeleton, poses), self.chain[2]
        turn = quaternion.multiply(
            quaternion.multiply(rotations[:, self.weapon.node], turns),
            quaternion.inverse(rotations[:, wrist_node]),
        )
        return turned(poses, rotations, {wrist_node: turn})

    def kept(self, before: Pose, after: Pose, weights: Floats) -> Pose:
        """`after`, with the hand on the weapon as it is in `before`, by (frames,) `weights`."""
        if not weights.any():
            return after
        now = self.holds(after)
        holds = now + weights[:, None] * (self.holds(before) - now)
        turns = quaternion.slerp(self.turns(after), self.turns(before), weights)
        return self.put(after, holds, turns)


def free_hand(body: Body) -> SecondHand | None:
    """The hand that may join a weapon. Where each holds one, it is the left."""
    weapon = body.held(Limb.RIGHT_HAND) or body.held(Limb.LEFT_HAND)
    if weapon is None or body.held(weapon.hand.opposite, "shield"):
        return None
    return SecondHand(body, weapon)


def second_hand(body: Body, poses: Pose) -> SecondHand | None:
    """If both hands are on one weapon for most of the run."""
    hand = free_hand(body)
    return hand if hand and hand.closed(poses).mean() > _MOSTLY else None


def gripped_at(body: Body, run: Pose, frames: Floats) -> Pose:
    """As `at_frames`. Between the keys of a fast swing, that alone lets a second hand slip."""
    poses = at_frames(run, frames)
    if (hand := second_hand(body, run)) is None:
        return poses
    holds = [np.interp(frames, np.arange(len(run)), axis) for axis in hand.holds(run).T]
    return hand.put(poses, np.transpose(holds), hand.turns(poses))


def bulge(world: Floats, chain: tuple[int, int, int]) -> Floats:
    """The way that an elbow points, from the hinge that it has over the whole run."""
    root, middle, end = (world[:, node, :3, 3] for node in chain)
    upper = world[:, chain[0], :3, :3]
    hinge = np.einsum("tij,ti->j", upper, np.cross(middle - root, end - middle))
    return np.cross(end - root, upper @ hinge)
