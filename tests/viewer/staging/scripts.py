"""Replays from a few raw inputs, played through the real fight step."""

import numpy as np

from feintlab.strategy.bouts.agent import Agent
from feintlab.strategy.bouts.replay import Input, Replay, Result, Round
from feintlab.strategy.bouts.runner import LiveBout
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.fight.sight import other_place_mm
from feintlab.strategy.fight.state import NEVER, NO_MOVE
from tests.strategy.stepping import timeline


def scripted(fighters, presses, ticks=260, **rules):
    """`presses` are (tick, side, move)."""
    inputs = tuple(Input(tick=tick, side=side, move=move) for tick, side, move in presses)
    moves, contacts, stuns = timeline(fighters, Rules(**rules), inputs, ticks)
    return Replay(
        fighters=fighters,
        rules=Rules(**rules),
        seed=0,
        total_ticks=ticks,
        rounds=(Round(start_tick=0, end_tick=ticks, number=1),),
        exchanges=(),
        moves=moves,
        contacts=contacts,
        stuns=stuns,
        bites=(),
        inputs=inputs,
        result=Result(winner=None, by="decision", tick=ticks, healths=(1, 1)),
    )


class Scrapper(Agent):
    """Does a bit of everything that the ring's rules allow, and mostly strikes when in reach."""

    held = NO_MOVE

    def act(self, view):
        fighter, inputs = self.corner.fighter, self.corner.inputs
        if view.tick % self.corner.rules.beat_ticks or view.tick < view.own.ready_tick:
            return NO_MOVE
        if self.held != NO_MOVE and self.rng.random() < 0.8:
            return self.held
        gap_m = (view.own.place_mm + other_place_mm(view)) / 1000
        attacks = [a for a in fighter.attacks if a.reach_m > gap_m - 0.2] or fighter.steps[:1]
        kinds = attacks, fighter.feints, fighter.defences, fighter.steps[:1], fighter.steps[1:]
        moves = kinds[self.rng.choice(len(kinds), p=[0.25, 0.08, 0.25, 0.3, 0.12])]
        move = moves[self.rng.integers(len(moves))]
        self.held = inputs[move.name] if getattr(move, "held", False) else NO_MOVE
        return inputs[move.name] if self.rng.random() < 0.6 else NO_MOVE


def scrap(fighters, rules, seed, ticks=NEVER):
    bout = LiveBout(fighters, rules, [Scrapper(), Scrapper()], np.random.default_rng(seed).spawn(2))
    bout.play_until(ticks)
    return bout.replay(seed)
