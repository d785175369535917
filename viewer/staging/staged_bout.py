"""A replay as poses. The bout is planned as a whole, then posed in short stretches on demand."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from animation import quaternion
from animation.arrays import Flags, Floats
from animation.body import SIDES
from animation.feet import with_ankles_at
from animation.kinematics import transform_points, world_matrices
from animation.pose import Pose, concatenate, mix
from strategy.fight.replay import Contact, Replay
from viewer.performer import Performer
from viewer.staging.actor import Actor
from viewer.staging.footwork import plan_footwork
from viewer.staging.repertoire import Repertoire
from viewer.staging.ring import UP, placement, turn
from viewer.staging.spacing import dodge_of, plan_paths
from viewer.staging.targets import strike_and_target, striking_limb
from viewer.staging.warp import WARP_TICKS, Warp, aimed, warped

_STRETCH_TICKS = 32
_STRETCHES_KEPT = 24


@dataclass(frozen=True, eq=False)
class _Impact:
    point: Floats
    warp: Warp


class StagedBout:
    """Everything here is a pure function of the tick, which is held at the replay's two ends."""

    def __init__(self, replay: Replay, performers: tuple[Performer, Performer]) -> None:
        self.replay = replay
        self.performers = performers
        a = Repertoire(performers[0])
        b = a if performers[1] is performers[0] else Repertoire(performers[1])
        self._actors = Actor(replay, 0, a, b), Actor(replay, 1, b, a)
        self._paths = plan_paths(replay, self._actors)
        self._footwork = [
            plan_footwork(actor, path, self._kicks(side))
            for side, (actor, path) in enumerate(zip(self._actors, self._paths, strict=True))
        ]
        self._ticks = self._actors[0].ticks
        self._impacts: dict[tuple[int, int], _Impact] = {}
        self._standing = lru_cache(_STRETCHES_KEPT)(self._stand)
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

    def _kicks(self, side: int) -> Flags:
        actor = self._actors[side]
        kicks = np.zeros((len(actor.ticks), 2), bool)
        for contact in self.replay.contacts:
            if contact.attacker == side:
                foot, end = actor.repertoire.blow(contact.move).limb.split("_")
                if end in ("foot", "knee"):
                    kicks[max(contact.tick - 9, 0) : contact.tick + 10, SIDES.index(foot)] = True
        return kicks

    def _stages(self, side: int, ticks: slice) -> Floats:
        """(ticks, 4, 4), from the fighter's own frame to the ring."""
        path, crouch_m = self._paths[side], self._footwork[side].crouch_m
        return placement(path.positions[ticks] - crouch_m[ticks, None] * UP, path.yaws_rad[ticks])

    def _stand(self, side: int, stretch: int) -> Pose:
        """A stretch with its feet on their marks, before any blow is aimed."""
        ticks = slice(stretch * _STRETCH_TICKS, (stretch + 1) * _STRETCH_TICKS)
        actor, stages = self._actors[side], self._stages(side, ticks)[:, None]
        tracks, footwork = actor.tracks, self._footwork[side]
        ankles = footwork.ankles(
            ticks,
            transform_points(stages, tracks.ankles[ticks]),
            transform_points(stages, tracks.balls[ticks]),
            tracks.sole_heights_m[ticks] - footwork.crouch_m[ticks, None],
        )
        ankles = transform_points(np.linalg.inv(stages), ankles)
        return with_ankles_at(actor.rig.body, actor.poses(self._ticks[ticks]), ankles)

    def _finish(self, side: int, stretch: int) -> Pose:
        span = slice(stretch * _STRETCH_TICKS, (stretch + 1) * _STRETCH_TICKS)
        ticks, body = self._ticks[span].astype(float), self.performers[side].body
        poses, places = self._standing(side, stretch), self._stages(side, span) @ body.to_stage
        for contact in self.replay.contacts:
            near = ticks[0] - WARP_TICKS[-1] < contact.tick < ticks[-1] - WARP_TICKS[0]
            if near and contact.attacker == side:
                poses = warped(body, poses, places, ticks, self._impact(contact).warp)
        return poses

    def _standing_run(self, side: int, first: int, last: int) -> tuple[Pose, Floats]:
        """Poses from `first` to `last`, and the matrices from the file's world to the ring."""
        stretches = range(first // _STRETCH_TICKS, last // _STRETCH_TICKS + 1)
        run = concatenate([self._standing(side, stretch) for stretch in stretches])
        skipped = first % _STRETCH_TICKS
        places = self._stages(side, slice(first, last + 1)) @ self.performers[side].body.to_stage
        return run[skipped : skipped + last + 1 - first], places

    def _impact(self, contact: Contact) -> _Impact:
        key = contact.tick, contact.attacker
        if key not in self._impacts:
            self._impacts[key] = self._aim(contact)
        return self._impacts[key]

    def _aim(self, contact: Contact) -> _Impact:
        sides = contact.attacker, 1 - contact.attacker
        attacker, victim = (self._actors[side] for side in sides)
        worlds = []
        for side in sides:
            poses, places = self._standing_run(side, contact.tick, contact.tick)
            worlds.append(places[0] @ world_matrices(self.performers[side].body.skeleton, poses[0]))
        blow = attacker.repertoire.blow(contact.move)
        limb = striking_limb(attacker.rig, blow.limb)
        facing, faced = (turn(self._paths[side].yaws_rad[contact.tick]) for side in sides)
        direction = quaternion.rotate(facing, blow.direction)
        dodge = quaternion.rotate(faced, dodge_of(self.replay, contact, victim))
        strike, target = strike_and_target(
            contact, limb.tip.at(worlds[0]), direction, victim.rig, worlds[1], dodge
        )
        return _Impact(target, aimed(contact.tick, limb, worlds[0], strike, target))


def stage(replay: Replay, performers: tuple[Performer, Performer]) -> StagedBout:
    """Plan a bout. The performers must have a clip for every move that the replay uses."""
    return StagedBout(replay, performers)
