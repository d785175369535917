"""From a frame of a move to a guard, by the shortest natural way.

The body slows along the move's own path, and the difference from the guard is eased in on top. The
trunk turns back first, the striking limb follows it and is home first, and the hips settle last.
Hips and feet are placed in the world, and the legs follow by IK.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from feintlab.animation import quaternion
from feintlab.animation.arrays import Floats, length, smoothstep
from feintlab.animation.body import FLAT, UP, Body
from feintlab.animation.clip import Clip
from feintlab.animation.kinematics import turned, world_rotations
from feintlab.animation.limb import FEET, Limb
from feintlab.animation.motion.connected import Connected, connected
from feintlab.animation.motion.feet import ball_of_foot, with_ankles_at, with_shifted
from feintlab.animation.motion.followers import Followers
from feintlab.animation.motion.root_motion import placed, root_bone, stays_rooted
from feintlab.animation.pose import Pose, concatenate
from feintlab.animation.weapons.second_hand import gripped_at, second_hand
from feintlab.feint.recovery import footwork
from feintlab.feint.recovery.easing import coasted, settling, swell
from feintlab.feint.recovery.footwork import Foot, Gait, Stride
from feintlab.feint.recovery.torso import with_hands_clear

# Heights and seconds.
GRAVITY = 5.6
_STOPPING = 4.5  # how hard legs can slow the hips
_DIP = 0.025  # of the hips, as the knees take up a speed of one height a second
_LONGEST_STOP_S = 0.65
_CHARGE = 1.0  # hips as fast as this cannot take a step back
_SINK_S = 0.18

_TRUNK_TURNS = 0.8  # share of the brake after which the trunk starts back
_EASY_REACH = 0.97  # of a leg's length; nearer to straight, the knee snaps


@dataclass(frozen=True)
class ReturnTimes:
    """In frames: the time to stop, to wait, and for the limb and the trunk to get home.

    `push` is how hard the legs may move the hips, in heights a second squared.
    """

    brake: float
    hold: float
    limb: float
    trunk: float
    gait: Gait
    push: float = _STOPPING


@dataclass(frozen=True, eq=False)
class Outing:
    """A clip that may be left for `guard`, which stands where the clip begins.

    `limb` is the one that strikes. With `in_place`, the guard is taken up where it stands.
    """

    body: Body
    clip: Clip
    guard: Pose
    limb: Limb | None
    in_place: bool = False

    def way_home(self, cut: int) -> "WayHome":
        """From this frame, which is 1 or more."""
        whole = connected(self.body)
        return WayHome(self._connected if whole else self, cut, whole)

    @cached_property
    def _connected(self) -> "Outing":
        whole = connected(self.body)
        assert whole
        clip = replace(self.clip, poses=whole.inward(self.clip.poses))
        return replace(self, body=whole.body, clip=clip, guard=whole.inward(self.guard))

    def positions(self, poses: Pose) -> Floats:
        return self.body.stage_positions(poses) / self.body.stature_m

    @cached_property
    def at(self) -> Floats:
        return self.positions(self.clip.poses)

    @cached_property
    def guard_at(self) -> Floats:
        return self.positions(self.guard)

    @cached_property
    def followers(self) -> Followers:
        return Followers.of(self.body, self.clip.poses)

    def track(self, frames: Floats) -> Floats:
        """The clip's positions at fractional frames."""
        frames = np.minimum(frames, len(self.at) - 1)
        below = np.minimum(frames.astype(int), len(self.at) - 2)
        share = (frames - below)[:, None, None]
        return self.at[below] * (1 - share) + self.at[below + 1] * share


