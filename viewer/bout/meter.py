"""The frame meter and the chosen plans, for the exchange in hand."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from feintlab.strategy.bouts.events import spoken
from feintlab.strategy.bouts.replay import Exchange, Replay
from feintlab.viewer import colours
from feintlab.viewer.bout.frame_data import BiteTimes, Phase, PhaseSpan, dual_action, find_runs
from feintlab.viewer.colours import CORNERS, GOLD, INK, MUTED, SLATE, WHITE, Colour, mixed
from feintlab.viewer.overlay.canvas import Canvas

PHASE_COLOURS: dict[Phase, Colour] = {
    "startup": colours.GREEN,
    "active": colours.PINK,
    "recovery": colours.STEEL,
    "guard": colours.CYAN,
    "feint": colours.VIOLET,
    "stun": colours.GOLD,
}
LEAST_TICKS_SHOWN = 150
WIDTH = 960
HEIGHT = 100
ROW_HEIGHT = 17


class Meter:
    """One page of ticks for each exchange, or without any for each stretch of time.

    What is still to come on the page is dimmed.
    """

    def __init__(self, replay: Replay) -> None:
        self._replay = replay
        self._runs = [find_runs(replay, side) for side in (0, 1)]
        self._starts = [exchange.start_tick for exchange in replay.exchanges]
        self._duals: dict[int, list[BiteTimes]] = {}

    def exchange(self, tick: float) -> Exchange | None:
        """The last one to have begun."""
        index = bisect_right(self._starts, tick) - 1
        return self._replay.exchanges[index] if index >= 0 else None

    def draw(self, canvas: Canvas, tick: float, bottom: float) -> None:
        exchange = self.exchange(tick)
        start, end = (exchange.start_tick, exchange.end_tick) if exchange else (0, 0)
        if not self._starts:
            start = int(tick) // LEAST_TICKS_SHOWN * LEAST_TICKS_SHOWN
            end = start + LEAST_TICKS_SHOWN
        dual = self._dual(start, end, tick)
        ticks = max(LEAST_TICKS_SHOWN, end - start + 30, dual.b2_tick - start + 5 if dual else 0)
        page = _Page(canvas, start, ticks, bottom - HEIGHT)
        page.draw_frame()
        later = self._starts[bisect_right(self._starts, tick) :][:1]
        for side, runs in enumerate(self._runs):
            first = bisect_right(runs, start, key=lambda run: run.end_tick)
            last = bisect_left(runs, min([start + ticks, *later]), key=lambda run: run.start_tick)
            page.draw_row(side, runs[first:last], tick)
        page.draw_now(tick)
        if dual:
            page.draw_times(dual)

    def _dual(self, start: int, end: int, tick: float) -> BiteTimes | None:
        if start not in self._duals:
            bites = [bite for bite in self._replay.bites if start <= bite.tick < end]
            self._duals[start] = [dual_action(self._replay, bite, end) for bite in bites]
        return next((d for d in reversed(self._duals[start]) if d.bite_tick <= tick), None)


def draw_plans(canvas: Canvas, exchange: Exchange, top: float) -> None:
    """Under each health bar: the chance with which that fighter drew its plan, and the plan."""
    for side, (plan, chance) in enumerate(zip(exchange.plans, exchange.probabilities, strict=True)):
        x, inwards = (canvas.width - 40, -1) if side else (40, 1)
        share = f"{chance:.0%}" if chance >= 0.01 else "<1%"
        x += inwards * (8 + canvas.text(share, x, top, 15, GOLD, align=side, style="bold"))
        room = canvas.width / 2 - 140
        canvas.text(spoken(plan), x, top, 15, align=side, room=room, outlined=True)


class _Page:
    def __init__(self, canvas: Canvas, start_tick: int, ticks: int, top: float) -> None:
        self._canvas, self._start, self._ticks, self._top = canvas, start_tick, ticks, top
        self._left = (canvas.width - WIDTH) / 2

    def draw_frame(self) -> None:
        canvas, x = self._canvas, self._left
        canvas.box(x - 24, self._top, WIDTH + 40, HEIGHT, INK, 0.8)
        y = self._top + HEIGHT - 11
        for phase, colour in PHASE_COLOURS.items():
            canvas.box(x, y - 4, 9, 9, colour)
            x += 28 + canvas.text(phase, x + 12, y, 11, MUTED)

    def draw_row(self, side: int, runs: Sequence[PhaseSpan], now: float) -> None:
        canvas, y = self._canvas, self._row_top(side)
        canvas.box(self._left - 14, y, 7, ROW_HEIGHT, CORNERS[side])
        canvas.box(self._left, y, WIDTH, ROW_HEIGHT, mixed(SLATE, INK, 0.4))
        for run in runs:
            left, right = self._x(run.start_tick), self._x(run.end_tick) - 1
            played = min(max(self._x(int(now) + 1), left), right)
            colour = PHASE_COLOURS[run.phase]
            canvas.box(left, y, right - left, ROW_HEIGHT, mixed(colour, SLATE, 0.6))
            if played > left:
                canvas.box(left, y, played - left, ROW_HEIGHT, colour)
            middle, room = y + ROW_HEIGHT / 2, right - left - 24
            if room > -6:
                count = str(run.end_tick - run.start_tick)
                canvas.text(count, right - 1, middle, 11, INK, align=1, style="bold")
            if run.move and room > 25:
                canvas.text(spoken(run.move), left + 2, middle, 11, INK, room=room)

    def draw_now(self, tick: float) -> None:
        if tick < self._start + self._ticks:
            top = self._row_top(0) - 3
            self._canvas.box(self._x(int(tick) + 1) - 1, top, 2, 2 * ROW_HEIGHT + 9, WHITE)

    def draw_times(self, dual: BiteTimes) -> None:
        self._draw_time("B1", dual.b1_tick, 1 - dual.feinter, WHITE, align=1)
        self._draw_time("B2", dual.b2_tick, 1 - dual.feinter, WHITE if dual.b2_thrown else MUTED)
        if dual.a2_tick is None:
            return
        self._draw_time("A2", dual.a2_tick, dual.feinter, WHITE)
        if dual.a2_tick < dual.b1_tick:
            verdict = "A2 < B1: too soon, the defence still covers"
        elif dual.a2_tick < dual.b2_tick:
            verdict = "B1 ≤ A2 < B2: in the gap that the feint opened"
        else:
            verdict = "B2 ≤ A2: too late, the reply can come first"
        self._canvas.text(verdict, self._left + WIDTH, self._top + HEIGHT - 11, 12, align=1)

    def _draw_time(self, name: str, tick: int, side: int, colour: Colour, align: int = 0) -> None:
        canvas, x, row = self._canvas, self._x(tick), self._row_top(side)
        canvas.box(x - 1, row if side else row - 17, 2, ROW_HEIGHT + 17, colour)
        x, y = x - 29 if align else x + 3, row + ROW_HEIGHT + 8 if side else row - 12
        canvas.text("t", x, y, 14, colour, style="shout")
        canvas.text(name, x + 8, y + 4, 10, colour, style="bold")

    def _row_top(self, side: int) -> float:
        return self._top + 23 + side * (ROW_HEIGHT + 3)

    def _x(self, tick: float) -> float:
        return self._left + WIDTH * min(max((tick - self._start) / self._ticks, 0.0), 1.0)
