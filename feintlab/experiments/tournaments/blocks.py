"""A tournament's unit of work: a run of bouts between two entrants in fixed seats.

A bout's chance comes from the seed, the two full names and its number. So it depends neither on
where or when it is played, nor on who else has entered.
"""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import permutations

from feintlab.errors import InputError, blaming
from feintlab.experiments.tournaments.entrants import Entrant
from feintlab.fighters.loading import LoadedFighter
from feintlab.fights.live_bouts import corner, live_bout
from feintlab.fights.npcs import Npc, load_npc
from feintlab.solutions.solving import solve
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.plans.bout import play_bout
from feintlab.strategy.plans.policies.pairing import Pairing
from feintlab.strategy.plans.policies.policy import Policy
from feintlab.strategy.plans.situations import SolvedMatchup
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
    with blaming(f"{block.a.name} against {block.b.name}", InputError):
        solved, npcs = _solved(block.fixture), (block.a.policy.load(), block.b.policy.load())
        if npcs[0].pupil or npcs[1].pupil:
            a, b = corner(solved, npcs[0], 0), corner(solved, npcs[1], 1)
            rules = solved.matchup.rules
            results = [live_bout(a, b, rules, block.seed, n).play_out() for n in block.numbers]
        else:
            first, second = (
                _policy(solved, block.a, npcs[0], 0),
                _policy(solved, block.b, npcs[1], 1),
            )
            odds = Pairing(solved, first, second, predicts=False)
            results = [play_bout(solved.matchup, odds, block.seed, n).result for n in block.numbers]
    return "".join(_LETTERS[result.winner] for result in results)


@lru_cache(2)
def _solved(fixture: Fixture) -> SolvedMatchup:
    return solve(*fixture.fighters, rules=fixture.rules, workers=1).solved


def _policy(solved: SolvedMatchup, entrant: Entrant, npc: Npc, side: int) -> Policy:
    return npc.policy(solved, side) if entrant.policy.is_own else _built_in(solved, npc.name, side)


@lru_cache(32)
def _built_in(solved: SolvedMatchup, name: str, side: int) -> Policy:
    return load_npc(name).policy(solved, side)


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]
