"""What a fighter is given where its source does not say: feints, defences and health."""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import count
from statistics import median
from typing import Any

from feintlab.strategy.fight.frame_data import reaction_share
from feintlab.strategy.fight.moves import LEVELS, Attack, Defence, Feint
from feintlab.strategy.fight.rules import DefenceStyle, Rules

HITS_TO_KNOCK_OUT = 10
NEEDED_DEFENCES: tuple[DefenceStyle, ...] = ("block_high", "block_low", "slip")

# Blocks are up at once, so a move that is -10 on block is punished by an i10 and by nothing slower.
_TICKS: dict[str, Any] = {"raise_ticks": 0, "cover_ticks": 24, "recovery_ticks": 6}
TABLE_DEFENCES = (
    Defence(name="stand block", kind="block", levels=("head", "body"), **_TICKS),
    Defence(name="crouch block", kind="block", levels=("head", "legs"), **_TICKS),
    Defence(name="duck", kind="evade", levels=("head",), **_TICKS),
)


Cut = tuple[int, int]  # A feint's reveal tick, and the ticks that it takes to come back from there.


def default_feints(
    attacks: Iterable[Attack],
    rules: Rules,
    cuts: Callable[[Attack], Iterable[Cut]] | None = None,
    taken: Collection[str] = (),
) -> list[Feint]:
    """Numbered feints of each attack, at its `cuts`, under names that are not `taken`.

    By default they are cut at `reveal_ticks`, and come back as fast as they went out.
    """
    feints = []
    for attack in attacks:
        names = (name for n in count(1) if (name := f"{attack.name} feint {n}") not in taken)
        own = cuts(attack) if cuts else ((tick, tick) for tick in reveal_ticks(attack, rules))
        feints += [feint_of(attack, next(names), *cut, rules) for cut in own]
    return feints


def reveal_ticks(attack: Attack, rules: Rules) -> list[int]:
    ticks = (int(share * attack.startup_ticks) for share in rules.timing.reveal_shares)
    return list(dict.fromkeys(ticks))


def quickest(attacks: Iterable[Attack], rules: Rules) -> list[Attack]:
    """The attacks to feint, where even the quickest can be reacted to."""
    return sorted(attacks, key=lambda attack: attack.startup_ticks)[: rules.timing.feinted_attacks]


def most_reacted_to(attacks: Iterable[Attack], rules: Rules) -> list[Attack]:
    """The attacks to feint in a table: at each level, the quickest of those most often reacted to.

    A feint of an attack that nobody can react to would draw no defence.
    """
    shares = {attack: reaction_share(attack, 0, rules) for attack in attacks}
    ranked = sorted(
        (attack for attack in attacks if shares[attack]),
        key=lambda attack: (-shares[attack], attack.startup_ticks, -attack.damage, attack.name),
    )
    best = [found[0] for level in LEVELS if (found := [a for a in ranked if a.level == level])]
    return sorted(best, key=ranked.index)[: rules.timing.feinted_attacks]


def feint_of(attack: Attack, name: str, reveal_tick: int, return_ticks: int, rules: Rules) -> Feint:
    """A feint whose clip takes `return_ticks` to come back from its reveal."""
    return_ticks = max(return_ticks, 1)
    return Feint(
        name=name,
        attack=attack.name,
        reveal_tick=reveal_tick,
        cancel_tick=reveal_tick + min(rules.timing.cancel_delay_ticks, return_ticks),
        total_ticks=reveal_tick + return_ticks,
    )


def default_defence(name: str, style: DefenceStyle, rules: Rules) -> Defence:
    numbers: Defence = getattr(rules.defences, style)
    return Defence.model_validate({**numbers.model_dump(), "name": name})


def default_health(attacks: Sequence[Attack]) -> float:
    """Games count damage on scales of their own, so health follows the table's."""
    return HITS_TO_KNOCK_OUT * median(attack.damage for attack in attacks)
