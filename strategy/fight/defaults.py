"""What a fighter is given where its source does not say: feints, defences and health."""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import count
from typing import Any

from feintlab.strategy.fight.frame_data import reaction_share
from feintlab.strategy.fight.moves import LEVELS, Attack, Defence, Feint
from feintlab.strategy.fight.rules import DefenceStyle, Rules
from feintlab.strategy.record import MAX_MOVE_TICKS

HITS_TO_KNOCK_OUT = 25
NEEDED_DEFENCES: tuple[DefenceStyle, ...] = ("block_high", "block_low", "slip")

# Guards are up at once, so a move that is -10 on block is punished by an i10 and by nothing slower.
# They stay up until the next move.
_HELD: dict[str, Any] = {
    "held": True,
    "raise_ticks": 0,
    "cover_ticks": MAX_MOVE_TICKS,
    "recovery_ticks": 0,
}
_STAND = Defence(name="stand block", kind="block", levels=("head", "body"), **_HELD)
_CROUCH = Defence(name="crouch block", kind="block", levels=("head", "legs"), **_HELD)
_BREAK = Defence(name="throw break", kind="break", levels=LEVELS, release_ticks=20, **_HELD)
# The first is the one to rest in. Rising from a duck takes a few frames.
DEFENCES_3D = (_STAND, _CROUCH.model_copy(update={"crouches": True, "release_ticks": 4}), _BREAK)
DEFENCES_2D = (_CROUCH, _STAND, _BREAK)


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


def draws_a_defence(attack: Attack, rules: Rules) -> bool:
    """Whether an opponent could defend against a feint of it, before seeing that it is one."""
    seen_ticks = max(reveal_ticks(attack, rules), default=-1)
    due_ticks = attack.startup_ticks - rules.defence_margin_ticks
    is_in_time = attack.visible_tick <= seen_ticks and reaction_share(attack, 0, rules) > 0
    return is_in_time and due_ticks <= seen_ticks + max(rules.reaction_ticks)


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
    """Games count damage on scales of their own, so health follows that of the quickest strike.

    No move that is slower or weaker than that one can change it.
    """
    quickest = min(attacks, key=lambda a: (a.sort != "strike", a.startup_ticks, -a.damage))
    return HITS_TO_KNOCK_OUT * quickest.damage
