import runpy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from feintlab import InputError, load_fighter, load_replay
from feintlab.env import BatchEnv
from feintlab.fighters.rules_file import load_rules
from feintlab.fights.pupil_file import save_pupil
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.npc.pupil.progress import STATS, Progress

pettingzoo_tests = pytest.importorskip("pettingzoo.test")
from gymnasium.utils.env_checker import check_env  # noqa: E402

from feintlab.env import GymEnv, ParallelEnv  # noqa: E402

SHORT = Rules(rounds=2, round_ticks=400, lookahead_ticks=100)


@pytest.fixture(scope="module")
def boxer():
    return load_fighter("boxer")


def legal_action(mask, rng, rate=0.1):
    return int(rng.choice(np.flatnonzero(mask))) if rng.random() < rate else 0


def seen_by_b(fighter, move, ticks, **options):
    """B's observation before each tick, when A starts `move` on tick 0."""
    env = BatchEnv(fighter, count=1, **options)
    first = [[env.action_names().index(move), 0]]
    later = [env.step([[0, 0]] if tick else first).observations for tick in range(ticks)]
    return np.array([env.reset()[0], *later])[:, 0, 1]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("other", ["boxer", "mettle"])
def test_pettingzoo_accepts_it(boxer, other):
    pettingzoo_tests.parallel_api_test(ParallelEnv(boxer, other, rules=SHORT), num_cycles=1500)
    pettingzoo_tests.parallel_seed_test(lambda: ParallelEnv(boxer, other, rules=SHORT))


@pytest.mark.filterwarnings("error")
def test_gymnasium_accepts_it(boxer):
    check_env(GymEnv(boxer, rules=SHORT), skip_render_check=True)


@pytest.mark.parametrize("reaction_ticks", [1, 13, 20])
def test_an_attack_is_seen_a_reaction_after_it_is_visible(boxer, reaction_ticks):
    attack = boxer.moves.attacks[-1]
    idle, attacked = (
        seen_by_b(boxer, move, 40, reaction_ticks=reaction_ticks) for move in ("wait", attack.name)
    )
    assert (idle != attacked).any(axis=1).argmax() == attack.visible_tick + reaction_ticks


def test_a_feint_is_its_attack_until_the_reveal_is_seen(boxer):
    feints = [feint.model_copy(update={"cost": 2.0}) for feint in boxer.moves.feints]
    fighter = replace(boxer, moves=boxer.moves.model_copy(update={"feints": tuple(feints)}))
    for feint in feints:
        real, fake = (
            seen_by_b(fighter, m, 30, reaction_ticks=4) for m in (feint.attack, feint.name)
        )
        assert (real != fake).any(axis=1).argmax() == feint.reveal_tick + 4 + 1


def test_invisible_feints_are_not_seen(boxer):
    rules = Rules(invisible_feints=True)
    idle, fake = (
        seen_by_b(boxer, m, 60, rules=rules) for m in ("wait", boxer.moves.feints[0].name)
    )
    assert np.array_equal(idle, fake)


@pytest.mark.parametrize("fighter", ["boxer", "mettle"])
def test_a_mask_allows_exactly_the_moves_that_start(fighter):
    env, rng = BatchEnv(fighter, count=50, feints="a"), np.random.default_rng(0)
    env.reset()
    masks, outcomes = env.step(np.zeros((50, 2), int)).masks, set()
    feints = [1 + env.fighters[1].moves.moves.index(f) for f in env.fighters[1].moves.feints]
    for tick in range(1, 300):
        actions = rng.integers(1, masks.shape[-1], (50, 2))
        allowed = np.take_along_axis(masks, actions[..., None], -1)[..., 0]
        masks = env.step(actions * (pressed := rng.random((50, 2)) < 0.2)).masks
        started = env.batch.sides["input_tick"] == tick
        assert np.array_equal(started[pressed], allowed[pressed])
        assert not masks[:, 1, feints].any()
        outcomes |= set(allowed[pressed].tolist())
    assert outcomes == {0, 1}


