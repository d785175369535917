"""What a table does not list: its fighter's defences, feints and health."""

from collections.abc import Sequence
from statistics import median

from feintlab.strategy.fight.frame_data import reaction_share
from feintlab.strategy.fight.moves import LEVELS, Attack, Defence, Feint
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.fight.timing import feint_of

HITS_TO_KNOCK_OUT = 10

# Blocks are up at once, so a move that is -10 on block is punished by an i10 and by nothing slower.
_TICKS = {"raise_ticks": 0, "cover_ticks": 24, "recovery_ticks": 6}
DEFENCES = (
    Defence(name="stand block", kind="block", levels=("head", "body"), **_TICKS),
    Defence(name="crouch block", kind="block", levels=("head", "legs"), **_TICKS),
    Defence(name="duck", kind="evade", levels=("head",), **_TICKS),
)


def default_feints(attacks: Sequence[Attack], rules: Rules) -> tuple[Feint, ...]:
    """Feints of the quickest attack at each level among those that are most often reacted to.

    A feint of an attack that nobody can react to would draw no defence.
    """
    shares = {attack: reaction_share(attack, 0, rules) for attack in attacks}
    ranked = sorted(
        (attack for attack in attacks if shares[attack]),
        key=lambda attack: (-shares[attack], attack.startup_ticks, -attack.damage, attack.name),
    )
    best = [found[0] for level in LEVELS if (found := [a for a in ranked if a.level == level])]
    feints = []
    for attack in sorted(best, key=ranked.index)[: rules.timing.feinted_attacks]:
        reveals = {int(share * attack.startup_ticks) for share in rules.timing.reveal_shares}
        for number, reveal in enumerate(sorted(reveals), start=1):
            feints.append(feint_of(attack, f"{attack.name} feint {number}", reveal, reveal, rules))
    return tuple(feints)


def default_health(attacks: Sequence[Attack]) -> float:
    """Games count damage on scales of their own, so health follows the table's."""
    return HITS_TO_KNOCK_OUT * median(attack.damage for attack in attacks)
