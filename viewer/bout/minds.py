"""Under the rule of distance: the range, what each side has seen so far, and an NPC's odds."""

from bisect import bisect_right
from typing import NamedTuple

from feintlab.strategy.bouts.events import spoken
from feintlab.strategy.bouts.replay import Replay
from feintlab.strategy.coaching.hindsight import Standpoint, standpoints
from feintlab.strategy.fight.moves import Feint
from feintlab.strategy.fight.sight import other_place_mm
from feintlab.strategy.fight.state import NO_MOVE, move_table
from feintlab.strategy.reactive.table import OddsTable
from feintlab.viewer.colours import CORNERS, GOLD, INK, MUTED, SLATE, WHITE, mixed
from feintlab.viewer.overlay.canvas import Canvas
from feintlab.viewer.overlay.scoreboard import MARGIN

Tables = tuple[OddsTable | None, OddsTable | None]  # of each side that is a reactive NPC

TOP, ROW_HEIGHT, PANEL_WIDTH, RULER_WIDTH = 88, 21, 250, 380
ODDS_SHOWN = 4


class Sighting(NamedTuple):
    """The opponent as a side knows them, from `tick`."""

    tick: int
    doing: str
    place_m: float


class Choice(NamedTuple):
    tick: int
    odds: dict[int, float]  # by input
    gave: int


class Minds:
    """The replay is played again only as far as it has been shown."""

    def __init__(self, replay: Replay, tables: Tables) -> None:
        assert replay.rules.distance
        self._replay, self._tables, self._width_m = replay, tables, replay.rules.distance.width_m
        self._positions_m, self._unread = replay.positions_m(), standpoints(replay)
        self._read_tick = -1
        self._sightings: tuple[list[Sighting], list[Sighting]] = [], []
        self._choices: tuple[list[Choice], list[Choice]] = [], []
        moves = move_table(replay.fighters, replay.rules)
        attacks = [moves[side, : len(f.attacks)] for side, f in enumerate(replay.fighters)]
        self._reaches_m = [
            (own["reach_mm"].max() / 1000, own["reach_mm"][own["startup_ticks"].argmin()] / 1000)
            for own in attacks
        ]

    def sighting(self, side: int, tick: float) -> Sighting | None:
        self._read_until(tick)
        at = bisect_right(self._sightings[side], tick, key=lambda sighting: sighting.tick)
        return self._sightings[side][at - 1] if at else None

    def choice(self, side: int, tick: float) -> Choice | None:
        """The last that the side had to make, if it is a reactive NPC."""
        self._read_until(tick)
        at = bisect_right(self._choices[side], tick, key=lambda choice: choice.tick)
        return self._choices[side][at - 1] if at else None

    def draw(self, canvas: Canvas, tick: float) -> None:
        if any(r.start_tick <= tick < r.end_tick for r in self._replay.rounds):
            self._draw_range(canvas, tick)
            for side in (0, 1):
                self._draw_panel(canvas, side, tick)

    def _read_until(self, tick: float) -> None:
        while self._read_tick < tick and (both := next(self._unread, None)):
            self._read_tick = both[0].view.tick
            for side, (standpoint, table) in enumerate(zip(both, self._tables, strict=True)):
                sighting, known = self._sighting(side, standpoint), self._sightings[side]
                if not known or sighting[1:] != known[-1][1:]:
                    known.append(sighting)
                if table and standpoint.key is not None and (odds := table.odds_at(standpoint.key)):
                    self._choices[side].append(Choice(self._read_tick, odds, standpoint.gave))

    def _sighting(self, side: int, standpoint: Standpoint) -> Sighting:
        view, seen = standpoint.view, standpoint.view.seen
        if view.felt.tick >= max(view.tick - view.reaction_ticks, 0):
            doing = "feels the contact"
        elif seen.move != NO_MOVE:
            doing = f"sees: {self._name(1 - side, seen.move)}"
        else:
            doing = (
                f"sees: {'down' if seen.is_down else 'stunned' if seen.is_stunned else 'nothing'}"
            )
        return Sighting(view.tick, doing, (1 - 2 * side) * other_place_mm(view) / 1000)

    def _name(self, side: int, index: int) -> str:
        if index == NO_MOVE:
            return "carry on"
        move = self._replay.fighters[side].moves[index]
        return spoken(f"feint {move.attack}" if isinstance(move, Feint) else move.name)

    def _draw_range(self, canvas: Canvas, tick: float) -> None:
        """From rope to rope. Each side has its longest reach, and brighter its quickest blow's."""
        middle, per_m = canvas.width / 2, (RULER_WIDTH - 30) / self._width_m
        places_m, y = self._positions_m[int(tick)], TOP + 19
        canvas.box(middle - RULER_WIDTH / 2, TOP, RULER_WIDTH, 54, INK, 0.75)
        canvas.box(middle - per_m * self._width_m / 2, y - 1, per_m * self._width_m, 2, SLATE)
        for side, colour in enumerate(CORNERS):
            x, ahead = middle + per_m * places_m[side], 1 - 2 * side
            canvas.box(middle - ahead * (per_m * self._width_m / 2 + 8) - 1, y - 12, 3, 24, MUTED)
            for reach_m, alpha in zip(self._reaches_m[side], (0.35, 1.0), strict=True):
                width = per_m * min(reach_m, self._width_m / 2 - ahead * places_m[side])
                canvas.box(x - side * width, y - 12 + 19 * side, width, 5, colour, alpha)
            if sighting := self.sighting(1 - side, tick):
                canvas.spot((middle + per_m * sighting.place_m, y), 7, colour, 0.35)
            canvas.spot((x, y), 7, colour)
        canvas.text(f"{places_m[1] - places_m[0]:.2f} m", middle, TOP + 43, 14, align=0.5)

    def _draw_panel(self, canvas: Canvas, side: int, tick: float) -> None:
        """The input that an NPC drew is in gold. Its odds dim once the beat is past."""
        sighting, choice = self.sighting(side, tick), self.choice(side, tick)
        if sighting is None:
            return
        left = canvas.width - MARGIN - PANEL_WIDTH if side else MARGIN
        canvas.box(
            left, TOP, PANEL_WIDTH, 8 + ROW_HEIGHT * (1 + ODDS_SHOWN * bool(choice)), INK, 0.75
        )
        y, colour = TOP + 4 + ROW_HEIGHT / 2, mixed(CORNERS[side], WHITE, 0.45)
        canvas.text(sighting.doing, left + 8, y, 15, colour, style="bold", room=PANEL_WIDTH - 16)
        if choice is None:
            return
        alpha = 1.0 if tick < choice.tick + self._replay.rules.beat_ticks else 0.55
        kept = sorted(choice.odds, key=lambda at: (at != choice.gave, -choice.odds[at]))[
            :ODDS_SHOWN
        ]
        for index in sorted(kept, key=lambda at: -choice.odds[at]):
            y, odds, ink = (
                y + ROW_HEIGHT,
                choice.odds[index],
                GOLD if index == choice.gave else WHITE,
            )
            canvas.box(left + 4, y - 9, odds * (PANEL_WIDTH - 8), 18, CORNERS[side], 0.45 * alpha)
            canvas.text(self._name(side, index), left + 8, y, 14, ink, alpha=alpha, room=185)
            canvas.text(f"{odds:.0%}", left + PANEL_WIDTH - 8, y, 14, ink, align=1, alpha=alpha)
