"""One fighter's performance on the spot: montages in a slot, and the recoil from each blow."""

from dataclasses import dataclass
from itertools import pairwise, zip_longest

import numpy as np

from feintlab.animation import quaternion
from feintlab.animation.arrays import Flags, Floats, Ints, length, unit
from feintlab.animation.body import UP
from feintlab.animation.limb import FEET
from feintlab.animation.motion.montage import Slot
from feintlab.animation.pose import Pose
from feintlab.strategy.bouts.replay import Contact, Replay
from feintlab.viewer.staging.acting.cues import cues, held_guards
from feintlab.viewer.staging.acting.repertoire import MontageRepertoire
from feintlab.viewer.staging.anatomy.rig import MeasuredLimb
from feintlab.viewer.staging.curves import during, smoothed, window
from feintlab.viewer.staging.ring import TICK_S

_RECOIL_TICKS = (8, 26)  # to its fullest, and until it is gone
_RECOIL_RAD = {
    "head": {"head": 0.22, "chest": 0.14},
    "body": {"chest": -0.12},
    "legs": {"hips": -0.08},
    "blocked": {"chest": 0.07},
}
_STRAIGHT_RECOIL = 0.25  # clips already recoil backwards; what they lack is the side
_DODGE_TICKS = 14
_KICK_TICKS = 9
_TAIL_BLEND_S = 0.4
_BATCH_TICKS = 1024


@dataclass(frozen=True, eq=False)
class Tracks:
    """The performance at every tick, in the fighter's own frame: hips above the origin, facing +Z.

    Pairs are (left, right).
    """

    root_steps: Floats  # (ticks, 3), the travel in each tick
    spheres: Floats  # (ticks, spheres, 3), the centres of the rig's spheres
    thighs: Floats  # (ticks, 2, 3)
    ankles: Floats  # (ticks, 2, 3)
    balls: Floats  # (ticks, 2, 3)
    soles: Floats  # (ticks, 2, points, 3)
    leg_lengths_m: Floats  # (ticks, 2)


