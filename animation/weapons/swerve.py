"""Moving an arm by as little as keeps its weapon out of its owner, the floor and anything else."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from feintlab.animation import quaternion
from feintlab.animation.arrays import Flags, Floats, length, unit
from feintlab.animation.body import UP, Body
from feintlab.animation.bulk import DIRECTIONS, Bulk, Obstacles
from feintlab.animation.kinematics import transform_points, turned, world_matrices, world_rotations
from feintlab.animation.motion.connected import connected
from feintlab.animation.motion.followers import Followers
from feintlab.animation.motion.ik import reach
from feintlab.animation.pose import Pose
from feintlab.animation.props import Prop
from feintlab.animation.weapons.detour import MARGIN_M, SHIFT_M, Passage
from feintlab.animation.weapons.hands import fist
from feintlab.animation.weapons.second_hand import bulge, free_hand
from feintlab.animation.weapons.solids import outline, prop_bulk

_THIN = 0.4  # how much an arm or a prop matters, against a head, torso or leg
_STRAIGHTEST = 0.98  # of the length of an arm
_FAR_M = 100.0


@dataclass(frozen=True, eq=False)
class Swing:
    """One weapon through a run of `poses`, of an owner with that `bulk`.

    `places`, one 4x4 or one a frame, lead from the file's world to a space in metres whose floor is
    y = 0.
    """

    body: Body
    bulk: Bulk
    weapon: Prop
    poses: Pose
    places: Floats

    @cached_property
    def own_obstacles(self) -> Obstacles:
        """Its owner but for the arms that hold it, their other prop, and the floor."""
        parts, hand = np.array(self.bulk.parts), self.weapon.hand
        weights = np.tile(_weights(self.bulk), (len(self.poses), 1))
        weights[:, np.isin(parts, hand.roles)] = 0
        weights[:, np.isin(parts, hand.opposite.roles)] *= 1 - self._second[:, None]
        found = self.bulk.at(self._world, weights) + _floor(len(self.poses))
        for prop in self.body.props:
            if prop is not self.weapon:
                found += prop_bulk(self.body, prop).at(
                    self._world, _THIN * (1 - self._second)[:, None]
                )
        return found

    def clear_of(self, obstacles: Obstacles, fps: float, pinned: Flags | None = None) -> Pose:
        """The run, which stays as it is on the frames that are `pinned`."""
        never = np.zeros(len(self.poses), bool)
        passage = self.passage(obstacles)
        return self.moved(passage, passage.detour(fps, never if pinned is None else pinned, never))

    def clear_but_for(self, obstacles: Obstacles, fps: float, blows: Mapping[int, Floats]) -> Pose:
        """On each frame of `blows` it meets something at that point, and may only turn about it."""
        passage, struck = self.passage(obstacles), np.isin(range(len(self.poses)), list(blows))
        met = np.zeros_like(passage.wrists)
        for frame, point in blows.items():
            met[frame] = point - passage.wrists[frame]
        passage = passage.holding(met, 1.0 * struck)
        return self.moved(passage, passage.detour(fps, np.zeros_like(struck), struck))

    def as_clear_as_its_ends(self, fps: float) -> Pose:
        """Its first and last frames show how deep the weapon may go. Those two stay."""
        obstacles, frames = self.own_obstacles, np.arange(len(self.poses))
        ends_m = [obstacles.depths_m(frame, self._points[frame]) for frame in (0, -1)]
        allowed_m = np.maximum(np.max(ends_m, axis=0) + MARGIN_M, 0)
        obstacles = replace(obstacles, extents_m=obstacles.extents_m - allowed_m[:, None])
        return self.clear_of(obstacles, fps, (frames == 0) | (frames == frames[-1]))

    def passage(self, obstacles: Obstacles) -> Passage:
        hands = self.weapon.hand, self.weapon.hand.opposite
        arms = self._world[..., :3, 3][:, [self.body.chain(hand) for hand in hands]]
        spans_m = np.maximum(
            _STRAIGHTEST * length(np.diff(arms, axis=2)).sum(axis=2),
            length(arms[:, :, 2] - arms[:, :, 0]),
        )
        spans_m[:, 1] += 1 - self._second
        wrists = arms[:, :1, 2]
        axes = unit(self._world[:, self.weapon.node, :3, :3].swapaxes(1, 2)).swapaxes(1, 2)
        points, held = self._points - wrists, arms[:, :, 2] - wrists
        passage = Passage(wrists[:, 0], axes, points, held, arms[:, :, 0], spans_m, obstacles)
        return passage.holding(held[:, 0], self._lent) if self._lent.any() else passage

    def moved(self, passage: Passage, detour: Floats) -> Pose:
        if np.abs(detour).max() < 1e-3:
            return self.poses
        skeleton, chain = self.body.skeleton, self.body.chain(self.weapon.hand)
        to_file = np.linalg.inv(self.places)
        shifts_m = SHIFT_M * detour[:, :3] * (1 - self._lent[:, None])
        wrists = transform_points(to_file, passage.wrists + shifts_m)
        bend = bulge(world_matrices(skeleton, self.poses), chain)
        poses = reach(skeleton, self.poses, chain, wrists, bend)
        turns = passage.turns(detour)
        about = unit(np.einsum("...ij,...j->...i", to_file[..., :3, :3], turns))
        turn = quaternion.from_rotation_vector(about * length(turns)[:, None])
        poses = turned(poses, world_rotations(skeleton, poses), {chain[2]: turn})
        hand = free_hand(self.body)
        return hand.kept(self.poses, poses, self._second) if hand else poses

    @cached_property
    def _world(self) -> Floats:
        return self.places[..., None, :, :] @ world_matrices(self.body.skeleton, self.poses)

    @cached_property
    def _points(self) -> Floats:
        """A second fist on the weapon goes where it goes, and so counts as a point of it."""
        points = self.weapon.at(self._world[:, None], outline(self.body, self.weapon))
        palm = fist(self.body, self.weapon.hand.opposite)
        other = transform_points(self._world[:, palm.node], palm.point) - points[:, 0]
        return np.concatenate(
            [(points[:, 0] + self._second[:, None] * other)[:, None], points], axis=1
        )

    @cached_property
    def _two_handed(self) -> Floats:
        hand = free_hand(self.body)
        return hand.firmness(self.poses) if hand else np.zeros(len(self.poses))

    @property
    def _second(self) -> Floats:
        """How firmly the other hand holds this weapon too."""
        return self._two_handed * (self.weapon is self.body.weapons[0])

    @property
    def _lent(self) -> Floats:
        """How firmly this weapon's hand holds the other weapon too."""
        return self._two_handed - self._second


