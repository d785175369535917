"""What agents are shown, and that any agent can take any side."""

import re
from pathlib import Path

import numpy as np
import pytest

import feintlab
from feintlab.env import BatchEnv
from feintlab.fights.npcs import load_npc
from feintlab.live.playing import Challenge
from feintlab.strategy.bouts.agent import Agent
from feintlab.strategy.bouts.runner import LiveBout
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.fight.state import NO_MOVE
from feintlab.strategy.npc.registry import NPCS
from tests.strategy.bouts.scripts import script
from tests.strategy.fighters import made_fighter

PLAIN = made_fighter()  # Its jab is visible from tick 8, and lands on 30.
FIGHTER = PLAIN.model_copy(
    update={"feints": tuple(feint.model_copy(update={"cost": 2.0}) for feint in PLAIN.feints)}
)


class Watcher(Agent):
    def __init__(self, reaction_ticks):
        self.reaction_ticks, self.views = reaction_ticks, []

    def act(self, view):
        self.views.append(view)
        return NO_MOVE


def first_difference(presses, others, reaction_ticks):
    """The first tick on which any part of the watcher's view tells two scripts apart."""
    watchers = Watcher(reaction_ticks), Watcher(reaction_ticks)
    for watcher, given in zip(watchers, (presses, others), strict=True):
        agents = script(FIGHTER, given), watcher
        LiveBout((FIGHTER, FIGHTER), Rules(cancel_windup=True), agents).play_until(60)
    return next(a.tick for a, b in zip(*(w.views for w in watchers), strict=True) if a != b)


@pytest.mark.parametrize("reaction_ticks", [1, 9])
@pytest.mark.parametrize(
    ("others", "first_tick"),
    [
        ({}, 5 + 8),
        ({5: "jab feint 12"}, 5 + 12 + 1),
        ({5: "jab", 10: "jab feint 19"}, 5 + 19 + 1),
        ({5: "jab", 20: "slip"}, 20),
    ],
)
def test_a_view_tells_a_jab_from_anything_else_a_reaction_late(others, first_tick, reaction_ticks):
    assert first_difference({5: "jab"}, others, reaction_ticks) == first_tick + reaction_ticks


def test_a_contact_is_felt_at_once():
    assert first_difference({5: "jab"}, {}, 50) == 5 + 30 + 1


def test_hitting_an_attacker_puts_its_threat_out_of_sight():
    class Puncher(Watcher):
        def act(self, view):
            super().act(view)
            return 0 if view.tick == 0 else NO_MOVE

    puncher = Puncher(9)
    LiveBout((FIGHTER, FIGHTER), Rules(), (script(FIGHTER, {5: "jab"}), puncher)).play_until(60)
    assert [v.tick for v in puncher.views if v.threat.move != NO_MOVE] == list(range(22, 31))


def test_nobody_has_moved_when_a_bout_begins():
    watcher = Watcher(9)
    LiveBout((FIGHTER, FIGHTER), Rules(), (script(FIGHTER, {5: "jab"}), watcher)).play_until(40)
    assert watcher.views[-1].felt.first_input_tick == 5


def test_the_manuals_agent_plays_wherever_an_npc_does(monkeypatch):
    manual, module = (Path(__file__).parents[3] / "docs" / "extending.md").read_text(), {}
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], module)
    monkeypatch.setitem(NPCS, "sentry", module["NPCS"]["sentry"])
    rules, boxer = Rules(rounds=1, lookahead_ticks=100), feintlab.load_fighter("boxer")

    series = feintlab.bout(boxer, npc="sentry,random", rules=rules, count=3)
    assert series.statistics.fighters[0].defences > 0 < series.statistics.fighters[0].landed
    table = feintlab.tournament(boxer, npc="sentry,random", rules=rules, count=2, workers=1)
    assert table.standings["sentry"].wins > 0

    bout, person, _ = Challenge(series.fight, load_npc("sentry"), None, 0).begin()
    person.press("jab")
    bout.play_until(60)
    assert bout.recorder.contacts[0].defence

    env = BatchEnv(boxer, npc="sentry", rules=rules, count=2, ticks_per_step=60)
    step = env.step(np.array([env.action_names().index("jab"), 0]))
    assert step.observations[:, env.feature_names().index("was_stopped")].tolist() == [1, 0]
