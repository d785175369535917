"""How each reactive level fares against `reactive`, and against person-like scripts."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.challengers.amateur import NOISE_TICKS, STYLES, Amateur
from benchmarks.table import MISSED, row, table
from feintlab import solve_reactive
from feintlab.fights.npcs import load_npc
from feintlab.solutions.booking import book
from feintlab.strategy.bouts.agent import OneByOne
from feintlab.strategy.bouts.batch import Batch
from feintlab.strategy.fight.clock import DRAWN, winners
from feintlab.strategy.record import TICKS_PER_SECOND

LEVELS = ("reactive-easy", "reactive-normal", "reactive-hard")
BOUTS, SCRIPT_BOUTS = 400, 60


def win_share(fight, level, opponent, bouts, seed=0):
    """The level's, with a draw as a half. `opponent` is an NPC's name, or a class of agent."""
    if isinstance(opponent, str):
        first = load_npc(opponent).contender(fight.booking, 0).new_agent
    else:
        first = partial(OneByOne, opponent)
    second = load_npc(level).contender(fight.booking, 1).new_agent
    fighters = fight.booking.fighters
    batch = Batch(fighters, fight.rules, (first, second), bouts)
    rngs = np.random.default_rng(seed).spawn(2)
    while not batch.clocks["is_over"].all():
        batch.advance(rngs)
    won = winners(fighters, batch.sides)
    return float(np.mean((won == 1) + 0.5 * (won == DRAWN)))


def results() -> Iterator[str]:
    fight, names = book("boxer", rules="ring"), (*LEVELS, "reactive")
    levels = solve_reactive().to_dict()["reactive"]["levels"]
    reaction_ms, noise_ms = (
        1000 * ticks / TICKS_PER_SECOND for ticks in (Amateur.reaction_ticks, NOISE_TICKS)
    )

    def stated(key):
        return [levels[name][key] for name in names]

    def wins(opponent, bouts):
        return [win_share(fight, name, opponent, bouts) for name in names]

    yield (
        f"The boxer's levels. Scripts react in "
        f"{reaction_ms:.0f} ± {noise_ms:.0f} ms; the levels were tuned on the amateur."
    )
    scripted = {style: wins(style, SCRIPT_BOUTS) for style in STYLES}
    against_best = wins("reactive", BOUTS)
    yield table(
        ["", *(f"`{name}`" for name in names)],
        row("Mean reaction, ticks", "{:.1f}", *stated("reaction_ticks")),
        row("The most that any opponent gains", "{:.0f}", *stated("best_response_per_minute")),
        row(f"Wins against `reactive`, of {BOUTS}", "{:.0%}", *against_best),
        *(
            row(f"Against the {style.__name__.lower()}, of {SCRIPT_BOUTS}", "{:.0%}", *shares)
            for style, shares in scripted.items()
        ),
    )
    if against_best != sorted(set(against_best)):
        yield f"Each level should win more than the one before: {MISSED}."
    easy, _, hard, _ = scripted[Amateur]
    if not easy < 0.5 < hard:
        yield f"The amateur should beat easy and lose to hard: {MISSED}."