def cleared(body: Body, bulk: Bulk, poses: Pose, fps: float) -> Pose:
    """The run with each weapon out of its owner and the floor."""
    for weapon in body.weapons:
        swing = Swing(body, bulk, weapon, poses, body.to_stage)
        poses = swing.clear_of(swing.own_obstacles, fps)
    return poses


def cleared_between(body: Body, poses: Pose, fps: float) -> Pose:
    """New motion between two of an animator's poses, with no weapon deeper than it is in those.

    A run that needs no change is itself returned.
    """
    if not (body.weapons and body.bulk):
        return poses
    if body.loose_ends and (whole := connected(body)):
        inner = whole.inward(poses)
        moved = cleared_between(whole.body, inner, fps)
        return poses if moved is inner else whole.outward(moved)
    moved = poses
    for weapon in body.weapons:
        moved = Swing(body, body.bulk, weapon, moved, body.to_stage).as_clear_as_its_ends(fps)
    if moved is not poses and (followers := Followers.of(body, poses)).nodes:
        return followers.attached(moved, followers.offsets(poses))
    return moved


def as_obstacles(body: Body, bulk: Bulk, world: Floats, met: Flags) -> Obstacles:
    """An opponent, with all that they hold but on the frames when that is to be `met`."""
    found = bulk.at(world, _weights(bulk))
    for prop in body.props:
        found += prop_bulk(body, prop).at(world, _THIN * ~met[:, None])
    return found


def _weights(bulk: Bulk) -> Floats:
    return np.array([_THIN if part.endswith("arm") else 1.0 for part in bulk.parts])


def _floor(frames: int) -> Obstacles:
    """A box under y = 0."""
    place = np.eye(4)
    place[:3, 3] = -_FAR_M * UP
    extents_m = _FAR_M * np.abs(DIRECTIONS).sum(axis=1)
    return Obstacles(np.tile(place, (frames, 1, 1, 1)), extents_m[None], np.ones((frames, 1)))
