"""What the model leaves out of a fight that could change a verdict. Reports put this first."""

from collections.abc import Sequence

from feintlab.fighters.loaded import LoadedFighter
from feintlab.strategy.fight.moves import Fighter
from feintlab.strategy.fight.rules import Rules


def model_caveats(rules: Rules, fighters: Sequence[Fighter]) -> list[str]:
    attacks = max(len(fighter.attacks) for fighter in fighters)
    has_range = rules.distance or (
        rules.turns and any(a.reach_m is not None for f in fighters for a in f.attacks)
    )
    caveats = {
        "There is no distance, so long moves look weak and short ones strong": not has_range,
        "Points allow for range only as the steps that bring an attack into reach; bouts play all "
        "of it": has_range and rules.turns,
        "Points take no account of distance": has_range and not rules.turns,
        "There are no jumps, sidesteps, crushes, armour, invincibility, parries or cancels, and a "
        "string is one hit, so evasive moves look weak and strings that can be ducked look "
        "strong": rules.turns,
        f"Only {rules.combination_attacks} of the attacks may end a plan of three or more steps, "
        "which favours them": not rules.turns and 0 < rules.combination_attacks < attacks,
    }
    return [caveat for caveat, applies in caveats.items() if applies]


def bout_caveats(rules: Rules, fighters: Sequence[LoadedFighter]) -> list[str]:
    is_assumed = any(f.table and not f.table.states_health for f in fighters)
    caveats = {
        f"Bouts count a lead of {rules.lead_ticks} frames or more as {rules.lead_ticks}, and a "
        "shorter one as none; points count every frame": rules.turns and not rules.distance,
        "Where no Health column gives it, health is assumed, and is the opponent's": is_assumed,
    }
    return [caveat for caveat, applies in caveats.items() if applies]
