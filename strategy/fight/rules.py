"""Every number of the fight model that is not a fighter's own, with its default."""

from typing import Annotated, Literal, Self, get_args

from pydantic import Field, model_validator

from feintlab.strategy.fight.moves import Attack, Defence
from feintlab.strategy.record import (
    Metres,
    Points,
    PositiveTicks,
    Record,
    Share,
    Ticks,
    WithOptions,
)

DefenceStyle = Literal["block_high", "block_low", "parry", "slip", "duck", "step_back", "side_step"]
Exponent = Annotated[float, Field(ge=0, le=10)]

MAX_PLAN_STEPS = 8
_FEW = Field(min_length=1, max_length=8)


class Timing(Record):
    """How attacks measured in clips get their frame data. See `strategy.fight.timing`."""

    fastest_startup_ticks: PositiveTicks = 30
    slowest_startup_ticks: PositiveTicks = 48
    startup_exponent: Exponent = 0.75
    max_active_ticks: PositiveTicks = 4
    recovery_per_startup: Annotated[float, Field(ge=0, le=10)] = 0.8
    recovery_exponent: Exponent = 0.15
    fastest_damage: Points = 5.0
    damage_exponent: Exponent = 2.5
    visible_share: Share = 0.25
    hit_advantage_per_damage: Annotated[float, Field(ge=0, le=60)] = 0.8
    block_stun_ticks: PositiveTicks = 2
    feinted_attacks: Annotated[int, Field(ge=0)] = 3
    reveal_shares: tuple[Annotated[float, Field(ge=0, lt=1)], ...] = (0.4, 0.65)
    cancel_delay_ticks: PositiveTicks = 6

    @model_validator(mode="after")
    def _check_startups(self) -> Self:
        if self.slowest_startup_ticks < self.fastest_startup_ticks:
            raise ValueError("slowest_startup_ticks is less than fastest_startup_ticks")
        return self


def _style(
    name: str, kind: str, levels: str, ticks: tuple[int, int, int], **more: float
) -> Defence:
    stages = dict(zip(("raise_ticks", "cover_ticks", "recovery_ticks"), ticks, strict=True))
    return Defence.model_validate(
        {"name": name, "kind": kind, "levels": levels.split(), **stages, **more}
    )


class DefenceStyles(Record):
    """The numbers that a defence clip of each style is given."""

    block_high: Defence = _style("block_high", "block", "head", (3, 14, 9), chip=0.05)
    block_low: Defence = _style("block_low", "block", "body legs", (3, 14, 9), chip=0.05)
    parry: Defence = _style(
        "parry", "parry", "head body", (3, 8, 21), release_ticks=3, attacker_delay_ticks=10
    )
    slip: Defence = _style(
        "slip", "evade", "head", (4, 13, 17), release_ticks=3, attacker_delay_ticks=18
    )
    duck: Defence = _style(
        "duck", "evade", "head", (5, 16, 19), release_ticks=4, attacker_delay_ticks=24
    )
    step_back: Defence = _style(
        "step_back",
        "evade",
        "head body legs",
        (6, 12, 20),
        release_ticks=10,
        attacker_delay_ticks=8,
    )
    side_step: Defence = _style(
        "side_step", "evade", "body legs", (5, 12, 21), release_ticks=4, attacker_delay_ticks=16
    )


class Distance(Record):
    """Gaps are from hips to hips. See `mechanics.distance`."""

    width_m: Metres = 3.0  # the room that the two have between the ropes
    start_gap_m: Metres = 1.2
    nearest_m: Metres = 0.6
    furthest_m: Metres = 1.5
    step_m: Annotated[float, Field(ge=0.01, le=100)] = 0.3
    step_ticks: PositiveTicks = 14
    hit_push_m: Metres = 0.3
    block_push_m: Metres = 0.3
    miss_ticks: Ticks = 7  # added to the recovery of an attack that falls short
    reach_m: Metres = 1.0  # of an attack that has no clip and states none

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if not self.nearest_m <= self.start_gap_m <= self.furthest_m <= self.width_m:
            raise ValueError("needs nearest_m <= start_gap_m <= furthest_m <= width_m")
        return self


