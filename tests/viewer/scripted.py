"""A short bout whose every tick is written out, so that tests know what must be on screen.

Red feints on tick 60, Blue bites on 80 and is hit on 108. Red blocks on 230. Blue feints on 300, to
no effect. Red knocks Blue out on 410.
"""

from feintlab.strategy.bouts.replay import (
    Bite,
    Contact,
    Exchange,
    MoveSpan,
    Replay,
    Result,
    Round,
    Stun,
)
from feintlab.strategy.fight.moves import Attack, Feint, Fighter
from feintlab.strategy.fight.rules import Rules

TOTAL_TICKS = 600


def scripted_replay(name="boxer"):
    jab = Attack(
        name="jab",
        startup_ticks=30,
        active_ticks=3,
        recovery_ticks=24,
        damage=10,
        level="head",
        visible_tick=8,
        hit_stun_ticks=31,
        block_stun_ticks=2,
    )
    feint = Feint(name="jab_feint", attack="jab", reveal_tick=12, cancel_tick=18, total_ticks=32)
    rules = Rules()
    fighter = Fighter(
        name=name, health=20, attacks=(jab,), feints=(feint,), defences=(rules.defences.block_high,)
    )
    return Replay(
        fighters=(fighter, fighter),
        rules=rules,
        seed=0,
        total_ticks=TOTAL_TICKS,
        rounds=(Round(start_tick=0, end_tick=TOTAL_TICKS, number=1),),
        exchanges=(_exchange(60, 109), _exchange(200, 257), _exchange(300, 411)),
        moves=(
            _move(0, "jab_feint", "feint", 60, 78, "cancelled"),
            _move(0, "jab", "attack", 78, 135),
            _move(1, "block_high", "defence", 80, 106),
            _move(1, "jab", "attack", 200, 257),
            _move(0, "block_high", "defence", 222, 232, "released"),
            _move(1, "jab_feint", "feint", 300, 332),
            _move(0, "jab", "attack", 380, 437),
        ),
        contacts=(
            _contact(108, 0, None, (20, 10)),
            _contact(230, 1, "block_high", (19.5, 10)),
            _contact(410, 0, None, (19.5, 0)),
        ),
        stuns=(
            Stun(start_tick=108, end_tick=139, side=1, kind="hit"),
            Stun(start_tick=230, end_tick=232, side=0, kind="block"),
            Stun(start_tick=410, end_tick=TOTAL_TICKS, side=1, kind="out"),
        ),
        bites=(Bite(tick=80, side=1, defence="block_high", feint="jab_feint"),),
        inputs=(),
        result=Result(winner=0, by="knockout", tick=410, healths=(19.5, 0)),
    )


def _move(side, move, kind, start, end, ending="finished"):
    return MoveSpan(start_tick=start, end_tick=end, side=side, move=move, kind=kind, ending=ending)


def _contact(tick, attacker, defence, healths):
    return Contact(
        tick=tick,
        attacker=attacker,
        move="jab",
        level="head",
        outcome="blocked" if defence else "hit",
        defence=defence,
        damage=0.5 if defence else 10,
        healths=healths,
        knockdown=min(healths) == 0,
        counter=False,
    )


def _exchange(start, end):
    return Exchange(
        start_tick=start,
        end_tick=end,
        situation="neutral",
        plans=("jab_feint > jab", "watch > jab"),
        probabilities=(0.25, 0.004),
        score=0,
        predicted=0,
    )
