"""Keeping a live fight's puppets to the places that the rule of distance gives them."""

from collections.abc import Sequence

import numpy as np

from feintlab.animation.arrays import Floats
from feintlab.animation.body import FLAT
from feintlab.strategy.bouts.replay import Shift
from feintlab.strategy.bouts.runner import LiveBout
from feintlab.strategy.fight.state import ATTACK, DEFLECT, FEINT, NEVER
from feintlab.viewer.live.puppet import Puppet
from feintlab.viewer.staging import half_width_m
from feintlab.viewer.staging.ground.following import AWAY_FROM_THE_CAMERA

_FOLLOWING, _REELING = 0.3, 0.12  # the share of a wrong distance that a tick puts right
_WALK_M = 0.03  # in a tick
_CLOSEST_M = 0.76  # Any nearer, and the gloves of one would be in the other's face.
_LANDING_M = (-0.07, -0.03)  # from where it was rehearsed: nearer, since its target sways
_SHORT_M = 0.27  # how much further off a blow must be to miss the gloves as well
_FLESH_M = 0.25  # beyond a joint, as the crown is beyond the neck
_STANCE_M = 0.6  # from where a fighter stands to behind their rear foot
_FALL_M, _TWIST_RAD, _UNTWIST_TICKS = 1.7, 0.07, 40  # a fallen body's length; the turn in a tick


def last_step(bout: LiveBout, side: int) -> Shift:
    return next(s for s in reversed(bout.recorder.shifts) if (s.side, s.cause) == (side, "step"))


class Places:
    """Distances run along the ring's x axis, from side 0 towards side 1."""

    def __init__(self, bout: LiveBout, puppets: Sequence[Puppet]) -> None:
        self._bout, self._puppets = bout, puppets
        self._twists_rad = [0.0, 0.0]

    def step(self, side: int, guard_m: float) -> Floats:
        """How far to move in this tick. A guard stops a blow `guard_m` sooner than in rehearsal."""
        own, other, state = self._puppets[side], self._puppets[1 - side], self._bout.sides[side]
        tick, ahead = self._bout.tick, 1 - 2 * side
        if tick < state["up_tick"]:
            return self._off_the_ropes(side)
        gap_m = ahead * (other.position[0] - own.position[0])
        move = self._bout.batch.moves[side, state["move"]]
        is_striking = tick < state["end_tick"] and move["kind"] in (ATTACK, FEINT)
        if is_striking and (strike := own.strike_ahead):
            attack = (
                self._bout.batch.moves[side, move["feint_of"]] if move["kind"] == FEINT else move
            )
            ticks_left = strike.arrival_tick - own.tick
            spare_m = gap_m - strike.aim.targets[-1 - ticks_left, 2]
            if self._bout.sides["place_mm"].sum() <= attack["reach_mm"]:
                wrong_m = spare_m - guard_m - np.clip(spare_m - guard_m, *_LANDING_M)
            else:
                room_m = half_width_m(self._bout.rules) - _STANCE_M + ahead * own.position[0]
                wrong_m = min(max(spare_m - _SHORT_M, -room_m), 0)
            return np.array([ahead * wrong_m / max(ticks_left - 3, 2), 0, 0])

        places_m = np.array([self._place_m(0), self._place_m(1)])
        lacking_m = max(_CLOSEST_M - (places_m[1] - places_m[0]), 0)
        wrong = np.array([places_m[side] - ahead * lacking_m / 2, 0, 0]) - own.position
        if is_striking or (tick < state["end_tick"] and move["kind"] == DEFLECT):
            return np.array([ahead * _REELING * min(gap_m - _CLOSEST_M, 0), 0, 0])
        is_reeling = tick < state["ready_tick"] and state["arrival_tick"] == NEVER
        return np.clip(wrong * (_REELING if is_reeling else _FOLLOWING), -_WALK_M, _WALK_M)

    def twist_rad(self, side: int) -> float:
        """This tick's turn. With no room to fall backwards, a fighter falls along the ropes."""
        wanted_rad, left_ticks = 0.0, self._bout.sides["up_tick"][side] - self._bout.tick
        if left_ticks > _UNTWIST_TICKS:
            room_m = half_width_m(self._bout.rules) - self._bout.sides["place_mm"][side] / 1000
            share = np.clip((room_m - 0.5) / (_FALL_M - 0.5), 0, 1)
            wanted_rad = AWAY_FROM_THE_CAMERA[side] * np.arccos(share)
        turn_rad = float(
            np.clip(0.2 * (wanted_rad - self._twists_rad[side]), -_TWIST_RAD, _TWIST_RAD)
        )
        self._twists_rad[side] += turn_rad
        return turn_rad

    def _off_the_ropes(self, side: int) -> Floats:
        """The way back in, for a fallen body that reaches into the ropes, twist as it might."""
        own, limit_m = self._puppets[side], half_width_m(self._bout.rules) - _FLESH_M
        joints = own.posed().matrices()[0][own.repertoire.rig.core, :3, 3] * FLAT
        inwards = np.clip(joints, -limit_m, limit_m) - joints
        return inwards.min(axis=0) + inwards.max(axis=0)

    def _place_m(self, side: int) -> float:
        """The step counts a footstep once it is over. Here it counts as it goes."""
        bout, state = self._bout, self._bout.sides[side]
        place_m = (2 * side - 1) * state["place_mm"] / 1000
        if state["arrival_tick"] == NEVER:
            return float(place_m)
        step = last_step(bout, side)
        share = (bout.tick - step.start_tick) / max(step.end_tick - step.start_tick, 1)
        return float(place_m + step.by_m * min(share, 1))
