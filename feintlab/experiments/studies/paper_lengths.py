"""The paper's sweep of feint lengths: each judged from its three key times, and then played out."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from feintlab.experiments.studies.study import Row
from feintlab.strategy.bouts.recording import record
from feintlab.strategy.bouts.replay import Input
from feintlab.strategy.fight.moves import Attack, Feint, Fighter
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.plans.dual_action import DualAction
from feintlab.strategy.plans.matchup import match
from feintlab.strategy.plans.matrix import reward_matrix
from feintlab.strategy.solve.minimax import minimax

LENGTHS = 15
FATES = {"too short": ("blocked",), "proper": ("landed",), "too long": ("beaten", "traded")}


def sweep(fighter: Fighter, rules: Rules, attack: Attack) -> dict[str, list[Row]]:
    """`lengths` has each feint's value, and `dual_actions` every follow-up and counter to it."""
    lengths, duels = [], []
    for reveal_tick in (
        np.linspace(1, attack.startup_ticks - 1, LENGTHS).round().astype(int).tolist()
    ):
        feint = _palindrome(attack.name, reveal_tick)
        which = {"attack": attack.name, "length_ticks": feint.total_ticks}
        action = DualAction(fighter, feint, fighter, rules, rules.reaction_ticks[0])
        matrix = reward_matrix(
            match(action.fighters[0], action.fighters[0], rules, "a"), "neutral", 1
        )
        lengths.append(which | {"value": round(minimax(matrix).value, 12) + 0.0})
        for follow_up, counter in product(fighter.attacks, repeat=2):
            judged = judge(fighter, rules, feint, follow_up, counter)
            duel = action.play(follow_up, counter)
            agrees = duel.fate in FATES[judged["verdict"]] and duel.bitten == judged["bitten"]
            moves = {"follow_up": follow_up.name, "counter": counter.name}
            duels.append(which | moves | judged | {"simulated": duel.fate, "agrees": agrees})
    return {"lengths": lengths, "dual_actions": duels}


def judge(fighter: Fighter, rules: Rules, feint: Feint, follow_up: Attack, counter: Attack) -> Row:
    """The verdict by arithmetic alone. A B that does not bite first defends against the attack."""
    guard, reaction_ticks = fighter.defences[0], rules.reaction_ticks[0]

    def guard_age(strike: Attack) -> int:
        near = strike.startup_ticks - guard.raise_ticks - rules.defence_margin_ticks
        return max(strike.visible_tick + reaction_ticks, near)

    feinted = next(attack for attack in fighter.attacks if attack.name == feint.attack)
    bitten = guard_age(feinted) <= feint.reveal_tick + reaction_ticks
    guard_tick = guard_age(feinted) if bitten else feint.cancel_tick + guard_age(follow_up)
    t_b1 = guard_tick + guard.raise_ticks + guard.cover_ticks
    t_a2 = feint.cancel_tick + follow_up.startup_ticks
    t_b2 = guard_tick + guard.total_ticks + counter.startup_ticks
    verdict = "too short" if t_a2 < t_b1 else "proper" if t_a2 < t_b2 else "too long"
    return {"bitten": bitten, "t_B1": t_b1, "t_A2": t_a2, "t_B2": t_b2, "verdict": verdict}


def timelines(fighter: Fighter, rules: Rules, duels: Sequence[Row]) -> list[Row]:
    """For each verdict, the middle one of its feints of the first attack, as the step played it."""
    first, examples = fighter.attacks[0], []
    plain = [d for d in duels if d["attack"] == d["follow_up"] == d["counter"] == first.name]
    for verdict in FATES:
        cases = [duel for duel in plain if duel["verdict"] == verdict]
        case = cases[len(cases) // 2]
        feint = _palindrome(first.name, case["length_ticks"] // 2)
        action = DualAction(fighter, feint, fighter, rules, rules.reaction_ticks[0])
        inputs = [
            Input(tick=tick, side=side, move=action.fighters[side].moves[move].name)
            for tick, side, move, _ in action.play(first, first).presses
        ]
        ticks = 3 * first.total_ticks
        played = record(action.fighters, rules, inputs, ticks).spans(ticks)
        parts = zip(("moves", "contacts", "stuns"), played, strict=True)
        examples.append(case | {k: [each.model_dump(mode="json") for each in v] for k, v in parts})
    return examples


def _palindrome(attack: str, reveal_tick: int) -> Feint:
    """Played whole, with no cancel, as in the paper."""
    ticks = 2 * reveal_tick
    return Feint(
        name="feint", attack=attack, reveal_tick=reveal_tick, cancel_tick=ticks, total_ticks=ticks
    )
