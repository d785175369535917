"""Two fighters under one set of rules. Each kind of solution is found when it is first needed."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from feintlab.errors import InputError, as_input_error
from feintlab.fighters.loaded import LoadedFighter
from feintlab.parallel import progress_bar
from feintlab.solutions import reactive_cache
from feintlab.solutions.reactive_report import ReactiveReport
from feintlab.solutions.solving import Solution, load_fight, solve_loaded
from feintlab.strategy.errors import FightError
from feintlab.strategy.fight.moves import Fighter
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.npc.contender import Booking
from feintlab.strategy.plans.matchup import Feinters
from feintlab.strategy.reactive import solver
from feintlab.strategy.reactive.game import BeatGame
from feintlab.strategy.reactive.levels import RING
from feintlab.strategy.reactive.solution import ReactiveSolution
from feintlab.strategy.reactive.worlds import Worlds, explore

_OFF_BEAT = "the reactive NPC has no bound against moves that start between beats"

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class BookedFight:
    """`inputs` are the files that were read. `workers` is for solving.

    `known` is the solution over plans, if the caller has it already.
    """

    fighters: tuple[LoadedFighter, LoadedFighter]
    rules: Rules
    feints: Feinters = "both"
    inputs: tuple[Path, ...] = ()
    workers: int | None = None
    known: Solution | None = None

    @classmethod
    def of(cls, solution: Solution) -> "BookedFight":
        booked = solution.fighters, solution.rules, solution.feints, solution.inputs
        return cls(*booked, known=solution)

    @cached_property
    def solution(self) -> Solution:
        """The minimax strategies over plans."""
        booked = self.fighters, self.rules, self.feints, self.inputs
        return self.known or solve_loaded(*booked, self.workers)

    @cached_property
    def reactive(self) -> ReactiveSolution:
        """Solved now, under a progress bar, unless it is stored."""
        if not self.rules.wait_for_beat:
            log.warning("wait_for_beat is off, and %s", _OFF_BEAT)
        if not (solved := self.stored_reactive):
            solved = self.solve_reactive_afresh()
            reactive_cache.store(solved)
        return solved

    @cached_property
    def stored_reactive(self) -> ReactiveSolution | None:
        """The one that ships with the package or is in the cache. Nothing is solved."""
        return reactive_cache.stored(*self.explored)

    @cached_property
    def booking(self) -> Booking:
        """What NPCs are given."""
        return Booking(self._moves, self.rules, lambda: self.solution.solved, lambda: self.reactive)

    def report(self) -> ReactiveReport:
        """Of the reactive NPC, under rules for which its bound holds."""
        if not self.rules.wait_for_beat:
            raise InputError(f"wait_for_beat: {_OFF_BEAT}")
        return ReactiveReport(self.reactive, self.fighters, self.inputs)

    def solve_reactive_afresh(self) -> ReactiveSolution:
        with progress_bar() as progress:
            bars = {}

            def show(task: str, done: int, total: int, share: float | None) -> None:
                if task not in bars:
                    bars[task] = progress.add_task(task)
                label = task if share is None else f"{task}: within {share:.1%}"
                progress.update(bars[task], completed=done, total=total, description=label)

            return solver.solve_reactive(*self.explored, self.workers, show)

    @property
    def _moves(self) -> tuple[Fighter, Fighter]:
        return self.fighters[0].moves, self.fighters[1].moves

    @cached_property
    def explored(self) -> tuple[BeatGame, Worlds]:
        may_feint = self.feints in ("a", "both"), self.feints in ("b", "both")
        with as_input_error(" v ".join(fighter.name for fighter in self._moves), FightError):
            game = BeatGame(self._moves, self.rules, may_feint)
            return game, explore(game)


def book(
    a: str | Path | LoadedFighter = "boxer",
    b: str | Path | LoadedFighter | None = None,
    *,
    feints: Feinters = "both",
    lookahead: int | None = None,
    rules: Rules | str | Path | None = None,
    base: str | None = None,
    character: str | Path | None = None,
    moves: str | Sequence[str] | None = None,
    invisible_feints: bool = False,
    workers: int | None = None,
) -> BookedFight:
    """The options are those of `solve`. `base` names the rules that a rules file changes."""
    fighters, chosen, inputs = load_fight(
        a, b, feints, lookahead, rules, character, moves, invisible_feints, base
    )
    return BookedFight(fighters, chosen, feints, inputs, workers)


def solve_reactive(
    a: str | Path | LoadedFighter = "boxer",
    b: str | Path | LoadedFighter | None = None,
    *,
    feints: Feinters = "both",
    rules: Rules | str | Path | None = None,
    character: str | Path | None = None,
    moves: str | Sequence[str] | None = None,
    workers: int | None = None,
) -> ReactiveReport:
    """Solve and certify the NPC that reacts, for fighter `a` against `b`, or against itself.

    The rules are the ring's, or a file of changes to those. The other options are those of `solve`.
    """
    fight = book(
        a,
        b,
        feints=feints,
        rules=rules,
        base=RING,
        character=character,
        moves=moves,
        workers=workers,
    )
    return fight.report()
