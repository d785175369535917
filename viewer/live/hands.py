"""From keys and buttons that go down and up, to what the person's fighter is asked to do."""

from collections.abc import Sequence

from feintlab.strategy.bouts.events import spoken
from feintlab.strategy.bouts.runner import LiveBout
from feintlab.strategy.fight.moves import Attack, Defence, Footstep
from feintlab.strategy.fight.sight import View, read_view
from feintlab.strategy.fight.state import NO_MOVE
from feintlab.strategy.npc.person import Person
from feintlab.viewer.colours import GOLD, VIOLET, WHITE, Colour
from feintlab.viewer.gamepad import PAD
from feintlab.viewer.live.bindings import FEINT, THROW, Control
from feintlab.viewer.live.keys import ShownKey

_LIGHT_TICKS = 9
_STRING_TICKS = 20  # A family's button goes on to its next attack this long after the last ends.


class Hands:
    """The person is side 0. Of several guards and steps that are held, the latest counts."""

    def __init__(self, controls: Sequence[Control], bout: LiveBout, person: Person) -> None:
        self._bout, self._person = bout, person
        self._controls = controls
        self._lit_until: dict[Control, int] = {}
        self._by_key = {
            key: control
            for control in controls
            for key in (*control.keys, *(PAD + button for button in control.buttons))
        }
        self._down: dict[str, Control] = {}

    @property
    def held(self) -> Control | None:
        return next(reversed(self._down.values()), None)

    def control(self, key: str) -> Control | None:
        return self._by_key.get(key)

    def press(self, key: str) -> None:
        """A guard or a step is also given once, so that the shortest tap counts."""
        if (control := self.control(key)) is None:
            return
        self._lit_until[control] = self._bout.tick + _LIGHT_TICKS
        if control.is_action and control.name == FEINT:
            self._person.pull_back(self._move_of(control).name if control.moves else None)
        else:
            self._person.press(self._move_of(control).name)
        self.hold(key)

    def hold(self, key: str) -> None:
        if (control := self.control(key)) and control.is_held:
            self._down[key] = control
            self._person.hold(control.moves[0].name)

    def lift(self, key: str) -> None:
        self._down.pop(key, None)
        self._person.hold(self.held.moves[0].name if self.held else None)

    def shown(self, on_gamepad: bool, asked_for: Control | None) -> list[ShownKey]:
        """For the bar of keys. An attack's button is named for the attack that it would make."""
        keys, view = [], read_view(self._bout.batch.views[0, 0].item())
        for control in self._controls:
            if control.place != "unlisted" and (cap := control.cap(on_gamepad)):
                what, is_faint = control.label, False
                if control.place == "right":
                    move = self._move_of(control)
                    what, is_faint = spoken(move.name), not self._reaches(move)
                light = self._light(control, view) or (GOLD if control is asked_for else None)
                keys.append(ShownKey(control.place, cap, what, light, is_faint))
        return keys

    def _light(self, control: Control, view: View) -> Colour | None:
        """For what is pressed, would pull an attack back, or would continue a combo."""
        if control is self.held or self._bout.tick < self._lit_until.get(control, 0):
            return WHITE
        if self._bout.result or view.tick >= view.own.ready_tick or view.own.move == NO_MOVE:
            return None
        if control.is_action and control.name == FEINT:
            return VIOLET if self._person.next_feint(view) != NO_MOVE else None
        move, corner = control.moves[0], self._bout.batch.corners[0]
        is_link = isinstance(move, Attack) and view.tick >= view.own.link_tick
        return GOLD if is_link and corner.may_start(view, corner.inputs[move.name]) else None

    def _move_of(self, control: Control) -> Attack | Defence | Footstep:
        """What it would do now: the first of its attacks that reaches, or the next in a string.

        Behind a guard, the throw is its break.
        """
        fighter, moves = self._bout.fighters[0], self._bout.recorder.moves
        is_guarding = self.held and isinstance(self.held.moves[0], Defence)
        if control.is_action and control.name == THROW and is_guarding:
            return next((d for d in fighter.defences if d.kind == "break"), control.moves[0])
        options = [move for move in control.moves if self._reaches(move)]
        if not options:
            return max(control.moves, key=self._reach_mm)
        last = next((span for span in reversed(moves) if span.side == 0), None)
        names = [move.name for move in options]
        if last and last.move in names and self._bout.tick < last.end_tick + _STRING_TICKS:
            return options[(names.index(last.move) + 1) % len(options)]
        return options[0]

    def _reaches(self, move: Attack | Defence | Footstep) -> bool:
        """A step of the person's own that is under way is counted."""
        own, moves = self._bout.sides[0], self._bout.batch.moves[0]
        is_stepping = self._bout.tick <= own["arrival_tick"] == own["end_tick"]
        gap_mm = self._bout.sides["place_mm"].sum() - is_stepping * moves["advance_mm"][own["move"]]
        return not isinstance(move, Attack) or gap_mm <= self._reach_mm(move)

    def _reach_mm(self, move: Attack | Defence | Footstep) -> int:
        corner = self._bout.batch.corners[0]
        return corner.moves[corner.inputs[move.name]].reach_mm
