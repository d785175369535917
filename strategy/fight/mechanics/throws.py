"""Attacks that no guard stops. An evasion still avoids them, and a throw can be broken."""

from feintlab.strategy.compiled import also_in_kernels
from feintlab.strategy.fight.state import MoveNumbers


@also_in_kernels
def can_stop(answer: MoveNumbers, attack: MoveNumbers) -> bool:
    """Whether `answer` is a defence against this sort of attack, at its level."""
    return answer.sorts >> attack.sort & answer.levels >> attack.level & 1 == 1
