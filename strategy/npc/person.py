"""A person's key presses, as one side of a live fight."""

from feintlab.strategy.bouts.agent import Agent
from feintlab.strategy.fight.defaults import Cut, default_feints
from feintlab.strategy.fight.moves import Attack, Feint, Fighter
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.fight.sight import View
from feintlab.strategy.fight.state import NEVER, NO_MOVE

BUFFER_TICKS = 10


def for_a_person(fighter: Fighter, rules: Rules) -> tuple[Fighter, Rules]:
    """A person feints by cancelling, and may pull any attack back until its wind-up ends.

    Rules under which feints are cancels already are the same for a person as for anyone.
    """
    if rules.feints_cancel:
        return fighter, rules

    def missing_cuts(attack: Attack) -> list[Cut]:
        last_tick = max(rules.windup_ticks(attack) - 1, 0)
        known = [feint.reveal_tick for feint in fighter.feints if feint.attack == attack.name]
        ticks = {last_tick} if known else {round(0.6 * last_tick), last_tick}
        later = sorted(tick for tick in ticks if tick > max(known, default=-1))
        return [(tick, max(tick, rules.timing.cancel_delay_ticks)) for tick in later]

    more = default_feints(fighter.attacks, rules, missing_cuts, [m.name for m in fighter.moves])
    own = fighter.model_copy(update={"feints": (*fighter.feints, *more)})
    return own, rules.model_copy(update={"cancel_windup": True})


class Person(Agent):
    """A press that comes up to BUFFER_TICKS too early is kept until its move can start."""

    def __init__(self) -> None:
        self._presses: list[tuple[str | None, bool]] = []  # a move, and whether it is feinted
        self._waiting, self._last_tick = NO_MOVE, 0
        self._held: str | None = None

    def press(self, move: str) -> None:
        self._presses.append((move, False))

    def hold(self, move: str | None) -> None:
        """Give a guard or a step whenever nothing is pressed, until another, or None, is held."""
        self._held = move

    def pull_back(self, otherwise: str | None = None) -> None:
        """Turn the attack that is winding up into its next feint, or else feint `otherwise`.

        Pressed too late, in an attack that can no longer be pulled back, it does nothing.
        """
        self._presses.append((otherwise, True))

    def begin_round(self, view: View) -> None:
        if view.tick:  # Drop what was pressed in the break.
            self._presses, self._waiting = [], NO_MOVE

    def act(self, view: View) -> int:
        """Presses are taken one a tick, so that none is lost to a slow frame."""
        if self._presses:
            self._waiting = self._input(view, *self._presses.pop(0))
            self._last_tick = view.tick + BUFFER_TICKS
        move = self._waiting
        if move == NO_MOVE or view.tick > self._last_tick or not self.corner.may_start(view, move):
            # What is held is given at the last moment, so that letting go takes effect at once.
            is_due = view.tick % self.corner.moves[0].arena.input_ticks == 0
            is_free = view.waiting == NO_MOVE and view.tick >= view.own.commit_tick
            return self.corner.inputs[self._held] if self._held and is_due and is_free else NO_MOVE
        self._waiting = NO_MOVE
        return move

    def _input(self, view: View, name: str | None, is_feinted: bool) -> int:
        corner = self.corner
        if name and not is_feinted:
            return corner.inputs[name]
        attacks = range(len(corner.fighter.attacks))
        is_attacking = view.own.move in attacks and view.tick < view.own.ready_tick
        if name is None or is_attacking or view.waiting in attacks:
            return self.next_feint(view)
        feints = (feint for feint in corner.fighter.feints if feint.attack == name)
        return corner.inputs[max(feints, key=lambda feint: feint.reveal_tick).name]

    def next_feint(self, view: View) -> int:
        """The input that would pull the present attack back, or NO_MOVE."""
        own, moves = view.own, self.corner.fighter.moves
        if self.corner.rules.feints_cancel:  # The attack may itself be waiting for the beat.
            attack_input = own.move if view.waiting == NO_MOVE else view.waiting
            cuts = [
                (move.looks_until, index)
                for index, move in enumerate(self.corner.moves)
                if move.is_cancel and move.feint_of == attack_input
                if view.tick < own.contact_tick < NEVER or view.waiting != NO_MOVE
                if self.corner.may_start(view, index)
            ]
            return min(cuts)[1] if cuts else NO_MOVE
        if own.move == NO_MOVE or view.tick >= own.commit_tick:
            return NO_MOVE
        attack, age = moves[own.move].name, view.tick - own.start_tick
        in_time = [
            (move.reveal_tick, index)
            for index, move in enumerate(moves)
            if isinstance(move, Feint) and move.attack == attack and move.reveal_tick >= age
        ]
        return min(in_time)[1] if in_time else NO_MOVE