@pytest.mark.parametrize(("fighter", "ticks_per_step"), [("boxer", 1), ("boxer", 7), ("mettle", 2)])
def test_a_bout_agrees_with_its_replay(fighter, ticks_per_step, tmp_path):
    rules = load_rules(base="mettle") if fighter == "mettle" else SHORT
    env = ParallelEnv(fighter, rules=rules, ticks_per_step=ticks_per_step)
    rng, (observations, _), score = np.random.default_rng(0), env.reset(), 0.0
    while env.agents:
        actions = {a: legal_action(observations[a]["action_mask"], rng) for a in env.agents}
        observations, rewards, _, _, infos = env.step(actions)
        assert all(env.observation_space(a).contains(seen) for a, seen in observations.items())
        assert rewards["a"] == -rewards["b"]
        score += rewards["a"]
    env.save_replay(tmp_path / "bout.json")
    replay = load_replay(tmp_path / "bout.json")
    shares = [observations[agent]["observation"][0] for agent in "ab"]
    assert shares == pytest.approx(np.array(replay.result.healths) / replay.fighters[0].health)
    assert score == pytest.approx(sum(c.damage * (-1) ** c.attacker for c in replay.contacts))
    assert infos["a"]["outcome"] == -infos["b"]["outcome"] == (-1) ** replay.result.winner
    with pytest.raises(InputError, match="reset"):
        env.step({"a": 0, "b": 0})


def test_a_batch_plays_each_bout_as_if_alone_and_restarts_it(boxer):
    actions = np.random.default_rng(0).integers(0, 12, (400, 3, 2))
    batch, alone = (BatchEnv(boxer, count=n, rules=SHORT, ticks_per_step=5) for n in (3, 1))
    first, ended = alone.reset()[0][0], 0
    for row in actions:
        many, one = batch.step(row), alone.step(row[2:])
        assert all(np.array_equal(a[2], b[0]) for a, b in zip(many, one, strict=True))
        if one.done[0]:
            ended += 1
            assert np.array_equal(one.observations[0], first)
    assert ended >= 2


def idle_bout(env, seed):
    env.reset(seed=seed)
    rewards, done = [], False
    while not done:
        _, reward, done, _, info = env.step(0)
        rewards.append(reward)
    return rewards, info["outcome"]


@pytest.mark.parametrize("npc", ["easy", "trickster", lambda turn: turn.plans[0]])
def test_any_npc_beats_a_learner_who_waits(boxer, npc):
    assert idle_bout(GymEnv(boxer, npc=npc, rules=SHORT, ticks_per_step=10), 0)[1] == -1


def test_a_pupil_can_be_the_npc_and_the_seed_fixes_its_bout(tmp_path):
    save_pupil(Progress.at_levels(dict.fromkeys(STATS, 10)), tmp_path / "pupil.json")
    env = GymEnv("mettle", npc=str(tmp_path / "pupil.json"), ticks_per_step=10)
    first, other, again = (idle_bout(env, seed) for seed in (0, 1, 0))
    assert first == again != other
    assert first[1] == -1


def test_a_replay_spares_pupils_and_the_files_that_were_read(tmp_path):
    own, other, rules = (tmp_path / name for name in ("own.json", "other.json", "rules.toml"))
    save_pupil(Progress(), own)
    save_pupil(Progress(), other)
    rules.write_text("rounds = 1\n")
    env = GymEnv("mettle", npc=str(own), rules=rules)
    env.reset()
    env.step(0)
    with pytest.raises(InputError, match="holds a pupil"):
        env.save_replay(other)
    for path in (own, rules):
        with pytest.raises(InputError, match="also an input"):
            env.save_replay(path, force=True)


@pytest.mark.parametrize("actions", [[[0, 99]], [[-1, 0]], [0, 0], [[0.5, 0]]])
def test_bad_actions(boxer, actions):
    with pytest.raises(InputError, match="actions: expected"):
        BatchEnv(boxer, count=1).step(actions)


def test_the_example_learns(monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["train_agent.py", "--steps", "600"])
    runpy.run_path(Path(__file__).parents[2] / "examples" / "train_agent.py", run_name="__main__")
    lines = capsys.readouterr().out.splitlines()
    random, trained = (float(line.split("wins ")[1].split("%")[0]) for line in lines)
    assert trained > random + 20


@pytest.mark.parametrize("routine", [["lead_hook feint 1", "jab"], ["roundhouse_kick"]])
def test_a_blind_routine_without_pauses_loses_to_the_npc(routine):
    env = BatchEnv("boxer", count=50, npc="minimax")
    moves = np.array([env.action_names().index(name) for name in routine])
    masks, played, score = env.reset(seed=0)[1], np.zeros(50, int), 0.0
    for _ in range(2000):
        wanted = moves[played % len(moves)]
        allowed = masks[np.arange(50), wanted].astype(bool)
        step = env.step(np.where(allowed, wanted, 0))
        masks, played, score = step.masks, played + allowed, score + step.rewards.sum()
    assert score < 0
