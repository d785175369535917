"""Our best response against OpenSpiel's, which remembers everything and plays the real step."""

from copy import copy
from typing import NamedTuple

import numpy as np
import pyspiel
import pytest
from open_spiel.python import policy
from open_spiel.python.algorithms.best_response import BestResponsePolicy

from feintlab.strategy.bouts.agent import BatchAgent
from feintlab.strategy.bouts.batch import Batch
from feintlab.strategy.fight.sight import read_view
from feintlab.strategy.fight.state import FEINT, NO_MOVE
from feintlab.strategy.reactive.certificate import Sweeper
from feintlab.strategy.reactive.crew import Crew
from feintlab.strategy.reactive.graph import build_graph
from feintlab.strategy.reactive.keys import view_key
from tests.strategy.reactive.test_solver import BEAT, FLAT, GUARDS, game_of, solved


class Tree(pyspiel.Game):
    """The real step, for so many beats with a choice. A sees two beats late, or on contact.

    Both wait for the first beat, as they do on the way to the graph's start.
    """

    def __init__(self, game, length):
        kinds = pyspiel.GameType
        about = kinds(
            "ring", "ring", kinds.Dynamics.SEQUENTIAL, kinds.ChanceMode.DETERMINISTIC,
            kinds.Information.IMPERFECT_INFORMATION, kinds.Utility.ZERO_SUM,
            kinds.RewardModel.TERMINAL, 2, 2, True, False, False, False, {},
        )  # fmt: skip
        sizes = pyspiel.GameInfo(game.moves.shape[1] + 1, 0, 2, -1e3, 1e3, 0.0, 2 * length)
        super().__init__(about, sizes, {})
        batch = Batch(game.fighters, game.rules, [lambda _: BatchAgent(2 * BEAT - 1)] * 2, 1)
        self.length, self.moments = length, {(): Moment(batch, (), 0, []).after((0, 0))}

    def moment(self, history):
        if history not in self.moments:
            self.moments[history] = self.moment(history[:-2]).after(history[-2:])
        return self.moments[history]

    def new_initial_state(self):
        return Node(self)


class Moment(NamedTuple):
    """A beat on which somebody has a choice. An action is an input plus 1."""

    batch: Batch
    beats: tuple  # the pair of actions on each beat so far
    shown: int  # how many of those a contact has shown to A
    actions: list  # by side

    def after(self, pair):
        batch, beats, shown = copy(self.batch), self.beats, self.shown
        vars(batch).update(
            {k: v.copy() for k, v in vars(batch).items() if isinstance(v, np.ndarray)}
        )
        while True:
            for age in range(BEAT):
                batch.inputs[:, 0] = NO_MOVE if age else np.array(pair) - 1
                batch.advance([None, None])
            is_felt = batch.views["felt"]["tick"][0, 0] == len(beats) * BEAT
            beats, pair = (*beats, pair), (0, 0)
            shown, actions = len(beats) if is_felt else shown, actions_in(batch)
            if max(map(len, actions)) > 1:
                return Moment(batch, beats, shown, actions)

    def known_to_a(self):
        own, other = zip(*self.beats, strict=True) if self.beats else ((), ())
        return f"{own} {other[: max(self.shown, len(other) - 1)]}"


def actions_in(batch):
    views = [read_view(view) for view in batch.views[:, 0].tolist()]
    return [
        [0]
        + [
            index + 1
            for index, move in enumerate(corner.moves)
            if corner.may_start(view, index)
            and (move.kind != FEINT or view.tick < view.own.ready_tick)
        ]
        for corner, view in zip(batch.corners, views, strict=True)
    ]


class Node(pyspiel.State):
    def now(self):
        history = self.history()
        return self.get_game().moment(tuple(history[: len(history) // 2 * 2]))

    def current_player(self):
        return pyspiel.PlayerId.TERMINAL if self.is_terminal() else len(self.history()) % 2

    def is_terminal(self):
        return len(self.history()) == 2 * self.get_game().length

    def _legal_actions(self, player):
        return self.now().actions[player]

    def _apply_action(self, action):
        pass

    def returns(self):
        return [sign * float(self.now().batch.scores[0]) for sign in (1, -1)]

    def information_state_string(self, player=None):
        return self.now().known_to_a()

    def __str__(self):
        return str(self.history())


class TablePolicy(policy.Policy):
    def __init__(self, tree, table):
        super().__init__(tree, [1])
        self.table = table

    def action_probabilities(self, state, player_id=None):
        batch = state.now().batch
        key = view_key(batch.views[1, 0], batch.moves[1], batch.moves[0], BEAT)
        odds = self.table.odds_at(key) or {NO_MOVE: 1.0}
        return {given + 1: chance for given, chance in odds.items()}


def test_openspiel_finds_the_same_best_response():
    game, length = game_of(FLAT, defences=GUARDS[:1]), 4
    solution, tree = solved(game, rounds=20), Tree(game, length)
    table, graph = solution.table("reactive-normal"), build_graph(solution.worlds, 1)
    sweeper, values = (
        Sweeper(graph, table.spread_over(graph.views), Crew()),
        np.zeros(len(graph.slots)),
    )
    for _ in range(length):
        values = sweeper.sweep(values, rate=0.0, share=1.0)[0]
    theirs = BestResponsePolicy(tree, 0, TablePolicy(tree, table)).value(tree.new_initial_state())
    assert theirs > 0.3
    assert values[graph.start_slot] == pytest.approx(theirs, abs=1e-5)
