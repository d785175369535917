"""Counter hits: a blow does more to a fighter whose own attack is still on its way."""

from feintlab.strategy.compiled import kernel
from feintlab.strategy.fight.state import NEVER, MoveNumbers, SideState


@kernel
def blow_on(target: SideState, attack: MoveNumbers) -> tuple[float, int, int]:
    """A clean hit's damage, stun and time down. Blows that land together are no counters."""
    if target.contact_tick != NEVER:
        return attack.counter_damage, attack.counter_stun_ticks, attack.counter_down_ticks
    return attack.damage, attack.hit_stun_ticks, attack.down_ticks
