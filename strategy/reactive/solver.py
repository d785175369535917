"""Solving a fight for its reactive NPCs: spar and certify, until the certificate is good."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from feintlab.strategy.cores import usable_cores
from feintlab.strategy.reactive.certificate import BestResponse, best_response
from feintlab.strategy.reactive.crew import Crew, crew_of
from feintlab.strategy.reactive.game import BeatGame
from feintlab.strategy.reactive.graph import Graph, build_graph
from feintlab.strategy.reactive.levels import LEVELS, at_level
from feintlab.strategy.reactive.solution import COST_STEPS, Findings, ReactiveSolution
from feintlab.strategy.reactive.sparring import WARM_UP_ROUNDS, Sparring
from feintlab.strategy.reactive.table import OddsTable
from feintlab.strategy.reactive.walks import Responder, against, even_play
from feintlab.strategy.reactive.worlds import Worlds, explore

TARGET_SHARE = 0.05  # of the damage dealt in even play, which the best response may gain
STAGE_ROUNDS, MAX_ROUNDS, FEINT_ROUNDS = 250, 2500, 750
_PATIENCE_STAGES, _LEAST_PROGRESS = 3, 0.97  # It gives up if so many gain so little.
_TOLERANCE = 0.03  # of a bound, in stakes a minute

# It is told of a task, the rounds done and the most to come, and any certificate so far as a share.
OnProgress = Callable[[str, int, int, float | None], object]


class Trainee:
    """One side's NPC in training. `table` is the best so far, and `response` its certificate."""

    def __init__(self, graph: Graph, stakes: float, beats_per_minute: float, crew: Crew) -> None:
        self.graph, self.sparring, self._crew = graph, Sparring(graph, stakes, crew), crew
        self._tolerance = _TOLERANCE * stakes / beats_per_minute
        self._best: tuple[OddsTable, BestResponse] | None = None

    @property
    def table(self) -> OddsTable:
        assert self._best
        return self._best[0]

    @property
    def response(self) -> BestResponse:
        assert self._best
        return self._best[1]

    def certify(self) -> None:
        table = OddsTable.of(self.graph.views, self.sparring.mean_odds)
        response = self.respond_to(table)
        if not self._best or response.bound < self.response.bound:
            self._best = table, response

    def respond_to(self, table: OddsTable) -> BestResponse:
        odds, near = table.spread_over(self.graph.views), self._best and self.response
        return best_response(self.graph, odds, self._tolerance, self._crew, near)


def solve_reactive(
    game: BeatGame,
    found: Worlds,
    workers: int | None = None,
    on_progress: OnProgress = lambda *_: None,
    max_rounds: int = MAX_ROUNDS,
) -> ReactiveSolution:
    """`found` are the game's worlds. The result is the same on any number of workers."""
    with crew_of(workers or usable_cores()) as crew:
        trainees = _train(game, found, crew, max_rounds, "Solving the NPC", on_progress)
        visits = _even_visits(found, trainees)
        findings = {side: _findings(game, found, side, t, visits) for side, t in trainees.items()}
        rounds, lone_feints = trainees[1].sparring.rounds, None
        del trainees
        if all(game.may_feint) and game.fighters[1].feints:
            lone, most = replace(game, may_feint=(True, False)), min(FEINT_ROUNDS, max_rounds)
            a, b = _train(lone, explore(lone), crew, most, "Weighing feints", on_progress).values()
            lone_feints = (
                -a.response.bound * game.beats_per_minute,
                b.response.bound * game.beats_per_minute,
            )
    return ReactiveSolution(game, found, findings, rounds, lone_feints)


def certify(solved: ReactiveSolution, table: OddsTable, side: int) -> float:
    """As `solved.best_response`, for any table over that side's views."""
    game, graph = solved.game, build_graph(solved.worlds, side)
    tolerance = _TOLERANCE * game.stakes / game.beats_per_minute
    with crew_of(usable_cores()) as crew:
        bound = best_response(graph, table.spread_over(graph.views), tolerance, crew).bound
    return bound * game.beats_per_minute - (solved.value if side else -solved.value)


def _train(
    game: BeatGame, found: Worlds, crew: Crew, max_rounds: int, task: str, on_progress: OnProgress
) -> dict[int, Trainee]:
    trainees = {
        side: Trainee(build_graph(found, side), game.stakes, game.beats_per_minute, crew)
        for side in ((1,) if game.is_symmetric else (0, 1))
    }
    shares: list[float] = []
    for done in range(1, max_rounds + 1):
        for trainee in trainees.values():
            trainee.sparring.play_round()
        if done == max_rounds or (done > WARM_UP_ROUNDS and done % STAGE_ROUNDS == 0):
            shares.append(_certified_share(game, found, trainees))
            earlier = shares[-1 - _PATIENCE_STAGES] if len(shares) > _PATIENCE_STAGES else np.inf
            if shares[-1] <= TARGET_SHARE or shares[-1] > _LEAST_PROGRESS * earlier:
                break
        on_progress(task, done, max_rounds, shares[-1] if shares else None)
    on_progress(task, done, done, shares[-1])
    return trainees


def _certified_share(game: BeatGame, found: Worlds, trainees: dict[int, Trainee]) -> float:
    """In a stalemate it is measured against a few blows a minute."""
    for trainee in trainees.values():
        trainee.certify()
    visits = _even_visits(found, trainees)
    dealt = visits @ found.edges["damage_taken"].mean(axis=1) / visits.sum()
    gain = np.mean([trainee.response.bound for trainee in trainees.values()])
    return float(gain / max(dealt, 3 * game.stakes / game.beats_per_minute))


def _even_visits(found: Worlds, trainees: dict[int, Trainee]) -> np.ndarray:
    return even_play(found, (trainees.get(0, trainees[1]).table, trainees[1].table))


def _findings(
    game: BeatGame, found: Worlds, side: int, trainee: Trainee, even_visits: np.ndarray
) -> Findings:
    graph, table = trainee.graph, trainee.table
    levels = list(LEVELS.values())[1:]
    weaker = [at_level(table, graph.views, level, game.moves[side]) for level in levels]
    bounds = [trainee.response.bound, *(trainee.respond_to(each).bound for each in weaker)]
    costs = trainee.sparring.mean_costs * (COST_STEPS / game.stakes)
    return Findings(
        table=table,
        costs=costs.round().clip(0, 255).astype(np.uint8),
        bounds=np.array(bounds) * game.beats_per_minute,
        even_visits=even_visits,
        response_visits=against(found, table, side, Responder.of(graph, trainee.response.choices)),
    )
