"""The scoreboard and the banners at any tick of a replay."""

from bisect import bisect_right

from feintlab.animation.arrays import smoothstep
from feintlab.strategy.bouts.replay import Replay
from feintlab.strategy.fight.moves import Feint
from feintlab.strategy.record import TICKS_PER_SECOND
from feintlab.viewer.bout.highlights import CORNER_NAMES
from feintlab.viewer.colours import CORNERS, WHITE, mixed
from feintlab.viewer.overlay.canvas import Canvas
from feintlab.viewer.overlay.scoreboard import Scoreboard, draw_banner

DRAIN_TICKS = (18, 45)
ROUND_BANNER_TICKS = 40
RESULT_DELAY_TICKS = 50
FADE_TICKS = 10


class Scorer:
    def __init__(self, replay: Replay) -> None:
        self._replay = replay
        self._healths = [_health_changes(replay, side) for side in (0, 1)]

    def at(self, tick: float) -> Scoreboard:
        replay = self._replay
        (a, recent_a), (b, recent_b) = (self._shares(side, tick) for side in (0, 1))
        current = replay.rounds[self._round_index(tick)]
        elapsed_ticks = max(min(tick, replay.result.tick, current.end_tick) - current.start_tick, 0)
        seconds_left = max(replay.rules.round_ticks - elapsed_ticks, 0) / TICKS_PER_SECOND
        names = (replay.fighters[0].name, replay.fighters[1].name)
        return Scoreboard(names, (a, b), (recent_a, recent_b), current.number, seconds_left)

    def draw_banner(self, canvas: Canvas, tick: float) -> None:
        replay, result = self._replay, self._replay.result
        shown_from = min(result.tick + RESULT_DELAY_TICKS, replay.total_ticks - FADE_TICKS)
        current = replay.rounds[self._round_index(tick)]
        if tick > shown_from:
            alpha = min((tick - shown_from) / FADE_TICKS, 1.0)
            if result.winner is None:
                draw_banner(canvas, "DRAW", f"by {result.by}", WHITE, alpha)
            else:
                headline = f"{CORNER_NAMES[result.winner].upper()} WINS"
                colour = mixed(CORNERS[result.winner], WHITE, 0.2)
                draw_banner(canvas, headline, f"by {result.by}", colour, alpha)
        elif 0 <= tick - current.start_tick < ROUND_BANNER_TICKS:
            alpha = min((current.start_tick + ROUND_BANNER_TICKS - tick) / FADE_TICKS, 1.0)
            draw_banner(canvas, f"ROUND {current.number}", "", WHITE, alpha)

    def _round_index(self, tick: float) -> int:
        return max(bisect_right(self._replay.rounds, tick, key=lambda r: r.start_tick) - 1, 0)

    def _shares(self, side: int, tick: float) -> tuple[float, float]:
        """The share of health left, and the same with the last loss still draining away."""
        changes = self._healths[side]
        index = max(bisect_right(changes, tick, key=lambda change: change[0]) - 1, 0)
        (since, health), (_, before) = changes[index], changes[max(index - 1, 0)]
        drained = smoothstep((tick - since - DRAIN_TICKS[0]) / (DRAIN_TICKS[1] - DRAIN_TICKS[0]))
        full = self._replay.fighters[side].health
        recent = before + (health - before) * float(drained)
        return min(max(health / full, 0.0), 1.0), min(max(recent / full, 0.0), 1.0)


def _health_changes(replay: Replay, side: int) -> list[tuple[int, float]]:
    """(tick, health after it), from contacts and from feints that cost health."""
    fighter = replay.fighters[side]
    costs = {move.name: move.cost for move in fighter.moves if isinstance(move, Feint)}
    causes: list[tuple[int, float | None, float]] = [
        (span.start_tick, None, costs[span.move])
        for span in replay.moves
        if span.side == side and span.kind == "feint"
    ]
    causes += [(contact.tick, contact.healths[side], 0.0) for contact in replay.contacts]
    changes = [(0, fighter.health)]
    for tick, stated, cost in sorted(causes, key=lambda cause: cause[0]):
        health = changes[-1][1] - cost if stated is None else stated
        if health != changes[-1][1]:
            changes.append((tick, health))
    return changes
