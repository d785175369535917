"""Staging a fight as it happens. Whoever strikes steps to the rehearsed distance in the wind-up.

A feint steps in as its attack would, so nothing but the move itself gives it away. Under the rule
of distance they keep to their `places` instead.
"""

from dataclasses import replace

import numpy as np

from feintlab.animation.arrays import Floats, length
from feintlab.animation.body import AHEAD
from feintlab.strategy.bouts.replay import Contact
from feintlab.strategy.bouts.runner import LiveBout
from feintlab.strategy.fight.moves import Attack, Defence, Feint, Footstep
from feintlab.strategy.fight.state import NO_MOVE
from feintlab.viewer.live.places import Places, last_step
from feintlab.viewer.live.puppet import Puppet
from feintlab.viewer.live.rehearsal import Aims
from feintlab.viewer.performer import Performer
from feintlab.viewer.staging.acting.cues import (
    VICTORY_DELAY_TICKS,
    step_cue,
    stun_cues,
    victory_cues,
)
from feintlab.viewer.staging.acting.repertoire import repertoire_of
from feintlab.viewer.staging.contacts.aim import Encounter
from feintlab.viewer.staging.contacts.faces import off_the_face

_WAITING_M = 0.12  # further apart than where most blows land
_GUARD_M = 0.14  # A blow stops this much sooner on a guard.
_STAND_OFF_M = 0.6  # from a fallen opponent
_ROOM_M = 0.6  # from the middle of the ring, which leaves space for a fall
_CLOSEST_SHARE = 0.85  # of the shortest reach
_FASTEST_M = 0.04  # in a tick
_SETTLING, _CENTRING = 0.035, 0.004  # the share of a wrong distance that a tick puts right


