"""Replays from a few raw inputs, played through the real fight step."""

from feintlab.strategy.bouts.replay import Input, Replay, Result, Round
from feintlab.strategy.fight.rules import Rules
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
