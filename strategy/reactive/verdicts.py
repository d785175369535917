"""What a solution says of the fight's design."""

from collections.abc import Iterator

from feintlab.strategy.fight.moves import Feint
from feintlab.strategy.reactive.solution import ReactiveSolution

DEAD_USES = 0.1  # a minute
STALE_HITS = 2.0  # Under so many clean hits a minute, from both sides, there is no fight.


def dead_moves(solution: ReactiveSolution, side: int) -> list[str]:
    """Those that the NPC all but never makes. An attack that is only ever feinted is among them."""
    conduct, game = solution.even_play[side], solution.game
    return [
        move.name
        for move in game.fighters[side].moves
        if game.may_feint[side] or not isinstance(move, Feint)
        if conduct.uses[move.name] - conduct.feinted.get(move.name, 0) < DEAD_USES
    ]


def is_stalemate(solution: ReactiveSolution) -> bool:
    return sum(conduct.landed for conduct in solution.even_play) < STALE_HITS


def stalemate_cures(solution: ReactiveSolution) -> list[str]:
    """Changes that would give somebody a reason to attack. Empty if there is a fight."""
    return list(_cures(solution)) if is_stalemate(solution) else []


def _cures(solution: ReactiveSolution) -> Iterator[str]:
    game = solution.game
    rules, beat = game.rules, game.beat_ticks
    attacks = [attack for fighter in game.fighters for attack in fighter.attacks]
    defences = [defence for fighter in game.fighters for defence in fighter.defences]
    raise_ticks = min((defence.raise_ticks for defence in defences), default=beat)
    quickest = min(attacks, key=lambda attack: attack.startup_ticks)
    if quickest.startup_ticks >= 2 * beat + raise_ticks:
        yield (
            f"an attack too quick to react to: the quickest, {quickest.name}, takes "
            f"{quickest.startup_ticks} ticks, and would need {beat + raise_ticks} or fewer"
        )
    if not any(defence.chip for defence in defences) and not any(a.chip for a in attacks):
        yield "chip damage, so that a guard does not hold for ever"
    if all(attack.sort == "strike" for attack in attacks):
        yield "a throw or an unblockable attack, which a guard does not stop"
    if rules.distance and max(c.in_range_share for c in solution.even_play) < 0.5:
        yield (
            "less room to keep away: they spend most of the time out of range, so lower "
            "distance.furthest_m or distance.width_m, or give an attack more reach"
        )
    if not all(game.may_feint):
        yield "feints for both sides"
    yield "less risk in attacking: shorter recoveries, a longer block stun, or cheaper feints"
