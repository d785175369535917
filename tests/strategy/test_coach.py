"""The coach and the levels, on the boxer's shipped solution."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from benchmarks.challengers.amateur import Amateur
from benchmarks.fights.levels import LEVELS, win_share
from feintlab.fights.npcs import load_npc
from feintlab.solutions.booking import book
from feintlab.strategy.bouts.agent import Agent
from feintlab.strategy.bouts.runner import LiveBout
from feintlab.strategy.coaching.coach import coach
from feintlab.strategy.coaching.hindsight import standpoints
from feintlab.strategy.fight.sight import other_place_mm, read_view
from feintlab.strategy.fight.state import NO_MOVE
from feintlab.strategy.npc.reactive import ReactiveAgent


@pytest.fixture(scope="module")
def fight():
    return book("boxer", rules="ring")


class Repeater(Agent):
    def __init__(self, move):
        self.move, self.views = move, []

    def act(self, view):
        self.views.append(view)
        return self.corner.inputs.get(self.move, NO_MOVE)


def against_the_npc(fight, first):
    second = load_npc("reactive").contender(fight.booking, 1).new_agent
    bout = LiveBout(fight.booking.fighters, fight.rules, (first, second))
    bout.play_out()
    return bout.replay(0)


def notes_on(fight, replay, side=0):
    return coach(replay, side, partial(fight.reactive.costs, side=side))


def test_hindsight_has_the_views_that_the_agent_had_and_the_inputs_that_the_npc_could_draw(fight):
    agent = Repeater("jab")
    found = list(standpoints(against_the_npc(fight, agent)))
    assert [a.view for a, _ in found] == [replace(view, waiting=NO_MOVE) for view in agent.views]
    odds = [(fight.reactive.table().odds_at(b.key), b.gave) for _, b in found if b.key is not None]
    assert sum(bool(chances) for chances, _ in odds) > 20
    assert all(gave in chances for chances, gave in odds if chances)


@pytest.mark.parametrize(("move", "habit"), [(None, "Doing nothing"), ("shove", "the shove")])
def test_the_coach_names_the_one_thing_that_a_player_does(fight, move, habit):
    replay = against_the_npc(fight, Repeater(move))
    notes = notes_on(fight, replay)
    assert habit in notes[0].habit
    assert [note.cost for note in notes] == sorted((note.cost for note in notes), reverse=True)
    assert all(note.tick <= replay.result.tick for note in notes)
    assert notes[0].cost > 3 * sum(note.cost for note in notes_on(fight, replay, 1)[:1])


def with_a_habit(fight, move, is_tempted):
    """The solved NPC, except that it makes that move whenever it is free and tempted."""

    class Flawed(ReactiveAgent):
        def act(self, views, inputs, rng):
            super().act(views, inputs, rng)
            view = read_view(views[0].item())
            is_beat = view.tick % fight.rules.beat_ticks == 0
            if is_beat and view.tick >= view.own.ready_tick and is_tempted(view):
                inputs[0] = [each.name for each in fight.booking.fighters[0].moves].index(move)

    return partial(Flawed, fight.reactive.table())


PLANTED = {
    "Throwing the jab from too far off": (
        "jab",
        lambda view: view.own.place_mm + other_place_mm(view) > 1400,
    ),
    "Throwing the roundhouse kick straight after an exchange": (
        "roundhouse_kick",
        lambda view: view.felt.tick > view.own.start_tick,
    ),
    "Holding block high as a blow to the body came": (
        "block_high",
        lambda view: view.seen.impact_tick >= view.tick and view.threat.level == 1,
    ),
}


@pytest.mark.parametrize("habit", PLANTED)
def test_a_habit_planted_in_sound_play_comes_first(fight, habit):
    replay = against_the_npc(fight, with_a_habit(fight, *PLANTED[habit]))
    assert notes_on(fight, replay)[0].habit == habit


def test_the_solved_npc_is_charged_next_to_nothing(fight):
    replay = against_the_npc(fight, partial(ReactiveAgent, fight.reactive.table()))
    assert sum(note.cost for side in (0, 1) for note in notes_on(fight, replay, side)) < 10


def test_the_levels_are_in_order_against_the_solved_npc(fight):
    shares = [win_share(fight, level, "reactive", 400) for level in LEVELS]
    assert np.diff(shares).min() > 0.05


def test_a_scripted_person_beats_easy_and_loses_to_hard(fight):
    easy, hard = (win_share(fight, level, Amateur, 30) for level in LEVELS[::2])
    assert easy < 0.5 < hard
