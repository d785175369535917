"""Scripts that throw the same attacks in turn, against NPCs made from a frame-data table."""

from collections.abc import Iterator, Sequence
from itertools import permutations

import numpy as np

import feintlab
from benchmarks.outside import STEVE, outside
from benchmarks.table import row, table
from feintlab.env import BatchEnv

BOUTS, TRIAL_BOUTS = 500, 10
MIXED_MOVES, FINALISTS = 6, 8

Script = tuple[str, ...]


def script_wins(
    fighter: str, npc: str, scripts: Sequence[Script], bouts: int, seed: int = 0
) -> dict[Script, float]:
    """The share of bouts that each script wins, never pausing. A draw is half a win."""
    env = BatchEnv(fighter, npc=npc, count=len(scripts) * bouts, seed=seed)
    names, round_length = env.action_names(), np.lcm.reduce([len(script) for script in scripts])
    rounds = [np.resize([names.index(move) for move in script], round_length) for script in scripts]
    actions, thrown = np.repeat(rounds, bouts, axis=0), np.zeros(env.count, int)
    outcomes, is_playing = np.zeros(env.count), np.ones(env.count, bool)
    while is_playing.any():
        env.play_tick(actions[np.arange(env.count), thrown % round_length])
        thrown += env.batch.inputs[0] >= 0
        _, done, results = env.take_results()
        outcomes[done], is_playing[done] = results[done], False
    return dict(zip(scripts, (outcomes.reshape(-1, bouts).mean(axis=1) + 1) / 2, strict=True))


def single_moves(fighter: str) -> list[Script]:
    return [(attack.name,) for attack in feintlab.load_fighter(fighter).moves.attacks]


def best_scripts(fighter: str, npc: str) -> list[tuple[Script, float]]:
    """Of one move, and of two or three. A short trial picks finalists, who then play afresh."""

    def best(wins: dict[Script, float], count: int) -> list[Script]:
        return sorted(wins, key=lambda script: -wins[script])[:count]

    singles = single_moves(fighter)
    strongest = best(script_wins(fighter, "minimax", singles, 3 * TRIAL_BOUTS), MIXED_MOVES)
    moves = [script[0] for script in strongest]
    mixed = [s for count in (2, 3) for s in permutations(moves, count) if s[0] == min(s)]
    mixed += [(a, a, b) for a, b in permutations(moves, 2)]
    found = []
    for scripts in singles, mixed:
        finalists = best(script_wins(fighter, npc, scripts, TRIAL_BOUTS), FINALISTS)
        wins = script_wins(fighter, npc, finalists, BOUTS, seed=1)
        found += [(script, wins[script]) for script in best(wins, 1)]
    return found


def results() -> Iterator[str]:
    yield (
        "Scripts attack without pause from Steve's Tekken 8 table (credit: tekkendocs.com, "
        f"rbnorway.org, wavu.wiki), for {BOUTS} bouts each."
    )
    rows = [
        row(f"`{npc}`", "{:.0%}", " then ".join(f"`{move}`" for move in script), wins, most=most)
        for npc, most in (("hard", 0.55), ("minimax", None))
        for script, wins in best_scripts(str(outside(STEVE)), npc)
    ]
    yield table(["Opponent", "The best of one move, or of up to three", "Wins"], *rows)
