"""The warps that make a contact look as the replay says it ended.

Spacing has already put the target about a limb's length away. Only limbs move here, never a head or
a torso, so the two blows of a trade do not disturb each other.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.spatial import KDTree

from feintlab.animation import quaternion
from feintlab.animation.arrays import Floats, length, smoothstep, unit
from feintlab.animation.body import FLAT, UP
from feintlab.animation.limb import HANDS, Limb
from feintlab.strategy.bouts.replay import Contact
from feintlab.viewer.staging.anatomy.rig import MeasuredLimb, MeasuredRig
from feintlab.viewer.staging.anatomy.surface import Patch
from feintlab.viewer.staging.contacts.seating import SEATED_M, Target
from feintlab.viewer.staging.contacts.targets import landing, near_miss, struck_part
from feintlab.viewer.staging.contacts.warp import PoseRun, Warp, warp_by, warped
from feintlab.viewer.staging.contacts.wielding import gripping
from feintlab.viewer.staging.curves import smoothed, window

BEFORE_TICKS, AFTER_TICKS = 22, 24  # how far from its contact a warp reaches
_PASSING_TICKS = (-7, 9)  # when an evaded limb must be clear
_CLEAR_M = 0.042
_FURTHEST_MISS_M = 0.7  # a swing that is wider than this would whirl the arm to pass close
_TRIES = 4
_NEAR_ENOUGH_M = 0.008
_GLANCE_M = 0.12
_BONE_M = 0.1  # from the skin that is struck to the centre of what a limb slides round
_DETOURS = np.array(
    [
        size * unit(np.array(way, float))
        for size in (0.0, 0.03, 0.06, 0.1, 0.15, 0.21, 0.28, 0.36)
        for way in product((0, -1, 1), (0, 1, -1), (0, -1))
        if any(way) == bool(size)
    ]
)  # aside, up and ahead; the smallest first


def aiming(ages: Floats) -> Floats:
    """How fully a blow is steered, at so many ticks after its contact."""
    return window(ages, -BEFORE_TICKS, -6, 4, AFTER_TICKS)


@dataclass(frozen=True, eq=False)
class Impact:
    point: Floats
    warps: tuple[Warp, ...]


class Encounter:
    """Both fighters around one contact. The limb arrives along `direction`, in the ring."""

    def __init__(
        self,
        contact: Contact,
        limb: MeasuredLimb,
        direction: Floats,
        own: PoseRun,
        victim: MeasuredRig,
        other: PoseRun,
    ) -> None:
        self._contact, self._limb, self._direction = contact, limb, direction
        self._own, self._victim, self._other = own, victim, other
        self._mine, self._theirs = own.matrices(), other.matrices()
        self._now = contact.tick - own.first_tick
        self._ages = np.arange(len(own.poses), dtype=float) - self._now
        self._weights = aiming(self._ages)[:, None]
        hips = [
            w[self._now, r.body.roles["hips"], :3, 3]
            for w, r in ((self._mine, own), (self._theirs, other))
        ]
        self._ahead = unit((hips[1] - hips[0]) * FLAT)

    def landed(self, busy_limb: Limb | None) -> Impact:
        """A hit or a block. A hit finds the guard open, but for a limb that is `busy` striking."""
        offset: Floats = np.zeros(3)
        world = self._mine
        for _ in range(_TRIES):  # the tip turns as its limb swings, so aim again
            tip = self._limb.tip.at(world[self._now])
            stop, met = landing(
                self._contact, tip, self._direction, self._victim, self._theirs[self._now]
            )
            if length(stop - tip.mean(axis=0)) < _NEAR_ENOUGH_M:
                break
            offset = offset + stop - tip.mean(axis=0)
            world = self._moved(self._swung(offset, self._weights))
        is_long = self._limb.prop or self._limb.chain[2] in self._own.body.ankles
        if is_long and self._contact.outcome == "hit":
            offset, world = self._seated(offset, world)
        rebounds = self._limb.prop and self._contact.outcome == "blocked"
        glance = 0 if rebounds else self._glance(world, met)
        warps = [self._warp(self._swung(offset, self._weights) + glance)]
        point = met.at(self._theirs[self._now])[0]
        if self._contact.outcome == "hit":
            warps += self._open_guard(world[self._now], busy_limb)
        return Impact(point, tuple(warps))

    def missed(self, dodge: Floats) -> Impact:
        tip = self._limb.tip.at(self._mine[self._now])
        passing = near_miss(
            self._contact, tip, self._direction, self._victim, self._theirs[self._now], dodge
        )
        offset = (passing - tip.mean(axis=0)) * self._limb.bends
        offset *= _FURTHEST_MISS_M / max(float(length(offset)), _FURTHEST_MISS_M)
        early, late = _PASSING_TICKS
        rows = np.flatnonzero((self._ages >= early) & (self._ages <= late))
        weights = window(self._ages, -BEFORE_TICKS, early + 3, late - 1, AFTER_TICKS)[:, None]
        skin = self._victim.surface.patch()[::2].at(self._theirs[rows])
        reach_m = length(skin - passing)
        tree = KDTree(_timed(skin)[reach_m < reach_m.min() + 0.8], balanced_tree=False)
        detours = _DETOURS @ np.array([np.cross(UP, self._ahead), UP, self._ahead])
        for _ in range(_TRIES):  # a limb may not reach as far round as was asked of it
            world = self._moved(self._swung(offset, weights))
            tips = self._limb.outline.at(world[rows])
            detour = _first_clear(tree, tips, weights[rows, None], detours)
            if not detour.any():
                break
            offset = offset + detour
        return Impact(
            self._limb.centre.at(world[self._now])[0], (self._warp(self._swung(offset, weights)),)
        )

    def _seated(self, offset: Floats, world: Floats) -> tuple[Floats, Floats]:
        """The offset, and the matrices from it, that rest a weapon or a foot on its target."""
        whole, theirs = self._limb.whole[::2], self._theirs[self._now]
        centre = self._limb.centre.at(world[self._now])[0]
        target = Target(struck_part(self._contact, self._victim, theirs, centre).at(theirs))
        error_m = target.errors_m(whole.at(world[self._now]))
        for _ in range(_TRIES):
            if error_m < SEATED_M:
                break
            tries = offset + target.nudges(whole.at(world[self._now]))
            worlds = [self._moved(self._swung(each, self._weights)) for each in tries]
            errors_m = target.errors_m(np.array([whole.at(each[self._now]) for each in worlds]))
            best = int(errors_m.argmin())
            if errors_m[best] >= error_m:
                break
            offset, world, error_m = tries[best], worlds[best], errors_m[best]
        return offset, world

    def _swung(self, offset: Floats, weights: Floats) -> Floats:
        """Offsets that turn and scale the tip's whole path about the limb's root, by as much as
        moves it by `offset` at the contact. Shifting the path instead would blunt its snap."""
        path = self._limb.centre.at(self._mine)[:, 0] - self._mine[:, self._limb.chain[0], :3, 3]
        now = path[self._now]
        swing = quaternion.to_rotation_vector(quaternion.between(now, now + offset))
        scales = 1 + weights * (length(now + offset) / length(now) - 1)
        return (
            scales * quaternion.rotate(quaternion.from_rotation_vector(weights * swing), path)
            - path
        )

    def _warp(self, offsets: Floats) -> Warp:
        return warp_by(self._own, self._limb, offsets, self._contact.tick)

    def _moved(self, offsets: Floats) -> Floats:
        return gripping(self._own, warped(self._own, self._warp(offsets))).matrices()

    def _glance(self, world: Floats, met: Patch) -> Floats:
        """Offsets that draw the limb back where its follow-through would sink into the victim."""
        then = self._theirs[self._now]
        inner = Patch.bound(met.nodes, met.at(then) + _BONE_M * self._direction, then)
        apart = (self._limb.centre.at(world) - inner.at(self._theirs))[:, 0]
        ahead = apart @ self._ahead
        aside = length(apart - ahead[:, None] * self._ahead)
        room = np.maximum(1 - (aside / length(apart[self._now])) ** 2, 0)
        sunk = np.maximum(ahead + length(apart[self._now]) * np.sqrt(room), 0) * smoothstep(
            2 * room
        )
        drawn = _GLANCE_M * np.tanh(sunk / _GLANCE_M) * window(self._ages, -1, 3, 6, 18)
        return (
            -smoothed(drawn, 2)[:, None] * window(self._ages, 0, 4, 99, 100)[:, None] * self._ahead
        )

    def _open_guard(self, world: Floats, busy_limb: Limb | None) -> Iterator[Warp]:
        """A hand in the way of a clean hit drifts aside, or the hit would look blocked."""
        fist = self._limb.centre.at(world)[0]
        line = world[self._limb.chain[1 if self._limb.bends else 0], :3, 3] - fist
        weights = window(self._ages, -14, -2, 4, AFTER_TICKS)[:, None]
        for limb, outwards in zip(HANDS, (-1, 1), strict=True):
            hand = self._victim.limb(limb)
            away = hand.centre.at(self._theirs[self._now])[0] - fist
            away -= np.clip(away @ line / (line @ line), 0, 1.3) * line
            room_m = min(hand.radius_m + self._limb.radius_m, 0.2)
            if hand.prop and hand.prop.kind == "shield":
                room_m += hand.radius_m
            if length(away) < room_m and limb != busy_limb:
                way = unit(away + 0.04 * (outwards * np.cross(UP, self._ahead) - UP))
                offsets = weights * (room_m * way - away)
                yield warp_by(self._other, hand, offsets, self._contact.tick)


def _timed(points: Floats) -> Floats:
    """(..., ticks, points, 3) with a fourth coordinate that keeps the ticks far apart."""
    ticks = np.broadcast_to(np.arange(points.shape[-3])[:, None, None], (*points.shape[:-1], 1))
    return np.concatenate([points, 10.0 * ticks], axis=-1)


def _first_clear(skin: KDTree, tips: Floats, weights: Floats, detours: Floats) -> Floats:
    """The first detour that keeps the tips off the skin, or else the one that touches least."""
    touches = []
    for detour in detours:
        distances, _ = skin.query(_timed(tips + weights * detour), distance_upper_bound=_CLEAR_M)
        touches.append(np.isfinite(distances).sum())
        if not touches[-1]:
            break
    return detours[np.argmin(touches)]
