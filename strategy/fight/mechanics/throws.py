"""Attacks that no guard stops. An evasion still avoids them, and a throw can be broken."""

from feintlab.strategy.compiled import also_in_kernels
from feintlab.strategy.fight.state import MoveNumbers


@also_in_kernels
def can_stop(answer: MoveNumbers, attack: MoveNumbers) -> bool:
    """Whether `answer` is a defence against this sort of attack, at its level."""
    is_covered = answer.sorts >> attack.sort & answer.levels >> attack.level & 1 == 1
    return is_covered or ducks(answer, attack)


@also_in_kernels
def ducks(answer: MoveNumbers, attack: MoveNumbers) -> bool:
    return answer.crouches and attack.is_ducked
