"""The words that go up beside the fighters in a live fight."""

from typing import NamedTuple

from feintlab.strategy.bouts.replay import Contact, Input
from feintlab.strategy.bouts.runner import LiveBout
from feintlab.strategy.fight.moves import Defence, Feint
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
        self._calls: list[Call] = []
        self._inputs_seen = self._contacts_seen = 0
        self._last_bite_ticks = [-1, -1]

    def listen(self) -> None:
        """Call it after each tick."""
        bout = self._bout
        for press in bout.inputs[self._inputs_seen :]:
            self._call_feints(press)
        for contact in bout.recorder.contacts[self._contacts_seen :]:
            self._call_contact(contact)
        self._inputs_seen, self._contacts_seen = len(bout.inputs), len(bout.recorder.contacts)

    def latest(self, side: int) -> Call | None:
        made = (c for c in self._calls[-12:] if c.side == side and c.tick < self._bout.tick)
        return max(made, default=None)

    def _call_feints(self, press: Input) -> None:
        bout, side = self._bout, press.side
        move, late_ticks = bout.fighters[side].move(press.move), side * _SECRET_TICKS
        spans = [span for span in bout.recorder.moves[-8:] if span["side"] == side]
        cut = [(s["kind"], s["ending"], s["end_tick"]) for s in spans]
        if isinstance(move, Feint):
            tick = spans[-1]["start_tick"] + move.reveal_tick + late_ticks if side else press.tick
            self._calls.append(Call(tick, side, *MARKS["feint"]))
        elif ("attack", "cancelled", press.tick) in cut:
            self._calls.append(Call(press.tick + late_ticks, side, *MARKS["feint"]))
        for bite in bout.recent_bites():
            if bite.tick > self._last_bite_ticks[bite.side]:
                self._last_bite_ticks[bite.side] = bite.tick
                self._calls.append(Call(press.tick, bite.side, *MARKS["bite"]))

    def _call_contact(self, contact: Contact) -> None:
        tick, side = contact.tick, contact.attacker
        count = int(self._bout.fight.sides["combo_count"][side])
        if contact.defence:
            defence = self._bout.fighters[1 - side].move(contact.defence)
            assert isinstance(defence, Defence)
            self._calls.append(Call(tick, 1 - side, *MARKS[defence.kind]))
        elif contact.knockdown:
            is_out = contact.healths[1 - side] == 0
            self._calls.append(Call(tick, side, *MARKS["knockout" if is_out else "knockdown"]))
        elif count > 1:
            self._calls.append(Call(tick, side, f"{count} HITS", GOLD))
        elif contact.counter:
            self._calls.append(Call(tick, side, *MARKS["counter"]))