class LiveStage:
    """Its clock runs on while the bout waits, so the fighters never freeze."""

    def __init__(self, bout: LiveBout, performers: tuple[Performer, Performer], aims: Aims) -> None:
        self._bout = bout
        reaches_m = [float(aim.targets[-1, 2]) for own in aims for aim in own.values()]
        self._gap_m = float(np.quantile(reaches_m, 0.75)) + _WAITING_M
        self._closest_m = _CLOSEST_SHARE * min(reaches_m)
        if distance := bout.rules.distance:
            self._gap_m = distance.start_gap_m
        self.puppets = [
            Puppet(repertoire_of(performer), aims[side], side, self._gap_m)
            for side, performer in enumerate(performers)
        ]
        first, second = (puppet.clearing for puppet in self.puppets)
        first.opponent, second.opponent = second, first
        self._places = Places(bout, self.puppets) if distance else None
        self._waiting = NO_MOVE
        self._marks = [puppet.position.copy() for puppet in self.puppets]
        self._inputs_seen = self._contacts_seen = self._stuns_seen = self._misses_seen = 0
        self._has_celebrated = False

    @property
    def tick(self) -> int:
        return self.puppets[0].tick

    def advance(self) -> None:
        """Call it after each tick of the bout, and as often as you like between them."""
        places = self._places
        steps = [
            places.step(side, self._guard_m(side))
            if places
            else self._step(side) + self._off_the_ropes()
            for side in (0, 1)
        ]
        for side, step in enumerate(steps):
            moved = step * _FASTEST_M / max(float(length(step)), _FASTEST_M)
            self.puppets[side].advance(moved, places.twist_rad(side) if places else 0.0)
        self._start_moves()
        self._meet_contacts()
        self._meet_misses()
        self._hold_guards()
        self._celebrate()

    def world_matrices(self) -> list[Floats]:
        """Each fighter's (nodes, 4, 4) matrices in ring space."""
        runs = [puppet.posed() for puppet in self.puppets]
        rigs = [puppet.repertoire.rig for puppet in self.puppets]
        worlds = [
            puppet.clearing.world_matrices(run.poses[0], run.places[0], self.tick)[None]
            for puppet, run in zip(self.puppets, runs, strict=True)
        ]
        for side, order in enumerate((1, -1)):
            spared = off_the_face(runs[side], worlds[::order], rigs[::order])
            worlds[side] = worlds[side] if spared is runs[side] else spared.matrices()
        return [world[0] for world in worlds]

    def _start_moves(self) -> None:
        bout = self._bout
        for press in bout.recorder.inputs[self._inputs_seen :]:
            move, puppet = bout.fighters[press.side].move(press.move), self.puppets[press.side]
            state = bout.sides[press.side]
            if isinstance(move, Footstep):
                if cue := step_cue(last_step(bout, press.side), puppet.repertoire):
                    puppet.perform([replace(cue, tick=puppet.tick)])
            elif isinstance(move, Defence):
                (puppet.guard if move.held else puppet.defend)(move)
            else:
                begun_ticks = press.tick - int(state["start_tick"])
                puppet.throw(move, begun_ticks + int(state["skipped_ticks"]), begun_ticks > 0)
        self._inputs_seen = len(bout.recorder.inputs)

    def _hold_guards(self) -> None:
        """Lower those that have lapsed. The person's press shows while it waits for the beat."""
        bout = self._bout
        waiting, known = int(bout.batch.views["waiting"][0, 0]), self._waiting
        self._waiting, is_free = waiting, bout.tick >= bout.sides["ready_tick"][0]
        if waiting not in (known, NO_MOVE) and is_free:
            move = bout.fighters[0].moves[waiting]
            if isinstance(move, Attack | Feint):
                self.puppets[0].anticipate(move)
            elif isinstance(move, Defence) and move.held:
                self.puppets[0].guard(move)
        for side, puppet in enumerate(self.puppets):
            state = bout.sides[side]
            is_held = (
                bout.batch.moves["is_held"][side, state["move"]] and bout.tick <= state["end_tick"]
            )
            if not is_held and (side or waiting == NO_MOVE):
                puppet.guard(None)

    def _meet_misses(self) -> None:
        bout, distance = self._bout, self._bout.rules.distance
        for miss in bout.recorder.misses[self._misses_seen :]:
            attack = bout.fighters[miss.attacker].move(miss.move)
            assert distance and isinstance(attack, Attack)
            if bout.tick < bout.sides["end_tick"][miss.attacker]:  # It was not hit meanwhile.
                self.puppets[miss.attacker].overreach(attack, distance.miss_ticks)
        self._misses_seen = len(bout.recorder.misses)

    def _meet_contacts(self) -> None:
        recorder = self._bout.recorder
        contacts = recorder.contacts[self._contacts_seen :]
        for contact in contacts:
            if contact.outcome != "evaded":
                self._land(contact)
            if contact.defence:
                self._stop(contact, contact.defence)
        for stun in recorder.stuns[self._stuns_seen :]:
            own, other = self.puppets[stun.side], self.puppets[1 - stun.side]
            hit = next(contact for contact in contacts if contact.attacker != stun.side)
            if cues := stun_cues(stun, hit, own.repertoire, other.repertoire):
                own.perform([replace(c, tick=c.tick - stun.start_tick + own.tick) for c in cues])
        self._contacts_seen, self._stuns_seen = len(recorder.contacts), len(recorder.stuns)

    def _land(self, contact: Contact) -> None:
        """The target has moved since rehearsal. A fist or a foot is too quick by now for the eye to
        see it put right, which a long weapon is not."""
        own, other = self.puppets[contact.attacker], self.puppets[1 - contact.attacker]
        blow = own.repertoire.blow(contact.move)
        limb = own.repertoire.rig.limb(blow.limb)
        if not limb.prop:
            now = contact.model_copy(update={"tick": self.tick})
            direction, victim = own.frame[:3, :3] @ blow.direction, other.repertoire.rig
            encounter = Encounter(now, limb, direction, own.posed(), victim, other.posed())
            own.correct(encounter.landed(None).warps[0])

    def _stop(self, contact: Contact, name: str) -> None:
        attack = self._bout.fighters[contact.attacker].move(contact.move)
        defence = self._bout.fighters[1 - contact.attacker].move(name)
        assert isinstance(attack, Attack) and isinstance(defence, Defence)
        if not defence.held:
            self.puppets[1 - contact.attacker].release()
        if defence.attacker_delay_ticks:
            self.puppets[contact.attacker].overreach(attack, defence.attacker_delay_ticks)

    def _celebrate(self) -> None:
        result = self._bout.result
        if self._has_celebrated or result is None or result.winner is None:
            return
        if self._bout.tick >= result.tick + VICTORY_DELAY_TICKS:
            winner = self.puppets[result.winner]
            winner.perform(victory_cues(winner.repertoire, winner.tick))
            self._has_celebrated = True

    def _step(self, side: int) -> Floats:
        """How far the fighter would like to move in this tick, besides its clip's own travel."""
        own, other = self.puppets[side], self.puppets[1 - side]
        is_down = self._bout.sides["up_tick"] > self._bout.tick
        turn, answer = own.frame[:3, :3], self._answer_to(side)
        if answer is None or answer.kind != "evade":  # An evaded blow goes where its target was.
            self._marks[1 - side] = other.position.copy()
        if is_down[side]:
            return np.zeros(3)
        away, ahead = other.position - own.position, turn @ AHEAD
        crowding = 0.3 * min(float(away @ ahead) - self._closest_m, 0) * ahead
        if (strike := own.strike_ahead) and not is_down[1 - side]:
            ticks_left = strike.arrival_tick - own.tick
            wanted = turn @ strike.aim.targets[-1 - ticks_left] + self._guard_m(side) * ahead
            return crowding + (self._marks[1 - side] - own.position - wanted) / max(
                ticks_left - 6, 2
            )
        if other.strike_ahead or self._bout.tick < self._bout.sides["end_tick"][side]:
            return crowding
        gap_m = self._gap_m + _STAND_OFF_M * is_down[1 - side]
        centre = (own.position + other.position) / 2
        centring = _CENTRING * centre * (not is_down[1 - side])
        return crowding + _SETTLING * (away - gap_m * ahead) - centring

    def _off_the_ropes(self) -> Floats:
        """A step for both, whatever they are doing, once the fight has strayed from the middle."""
        centre = (self.puppets[0].position + self.puppets[1].position) / 2
        is_upright = self._bout.sides["up_tick"].max() <= self._bout.tick
        return -_SETTLING * (centre - np.clip(centre, -_ROOM_M, _ROOM_M)) * is_upright

    def _guard_m(self, side: int) -> float:
        answer = self._answer_to(side)
        return _GUARD_M if answer and answer.kind != "evade" else 0.0

    def _answer_to(self, side: int) -> Defence | None:
        """The defence that the opponent is in, if it suits the level of this side's move."""
        bout = self._bout
        own, other = bout.sides[side], bout.sides[1 - side]
        if NO_MOVE in (own["move"], other["move"]) or bout.tick >= other["end_tick"]:
            return None
        level = bout.batch.moves["level"][side, own["move"]]
        suits = bout.batch.moves["levels"][1 - side, other["move"]] >> level & 1
        move = self._bout.fighters[1 - side].moves[other["move"]]
        return move if suits and isinstance(move, Defence) else None
