"""npc.json: side A of a solved fight, as plain data. See docs/npc-file.md."""

from collections.abc import Mapping
from typing import Literal

import numpy as np

from feintlab.solutions.solving import Solution
from feintlab.strategy.bouts.replay import Situation
from feintlab.strategy.fight import moves
from feintlab.strategy.fight.moves import Level
from feintlab.strategy.fight.state import NO_MOVE
from feintlab.strategy.plans.punishing import punisher
from feintlab.strategy.plans.steps import Stance, resting_stance
from feintlab.strategy.plans.tree import Plan
from feintlab.strategy.record import TICKS_PER_SECOND, Record, WithOptions

NPC_FILE = "npc.json"
_OWN_VIEW: dict[Situation, str] = {"neutral": "neutral", "a_ahead": "ahead", "b_ahead": "behind"}


class MoveRecord(Record):
    """Ages in ticks. An opponent takes it for a strike on `levels` that lands at `impact_tick`,
    from `visible_tick` to `looks_until_tick`. A defence has none of those three.
    """

    name: str
    kind: Literal["attack", "feint", "block", "parry", "evade", "break", "step"]
    clip: str | None
    levels: tuple[Level, ...]
    free_tick: int
    total_ticks: int
    visible_tick: int | None = None
    looks_until_tick: int | None = None
    impact_tick: int | None = None
    numbers: dict[str, bool | float | int | str]


class StepRecord(Record):
    """Wait `wait_ticks`, then start one of `moves`; or with none, watch for that long."""

    wait_ticks: int
    moves: tuple[str, ...]
    defences: dict[Level, str]


class PlanRecord(Record):
    name: str
    weight: float
    steps: tuple[StepRecord, ...]


class SituationRecord(Record):
    value: float
    plans: tuple[PlanRecord, ...]


class Reaction(Record):
    ticks: tuple[int, ...]
    weights: tuple[float, ...]
    margin_ticks: int
    resting_defences: dict[Level, str]


class Side(Record):
    name: str
    health: float
    moves: tuple[MoveRecord, ...]


class NpcFile(WithOptions):
    """`punishers` is only for an NPC that takes turns: what it throws at each lead from 0."""

    OPTIONS = ("punishers",)

    format: Literal["feintlab-npc"] = "feintlab-npc"
    version: int = 1
    ticks_per_second: int = TICKS_PER_SECOND
    lead_ticks: int
    footwork_ticks: tuple[int, int]
    reaction: Reaction
    fighter: Side
    opponent: Side
    situations: dict[str, SituationRecord]
    punishers: tuple[str | None, ...] = ()


def npc_file(solution: Solution, clips: Mapping[str, str]) -> NpcFile:
    """`clips` gives the name of the clip for each of the fighter's moves."""
    own, other = (fighter.moves for fighter in solution.fighters)
    rules, matchup = solution.rules, solution.solved.matchup
    plans = {plan.name: plan for plan in matchup.plans[0]}
    situations = {}
    for situation, game in solution.situations.items():
        played = sorted((row for row in game.row.items() if row[1] > 0), key=lambda row: -row[1])
        situations[_OWN_VIEW[situation]] = SituationRecord(
            value=game.value, plans=tuple(_plan(plans[name], p, own) for name, p in played)
        )
    total = sum(rules.reaction_weights)
    return NpcFile(
        lead_ticks=matchup.lead_ticks,
        footwork_ticks=rules.footwork_ticks,
        reaction=Reaction(
            ticks=rules.reaction_ticks,
            weights=tuple(weight / total for weight in rules.reaction_weights),
            margin_ticks=rules.defence_margin_ticks,
            resting_defences=_defences(resting_stance(own), own),
        ),
        fighter=_side(own, clips),
        opponent=_side(other, {}),
        situations=situations,
        punishers=_punishers(own, matchup.moves[0]) if rules.turns else (),
    )


def _punishers(fighter: moves.Fighter, numbers: np.ndarray) -> tuple[str | None, ...]:
    """The last serves for all longer leads."""
    longest_ticks = max(attack.input_ticks + attack.startup_ticks for attack in fighter.attacks)
    found = (punisher(numbers, lead_ticks, 0) for lead_ticks in range(longest_ticks + 2))
    return tuple(None if index == NO_MOVE else fighter.moves[index].name for index in found)


def _plan(plan: Plan, weight: float, fighter: moves.Fighter) -> PlanRecord:
    steps = (
        StepRecord(
            wait_ticks=bridge + (0 if step.moves else step.ticks),
            moves=tuple(fighter.moves[index].name for index in step.moves),
            defences=_defences(step.defences, fighter),
        )
        for step, bridge in zip(plan.steps, plan.bridges_ticks, strict=True)
    )
    return PlanRecord(name=plan.name, weight=weight, steps=tuple(steps))


def _defences(stance: Stance, fighter: moves.Fighter) -> dict[Level, str]:
    answers = zip(moves.LEVELS, stance, strict=True)
    return {level: fighter.moves[index].name for level, index in answers if index != NO_MOVE}


def _side(fighter: moves.Fighter, clips: Mapping[str, str]) -> Side:
    records = (_move(move, fighter, clips.get(move.name)) for move in fighter.moves)
    return Side(name=fighter.name, health=fighter.health, moves=tuple(records))


def _move(move: moves.Move, fighter: moves.Fighter, clip: str | None) -> MoveRecord:
    fields = {
        "name": move.name,
        "clip": clip,
        "free_tick": move.cancel_tick if isinstance(move, moves.Feint) else move.total_ticks,
        "total_ticks": move.total_ticks,
        "numbers": move.model_dump(exclude={"name", "kind", "level", "levels"}),
    }
    if isinstance(move, moves.Footstep):
        return MoveRecord.model_validate(fields | {"kind": "step", "levels": ()})
    if isinstance(move, moves.Defence):
        fields["free_tick"] = max(move.raise_ticks, 1) if move.held else move.total_ticks
        return MoveRecord.model_validate(fields | {"kind": move.kind, "levels": move.levels})
    shown = move.attack if isinstance(move, moves.Feint) else move.name
    attack = next(attack for attack in fighter.attacks if attack.name == shown)
    looks = {
        "kind": "feint" if isinstance(move, moves.Feint) else "attack",
        "levels": (attack.level,),
        "visible_tick": attack.visible_tick,
        "looks_until_tick": getattr(move, "reveal_tick", attack.startup_ticks),
        "impact_tick": attack.startup_ticks,
    }
    return MoveRecord.model_validate(fields | looks)
