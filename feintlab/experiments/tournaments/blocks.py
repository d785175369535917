"""A tournament's unit of work: a run of bouts between two entrants in fixed seats.

A bout's luck comes from the seed, the two full names and its number. So it depends neither on
where or when it is played, nor on who else has entered.
"""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import permutations

from feintlab.errors import InputError, as_input_error
from feintlab.experiments.tournaments.entrants import Entrant
from feintlab.fighters.loading import LoadedFighter, load_sides
from feintlab.fights.npcs import load_npc
from feintlab.solutions.booking import BookedFight
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.npc.contender import Contender, bouts_between
from feintlab.strategy.source_digest import source_digest

BLOCK_BOUTS = 50
_LETTERS = {0: "a", 1: "b", None: "d"}


@dataclass(frozen=True)
class Fixture:
    """Two fighters under the rules. Equal ones share a solution, in whichever process."""

    digest: str
    fighters: tuple[LoadedFighter, LoadedFighter] = field(compare=False)
    rules: Rules = field(compare=False)


@dataclass(frozen=True, eq=False)
class Block:
    fixture: Fixture
    a: Entrant
    b: Entrant
    seed: int
    numbers: range

    @property
    def has_own_policy(self) -> bool:
        return self.a.policy.is_own or self.b.policy.is_own

    @cached_property
    def key(self) -> str:
        """Blocks with the same key have the same results."""
        policies = self.a.policy.digest, self.b.policy.digest
        return _digest(self.fixture.digest, *policies, self.seed, str(self.numbers))


def schedule(entrants: Sequence[Entrant], rules: Rules, count: int, seed: int) -> list[Block]:
    """`count` bouts of each pair in each order. Blocks that share a solution come together."""
    numbers = {e: _digest(e.fighter.moves.model_dump_json()) for e in entrants}
    setting, blocks = _digest(rules.model_dump_json(), source_digest()), []
    for a, b in permutations(entrants, 2):
        fixture = Fixture(_digest(setting, numbers[a], numbers[b]), (a.fighter, b.fighter), rules)
        own_seed = int(_digest(seed, a.full_name, b.full_name)[:15], 16)
        for first in range(0, count, BLOCK_BOUTS):
            blocks.append(Block(fixture, a, b, own_seed, range(count)[first : first + BLOCK_BOUTS]))
    return sorted(blocks, key=lambda block: block.fixture.digest)


def play_block(block: Block) -> str:
    """A letter for each bout: `a` or `b` for the seat that won, or `d` for a draw."""
    with as_input_error(f"{block.a.name} against {block.b.name}", InputError):
        fight = _booked(block.fixture)
        a, b = _contender(fight, block.a, 0), _contender(fight, block.b, 1)
        play = bouts_between(fight.booking, a, b, predicts=False)
        results = [play(block.seed, number).result for number in block.numbers]
    return "".join(_LETTERS[result.winner] for result in results if result)


@lru_cache(2)
def _booked(fixture: Fixture) -> BookedFight:
    a, b, rules = load_sides(*fixture.fighters, rules=fixture.rules)  # Each was loaded alone.
    return BookedFight((a, b), rules, workers=1)


def _contender(fight: BookedFight, entrant: Entrant, side: int) -> Contender:
    if entrant.policy.is_own or entrant.policy.inputs:
        return entrant.policy.load().contender(fight.booking, side)
    return _built_in(fight, entrant.policy.name, side)


@lru_cache(32)
def _built_in(fight: BookedFight, name: str, side: int) -> Contender:
    return load_npc(name).contender(fight.booking, side)


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]
