"""npc.json: side A of a solved fight, as plain data. See docs/engines/npc-file.md."""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np

from feintlab.solutions.solving import Solution
from feintlab.strategy.bouts.replay import Situation
from feintlab.strategy.fight import moves
from feintlab.strategy.fight.moves import Level
from feintlab.strategy.fight.rules import Rules, whole_beats
from feintlab.strategy.fight.state import NO_MOVE, arena_of, move_table
from feintlab.strategy.npc.plan_follower import SMALL_LEAD_TICKS
from feintlab.strategy.plans.punishing import punisher
from feintlab.strategy.plans.situations import SolvedMatchup
from feintlab.strategy.plans.steps import Stance, resting_stance
from feintlab.strategy.plans.tree import Plan
from feintlab.strategy.reactive.levels import LEVELS
from feintlab.strategy.reactive.solution import ReactiveSolution
from feintlab.strategy.record import TICKS_PER_SECOND, Record, WithOptions

NPC_FILE, MINIMAX = "npc.json", "minimax"
_SPENT_RULES = {"timing", "defences", "defence_styles", "throw", "throw_break"}  # on making moves
_OWN_VIEW: dict[Situation, str] = {"neutral": "neutral", "a_ahead": "ahead", "b_ahead": "behind"}


class MoveRecord(Record):
    """Ages in ticks. An opponent takes it for a strike on `levels` that lands at `impact_tick`,
    from `visible_tick` to `looks_until_tick`. A defence or a step has none of those three.

    The moves that it `forbids` may not start until the rules' `chain_ticks` after it.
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
    forbids: tuple[str, ...] = ()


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


class LeadRecord(Record):
    lead_ticks: int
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
    """What every kind of NPC has. The defaults are what a file of version 1 stands for."""

    format: Literal["feintlab-npc"] = "feintlab-npc"
    version: int = 2
    npc: str = MINIMAX
    ticks_per_second: int = TICKS_PER_SECOND
    rules: dict[str, Any] | None = None
    fighter: Side
    opponent: Side


class PlanNpcFile(NpcFile):
    """Only an NPC that takes turns has `punishers`, which it throws at each lead from 0, and
    `leads`, which ascend a tick at a time.
    """

    OPTIONS = ("punishers", "leads")

    lead_ticks: int
    rushed_lead_ticks: int = SMALL_LEAD_TICKS
    footwork_ticks: tuple[int, int]
    reaction: Reaction
    situations: dict[str, SituationRecord]
    punishers: tuple[str | None, ...] = ()
    leads: tuple[LeadRecord, ...] = ()


class ReactiveNpcFile(NpcFile):
    """Scores are damage dealt less damage taken, in a minute."""

    mean_reaction_ticks: float
    value: float
    best_response: float


def reactive_npc_file(
    solved: ReactiveSolution, level: str, best_response: float, clips: Mapping[str, str]
) -> ReactiveNpcFile:
    """`best_response` is to the exported policy. `clips` names the clip of each of A's moves."""
    game = solved.game
    return ReactiveNpcFile(
        npc=level,
        **_fight(game.fighters, game.rules, clips),
        mean_reaction_ticks=LEVELS[level].mean_reaction_ticks(game.beat_ticks),
        value=solved.value,
        best_response=best_response,
    )


def plan_npc_file(solution: Solution, clips: Mapping[str, str]) -> PlanNpcFile:
    """`clips` is as for `reactive_npc_file`."""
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
    return PlanNpcFile(
        **_fight((own, other), rules, clips),
        lead_ticks=matchup.lead_ticks,
        footwork_ticks=rules.footwork_ticks,
        reaction=Reaction(
            ticks=rules.reaction_ticks,
            weights=tuple(weight / total for weight in rules.reaction_weights),
            margin_ticks=rules.defence_margin_ticks,
            resting_defences=_defences(resting_stance(own), own),
        ),
        situations=situations,
        punishers=_punishers(own, matchup.moves[0]) if rules.turns else (),
        leads=_leads(solution.solved) if rules.turns else (),
    )


def _leads(solved: SolvedMatchup) -> tuple[LeadRecord, ...]:
    fighter, plans = solved.matchup.fighters[0], solved.matchup.plans[0]
    return tuple(
        LeadRecord(
            lead_ticks=lead_ticks,
            plans=tuple(_plan(plans[at], game.mixes[0][at], fighter) for at in game.supports[0]),
        )
        for lead_ticks, game in solved.leads.games.items()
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


def _fight(
    fighters: tuple[moves.Fighter, moves.Fighter], rules: Rules, clips: Mapping[str, str]
) -> dict[str, Any]:
    """Every number is given as the step uses it: none is left to a default, or to be rounded."""
    stated = {key: value for key, value in rules if key not in _SPENT_RULES}
    stated["knockdown_ticks"] = whole_beats(rules.knockdown_ticks, rules.beat_ticks)
    if rules.distance:
        stated["distance"] = dict(rules.distance) | {"miss_ticks": arena_of(rules).miss_ticks}
    own, other = move_table(fighters, rules)
    return {
        "rules": stated,
        "fighter": _side(fighters[0], own, clips),
        "opponent": _side(fighters[1], other, {}),
    }


def _side(fighter: moves.Fighter, table: np.ndarray, clips: Mapping[str, str]) -> Side:
    records = []
    for move, numbers in zip(fighter.moves, table, strict=False):
        is_barred = table["barred_after"] >> numbers["chain_group"] & 1
        fields = {
            "name": move.name,
            "clip": clips.get(move.name),
            "free_tick": int(numbers["ready_age"]),
            "total_ticks": move.total_ticks,
            "numbers": _numbers(move, numbers),
            "forbids": [fighter.moves[index].name for index in np.flatnonzero(is_barred)],
        }
        records.append(MoveRecord.model_validate(fields | _looks(move, fighter)))
    return Side(name=fighter.name, health=fighter.health, moves=tuple(records))


def _numbers(move: moves.Move, numbers: np.void) -> dict[str, Any]:
    stated = dict(move)
    if isinstance(move, moves.Attack):
        stated |= {
            "reach_m": int(numbers["reach_mm"]) / 1000 or None,
            "knockdown": bool(numbers["down_ticks"]),
            "counter_damage": round(move.damage + float(numbers["counter_bonus"]), 9),
            "counter_stun_ticks": int(numbers["counter_stun_ticks"]),
            "counter_knockdown": bool(numbers["counter_down_ticks"]),
        }
    elsewhere = ("name", "kind", "level", "levels")
    return {key: v for key, v in stated.items() if key not in elsewhere and v is not None}


def _looks(move: moves.Move, fighter: moves.Fighter) -> dict[str, Any]:
    if isinstance(move, moves.Footstep):
        return {"kind": "step", "levels": ()}
    if isinstance(move, moves.Defence):
        return {"kind": move.kind, "levels": move.levels}
    shown = move.attack if isinstance(move, moves.Feint) else move.name
    attack = next(attack for attack in fighter.attacks if attack.name == shown)
    return {
        "kind": "feint" if isinstance(move, moves.Feint) else "attack",
        "levels": (attack.level,),
        "visible_tick": attack.visible_tick,
        "looks_until_tick": getattr(move, "reveal_tick", attack.startup_ticks),
        "impact_tick": attack.startup_ticks,
    }
