"""A person's key presses, as one side of a live fight."""

from feintlab.strategy.fight.moves import Feint, Fighter
from feintlab.strategy.fight.step import NO_MOVE, Fight, may_start

BUFFER_TICKS = 10


class Person:
    """A press that comes up to BUFFER_TICKS too early is kept until its move can start."""

    is_guessing = False

    def __init__(self, fighter: Fighter, side: int) -> None:
        self._moves, self._side = fighter.moves, side
        self._indices = {move.name: index for index, move in enumerate(fighter.moves)}
        self._presses: list[int | None] = []
        self._waiting, self._ticks_left = NO_MOVE, 0

    def press(self, move: str) -> None:
        self._presses.append(self._indices[move])

    def pull_back(self) -> None:
        """Turn the attack that is winding up into its next feint."""
        self._presses.append(None)

    def begin_round(self, tick: int, ticks_left: int) -> None:
        self._presses.clear()
        self._ticks_left = 0

    def act(self, fight: Fight) -> int:
        """Presses are taken one a tick, so that none is lost to a slow frame."""
        own = fight.sides[self._side]
        if self._presses:
            press = self._presses.pop(0)
            self._waiting = self._feint(fight) if press is None else press
            self._ticks_left = 0 if self._waiting == NO_MOVE else BUFFER_TICKS + 1
        if not self._ticks_left:
            return NO_MOVE
        self._ticks_left -= 1
        if not may_start(own, fight.moves[self._side, self._waiting], self._waiting, fight.tick):
            return NO_MOVE
        self._ticks_left = 0
        return self._waiting

    def observe(self, fight: Fight) -> None:
        pass

    def _feint(self, fight: Fight) -> int:
        own = fight.sides[self._side]
        if own["move"] == NO_MOVE or fight.tick >= own["commit_tick"]:
            return NO_MOVE
        attack, age = self._moves[own["move"]].name, fight.tick - own["start_tick"]
        in_time = [
            (move.reveal_tick, index)
            for index, move in enumerate(self._moves)
            if isinstance(move, Feint) and move.attack == attack and move.reveal_tick >= age
        ]
        return min(in_time)[1] if in_time else NO_MOVE
