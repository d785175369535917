"""Whole fights, written out as text and committed, so that no result changes unnoticed.

After a change that is meant to alter them, write them again and read the difference:

    python tests/playthroughs/test_playthroughs.py
"""

import tempfile
from contextlib import chdir
from pathlib import Path

import numpy as np
import pytest

import feintlab
from feintlab.env import BatchEnv

FOLDER = Path(__file__).resolve().parent
ATTACKS = """
[attacks.poke]
startup_ticks = 30
[attacks.dig]
startup_ticks = 36
level = "body"
[attacks.overhand]
startup_ticks = 44
damage = 15
"""
SHORT = "rounds = 2\nround_ticks = 500\nlookahead_ticks = 120\n"
PUPIL = """{"format": "feintlab-pupil", "version": 1, "experience": {"high": 104, "low": 84,
"thrust": 66, "dodge": 104, "parry": 84, "speed": 126, "reaction": 104, "health": 150}}"""
FILES = {
    "giant.toml": f"health = 240\n{ATTACKS}",
    "imp.toml": f"health = 80\n{ATTACKS}",
    "short.toml": SHORT,
    "cancels.toml": f"{SHORT}cancel_windup = true\ncombo_length = 3\n",
    "ace.json": PUPIL,
}


def words(value):
    if isinstance(value, dict):
        return " ".join(f"{key}={words(part)}" for key, part in value.items())
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(words, value))}]"
    return f"{round(value, 3) + 0.0:g}" if isinstance(value, float) else str(value)


def replay_lines(replay):
    """Everything on the timeline, in the order in which it began."""
    document = replay.to_dict()
    events = [
        (event.pop("tick", None) or event.pop("start_tick", 0), kind, event)
        for kind in ("rounds", "exchanges", "inputs", "moves", "bites", "contacts", "stuns")
        for event in document[kind]
    ]
    for tick, kind, event in sorted(events, key=lambda event: event[0]):
        yield f"{tick:5} {kind[:-1]:8} {words(event)}"
    yield f"result {words(document['result'])} total_ticks={replay.total_ticks}"


def series_lines(*fighters, **options):
    series = feintlab.bout(*fighters, **options)
    yield f"# bout {' '.join(fighters)} {words(options)}"
    yield from replay_lines(series.replay)
    yield from (f"{key}: {words(value)}" for key, value in series.to_dict().items())


def batch_lines(*fighters, ticks, shown=1, **options):
    """Random actions. For `shown` bouts, each action and reward, with what side A then observes."""
    env, rng = BatchEnv(*fighters, seed=3, **options), np.random.default_rng(4)
    yield f"# batch {' '.join(fighters)} {words(options)}"
    masks, names, total = env.reset()[1], env.feature_names(), 0.0
    for tick in range(0, ticks, env.ticks_per_step):
        actions = (rng.random(masks.shape) * masks).argmax(-1)
        actions *= rng.random(actions.shape) < 0.05 * env.ticks_per_step
        step = env.step(actions)
        masks, total = step.masks, total + step.observations.astype(float)
        for bout in range(shown):
            if actions[bout].any() or step.rewards[bout].any():
                row = step.observations[bout].reshape(-1, len(names))[0].tolist()
                seen = {name: value for name, value in zip(names, row, strict=True) if value}
                played = {"actions": actions[bout].tolist(), "rewards": step.rewards[bout].tolist()}
                yield f"{tick:5} bout {bout} {words(played | seen)}"
        for bout in np.flatnonzero(step.done):
            yield f"{tick:5} bout {bout} ends: outcomes={words(step.outcomes[bout].tolist())}"
    sums = total.reshape(-1, len(names)).sum(0).round(1).tolist()
    yield from (f"sum of {name}: {value}" for name, value in zip(names, sums, strict=True))


def plan_bouts():
    yield from series_lines("boxer", count=20, seed=1)
    options = {"npc": "easy,trickster", "rules": "cancels.toml", "count": 20, "seed": 2}
    yield from series_lines("imp.toml", "giant.toml", **options)


def live_bout():
    yield from series_lines("mettle", "ace.json", npc="hard", count=4, seed=1)
    yield from series_lines("ace.json", "imp.toml", rules="cancels.toml", count=4, seed=2)


def batch():
    yield from batch_lines("imp.toml", rules="cancels.toml", count=6, ticks=1300)
    yield from batch_lines("imp.toml", npc="hard", rules="short.toml", count=6, ticks=2600)
    options = {"rules": "cancels.toml", "count": 3, "ticks_per_step": 4, "reaction_ticks": 5}
    yield from batch_lines("mettle", npc="ace.json", ticks=1300, **options)


def pupil():
    for number in range(2):
        training = feintlab.spar("new.json", teacher="thorough", fights=4, seed=5)
        yield f"after course {number + 1}: {words(training.after.model_dump())}"
    feintlab.spar("new.json", teacher="thorough", fights=1, seed=5, output="lesson.json")
    yield from replay_lines(feintlab.load_replay("lesson.json"))


def decisions():
    """The larger share of health wins. Each kind of bout has a winner with fewer points left."""
    for kind, fighters in {
        "plan": ("giant.toml", "imp.toml"),
        "live": ("ace.json", "giant.toml"),
    }.items():
        by_share_alone = 0
        for seed in range(8):
            result = feintlab.bout(*fighters, rules="short.toml", seed=seed).replay.result
            yield f"{kind} bout, seed {seed}: {words(result.model_dump())}"
            if result.winner is not None:
                by_share_alone += result.healths[result.winner] < result.healths[1 - result.winner]
        assert by_share_alone
    # Each side lands some pokes, and then both wait for the bell. The giant always has more left.
    pokes = np.array([[0, 0], [0, 1], [1, 2], [1, 3], [1, 4], [1, 0]])
    env = BatchEnv("giant.toml", "imp.toml", rules="short.toml", count=6, ticks_per_step=80)
    env.reset()
    for turn, side in enumerate([1] * 4 + [0] * 9):
        step = env.step(np.where(pokes > turn - 4 * (1 - side), np.eye(2, dtype=int)[side], 0))
    assert step.done.all()
    for landed, outcomes in zip(pokes.tolist(), step.outcomes.tolist(), strict=True):
        yield f"batch, pokes landed {landed}: outcomes={outcomes}"


PLAYTHROUGHS = plan_bouts, live_bout, batch, pupil, decisions


def played(playthrough):
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for name, text in FILES.items():
            Path(name).write_text(text)
        return list(playthrough())


@pytest.mark.parametrize("playthrough", PLAYTHROUGHS)
def test_it_plays_as_recorded(playthrough):
    assert played(playthrough) == (FOLDER / f"{playthrough.__name__}.txt").read_text().splitlines()


if __name__ == "__main__":
    for each in PLAYTHROUGHS:
        (FOLDER / f"{each.__name__}.txt").write_text("\n".join(played(each)) + "\n")
