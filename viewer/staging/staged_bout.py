"""A replay as poses. The bout is planned as a whole, then posed in short stretches on demand."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from feintlab.animation import quaternion
from feintlab.animation.arrays import Floats, length, smoothstep
from feintlab.animation.body import UP
from feintlab.animation.kinematics import transform_points, world_matrices
from feintlab.animation.motion.feet import with_ankles_at
from feintlab.animation.pose import Pose, concatenate, mix
from feintlab.strategy.bouts.replay import Contact, Replay
from feintlab.viewer.performer import Performer
from feintlab.viewer.staging.acting.actor import Actor
from feintlab.viewer.staging.acting.repertoire import repertoire_of
from feintlab.viewer.staging.contacts.aim import AFTER_TICKS, BEFORE_TICKS, Encounter, Impact
from feintlab.viewer.staging.contacts.faces import MARGIN_TICKS, off_the_face
from feintlab.viewer.staging.contacts.warp import PoseRun, warped
from feintlab.viewer.staging.contacts.wielding import Clash, cleared, gripping, held_through_joins
from feintlab.viewer.staging.ground.following import follow_paths
from feintlab.viewer.staging.ground.footwork import plan_footwork
from feintlab.viewer.staging.ground.spacing import plan_paths
from feintlab.viewer.staging.ring import placement, turn

_STRETCH_TICKS = 32
_STRETCHES_KEPT = 24
_FORESIGHT_TICKS, _HANDOVER_TICKS = 12, 6  # of weapons, round each stretch


class StagedBout:
    """Everything here is a pure function of the tick, which is held at the replay's two ends."""

    def __init__(self, replay: Replay, performers: tuple[Performer, Performer]) -> None:
        self.replay = replay
        self.performers = performers
        a, b = map(repertoire_of, performers)
        self._actors = Actor(replay, 0, a, b), Actor(replay, 1, b, a)
        self._paths = (follow_paths if replay.rules.distance else plan_paths)(replay, self._actors)
        self._footwork = list(map(plan_footwork, self._actors, self._paths))
        self._ticks = self._actors[0].ticks
        self._impacts: dict[tuple[int, int], Impact] = {}
        self._standing = lru_cache(_STRETCHES_KEPT)(self._stand)
        self._wielded = lru_cache(_STRETCHES_KEPT)(self._wield)
        self._finished = lru_cache(_STRETCHES_KEPT)(self._finish)

    def world_matrices(self, tick: float) -> tuple[Floats, Floats]:
        """Each fighter's (nodes, 4, 4) matrices in ring space."""
        a, b = (
            self.placement(side, tick)
            @ world_matrices(performer.body.skeleton, self.pose(side, tick))
            for side, performer in enumerate(self.performers)
        )
        return a, b

    def pose(self, side: int, tick: float) -> Pose:
        """The local pose on the performer's own skeleton. It plays in place, under `placement`."""
        before, after, share = self._between(tick)
        first, second = (
            self._finished(side, t // _STRETCH_TICKS)[t % _STRETCH_TICKS] for t in (before, after)
        )
        return mix(first, second, share) if share else first.copy()

    def placement(self, side: int, tick: float) -> Floats:
        """The 4x4 similarity from the world of the performer's file to the ring."""
        before, after, share = self._between(tick)
        path, ends, shares = self._paths[side], [before, after], np.array([1 - share, share])
        position = shares @ (path.positions[ends] - self._footwork[side].crouch_m[ends, None] * UP)
        return (
            placement(position, shares @ path.yaws_rad[ends]) @ self._actors[side].rig.body.to_stage
        )

    def impact_point(self, contact: Contact) -> Floats:
        """Where a contact of the replay lands, or for an evaded one where the limb passes."""
        return self._impact(contact).point.copy()

    def join_ticks(self, side: int) -> Floats:
        """When one of the fighter's clips gives way to another."""
        return self._actors[side].join_ticks

    def _between(self, tick: float) -> tuple[int, int, float]:
        held = min(max(float(tick), 0.0), float(self.replay.total_ticks))
        return int(held), int(np.ceil(held)), held % 1

    def _stages(self, side: int, ticks: slice) -> Floats:
        """(ticks, 4, 4), from the fighter's own frame to the ring."""
        path, crouch_m = self._paths[side], self._footwork[side].crouch_m
        return placement(path.positions[ticks] - crouch_m[ticks, None] * UP, path.yaws_rad[ticks])

    def _stand(self, side: int, stretch: int) -> Pose:
        """A stretch with its feet on their marks, before any blow is aimed."""
        ticks = slice(stretch * _STRETCH_TICKS, (stretch + 1) * _STRETCH_TICKS)
        actor, stages = self._actors[side], self._stages(side, ticks)[:, None]
        ankles = transform_points(np.linalg.inv(stages), self._footwork[side].ankles[ticks])
        poses = held_through_joins(actor, self._ticks[ticks], actor.poses(self._ticks[ticks]))
        return with_ankles_at(actor.rig.body, poses, ankles)

    def _finish(self, side: int, stretch: int) -> Pose:
        first = stretch * _STRETCH_TICKS
        if not self.performers[side].body.weapons:
            return self._unarmed(side, first, first + _STRETCH_TICKS - 1)
        run = self._wielded(side, stretch)
        poses = run.poses[first - run.first_tick :][:_STRETCH_TICKS]
        if stretch == 0:
            return poses
        # The stretch before was planned on past its end, perhaps by another way round.
        earlier = self._wielded(side, stretch - 1)
        overlap = earlier.poses[first - earlier.first_tick :][:_HANDOVER_TICKS]
        count = len(overlap)
        taken = mix(overlap, poses[:count], smoothstep((np.arange(count) + 1) / _HANDOVER_TICKS))
        handover = replace(earlier, poses=overlap)
        return concatenate(
            [gripping(handover, replace(handover, poses=taken)).poses, poses[count:]]
        )

    def _unarmed(self, side: int, first: int, last: int) -> Pose:
        wider = first - MARGIN_TICKS, last + MARGIN_TICKS
        run, other = self._aimed_run(side, *wider), self._standing_run(1 - side, *wider)
        blows = [
            (c.tick, self._actors[side].repertoire.blow(c.move).limb)
            for c in self.replay.contacts
            if c.attacker == side and wider[0] <= c.tick <= wider[1]
        ]
        rigs = [self._actors[s].rig for s in (side, 1 - side)]
        poses = off_the_face(run, (run.matrices(), other.matrices()), rigs, blows).poses
        return poses[first - run.first_tick :][:_STRETCH_TICKS]

    def _wield(self, side: int, stretch: int) -> PoseRun:
        """A stretch and its surroundings, with the weapons clear. Side 1 avoids side 0's route."""
        first = stretch * _STRETCH_TICKS - _FORESIGHT_TICKS
        last = first + _STRETCH_TICKS + _HANDOVER_TICKS + 2 * _FORESIGHT_TICKS
        own = gripping(self._standing_run(side, first, last), self._aimed_run(side, first, last))
        other = self._wielded(0, stretch) if side else self._aimed_run(1, first, last)
        contacts = (c for c in self.replay.contacts if max(first, 0) <= c.tick <= last)
        clashes = [clash for c in contacts if (clash := self._clash(c, own))]
        return cleared(own, other, [self._actors[s].rig for s in (side, 1 - side)], clashes)

    def _clash(self, contact: Contact, run: PoseRun) -> Clash | None:
        """The part that the fighter of this run has in a contact, if their hands have one."""
        point = self._impact(contact).point
        if contact.attacker == run.side and contact.outcome != "evaded":
            limb = self._actors[run.side].repertoire.blow(contact.move).limb
            return Clash(contact.tick, limb, point)
        if contact.outcome != "blocked" or contact.level == "legs":
            return None
        world, rig = run.matrices()[contact.tick - run.first_tick], self._actors[run.side].rig
        hand = min(
            (prop.hand for prop in run.body.props),
            key=lambda hand: length(rig.limb(hand).whole.at(world) - point).min(),
        )
        return Clash(contact.tick, hand, point)

    def _aimed_run(self, side: int, first: int, last: int) -> PoseRun:
        run = self._standing_run(side, first, last)
        for contact in self.replay.contacts:
            near = first - AFTER_TICKS < contact.tick <= last + BEFORE_TICKS
            for warp in self._impact(contact).warps if near else ():
                run = warped(run, warp) if warp.side == side else run
        return run

    def _standing_run(self, side: int, first: int, last: int) -> PoseRun:
        """Both ends are included, as far as the bout goes."""
        first, last, body = (
            max(first, 0),
            min(last, len(self._ticks) - 1),
            self.performers[side].body,
        )
        stretches = range(first // _STRETCH_TICKS, last // _STRETCH_TICKS + 1)
        poses = concatenate([self._standing(side, stretch) for stretch in stretches])
        skipped = first % _STRETCH_TICKS
        places = self._stages(side, slice(first, last + 1)) @ body.to_stage
        return PoseRun(side, body, first, poses[skipped : skipped + len(places)], places)

    def _impact(self, contact: Contact) -> Impact:
        key = contact.tick, contact.attacker
        if key not in self._impacts:
            self._impacts[key] = self._aim(contact)
        return self._impacts[key]

    def _aim(self, contact: Contact) -> Impact:
        tick, sides = contact.tick, (contact.attacker, 1 - contact.attacker)
        attacker, victim = (self._actors[side] for side in sides)
        own, other = (self._standing_run(s, tick - BEFORE_TICKS, tick + AFTER_TICKS) for s in sides)
        facing, faced = (turn(self._paths[side].yaws_rad[tick]) for side in sides)
        blow = attacker.repertoire.blow(contact.move)
        direction = quaternion.rotate(facing, blow.direction)
        encounter = Encounter(
            contact, attacker.limb(contact.move), direction, own, victim.rig, other
        )
        if contact.outcome == "evaded":
            return encounter.missed(quaternion.rotate(faced, victim.dodge(contact)))
        answers = [
            victim.repertoire.blow(answer.move).limb
            for answer in self.replay.contacts
            if answer.attacker != contact.attacker and abs(answer.tick - tick) < AFTER_TICKS
        ]
        return encounter.landed(answers[0] if answers else None)


def stage(replay: Replay, performers: tuple[Performer, Performer]) -> StagedBout:
    """Plan a bout. The performers must have a clip for every move that the replay uses."""
    return StagedBout(replay, performers)
