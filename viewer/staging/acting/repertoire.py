"""A performer's clips as montages, each fitted to the ticks that the replay gives it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial

import numpy as np

from feintlab.animation.arrays import Floats, length, unit
from feintlab.animation.body import AHEAD
from feintlab.animation.clip import Clip
from feintlab.animation.limb import Limb
from feintlab.animation.motion.montage import Montage, Notify, Section
from feintlab.strategy.fight.moves import Attack, Feint
from feintlab.viewer.performer import Performer, PoseClip, StrikeClip
from feintlab.viewer.scene.costume import empty_handed
from feintlab.viewer.staging.acting import takes
from feintlab.viewer.staging.acting.takes import RingTake
from feintlab.viewer.staging.anatomy.hinges import hinges
from feintlab.viewer.staging.anatomy.rig import MeasuredRig
from feintlab.viewer.staging.ring import TICK_S

_REACH_RATE = 1.1  # a defence or reaction that would need more skips its beginning instead
_FASTEST_RATE = 1.4
_FASTEST_STEP_RATE = 2.0
_BLEND_S = 0.25  # into a strike. A longer one would halve what a short feint shows.
_NEAR_GUARD_M = 0.25  # the furthest that a joint can go in that blend without a jolt
_RUN_UP = 0.6  # the share of a blend in over which the clip gets up to speed
_SNAP_S = 0.07
_LOWER_TICKS = 18
_STEP_TAIL_TICKS = 4


@dataclass(frozen=True, eq=False)
class Blow:
    """How an attack arrives. `direction` is the limb's, in the attacker's own frame."""

    limb: Limb
    direction: Floats
    is_throw: bool


class MontageRepertoire:
    """Clips are prepared on first use. Get one from `repertoire_of`."""

    def __init__(self, performer: Performer) -> None:
        self.performer = performer
        self.rig = MeasuredRig(performer.body, empty_handed(performer.body, performer.meshes))
        self.idle = takes.idle_take(self.rig, performer.idle)
        kinds = performer.strikes, performer.defences, performer.extras
        clips = [source.clip for kind in kinds for source in kind.values()]
        self.hinges = hinges(self.rig, [performer.idle, *clips])
        self._takes: dict[object, RingTake] = {}
        self._blows: dict[str, Blow] = {}

    def idle_phase_s(self, side: int) -> float:
        """Out of step, or two fighters with one idle would bounce like mirror images."""
        return 0.37 * side * self.idle.clip.duration_s

    def strike(
        self,
        move: Attack | Feint,
        late_ticks: int = 0,
        skipped_ticks: int = 0,
        blocked: bool = False,
    ) -> Montage:
        """An attack or a feint. An attack that met nothing comes back `late_ticks` more slowly.

        It starts at age `skipped_ticks`. An attack has a notify at its contact, named for its limb.
        A weapon that is `blocked` rebounds.
        """
        strike = self.performer.strikes[move.name]
        contact_tick = _contact_tick(strike)
        knots = np.union1d(np.round(strike.ticks, 6), [round(contact_tick, 6), skipped_ticks])
        knots = knots[knots >= min(skipped_ticks, knots[-2])]
        startup_s = (contact_tick - knots[0]) * TICK_S
        ends_s = np.interp(knots[1:], strike.ticks, strike.times_s)
        after = knots[:-1] >= contact_tick - 1e-5
        slowed = 1 + late_ticks / max(knots[-1] - contact_tick, 1)
        durations_s = np.diff(knots) * np.where(after, slowed, 1) * TICK_S
        names = np.where(after, "recovery", "startup").tolist()
        blend_s, run_up_s = self._way_in_s(move.attack if isinstance(move, Feint) else move.name)
        take = self._feint_take(move) if isinstance(move, Feint) else self._attack_take(move.name)
        if blocked and self.rig.limb(strike.limb).prop:
            rebound = partial(takes.rebounding_take, self.rig, take, strike.contact_s or 0.0)
            take = self._prepared((move.name, "blocked"), rebound)
        return Montage(
            take.clip,
            tuple(map(Section, names, ends_s.tolist(), durations_s.tolist())),
            (Notify(strike.limb, "startup", startup_s),) if strike.contact_s else (),
            start_s=float(np.interp(knots[0], strike.ticks, strike.times_s)),
            blend_in_s=min(_BLEND_S, startup_s) if skipped_ticks else blend_s,
            root_motion=take.root_motion,
            run_up_s=0.0 if skipped_ticks else run_up_s,
        )

    def blow(self, move: str) -> Blow:
        if move not in self._blows:
            strike = self.performer.strikes[move]
            times_s = (strike.contact_s or 0.0) - np.array([_SNAP_S, 0])
            poses = self._attack_take(move).clip.at(times_s)
            before, after = self.rig.body.stage_positions(poses)[:, strike.node]
            if (limb := self.rig.limb(strike.limb)).prop:
                before, after = limb.centre.at(self.rig.matrices(poses))[:, 0]
            arriving = unit(after - before)
            arriving[2] = max(arriving[2], 0)
            self._blows[move] = Blow(strike.limb, unit(arriving + 0.6 * AHEAD), strike.is_throw)
        return self._blows[move]

    def pose(
        self, source: PoseClip, reach_ticks: int, hold_ticks: int, back_ticks: int, late_ticks: int
    ) -> Montage:
        """A defence or a reaction that reaches its peak, stays there and comes back.

        Its blend in ends `late_ticks` after the peak.
        """
        take = self._take(source.clip)
        reach_s, hold_s, back_s = (
            max(t, 1) * TICK_S for t in (reach_ticks, hold_ticks, back_ticks)
        )
        held_s = min(source.peak_s + 0.25 * hold_s, source.clip.duration_s)
        end_s = min(held_s + _FASTEST_RATE * back_s, source.clip.duration_s)
        return Montage(
            take.clip,
            (
                Section("reach", source.peak_s, reach_s),
                Section("hold", held_s, hold_s),
                Section("return", end_s, back_s),
            ),
            start_s=max(source.peak_s - _REACH_RATE * reach_s, 0),
            blend_in_s=reach_s + late_ticks * TICK_S,
            blend_out_s=0.4,
            root_motion=take.root_motion,
            run_up_s=_RUN_UP * reach_s,
        )

    def guard(self, source: PoseClip, reach_ticks: int, hold_ticks: int) -> Montage:
        """A held guard. However long it stays up, its clip gets no further than its peak."""
        montage = self.pose(source, reach_ticks, 1, _LOWER_TICKS, 4)
        reach, hold, back = montage.sections
        hold = replace(hold, duration_s=max(hold_ticks, 1) * TICK_S)
        return replace(montage, sections=(reach, hold), blend_out_s=back.duration_s)

    def bounce(self, times_s: Floats) -> Floats:
        """(times, 3): the idle's movement of the hips, which keeps a held guard alive."""
        clip = self.idle.clip
        hips = clip.poses.translation[:, self.rig.body.roles["hips"]]
        frames = times_s * clip.fps % max(len(clip) - 1, 1)
        return np.transpose([np.interp(frames, range(len(clip)), a - a.mean()) for a in hips.T])

    def step(self, ahead: bool, ticks: int) -> Montage | None:
        """The fighter's own step, unless it has none that is quick enough."""
        source = self.performer.extras.get("step_in" if ahead else "step_back")
        if source is None:
            return None
        take, stepping_s = self._take(source.clip), (ticks + _STEP_TAIL_TICKS) * TICK_S
        gone_m = np.abs(take.root_motion[:, 2])
        arrived_s = np.argmax(gone_m >= 0.97 * gone_m.max()) / take.clip.fps
        if not 0 < arrived_s <= _FASTEST_STEP_RATE * stepping_s:
            return None
        end_s = take.clip.duration_s
        rest = Section("settle", end_s, end_s - arrived_s + TICK_S)
        sections = Section("step", arrived_s, stepping_s), rest
        return Montage(take.clip, sections, blend_in_s=0.25, root_motion=take.root_motion)

    def gesture(self, name: str, holds: bool = False) -> Montage:
        """One of the extras, at its own pace."""
        take = self._take(self.performer.extras[name].clip)
        whole = Section("whole", take.clip.duration_s, max(take.clip.duration_s, TICK_S))
        return Montage(
            take.clip,
            (whole,),
            blend_in_s=0.4,
            blend_out_s=None if holds else 0.4,
            root_motion=take.root_motion,
        )

    def fall(self, ticks: int, knockout: bool) -> Montage:
        """It reaches the canvas within `ticks`, and stays there."""
        extras = self.performer.extras
        source = extras.get("knockout", extras["knockdown"]) if knockout else extras["knockdown"]
        take = self._fall_take(source.clip)
        start_s, landed_s = self._fall_times_s(take)
        falling_s = float(np.clip(landed_s - start_s, TICK_S, max(ticks, 1) * TICK_S))
        end_s = take.clip.duration_s
        return Montage(
            take.clip,
            (
                Section("fall", landed_s, falling_s),
                Section("lie", end_s, end_s - landed_s + TICK_S),
            ),
            (Notify("down", "fall"),),
            start_s=max(landed_s - _FASTEST_RATE * falling_s, start_s),
            blend_in_s=0.35,
            blend_out_s=None,
            root_motion=take.root_motion,
        )

    def rise(self) -> Montage:
        take = self._rise_take
        rising_s = max(take.clip.duration_s, TICK_S)
        return Montage(
            take.clip,
            (Section("rise", rising_s, rising_s),),
            (Notify("up", "rise", 0.99 * rising_s),),
            blend_in_s=0.35,
            root_motion=take.root_motion,
        )

    @cached_property
    def _rise_take(self) -> RingTake:
        extras = self.performer.extras
        lying = self._fall_take(extras["knockdown"].clip).clip.poses[-1]
        if "get_up" in extras:
            return takes.rising_take(self.rig, extras["get_up"].clip, lying)
        return takes.improvised_rise(self.rig, lying, self.idle.clip.poses[0])

    def _way_in_s(self, attack: str) -> tuple[float, float]:
        """The blend into an attack or its feint, and the run-up. Both are longer for a wind-up that
        was cut short, and so starts far from the guard."""
        body, wind_up_s = self.rig.body, _contact_tick(self.performer.strikes[attack]) * TICK_S
        first, guard = (
            body.stage_positions(take.clip.poses[0])[list(body.roles.values())]
            for take in (self._attack_take(attack), self.idle)
        )
        needed_s = _BLEND_S * float(np.sqrt(length(first - guard).max() / _NEAR_GUARD_M))
        blend_s = max(min(needed_s, wind_up_s), _BLEND_S)
        return blend_s, _RUN_UP * min(blend_s, wind_up_s)

    def _prepared(self, source: object, prepare: Callable[[], RingTake]) -> RingTake:
        if source not in self._takes:
            self._takes[source] = takes.cleared_take(self.rig, prepare())
        return self._takes[source]

    def _attack_take(self, move: str) -> RingTake:
        own = self.performer.strikes[move]
        return self._prepared(
            move, lambda: takes.strike_take(self.rig, own, own, own.contact_s or 0)
        )

    def _feint_take(self, move: Feint) -> RingTake:
        own, attack = self.performer.strikes[move.name], self.performer.strikes[move.attack]
        reveal_s = float(np.interp(move.reveal_tick, own.ticks, own.times_s))
        if move.name not in self._takes:
            take = self._prepared(
                move.name, partial(takes.strike_take, self.rig, own, attack, reveal_s)
            )
            if self.rig.body.weapons:
                whole = self._attack_take(move.attack)
                self._takes[move.name] = takes.disguised_take(take, whole, reveal_s)
        return self._takes[move.name]

    def _take(self, clip: Clip) -> RingTake:
        return self._prepared(clip, lambda: takes.standing_take(self.rig, clip))

    def _fall_take(self, clip: Clip) -> RingTake:
        return self._prepared((clip, "fall"), lambda: takes.falling_take(self.rig, clip))

    def _fall_times_s(self, take: RingTake) -> tuple[float, float]:
        """When the head starts to move, and when it has come down."""
        head = self.rig.body.stage_positions(take.clip.poses)[:, self.rig.body.roles["head"]]
        start = int(np.argmax(np.abs(head - head[0]).max(axis=1) > 0.02)) - 1
        landed = int(np.argmax(head[:, 1] <= head[:, 1].min() + 0.08))
        return max(min(start, landed), 0) / take.clip.fps, landed / take.clip.fps


@lru_cache(4)
def repertoire_of(performer: Performer) -> MontageRepertoire:
    """Kept, so that staging another bout, or more of this one, prepares nothing twice."""
    return MontageRepertoire(performer)


def _contact_tick(strike: StrikeClip) -> float:
    """For a feint, its end."""
    if strike.contact_s is None:
        return strike.ticks[-1]
    return float(np.interp(strike.contact_s, strike.times_s, strike.ticks))
