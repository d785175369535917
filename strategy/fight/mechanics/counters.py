"""Counter hits: a blow does more to a fighter whose own attack is still on its way."""

from feintlab.strategy.compiled import kernel
from feintlab.strategy.fight.state import FEINT, NEVER, NO_MOVE, MoveNumbers, SideState


@kernel
def blow_on(
    target: SideState, doing: MoveNumbers, attack: MoveNumbers, tick: int
) -> tuple[float, int, int]:
    """A clean hit's damage, stun and time down. Blows that land together are no counters.

    Until its reveal, a feint is as open to one as its attack.
    """
    is_feinting = target.move != NO_MOVE and doing.kind == FEINT
    if target.contact_tick != NEVER or (
        is_feinting and tick - target.start_tick < doing.looks_until
    ):
        damage = attack.damage + attack.counter_bonus
        return damage, attack.counter_stun_ticks, attack.counter_down_ticks
    return attack.damage, attack.hit_stun_ticks, attack.down_ticks
