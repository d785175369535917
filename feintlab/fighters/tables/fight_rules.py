"""The rules that a table brings to its fights. Any that the user has set come first."""

from typing import Any

from feintlab.strategy.fight.moves import Fighter
from feintlab.strategy.fight.rules import Distance, Rules

_STATED_KNOCKDOWNS = {"knockdown_damage": 1e9}  # A table says which hits knock down.
_TURNS = {
    "turns": True,
    "standing_count": True,
    # A guard is up at once, so these include the time to choose and press it.
    "reaction_ticks": (15, 17, 20),
    "start_offset_ticks": (0, 2, 5),
    "watch_ticks": (8, 20, 60),
    "lead_ticks": 5,
}
_DISTANCE = Distance(width_m=6.0, start_gap_m=1.5, furthest_m=2.1, step_ticks=10, reach_m=1.5)


def table_rules(rules: Rules, *tables: Fighter) -> Rules:
    """There is distance if one of the `tables` gives ranges. Rules with a beat have no turns."""
    wanted: dict[str, Any] = _STATED_KNOCKDOWNS | (_TURNS if rules.beat_ticks == 1 else {})
    if any(attack.reach_m is not None for table in tables for attack in table.attacks):
        wanted["distance"] = _DISTANCE
    chosen = rules.model_fields_set
    chosen = chosen | {"reaction_ticks"} if "reaction_weights" in chosen else chosen
    return rules.model_copy(update={k: v for k, v in wanted.items() if k not in chosen})
