"""Fighters made up from stage lengths alone, as the default timing would make them from clips."""

import numpy as np

from feintlab.strategy.fight.defaults import default_defence, default_feints, feint_of, quickest
from feintlab.strategy.fight.moves import Fighter
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.fight.timing import (
    MeasuredStrike,
    default_attacks,
)

BASIC_DEFENCES = ("block_high", "block_low", "slip")
ALL_DEFENCES = (*BASIC_DEFENCES, "parry", "duck", "step_back", "side_step")
FOUR_PUNCHES = (
    MeasuredStrike("jab", "head", 0.20, 0.05, 0.3),
    MeasuredStrike("cross", "head", 0.27, 0.05, 0.4),
    MeasuredStrike("hook", "head", 0.33, 0.05, 0.4),
    MeasuredStrike("body shot", "body", 0.36, 0.05, 0.5),
)


def made_fighter(strikes=FOUR_PUNCHES, rules=None, styles=BASIC_DEFENCES, errors=(0,), name="made"):
    """`errors` are how far, in ticks, each feint in turn is cut from the reveal asked for."""
    rules = rules or Rules()
    attacks = {attack.name: attack for attack in default_attacks(strikes, rules)}
    usual = default_feints(quickest(attacks.values(), rules), rules)
    feints = [
        feint_of(attacks[of], f"{of} feint {at}", at + errors[n % len(errors)], 20, rules)
        for n, (of, at) in enumerate((feint.attack, feint.reveal_tick) for feint in usual)
    ]
    defences = [default_defence(style, style, rules) for style in styles]
    return Fighter(name=name, attacks=list(attacks.values()), feints=feints, defences=defences)


def plausible_fighter(seed, rules=None):
    """2 to 16 attacks of 0.15 to 0.9 s: some sets mirrored, some all to the head."""
    chance = np.random.default_rng(seed)
    sides = ("left", "right") if chance.random() < 0.25 else ("lead",)
    levels = [1, 0, 0] if chance.random() < 0.25 else [0.65, 0.25, 0.1]
    strikes = []
    for number in range(chance.choice([2, 3, 4, 4, 4, 5, 6, 8, 8, 16 // len(sides)])):
        level = str(chance.choice(["head", "body", "legs"], p=levels))
        stages_s = chance.uniform([0.15, 0.03, 0.2], [0.9, 0.15, 1.0]).tolist()
        strikes += [MeasuredStrike(f"{side} {number}", level, *stages_s) for side in sides]
    styles = ALL_DEFENCES if chance.random() < 0.3 else BASIC_DEFENCES
    errors = np.clip(chance.normal(0, 1.5, 16).round(), -3, 3).astype(int).tolist()
    return made_fighter(strikes, rules, styles, errors, f"plausible {seed}")
