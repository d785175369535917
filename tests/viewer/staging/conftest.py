import pytest

from feintlab.fights.bouts import play_bouts
from feintlab.solutions.solving import solve
from feintlab.strategy.fight.rules import Rules
from feintlab.viewing.casting import performers


@pytest.fixture(scope="session")
def bouts_of():
    """A function from a fighter to short bouts in which any move may appear, and their cast."""

    def play(fighter, seeds):
        rules = Rules(rounds=2, round_ticks=900, knockdown_damage=9)
        solution = solve(fighter, rules=rules)
        replays = [play_bouts(solution, npc="random", seed=seed).replay for seed in seeds]
        return replays, performers(replays[0])

    return play


@pytest.fixture(scope="session")
def sparring(bouts_of):
    return bouts_of("boxer", range(3))
