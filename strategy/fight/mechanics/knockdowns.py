"""The count: under this rule, nobody fights on until a fallen fighter is up."""

from feintlab.strategy.compiled import kernel
from feintlab.strategy.fight.state import NEVER, SideState


@kernel
def wait_for_count(a: SideState, b: SideState) -> None:
    up_tick = max(a.up_tick, b.up_tick)
    if up_tick != NEVER:
        a.ready_tick, b.ready_tick = max(a.ready_tick, up_tick), max(b.ready_tick, up_tick)