class Rules(WithOptions):
    """See docs/fights/fight-model.md for what each number does."""

    OPTIONS = (
        "beat_ticks",
        "wait_for_beat",
        "distance",
        "held_guards",
        "least_guard_ticks",
        "throw",
        "throw_break",
        "counter_bonus",
        "counter_bonus_ticks",
        "feints_cancel",
        "feint_cost",
        "feint_lockout_ticks",
        "chain_ticks",
        "standing_count",
        "defence_styles",
        "every_plan",
        "turns",
    )

    # The step
    knockdown_damage: Points = 12.0
    knockdown_ticks: PositiveTicks = 150
    windup_share: Annotated[float, Field(ge=0, lt=1)] = 0.65
    cancel_windup: bool = False
    combo_length: Annotated[int, Field(ge=1, le=3)] = 1

    # The ring's mechanics, each off by default
    beat_ticks: Annotated[int, Field(ge=1, le=60)] = 1
    wait_for_beat: bool = True
    distance: Distance | None = None
    held_guards: bool = False
    least_guard_ticks: Ticks = 0
    throw: Attack | None = None
    throw_break: Defence | None = None
    counter_bonus: Annotated[float, Field(ge=0, le=10)] = 0.0
    counter_bonus_ticks: Ticks = 0
    feints_cancel: bool = False
    feint_cost: Points = 0.0
    feint_lockout_ticks: Ticks = 0
    chain_ticks: Ticks = 0
    standing_count: bool = False

    # Seeing
    reaction_ticks: Annotated[tuple[PositiveTicks, ...], _FEW] = (11, 13, 16)
    reaction_weights: tuple[Annotated[float, Field(ge=1e-9, le=1e9)], ...] = (0.30, 0.45, 0.25)
    start_offset_ticks: Annotated[tuple[Ticks, ...], _FEW] = (0, 2)
    defence_margin_ticks: Ticks = 6
    invisible_feints: bool = False

    # Plans
    scoring: Literal["first_hit", "summed"] = "first_hit"
    lookahead_ticks: Annotated[int, Field(ge=1, le=10**9)] = 165
    ticks_per_plan_step: PositiveTicks = 55
    watch_ticks: Annotated[tuple[PositiveTicks, ...], _FEW] = (10, 60)
    lead_attacks: Annotated[int, Field(ge=0)] = 1
    combination_attacks: Annotated[int, Field(ge=0)] = 0  # 0 is all of them
    every_plan: bool = False
    turns: bool = False  # See strategy.plans.turns.

    # Bouts
    lead_ticks: PositiveTicks = 8
    rounds: Annotated[int, Field(ge=1, le=100)] = 3
    round_ticks: Annotated[int, Field(ge=1, le=36_000)] = 1800
    round_break_ticks: Ticks = 90
    footwork_ticks: tuple[Ticks, Ticks] = (30, 60)
    closing_ticks: Ticks = 210

    timing: Timing = Timing()
    defences: DefenceStyles = DefenceStyles()
    defence_styles: tuple[DefenceStyle, ...] = get_args(DefenceStyle)  # those taken from clips

    @property
    def input_ticks(self) -> int:
        """The step takes an input on every so many ticks."""
        return self.beat_ticks if self.wait_for_beat else 1

    @property
    def suits_plans(self) -> bool:
        """Whether an exchange between two plans is all that happens in such a fight."""
        return self == self.for_plans()

    def for_plans(self) -> "Rules":
        """Without what plans know nothing of: distance, the beat, and chains that they keep."""
        return self.model_copy(update={"distance": None, "beat_ticks": 1, "chain_ticks": 0})

    def windup_ticks(self, attack: Attack) -> int:
        """The attack's first stage: the part that a cancel cuts short, and that a combo skips."""
        return min(round(self.windup_share * attack.startup_ticks), attack.startup_ticks - 1)

    @model_validator(mode="after")
    def _check_pairs(self) -> Self:
        if len(self.reaction_weights) != len(self.reaction_ticks):
            raise ValueError("reaction_weights needs one weight for each of reaction_ticks")
        if self.footwork_ticks[0] > self.footwork_ticks[1]:
            raise ValueError("footwork_ticks is [shortest, longest]")
        return self


def whole_beats(ticks: int, beat_ticks: int, least_beats: int = 1) -> int:
    """The nearest length that is a whole number of beats."""
    return max(int(ticks / beat_ticks + 0.5), least_beats) * beat_ticks
