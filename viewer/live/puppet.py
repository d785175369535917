"""One fighter of a live fight: told what happens as it happens, and posed for the present tick."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from feintlab.animation import quaternion
from feintlab.animation.arrays import Floats, smoothstep
from feintlab.animation.motion.feet import with_ankles_at
from feintlab.animation.motion.montage import Slot
from feintlab.animation.pose import Pose
from feintlab.strategy.fight.moves import Attack, Defence, Feint
from feintlab.strategy.fight.state import NEVER
from feintlab.viewer.live.clearing import Clearing
from feintlab.viewer.live.feet import Feet
from feintlab.viewer.live.rehearsal import Aim
from feintlab.viewer.staging.acting.cues import RAISE_TICKS, Cue, defence_cue
from feintlab.viewer.staging.acting.repertoire import MontageRepertoire
from feintlab.viewer.staging.contacts.aim import aiming
from feintlab.viewer.staging.contacts.warp import PoseRun, Warp, warped
from feintlab.viewer.staging.ring import TICK_S, placement

_EVASION_RATE = 1.7
_RELEASE_TICKS, _RELEASE_S = 5, 0.3
_ANTICIPATION_RATE = 0.6
_AIM_BLEND_TICKS, _FADE_TICKS = 8, 14
_LIFTED_M = (0.05, 0.15)  # A foot that its clip lifts this far is no longer held to the canvas.


@dataclass(eq=False)
class ShownStrike:
    """An attack or a feint, shown from `start_tick` until it is given up on `cut_tick`."""

    aim: Aim
    start_tick: int
    arrival_tick: int
    cut_tick: int

    def weight(self, tick: int) -> float:
        near = aiming(np.array(tick - self.arrival_tick))
        begun, cut = (
            smoothstep((tick - t) / _AIM_BLEND_TICKS) for t in (self.start_tick, self.cut_tick)
        )
        return float(near * begun * (1 - cut))


class Puppet:
    """It faces along the ring's x axis, from the left for side 0. `tick` is its own clock."""

    def __init__(
        self, own: MontageRepertoire, aims: Mapping[str, Aim], side: int, gap_m: float
    ) -> None:
        self.repertoire, self._aims, self._side = own, aims, side
        self.frame = placement(np.array([gap_m * (side - 0.5), 0, 0]), np.pi * (0.5 - side))
        self.tick = 0
        self.held: Defence | None = None
        self.clearing = Clearing(own.rig)
        self._guarding = 0.0
        self._strikes: list[ShownStrike] = []
        self._slot, self._feet = Slot(own.idle.clip, own.idle.root_motion), Feet()
        self._phase_s = own.idle_phase_s(side)
        self._cues: list[Cue] = []
        self._correction: Warp | None = None
        self._peak_tick, self._stop_tick = 0, NEVER
        self._ankles = own.rig.body.ankles
        self._ankle_heights_m = own.rig.body.stage_positions(own.idle.clip.poses[0])[
            self._ankles, 1
        ]

    @property
    def position(self) -> Floats:
        return self.frame[:3, 3]

    @property
    def strike_ahead(self) -> ShownStrike | None:
        """The strike that seems to be on its way."""
        last = self._strikes[-1] if self._strikes else None
        return last if last and self.tick < min(last.arrival_tick, last.cut_tick) else None

    def throw(self, move: Attack | Feint, age: int, is_takeover: bool) -> None:
        """Start at `age`. A feint that takes its attack over goes on from the same strike."""
        aim = self._aims[move.attack if isinstance(move, Feint) else move.name]
        start_tick = self._strikes.pop().start_tick if is_takeover else self.tick
        if is_takeover and isinstance(move, Feint) and age <= move.reveal_tick:
            self._slot.continue_as(self.repertoire.strike(move), self._time_s(self.tick))
        else:
            self.perform([Cue(self.tick, self.repertoire.strike(move, 0, age))])
        cut_tick = self.tick - age + move.reveal_tick if isinstance(move, Feint) else NEVER
        arrival_tick = self.tick - age + len(aim.targets) - 1
        self._strikes = [*self._strikes[-1:], ShownStrike(aim, start_tick, arrival_tick, cut_tick)]

    def anticipate(self, move: Attack | Feint) -> None:
        """Stir for a strike that waits for the beat, so that a press shows at once."""
        self.perform([Cue(self.tick, self.repertoire.strike(move), _ANTICIPATION_RATE)])

    def guard(self, move: Defence | None) -> None:
        """Hold that guard until told otherwise. None lowers it."""
        if move and move != self.held:
            self.perform([defence_cue(move, self.repertoire, self.tick, self.tick, NEVER)])
        elif self.held and not move:
            self._slot.stop(self._time_s(self.tick), _RELEASE_S)
        self.held = move

    def overreach(self, move: Attack, late_ticks: int) -> None:
        """The attack that has just been stopped comes back more slowly."""
        montage = self.repertoire.strike(move, late_ticks)
        self._slot.play(montage, self._time_s(self.tick), section="recovery")

    def correct(self, warp: Warp) -> None:
        """Take on a warp of the present tick at once, and let it fade."""
        self._correction = warp

    def defend(self, move: Defence) -> None:
        """A guard snaps up. An evasion is played from its start, since its travel is its point."""
        own, evades = self.repertoire, move.kind == "evade"
        whole_ticks = round(own.performer.defences[move.name].peak_s / _EVASION_RATE / TICK_S)
        self._peak_tick = self.tick + max(RAISE_TICKS, whole_ticks * evades)
        covered_until = self.tick + move.raise_ticks + move.cover_ticks
        cue = defence_cue(move, own, self.tick, self._peak_tick, covered_until)
        whole = replace(cue.montage, start_s=0.0, blend_in_s=RAISE_TICKS * TICK_S, run_up_s=0.0)
        self.perform([replace(cue, montage=whole) if evades else cue])

    def release(self) -> None:
        """The defence has met its attack."""
        self._stop_tick = max(self.tick + _RELEASE_TICKS, self._peak_tick)

    def perform(self, cues: list[Cue]) -> None:
        """Give up whatever it was doing, and play each cue on its tick."""
        self._cues, self._stop_tick, self.held = list(cues), NEVER, None
        for strike in self._strikes:
            strike.cut_tick = min(strike.cut_tick, self.tick)
        self._take_cues()

    def advance(self, moved: Floats, twist_rad: float = 0.0) -> None:
        """One tick on, with the clip's own travel and a step of `moved` in the ring."""
        self.frame = self.frame @ placement(np.zeros(3), twist_rad)
        self._guarding += (bool(self.held) - self._guarding) / RAISE_TICKS
        turn = self.frame[:3, :3]
        velocity = self._slot.root_velocities(np.array([self._time_s(self.tick + 0.5)]))[0]
        self.frame[:3, 3] += turn @ velocity * TICK_S + moved
        self._feet.advance(moved @ turn)
        self.tick += 1
        self._take_cues()

    def posed(self) -> PoseRun:
        """The present tick alone, as if there were no opponent."""
        body = self.repertoire.rig.body
        pose = self._slot.poses(np.array([self._time_s(self.tick)]))
        if self._guarding > 0.01:
            bounce = self.repertoire.bounce(np.array([self._time_s(self.tick)]))
            pose.translation[:, body.roles["hips"]] += self._guarding * bounce
        for hinge in self.repertoire.hinges:
            pose.rotation[:, hinge.node] = hinge.limited(pose.rotation[:, hinge.node])
        for strike in self._strikes:
            if weight := strike.weight(self.tick):
                nodes = list(strike.aim.limb.chain)
                turns = quaternion.from_rotation_vector(weight * strike.aim.turns)
                pose.rotation[0, nodes] = quaternion.multiply(pose.rotation[0, nodes], turns)
        place = self.frame @ body.to_stage
        run = PoseRun(self._side, body, self.tick, self._planted(pose[0])[None], place[None])
        if (warp := self._correction) and (age := self.tick - warp.first_tick) < _FADE_TICKS:
            left = (1 - smoothstep(age / _FADE_TICKS)) * quaternion.to_rotation_vector(warp.turns)
            turns = quaternion.from_rotation_vector(left)
            return warped(run, replace(warp, first_tick=self.tick, turns=turns))
        return run

    def _planted(self, pose: Pose) -> Pose:
        body, (low_m, high_m) = self.repertoire.rig.body, _LIFTED_M
        ankles = body.stage_positions(pose)[self._ankles]
        lifted = smoothstep((ankles[:, 1] - self._ankle_heights_m - low_m) / (high_m - low_m))
        return with_ankles_at(body, pose, ankles + (1 - lifted[:, None]) * self._feet.offsets)

    def _take_cues(self) -> None:
        while self._cues and self._cues[0].tick <= self.tick:
            cue = self._cues.pop(0)
            self._slot.play(cue.montage, self._time_s(self.tick), cue.rate)
        if self.tick == self._stop_tick:
            self._slot.stop(self._time_s(self.tick), _RELEASE_S)

    def _time_s(self, tick: float) -> float:
        return self._phase_s + tick * TICK_S
