"""The steps from which one fighter's plans are made."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from feintlab.strategy.fight.moves import LEVELS, Defence, Feint, Fighter, Move
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.fight.state import NO_MOVE, move_numbers

Stance = tuple[int, ...]  # The input that answers a strike at each level, or NO_MOVE.
Chains = Mapping[tuple[int, int], int | None]  # Ticks between two inputs; None if forbidden.


@dataclass(frozen=True, eq=False)
class Step:
    """Any one of the interchangeable `moves`, a watch that is ready with `defences`, or a pause.

    `ticks` is the time until the next step, if nothing intervenes. `chains_as` is the move whose
    bridges and forbidden chains apply to the step.
    """

    name: str
    ticks: int
    moves: tuple[int, ...] = ()
    defences: Stance = (NO_MOVE,) * len(LEVELS)
    chains_as: int = NO_MOVE

    @property
    def is_watch(self) -> bool:
        return self.chains_as == NO_MOVE


@dataclass(frozen=True)
class Repertoire:
    """`actions` are the set-up steps other than watches.

    The `combination_` steps are the short lists that plans of three or more steps draw on.
    """

    attacks: tuple[Step, ...]
    combination_attacks: tuple[Step, ...]
    actions: tuple[Step, ...]
    combination_actions: tuple[Step, ...]
    watches: tuple[Step, ...]
    combination_watches: tuple[Step, ...]
    chains: Chains

    def bridge_ticks(self, first: Step, second: Step) -> int | None:
        """The wait between two steps, or None if the second may not follow the first."""
        return self.chains.get((first.chains_as, second.chains_as), 0)


def repertoire(fighter: Fighter, rules: Rules, may_feint: bool) -> Repertoire:
    chains = chains_of(fighter)
    quickest_first = sorted(fighter.attacks, key=lambda a: (a.startup_ticks, -a.damage, a.level))
    attacks = move_steps(quickest_first, fighter, rules, chains)
    feints = move_steps(fighter.feints, fighter, rules, chains)
    guesses = move_steps(fighter.defences, fighter, rules, chains)
    leads = attacks if rules.every_plan else attacks[: rules.lead_attacks]
    offence = (*leads, *(feints if may_feint else ()), *_pauses(feints, chains))
    stances = _stances(fighter)
    main_stances = list(stances) if rules.every_plan else list(stances)[:2]
    main_guesses = [g for g in guesses if any(set(g.moves) & set(s) for s in main_stances)]
    watches = [
        Step(f"watch {ticks}{purpose}", ticks, defences=stance)
        for stance, purpose in stances.items()
        for ticks in sorted(set(rules.watch_ticks))
    ]
    endings = min(len(attacks), rules.combination_attacks or len(attacks))
    spread = np.linspace(0, len(attacks) - 1, endings)
    return Repertoire(
        attacks=attacks,
        combination_attacks=tuple(attacks[round(at)] for at in spread),
        actions=(*offence, *guesses),
        combination_actions=(*offence, *(guesses if rules.every_plan else main_guesses)),
        watches=tuple(watches),
        combination_watches=tuple(w for w in watches if w.defences in main_stances),
        chains=chains,
    )


def resting_stance(fighter: Fighter) -> Stance:
    """How a fighter watches outside its plan: with its quickest block, failing that any defence."""
    return _stance(
        fighter, sorted(fighter.defences, key=lambda d: (d.kind != "block", d.raise_ticks))
    )


def _stances(fighter: Fighter) -> dict[Stance, str]:
    """The resting stance, then one for each other defence, the best for a counter first."""
    resting = resting_stance(fighter)
    stances = {resting: ""}
    for defence in sorted(fighter.defences, key=lambda d: d.release_ticks - d.attacker_delay_ticks):
        own = _stance(fighter, [defence])
        stance = tuple(r if o == NO_MOVE else o for o, r in zip(own, resting, strict=True))
        stances.setdefault(stance, f" to {defence.name}")
    return stances


def _stance(fighter: Fighter, preferred: Sequence[Defence]) -> Stance:
    answers = [defence for defence in preferred if defence.kind != "break"]
    return tuple(
        next((fighter.moves.index(d) for d in answers if level in d.levels), NO_MOVE)
        for level in LEVELS
    )


def chains_of(fighter: Fighter) -> Chains:
    index = {move.name: at for at, move in enumerate(fighter.moves)}
    bridges = {(index[a], index[b]): ticks for a, b, ticks in fighter.bridge_ticks if ticks}
    return bridges | {(index[a], index[b]): None for a, b in fighter.forbidden_chains}


def _links(move: int, chains: Chains) -> frozenset[object]:
    """How a move chains with the others, in a form that does not mention the move itself."""
    return frozenset(
        (first == move, second if first == move else first, ticks)
        for (first, second), ticks in chains.items()
        if move in (first, second)
    )


def move_steps(
    moves: Sequence[Move], fighter: Fighter, rules: Rules, chains: Chains
) -> tuple[Step, ...]:
    """One step for each set of moves that have the same numbers and chain alike."""
    index = {move.name: at for at, move in enumerate(fighter.moves)}
    attacks = {attack.name: attack for attack in fighter.attacks}
    twins: dict[object, list[Move]] = {}
    for move in moves:
        numbers = tuple(move_numbers(move, attacks, rules).items())
        twins.setdefault((numbers, _links(index[move.name], chains)), []).append(move)
    return tuple(
        Step(
            name=" | ".join(move.name for move in group),
            ticks=group[0].cancel_tick if isinstance(group[0], Feint) else group[0].total_ticks,
            moves=tuple(index[move.name] for move in group),
            chains_as=index[group[0].name],
        )
        for group in twins.values()
    )


def _pauses(feints: Sequence[Step], chains: Chains) -> list[Step]:
    """A pause as long as each feint, with the same bridges, which every fighter may use.

    A feint also delays the next move, and a new length of delay can be worth as much as the deceit.
    With pauses, a side that may not feint has the same delays, so a feint's value is deceit alone.
    """
    distinct = {(feint.ticks, _links(feint.chains_as, chains)): feint for feint in feints}
    pauses: list[Step] = []
    for feint in distinct.values():
        namesakes = sum(pause.ticks == feint.ticks for pause in pauses)
        name = f"pause {feint.ticks}" + (f" ({namesakes + 1})" if namesakes else "")
        pauses.append(Step(name, feint.ticks, chains_as=feint.chains_as))
    return pauses
