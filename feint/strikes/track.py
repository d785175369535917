"""A clip as the paths of a few body parts, free of the rig's names, units and axes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.ndimage import gaussian_filter1d

from feintlab.animation import quaternion
from feintlab.animation.arrays import Floats, dot, length, unit
from feintlab.animation.body import AHEAD, FLAT, Body
from feintlab.animation.clip import Clip
from feintlab.animation.kinematics import world_matrices, world_rotations
from feintlab.animation.limb import EXTREMITIES, HANDS, SIDES, Limb
from feintlab.animation.motion.t_pose import level_head

_LANDMARKS = ("hips", "head", *EXTREMITIES)
_PELVIS_REACH = 0.15
_FACING_SMOOTHING_S = 0.6
_NOISE_SMOOTHING_S = 0.012


@dataclass(frozen=True, eq=False)
class Track:
    """Lengths are in body heights and times in seconds; y is up from the floor."""

    body: Body
    clip: Clip

    def __getitem__(self, role: str) -> Floats:
        """(frames, 3). `hips` is the pelvis, also where legs and spine hang from a root node."""
        if role == "hips":
            return self._pelvis
        return self.positions[:, self.body.roles[role]]

    def tip(self, limb: Limb) -> Floats:
        """(frames, 3): the joint with which the limb strikes."""
        return self.positions[:, self.body.node(limb)]

    def blade(self, limb: Limb) -> Floats:
        """(frames, 3): the tip of the limb's weapon, or of the limb if it has none."""
        return self._prop_paths.get(limb, self.tip(limb))

    def is_armed(self, limb: Limb) -> bool:
        return self.body.held(limb) is not None

    def span(self, limb: Limb) -> Floats:
        """(frames,): from root to end of the whole arm or leg, as a share of its length."""
        return self._shapes[limb][0]

    def rise(self, limb: Limb) -> Floats:
        """(frames,): -1 where the limb hangs straight down, 0 where it is level, 1 straight up."""
        return self._shapes[limb][1]

    def speed(self, node: int) -> Floats:
        """(frames,): through the world."""
        return self._speeds[:, node]

    def own_speed(self, limb: Limb) -> Floats:
        """(frames,): of the limb's tip against the hips."""
        return self._own_speeds[limb]

    def turning(self, arm: Limb) -> Floats:
        """(frames,): the radians through which the hand has turned since the frame before."""
        return self._turning[arm.side]

    def from_hips(self, role: str, frames: slice) -> Floats:
        return self[role][frames] - self["hips"][frames]

    def frames(self, seconds: float) -> int:
        return max(round(seconds * self.clip.fps), 1)

    def around(self, frame: int, before_s: float, after_s: float = 0.0) -> slice:
        fps = self.clip.fps
        return slice(max(frame - round(before_s * fps), 0), frame + round(after_s * fps) + 1)

    def velocity(self, paths: Floats) -> Floats:
        """Of (frames, ..., 3) paths, on arriving at each frame. Frame 0 copies frame 1."""
        steps = np.diff(smoothed(paths, _NOISE_SMOOTHING_S * self.clip.fps), axis=0)
        return np.concatenate([steps[:1], steps]) * self.clip.fps

    @cached_property
    def leg_length(self) -> float:
        leg = self.positions[0, list(self.body.chain(Limb.LEFT_FOOT))]
        return float(length(np.diff(leg, axis=0)).sum())

    @cached_property
    def positions(self) -> Floats:
        """(frames, nodes, 3)."""
        return self.body.stage_positions(self.clip.poses) / self.body.stature_m

    @cached_property
    def _shapes(self) -> dict[Limb, tuple[Floats, Floats]]:
        shapes = {}
        for limb in EXTREMITIES:
            bones = np.diff(self.positions[:, list(self.body.chain(limb))], axis=1)
            whole = bones.sum(axis=1) / np.maximum(length(bones).sum(axis=1), 1e-9)[:, None]
            shapes[limb] = length(whole), whole[:, 1]
            shapes[limb.joint] = length(whole), unit(bones[:, 0])[:, 1]
        return shapes

    @cached_property
    def _speeds(self) -> Floats:
        return length(self.velocity(self.positions))

    @cached_property
    def _own_speeds(self) -> dict[Limb, Floats]:
        return {limb: length(self.velocity(self.tip(limb) - self["hips"])) for limb in Limb}

    @cached_property
    def rotations(self) -> Floats:
        """(frames, nodes, 4), in the file's own axes."""
        return world_rotations(self.body.skeleton, self.clip.poses)

    @cached_property
    def _turning(self) -> dict[str, Floats]:
        hands = self.rotations[:, [self.body.node(hand) for hand in HANDS]]
        angles = 2 * np.arccos(np.abs(dot(hands[:-1], hands[1:])).clip(max=1))
        return dict(zip(SIDES, np.pad(angles, ((1, 0), (0, 0))).T, strict=True))

    @cached_property
    def _prop_paths(self) -> dict[Limb, Floats]:
        body, weapons = self.body, [prop for prop in self.body.props if prop.kind == "weapon"]
        if not weapons:
            return {}
        world = body.to_stage @ world_matrices(body.skeleton, self.clip.poses)
        return {each.hand: each.at(world, each.tip) / body.stature_m for each in weapons}

    @cached_property
    def _pelvis(self) -> Floats:
        hips = self.positions[:, self.body.roles["hips"]]
        between_thighs = self.body.midway(self.positions, "thigh")
        return hips if length(hips - between_thighs).max() < _PELVIS_REACH else between_thighs

    @cached_property
    def landmarks(self) -> Floats:
        """(frames, 6, 3): hips, head, hands and feet."""
        return np.stack([self[role] for role in _LANDMARKS], axis=1)

    @cached_property
    def own_speeds(self) -> Floats:
        """(frames, 6): of each landmark against the hips."""
        return length(self.velocity(self.landmarks - self["hips"][:, None]))

    @cached_property
    def facing(self) -> Floats:
        """(frames, 3): the level direction in which the head has been looking, give or take 0.6 s.

        Fighters stand side-on and twist as they strike, but they watch their opponent.
        """
        body, head = self.body, self.body.roles["head"]
        ahead = quaternion.rotate(quaternion.inverse(body.stage_rotation), AHEAD)
        gaze = quaternion.rotate(
            self.rotations[:, head],
            quaternion.rotate(quaternion.inverse(level_head(body)), ahead),
        )
        level = quaternion.rotate(body.stage_rotation, gaze) * FLAT
        return unit(smoothed(level, _FACING_SMOOTHING_S * self.clip.fps))


def smoothed(series: Floats, sigma_frames: float) -> Floats:
    """A Gaussian average along axis 0, with the end values held."""
    radius = int(2.5 * sigma_frames)
    if not radius:
        return series
    return gaussian_filter1d(series, sigma_frames, axis=0, mode="nearest", radius=radius)
