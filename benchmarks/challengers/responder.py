"""The certificate's best response, played through the real step against the real agent."""

from functools import partial

import numpy as np

from feintlab.strategy.bouts.agent import BatchAgent
from feintlab.strategy.bouts.batch import Batch
from feintlab.strategy.npc.reactive import ReactiveAgent
from feintlab.strategy.reactive.certificate import best_response
from feintlab.strategy.reactive.crew import Crew
from feintlab.strategy.reactive.graph import build_graph
from feintlab.strategy.reactive.solution import ReactiveSolution
from feintlab.strategy.reactive.walks import Responder, choice_of, first_choice, next_choice


def simulated_gain(
    solved: ReactiveSolution, level: str, count: int, minutes: int, seed: int = 0
) -> tuple[float, float]:
    """A's score a minute against B's NPC, and its standard error, in fights that nobody can win.

    The responder follows the graph by the inputs that the step took. The score is the step's own.
    """
    game, table, graph = solved.game, solved.table(level), build_graph(solved.worlds, 1)
    tolerance = 0.01 * game.stakes / game.beats_per_minute
    choices = best_response(graph, table.spread_over(graph.views), tolerance, Crew()).choices
    responder, worlds, edges = (
        Responder.of(graph, choices),
        solved.worlds.worlds,
        solved.worlds.edges,
    )
    a, b = (fighter.model_copy(update={"health": 1e9}) for fighter in game.fighters)
    rules = game.rules.model_copy(update={"round_ticks": 36_000})
    batch = Batch((a, b), rules, (lambda _: BatchAgent(13), partial(ReactiveAgent, table)), count)
    rng, last_edges, own = (
        np.random.default_rng(seed),
        [0] * count,
        [first_choice(responder, 0)] * count,
    )
    for _ in range(round(minutes * game.beats_per_minute)):
        here = worlds[edges["to"][last_edges]]
        rows = here["first_edge"] + np.array(own) * here["choices"][:, 1]
        batch.inputs[0] = given = edges["inputs"][rows, 0]
        batch.advance((rng, rng))
        assert (batch.inputs[0] == given).all(), "the step refused an input that the graph offers"
        for bout, npc_input in enumerate(batch.inputs[1].tolist()):
            other = choice_of(here[bout], edges, 1, npc_input)
            taken = int(rows[bout]) + other
            own[bout] = next_choice(responder, last_edges[bout], own[bout], other, taken)
            last_edges[bout] = taken
        for _ in range(game.beat_ticks - 1):
            batch.inputs[0] = -1
            batch.advance((rng, rng))
    scores = batch.scores / minutes
    return float(scores.mean()), float(scores.std() / np.sqrt(count))
