from functools import cache

import numpy as np
import pytest

from feintlab.strategy.bouts.replay import Replay
from feintlab.strategy.bouts.runner import LiveBout
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.npc.person import BUFFER_TICKS, Person
from feintlab.strategy.npc.plan_follower import following
from feintlab.strategy.npc.registry import NPCS
from feintlab.strategy.plans.bout import Mix
from feintlab.strategy.plans.exchange import ReactionTimes
from feintlab.strategy.plans.matchup import match
from feintlab.strategy.plans.policies.policy import Policy
from feintlab.strategy.plans.situations import SolvedMatchup, solve_matchup
from tests.strategy.bouts.scripts import place, script
from tests.strategy.fighters import made_fighter
from tests.strategy.stepping import timeline

RULES = Rules(cancel_windup=True, rounds=2, round_ticks=600)
FIGHTER = made_fighter()  # Its jab is visible from tick 8, and lands on 30.
PAIR = FIGHTER, FIGHTER


@cache
def solved():
    return solve_matchup(match(*PAIR, RULES))


def npc(name, side):
    return NPCS[name](place(solved(), side)).new_agent


def seeded(a, b, seed):
    return LiveBout(PAIR, RULES, (a, b), [np.random.default_rng([seed, side]) for side in (0, 1)])


def watched(presses, reaction_ticks=13):
    """The replay of a script against an NPC whose footwork lasts for the whole fight."""
    rules = RULES.model_copy(update={"footwork_ticks": (999, 999), "round_ticks": 90, "rounds": 1})
    policy = Policy(lambda moment: Mix.of(np.ones(1)), ReactionTimes((reaction_ticks,), (1.0,)))
    watcher = following(lambda seat: policy)(place(SolvedMatchup(match(*PAIR, rules), {}), 1))
    bout = LiveBout(PAIR, rules, (script(FIGHTER, presses), watcher.new_agent))
    bout.play_out()
    return bout.replay(0)


def masher(seed):
    rng, names = np.random.default_rng(seed), [move.name for move in FIGHTER.moves]
    return script(FIGHTER, {int(t): rng.choice(names) for t in rng.integers(0, 1500, 90)})


@pytest.mark.parametrize(("reaction_ticks", "outcome"), [(19, "blocked"), (20, "hit")])
def test_the_npc_blocks_only_what_it_has_time_to_see(reaction_ticks, outcome):
    assert watched({5: "jab"}, reaction_ticks).contacts[0].outcome == outcome


@pytest.mark.parametrize(("cancel_age", "bites"), [(8, 0), (9, 1), (19, 1)])
def test_the_npc_bites_on_an_attack_cancelled_after_it_became_visible(cancel_age, bites):
    replay = watched({5: "jab", 5 + cancel_age: "slip"})
    assert [(b.side, b.tick, b.feint) for b in replay.bites] == [(1, 26, "jab")] * bites


def test_a_quick_npc_sees_a_cancel_in_time():
    assert watched({5: "jab", 17: "slip"}, reaction_ticks=5).bites == ()
    assert watched({5: "jab", 15: "jab feint 12"}, reaction_ticks=5).bites == ()
    assert len(watched({5: "jab", 15: "jab feint 19"}, reaction_ticks=5).bites) == 1


@pytest.mark.parametrize("seed", range(8))
def test_the_npc_acts_alike_until_it_could_have_seen_a_difference(seed):
    def answers(presses):
        bout = seeded(script(FIGHTER, presses), npc("minimax", 1), seed)
        for _ in range(25 + 8 + min(RULES.reaction_ticks)):
            bout.advance()
        return [press for press in bout.recorder.inputs if press.side == 1]

    assert answers({}) == answers({25: "jab"}) == answers({25: "slip"})


@pytest.mark.parametrize("seed", range(4))
def test_the_replay_holds_what_happened_and_its_inputs_reproduce_it(seed):
    bout = seeded(masher(seed), npc("minimax", 1), seed)
    result = bout.play_out()
    replay = Replay.model_validate(bout.replay(seed).to_dict())
    _, contacts, _ = timeline(replay.fighters, replay.rules, replay.inputs, replay.total_ticks)
    assert len(contacts) > 3
    assert list(contacts) == bout.recorder.contacts
    assert contacts[-1].healths == result.healths == replay.result.healths
    bells = [(r.start_tick, r.start_tick + RULES.round_ticks) for r in replay.rounds]
    assert all(any(a <= press.tick < b for a, b in bells) for press in replay.inputs)


def test_minimax_beats_random_plans_and_knocks_out_a_statue():
    bouts = [seeded(npc("minimax", 0), npc("random", 1), s) for s in range(30)]
    assert sum(bout.play_out().winner == 0 for bout in bouts) >= 18
    rules = RULES.model_copy(update={"round_ticks": 3600})
    result = LiveBout(PAIR, rules, (script(FIGHTER), npc("minimax", 1))).play_out()
    assert (result.winner, result.by) == (1, "knockout")


@pytest.mark.parametrize("ticks", [0, 10, 620, 700])
def test_a_bout_stopped_at_any_time_has_a_whole_replay(ticks):
    bout = LiveBout(PAIR, RULES, (script(FIGHTER, {0: "jab"}), script(FIGHTER)))
    for _ in range(ticks):
        bout.advance()
    replay = bout.replay(0)
    assert replay.result.healths == (100, 95 if ticks else 100)
    assert len(replay.contacts) == bool(ticks)


def pressed(presses):
    person = Person()
    bout = LiveBout(PAIR, RULES, (person, script(FIGHTER)))
    for tick in range(150):
        for move in presses.get(tick, ()):
            person.press(move) if move else person.pull_back()
        bout.advance()
    return [(span.move, span.start_tick) for span in bout.replay(0).moves]


def test_a_slightly_early_press_waits_and_a_very_early_one_is_dropped():
    free = FIGHTER.move("slip").total_ticks
    assert pressed({0: ["slip"], free - BUFFER_TICKS: ["jab"]}) == [("slip", 0), ("jab", free)]
    assert pressed({0: ["slip"], free - BUFFER_TICKS - 1: ["jab"]}) == [("slip", 0)]


def test_two_presses_in_one_frame_both_count():
    assert pressed({0: ["jab", "slip"]}) == [("jab", 0), ("slip", 1)]


@pytest.mark.parametrize(
    ("age", "move"), [(3, "jab feint 12"), (13, "jab feint 19"), (19, "jab feint 19"), (20, "jab")]
)
def test_pulling_back_picks_the_next_feint(age, move):
    assert pressed({0: ["jab"], age: [None]}) == [(move, 0)]
