"""The words that go up beside the fighters in a live fight."""

from typing import NamedTuple

from feintlab.strategy.bouts.runner import LiveBout
from feintlab.viewer.bout.show import MARKS
from feintlab.viewer.colours import GOLD, Colour

_SECRET_TICKS = 20  # An NPC's feint is called this late, so that the word gives nothing away.


class Call(NamedTuple):
    tick: int
    side: int
    word: str
    colour: Colour


class Caller:
    """Ticks are the bout's. The person is side 0."""

    def __init__(self, bout: LiveBout) -> None:
        self._bout = bout
        self._calls: dict[tuple[int, int, str], Call] = {}  # by the event's tick, side and kind
        self._news = 0

    def listen(self) -> None:
        """Call it after each tick."""
        bout, recorder = self._bout, self._bout.recorder
        known, self._news = self._news, len(recorder.inputs) + len(recorder.contacts)
        for event in bout.recent_events() if self._news > known else ():
            tick, mark = bout.tick - 1, MARKS.get(event.kind)
            if event.kind == "feint" and event.side:
                tick = event.tick + _SECRET_TICKS
            if (
                event.kind in ("hit", "counter")
                and (hits := bout.sides["combo_count"][event.side]) > 1
            ):
                mark = f"{hits} HITS", GOLD
            if mark and (event.contact is None or event.tick == tick):
                self._calls.setdefault(
                    (event.tick, event.side, event.kind), Call(tick, event.side, *mark)
                )

    def latest(self, side: int) -> Call | None:
        recent = list(self._calls.values())[-12:]
        return max((c for c in recent if c.side == side and c.tick < self._bout.tick), default=None)
