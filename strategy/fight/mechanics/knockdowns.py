"""The count: under this rule, nobody fights on until a fallen fighter is up."""

from feintlab.strategy.compiled import kernel
from feintlab.strategy.fight.state import NEVER, MoveNumbers, SideState


@kernel
def wait_for_count(a: SideState, move_a: MoveNumbers, b: SideState, move_b: MoveNumbers) -> None:
    up_tick = max(a.up_tick, b.up_tick)
    if up_tick != NEVER:
        a.ready_tick = max(a.ready_tick, up_tick - move_a.rising_lead_ticks)
        b.ready_tick = max(b.ready_tick, up_tick - move_b.rising_lead_ticks)