class Actor:
    """`down` marks the ticks from a knockdown until the fighter is up again, and `kicking` those
    on which each foot is about to land a blow or just has."""

    def __init__(
        self, replay: Replay, side: int, own: MontageRepertoire, other: MontageRepertoire
    ) -> None:
        self.repertoire = own
        self.rig = own.rig
        self.slot = Slot(own.idle.clip, own.idle.root_motion)
        self._clock_s = own.idle_phase_s(side)
        for cue, following in pairwise([*cues(replay, side, own, other), None]):
            assert cue is not None
            self.slot.play(cue.montage, self._clock_s + cue.tick * TICK_S, cue.rate)
            if cue.stop_tick and (following is None or cue.stop_tick < following.tick):
                self.slot.stop(self._clock_s + cue.stop_tick * TICK_S, _TAIL_BLEND_S)

        guard = self.rig.matrices(own.idle.clip.poses[0])
        self._recoils = [
            (contact.tick, *recoil)
            for contact in replay.contacts
            if contact.attacker != side and contact.outcome != "evaded"
            for recoil in self._recoil(contact, other.blow(contact.move).direction, guard)
        ]
        self.ticks = np.arange(max(replay.total_ticks, 3) + 1)
        self.down: Flags = np.zeros(len(self.ticks), bool)
        for fell, rose in zip_longest(self._notified("down"), self._notified("up")):
            self.down[fell:rose] = True
        self.kicking: Flags = np.zeros((len(self.ticks), 2), bool)
        for side_index, foot in enumerate(FEET):
            for tick in self._notified(foot) + self._notified(foot.joint):
                self.kicking[max(tick - _KICK_TICKS, 0) : tick + _KICK_TICKS, side_index] = True
        self._guarding = smoothed(during(held_guards(replay, side), len(self.ticks)), 6)
        self.tracks = self._tracks()

    @property
    def join_ticks(self) -> Floats:
        return (np.array(self.slot.joins_s) - self._clock_s) / TICK_S

    def poses(self, ticks: Ints, nodes: Ints | None = None) -> Pose:
        """At rising ticks; of every node, or of `nodes`, which must include the rig's core."""
        pose = self.slot.poses(self._times_s(ticks), slice(None) if nodes is None else nodes)

        def column(node: int) -> int:
            return node if nodes is None else int(np.searchsorted(nodes, node))

        if (guarding := self._guarding[ticks, None]).any():
            bounce = self.repertoire.bounce(self._times_s(ticks))
            pose.translation[:, column(self.rig.body.roles["hips"])] += guarding * bounce
        fullest, gone = _RECOIL_TICKS
        for tick, node, turn in self._recoils:
            if ticks[0] - gone < tick < ticks[-1]:
                span = slice(*np.searchsorted(ticks, (tick, tick + gone)))
                weight = window(ticks[span] - float(tick), 0, fullest, fullest, gone)
                extra = quaternion.from_rotation_vector(weight[:, None] * turn)
                at = span, column(node)
                pose.rotation[at] = quaternion.multiply(pose.rotation[at], extra)
        for hinge in self.repertoire.hinges:
            rotations = pose.rotation[:, column(hinge.node)]
            rotations[:] = hinge.limited(rotations)
        return pose

    def unblended(self, ticks: Floats) -> Pose:
        return self.slot.unblended(self._times_s(ticks))

    def limb(self, move: str) -> MeasuredLimb:
        return self.rig.limb(self.repertoire.blow(move).limb)

    def dodge(self, contact: Contact) -> Floats:
        """How far the fighter has moved the target of a blow, over the ticks before it arrives."""
        start = max(contact.tick - _DODGE_TICKS, 0)
        sphere = self.rig.solid - 1 if contact.level == "head" else 1
        before, after = self.tracks.spheres[[start, contact.tick], sphere]
        return after - before + self.tracks.root_steps[start + 1 : contact.tick + 1].sum(axis=0)

    def _notified(self, name: str) -> list[int]:
        return [round((time_s - self._clock_s) / TICK_S) for time_s in self.slot.notifies(name)]

    def _times_s(self, ticks: Ints | Floats) -> Floats:
        return self._clock_s + ticks * TICK_S

    def _recoil(
        self, contact: Contact, arriving: Floats, guard: Floats
    ) -> list[tuple[int, Floats]]:
        """Rotation vectors, each in its node's frame, that carry the body along with the blow."""
        push = arriving * (-1, 0, -_STRAIGHT_RECOIL)
        axis = np.cross(UP, push) + push[0] * UP
        angles = _RECOIL_RAD[contact.level if contact.outcome == "hit" else "blocked"]
        nodes = [self.rig.body.roles[role] for role in angles]
        return [
            (node, angle * (axis @ unit(guard[node, :3, :3].T).T))
            for node, angle in zip(nodes, angles.values(), strict=True)
        ]

    def _tracks(self) -> Tracks:
        rig = self.rig
        legs = np.searchsorted(rig.core, [rig.body.chain(foot) for foot in FEET])
        batches = []
        for first in range(0, len(self.ticks), _BATCH_TICKS):
            ticks = self.ticks[first : first + _BATCH_TICKS]
            world = rig.core_matrices(self.poses(ticks, rig.core))
            joints = world[..., :3, 3][:, legs]
            soles = [rig.on_core(sole).at(world) for sole in rig.soles]
            batches.append(
                (
                    self.slot.root_velocities(self._times_s(ticks - 0.5)) * TICK_S,
                    rig.on_core(rig.spheres).at(world),
                    joints[:, :, 0],
                    joints[:, :, 2],
                    rig.on_core(rig.balls).at(world),
                    np.stack(soles, axis=1),
                    length(np.diff(joints, axis=2)).sum(axis=2),
                )
            )
        return Tracks(*map(np.concatenate, zip(*batches, strict=True)))
