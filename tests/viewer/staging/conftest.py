import pytest

from feintlab.fighters.loading import load_sides
from feintlab.fighters.rules_file import load_rules
from feintlab.fights.bouts import play_bouts
from feintlab.solutions.solving import solve
from feintlab.strategy.fight.rules import Rules
from feintlab.viewing.casting import performers, performers_of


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


@pytest.fixture(scope="session")
def in_the_ring():
    """Two boxers, the ring's rules, and the cast."""
    a, b, rules = load_sides("boxer", None, rules=load_rules("ring"))
    return (a.moves, b.moves), rules, performers_of(a, b)