@dataclass(frozen=True, eq=False)
class WayHome:
    """`whole` leads back to the user's rig, where `move` is on a connected one."""

    move: Outing
    cut: int
    whole: Connected | None

    @property
    def body(self) -> Body:
        return self.move.body

    def poses(self, pace: ReturnTimes) -> Pose:
        """The frames after the cut. The last is the guard."""
        fps, hips = self.move.clip.fps, self.body.roles["hips"]
        stopping = self._stopping(pace)
        shift = self._shift(pace, stopping)
        guard = placed(self.body, self.move.guard, shift * self.body.stature_m)
        home = self.move.guard_at + shift
        stopping = self._carried_on(stopping, home[hips])
        steps = self._steps(pace, stopping, home)
        upper_end = pace.brake + pace.hold + max(pace.limb, pace.trunk)
        left = length(home[hips] - self._now[hips] - self._velocity[hips] * stopping / 2)
        hips_end = max(stopping.max(), pace.hold + np.sqrt(6 * left / pace.push) * fps)
        last = max(upper_end, hips_end, *(step.end for step in steps.values()))
        clock = np.arange(np.ceil(last - 1e-6) + 1)

        slowed = gripped_at(self.body, self.move.clip.poses, self.cut + coasted(clock, pace.brake))
        weights = self._weights(pace, steps, clock)
        poses = _eased_into(slowed, guard, weights)
        begin = pace.hold + _TRUNK_TURNS * pace.brake
        settled = smoothstep((clock - begin) / (clock[-1] - begin))[:, None]
        speed = float(length(self._velocity[hips] * FLAT)) * fps
        dip = _DIP * min(speed, 1.5) * np.sin(np.pi * clock / clock[-1])[:, None] ** 2 * UP
        for node in (hips,) if self._root is None else (self._root, hips):
            path = self._now[node] + self._velocity[node] * coasted(clock[:, None], stopping)
            path += settled * (home[node] - path[-1]) - dip * (node == hips)
            astray = (path - self.move.positions(poses)[:, node]) * self.body.stature_m
            poses = with_shifted(self.body, poses, node, astray)
        poses = self._on_feet(poses, slowed, guard, home, pace, steps)
        poses = self._gripping(with_hands_clear(self.body, poses, fps), slowed, guard, weights)
        if (followers := self.move.followers).nodes:
            offsets = followers.offsets(slowed), followers.offsets(guard)
            poses = followers.attached(poses, _eased_into(*offsets, weights[:, followers.leaders]))
        poses = concatenate([poses[1:-1], guard[None]])
        return self.whole.outward(poses) if self.whole else poses

    def distance_home(self, limb: Limb, brake: float) -> float:
        """In heights, as seen from the hips, from where this brake leaves the limb."""
        node = self.body.node(limb)
        at, hips = self.move.track(np.array([self.cut + brake / 2]))[0], self.body.roles["hips"]
        return float(
            length(at[node] - at[hips] - self.move.guard_at[node] + self.move.guard_at[hips])
        )

    @property
    def _now(self) -> Floats:
        return self.move.at[self.cut]

    @cached_property
    def _velocity(self) -> Floats:
        return self._now - self.move.at[self.cut - 1]

    @cached_property
    def _root(self) -> int | None:
        return root_bone(self.body)

    @cached_property
    def _balls(self) -> list[int]:
        return [ball_of_foot(self.body, foot) for foot in FEET]

    @cached_property
    def _feet(self) -> list[Foot]:
        floors = np.minimum(self.move.at[0, self._balls, 1], self.move.guard_at[self._balls, 1])
        return [
            Foot(self._now[ball], self._velocity[ball], floor, self.move.clip.fps)
            for ball, floor in zip(self._balls, floors, strict=True)
        ]

    @cached_property
    def _kicker(self) -> int | None:
        """The side of the kicking leg, if its foot has left the floor."""
        if self.move.limb is None or self.move.limb.is_arm:
            return None
        side = [foot.side for foot in FEET].index(self.move.limb.side)
        return side if self._feet[side].is_lifted else None

    def _stopping(self, pace: ReturnTimes) -> Floats:
        """The frames in which the hips lose their speed, along each axis."""
        velocity = self._velocity[self.body.roles["hips"]] * self.move.clip.fps**2
        along = float(length(velocity * FLAT)) / _STOPPING
        if self._stays:
            along = min(along, 1.5 * pace.brake)
        return np.maximum([along, abs(velocity[1]) / GRAVITY, along], pace.brake)

    def _carried_on(self, stopping: Floats, home: Floats) -> Floats:
        """Hips that are going towards their place slow more gently, to come to rest just there."""
        hips = self.body.roles["hips"]
        velocity = self._velocity[hips] * FLAT
        there = 2 * (home - self._now[hips]) @ velocity / max(velocity @ velocity, 1e-12)
        longest = min(2.5 * stopping[0], _LONGEST_STOP_S * self.move.clip.fps)
        return np.maximum(stopping, min(there, longest) * FLAT)

    def _coasting(
        self, side: int, clock: Floats, pace: ReturnTimes, step: Stride | None = None
    ) -> Floats:
        if side == self._kicker:
            return self.move.track(self.cut + coasted(clock, pace.brake))[:, self._balls[side]]
        return self._feet[side].coasting(clock, pace.brake, step)

    @cached_property
    def _stays(self) -> bool:
        """A clip that leaves its root bone still is played on the spot, and so is its feint."""
        return self.move.in_place or stays_rooted(self.body, self.move.at)

    def _shift(self, pace: ReturnTimes, stopping: Floats) -> Floats:
        if self._stays:
            return np.zeros(3)
        hips, ever = self.body.roles["hips"], np.array([np.inf])
        stops = np.concatenate([self._coasting(side, ever, pace) for side in (0, 1)])
        way = self._now[hips] + self._velocity[hips] * stopping / 2 - self.move.guard_at[hips]
        down = [side != self._kicker for side in (0, 1)]
        heading = self._velocity[hips] * FLAT * self.move.clip.fps
        lifted = [foot.is_lifted for foot in self._feet]
        if not pace.gait.follows_up and sum(lifted) == 1 and length(heading) < _CHARGE:
            down = [not each for each in lifted]
        return footwork.best_shift(stops, self.move.guard_at[self._balls], way, heading, down)

    def _steps(self, pace: ReturnTimes, stopping: Floats, home: Floats) -> dict[int, Stride]:
        hips, clock = self.body.roles["hips"], np.arange(stopping.max() + 1)[:, None]
        path = self._now[hips] + self._velocity[hips] * coasted(clock, stopping)
        kick = Stride(pace.brake + pace.hold, pace.limb, True, pace.gait.pick_up)
        kicks = {} if self._kicker is None else {self._kicker: kick}
        ready = pace.hold + pace.brake / 2
        return footwork.in_turn(self._feet, home[self._balls], path, ready, pace.gait, kicks)

    def _weights(self, pace: ReturnTimes, steps: dict[int, Stride], clock: Floats) -> Floats:
        """(frames, nodes): how much of its way home each node has gone."""
        skeleton = self.body.skeleton
        begin = pace.hold + _TRUNK_TURNS * pace.brake
        trunk = smoothstep((clock - begin) / (pace.hold + pace.brake + pace.trunk - begin))
        weights = np.repeat(trunk[:, None], len(skeleton), axis=1)
        if self.move.limb and self.move.limb.is_arm:
            arm = skeleton.subtree(self.body.chain(self.move.limb)[0])
            weights[:, arm] = settling((clock - pace.brake - pace.hold) / pace.limb)[:, None]
        for side, step in steps.items():
            leg = skeleton.subtree(self.body.chain(FEET[side])[0])
            weights[:, leg] = smoothstep(step.progress(clock))[:, None]
            weights[:, skeleton.subtree(self.body.ankles[side])] = step.carried(clock)[:, None]
        return weights

    def _gripping(self, poses: Pose, slowed: Pose, guard: Pose, weights: Floats) -> Pose:
        """A second hand stays on the weapon, and lets go only if the guard has it elsewhere."""
        so_far = self.move.clip.poses[: self.cut + 1]
        if (hand := second_hand(self.body, so_far[-1:]) or second_hand(self.body, so_far)) is None:
            return poses
        done = weights[:, self.body.node(hand.weapon.hand)]
        if hand.closed(guard) < 0.5:
            return hand.kept(slowed, poses, 1 - done)
        holds = hand.holds(slowed)
        holds += done[:, None] * (hand.holds(guard) - holds)
        return hand.put(poses, holds, _turned_towards(hand.turns(slowed), hand.turns(guard), done))

    def _on_feet(
        self,
        poses: Pose,
        slowed: Pose,
        guard: Pose,
        home: Floats,
        pace: ReturnTimes,
        steps: dict[int, Stride],
    ) -> Pose:
        """A planted foot pivots on its ball, and a stepping one turns in the air."""
        body, clock = self.body, np.arange(len(poses), dtype=float)
        world = world_rotations(body.skeleton, concatenate([poses, slowed, guard[None]]))
        now, before = world[: len(poses)], world[len(poses) :]
        turns, balls = {}, []
        for side, ankle in enumerate(body.ankles):
            step, place = steps.get(side), home[self._balls[side]]
            coasting = self._coasting(side, clock, pace, step)
            if step:
                done, path = step.carried(clock), step.path(clock, coasting, place)
            else:
                done = smoothstep((clock - pace.hold) / (clock[-1] - pace.hold))
                path = coasting + done[:, None] * (place - coasting[-1])
            wanted = _turned_towards(before[:-1, ankle], before[-1, ankle], done)
            turns[ankle] = quaternion.multiply(wanted, quaternion.inverse(now[:, ankle]))
            balls.append(path)
        poses = turned(poses, now, turns)
        at = self.move.positions(poses)
        ankles: Floats = np.stack(balls, axis=1) + at[:, body.ankles] - at[:, self._balls]
        if (
            kicker := self._kicker
        ) is not None:  # It swings from the hip, and then seeks its place.
            seeking = settling(steps[kicker].progress(clock))[:, None]
            swung = at[:, body.ankles[kicker]]
            ankles[:, kicker] = swung + seeking * (ankles[:, kicker] - swung)
        sink, ankles = self._within_reach(at, ankles, steps)
        poses = with_shifted(body, poses, body.roles["hips"], -sink[:, None] * UP * body.stature_m)
        return with_ankles_at(body, poses, ankles * body.stature_m)

    def _within_reach(
        self, at: Floats, ankles: Floats, steps: dict[int, Stride]
    ) -> tuple[Floats, Floats]:
        """How far the hips sink for a planted foot, and the ankles with a lifted one drawn in."""
        legs = at[:, [self.body.chain(foot) for foot in FEET]]
        straight = length(np.diff(legs, axis=2)).sum(axis=2)
        reach = np.maximum(length(legs[:, :, 2] - legs[:, :, 0]), _EASY_REACH * straight)
        down = legs[:, :, 0] - ankles
        allowed = np.sqrt(np.maximum(reach**2 - length(down * FLAT) ** 2, 0))
        short = np.clip(down[..., 1] - allowed, 0, 0.3 * straight)
        planted = np.ones_like(short)
        for side, step in steps.items():
            progress = step.progress(np.arange(len(at), dtype=float))
            planted[:, side] = 1 - smoothstep(4 * np.minimum(progress + step.lifted, 1 - progress))
        frames = _SINK_S * self.move.clip.fps
        sink = swell((short * planted).max(axis=1), frames)
        down = down - sink[:, None, None] * UP
        beyond = np.maximum(1 - reach / length(down), 0) * (1 - planted)
        drawn_in = np.column_stack([swell(each, frames / 2) for each in beyond.T])
        return sink, ankles + drawn_in[..., None] * down


def _eased_into(run: Pose, pose: Pose, weights: Floats) -> Pose:
    """`run`, with (frames, nodes) shares of the difference from its last frame to `pose` added."""
    shares = weights[..., None]
    return Pose(
        run.translation + shares * (pose.translation - run.translation[-1]),
        _turned_towards(run.rotation, pose.rotation, weights),
        run.scale + shares * (pose.scale - run.scale[-1]),
    )


def _turned_towards(rotations: Floats, goal: Floats, weights: Floats) -> Floats:
    way = quaternion.to_rotation_vector(
        quaternion.multiply(goal, quaternion.inverse(rotations[-1]))
    )
    return quaternion.multiply(quaternion.from_rotation_vector(weights[..., None] * way), rotations)
