"""A fight as the reactive solver takes it: numbers alone, on a beat."""

from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

import numpy as np

from feintlab.strategy.errors import FightError
from feintlab.strategy.fight.moves import Fighter
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.fight.state import forbid_feints, fresh_sides, move_table
from feintlab.strategy.reactive import keys
from feintlab.strategy.record import TICKS_PER_SECOND


@dataclass(frozen=True, eq=False)
class BeatGame:
    """The fighters must be `equipped` for the rules. Raises FightError if it cannot be solved."""

    fighters: tuple[Fighter, Fighter]
    rules: Rules
    may_feint: tuple[bool, bool] = (True, True)

    def __post_init__(self) -> None:
        rules = self.rules
        if rules.beat_ticks < 2 or not rules.feints_cancel:
            raise FightError(
                "the reactive NPC needs rules with a beat and with feints as cancels; use --rules "
                'ring, or a rules file that says based_on = "ring"'
            )
        if rules.cancel_windup or rules.combo_length > 1 or rules.invisible_feints:
            raise FightError(
                "the reactive NPC cannot be solved with cancel_windup, combos or invisible feints"
            )
        self._check_size()

    @property
    def beat_ticks(self) -> int:
        return self.rules.beat_ticks

    @property
    def beats_per_minute(self) -> float:
        return 60 * TICKS_PER_SECOND / self.beat_ticks

    @cached_property
    def moves(self) -> np.ndarray:
        """MOVE records by side and input, which take inputs on beats alone."""
        table = move_table(self.fighters, self.rules.model_copy(update={"wait_for_beat": True}))
        for moves, may_feint in zip(table, self.may_feint, strict=True):
            if not may_feint:
                forbid_feints(moves)
        return table

    @property
    def fresh_sides(self) -> np.ndarray:
        return fresh_sides(self.fighters, self.rules)

    @property
    def is_symmetric(self) -> bool:
        return bool(np.array_equal(*self.moves))

    @property
    def stakes(self) -> float:
        """The damage of a usual blow."""
        return fmean(a.damage for fighter in self.fighters for a in fighter.attacks) or 1.0

    def _check_size(self) -> None:
        """What the key of a view has room for."""
        moves, beat = self.moves, self.beat_ticks
        delay_ticks = max(moves["attacker_delay_ticks"].max(), moves["arena"]["miss_ticks"].max())
        held = "hit_stun_ticks", "block_stun_ticks", "counter_stun_ticks", "release_ticks"
        held_ticks = max(
            moves[field].max() for field in (*held, "down_ticks", "counter_down_ticks")
        )
        matters_ticks = np.maximum(
            moves["startup_ticks"], moves["raise_ticks"] + moves["cover_ticks"]
        )
        matters_ticks = np.where(moves["advance_mm"], moves["total_ticks"], matters_ticks)
        for what, size, most in (
            ("moves", moves.shape[1], keys.MAX_MOVES),
            (
                "ticks in a startup, a cover or a step",
                matters_ticks.max(),
                keys.MAX_AGE_BEATS * beat,
            ),
            (
                "ticks in a move",
                moves["total_ticks"].max() + delay_ticks,
                keys.MAX_BUSY_BEATS * beat,
            ),
            ("ticks in a stun", held_ticks, keys.MAX_BUSY_BEATS * beat),
            ("ticks in a lockout", moves["lockout_ticks"].max(), (keys.MAX_LOCK_BEATS - 3) * beat),
            ("chain_ticks", self.rules.chain_ticks, keys.MAX_CHAIN_BEATS * beat),
            ("cm of width", moves["arena"]["ropes_mm"].max() // 5, keys.MAX_PLACE_CM),
        ):
            if size > most:
                raise FightError(
                    f"this fight is too large to solve: it has {size} {what}, and {most} fit"
                )
