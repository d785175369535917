"""npc_policy.bytes: all that an exported controller reads.

It is a list of little-endian 32-bit words, so that no language needs a parser. The controllers in
`sidecars` rebuild the key of `strategy.reactive.keys` from what a game tells them, and look it up.

| Part | Words |
|---|---|
| The header | See `policy_bytes` |
| Both fighters' moves, the NPC's first | See `_move_words` |
| Each pair of poses, in order | The NPC's part of the key, the opponent's, and where its list is |
| The places | A 0, then each pair of places that any key has |
| The lists | A pair of places by its number, and where their odds are. The number 0 fits any |
| The odds | For each input, the highest roll that gives it, and the input plus 1 |

Equal lists and equal odds are written once. So a policy that is too large shrinks as its odds are
rounded.
"""

import math
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate

import numpy as np

from feintlab.errors import InputError
from feintlab.strategy.fight.state import BLOCK, FEINT, NEVER, NO_MOVE, SIDE, arena_of
from feintlab.strategy.reactive import keys
from feintlab.strategy.reactive.game import BeatGame
from feintlab.strategy.reactive.table import OddsTable

POLICY_FILE, MAX_POLICY_BYTES = "npc_policy.bytes", 2_000_000
_MAGIC, _VERSION = int.from_bytes(b"FNPC", "little"), 3
_HEADER_WORDS, _ADDRESS_BITS, _PLACES_BITS = 15, 19, 12
_ROUNDINGS = (512, 256, 128, 64, 32, 16, 8, 4, 2, 1)  # how many parts a view's odds have

Words = tuple[int, ...]


def fitted(game: BeatGame, table: OddsTable, most_bytes: int) -> OddsTable:
    """`table` itself if its policy fits, or else with its odds rounded no more than it needs."""
    for parts in (None, *_ROUNDINGS):
        rounded = table.rounded(parts) if parts else table
        if len(policy_bytes(game, rounded)) <= most_bytes:
            return rounded
    raise InputError(f"its policy does not fit in {most_bytes:,} bytes; give it fewer moves")


def policy_bytes(game: BeatGame, table: OddsTable) -> bytes:
    """Side A's, for a table that is `fitted`. The words sum to a multiple of 2**31, as a check."""
    arena, beat_ticks = arena_of(game.rules), game.beat_ticks
    own, other = (game.moves[side, : len(game.fighters[side].moves)] for side in (0, 1))
    moves = [
        word
        for side, first in ((own, 0), (other, len(own)))
        for index in range(len(side))
        for word in _move_words(side, index, first, beat_ticks)
    ]
    pairs, rest = _table_words(table, _HEADER_WORDS + len(moves))
    guards = np.flatnonzero(own["kind"] == BLOCK)
    header = [
        *(_MAGIC, _VERSION, 0, 0),  # then the count of words, and the one that evens out their sum
        *(beat_ticks, guards[0] if len(guards) else NO_MOVE),
        *(_grid_mm(game), arena.ropes_mm, arena.nearest_mm, arena.furthest_mm),
        *(0 if arena.standing_count else keys.DOWN, len(own), len(other)),
        *(len(pairs) // 3, _HEADER_WORDS + len(moves) + len(pairs)),
    ]
    words = np.array([*header, *moves, *pairs, *rest], np.int64)
    words[2] = len(words)
    words[3] = -words.sum() % 2**31
    return words.astype("<i4").tobytes()


def _grid_mm(game: BeatGame) -> int:
    """Every place in the fight is a whole number of these from the starting mark."""
    arena = arena_of(game.rules)
    gaps_mm = (gap_mm - 2 * arena.mark_mm for gap_mm in (arena.nearest_mm, arena.furthest_mm))
    shifts_mm = (arena.hit_push_mm, arena.block_push_mm, *game.moves["advance_mm"].ravel().tolist())
    return math.gcd(arena.ropes_mm - arena.mark_mm, *gaps_mm, *shifts_mm) or 1


def _move_words(moves: np.ndarray, index: int, first: int, beat_ticks: int) -> list[int]:
    """Seven numbers, then how the move stands in a key at each age in beats: free, and busy.

    `first` is the number, among both fighters' moves, of the first of `moves`.
    """
    move, side = moves[index], np.zeros(1, SIDE)[0]
    words = [
        move["is_held"],
        first + move["feint_of"] if move["kind"] == FEINT else NO_MOVE,
        move["looks_until"],
        move["total_ticks"],
        move["ready_age"] + move["lockout_ticks"],
        move["chain_group"],
        move["chain_ticks"],
    ]
    side["move"], side["end_tick"] = index, NEVER
    for tick in range(0, (keys.MAX_AGE_BEATS + 2) * beat_ticks, beat_ticks):
        for busy_ticks in (0, 1):
            side["ready_tick"] = tick + busy_ticks
            words.append(keys.own_pose(side, moves, tick, beat_ticks) % (1 << keys.BUSY_SHIFT))
    return words


def _table_words(table: OddsTable, first_word: int) -> tuple[list[int], list[int]]:
    """The pairs of poses, which start at `first_word`, and all that follows them."""
    views = table.keys
    own = views % (1 << keys.OTHER_SHIFT) | views >> keys.FREED_SHIFT << keys.OTHER_SHIFT
    other = (views >> keys.OTHER_SHIFT) % (1 << keys.POSE_BITS)
    places = (views >> keys.PLACE_SHIFT) % (1 << 2 * keys.PLACE_BITS)
    places, numbers = np.unique(places, return_inverse=True)
    if len(places) >= 1 << _PLACES_BITS:
        raise InputError("its ring has too many places for a policy; use a longer distance.step_m")
    entries = (table.limits.astype(np.int64) << 8 | table.inputs.astype(int) - NO_MOVE).tolist()
    by_pair: dict[tuple[int, int], dict[int, Words]] = {}
    columns = own, other, numbers + 1, table.starts[:-1], table.starts[1:]
    for own_key, other_key, number, first, last in zip(
        *map(np.ndarray.tolist, columns), strict=True
    ):
        by_pair.setdefault((own_key, other_key), {})[number] = tuple(entries[first:last])
    lists = {pair: _with_a_default(odds) for pair, odds in sorted(by_pair.items())}
    lists_at, end = _laid_out(lists.values(), first_word + 3 * len(lists) + 1 + len(places))
    odds_at, _ = _laid_out((odds for each in lists_at for _, odds in each), end)
    return [word for pair, each in lists.items() for word in (*pair, lists_at[each])], [
        *(0, *places.tolist()),
        *(number << _ADDRESS_BITS | odds_at[odds] for each in lists_at for number, odds in each),
        *(word for odds in odds_at for word in odds),
    ]


def _with_a_default(by_places: dict[int, Words]) -> tuple[tuple[int, Words], ...]:
    """The commonest odds come last, and once, under the number that fits any places."""
    [(commonest, _)] = Counter(by_places.values()).most_common(1)
    return *(item for item in by_places.items() if item[1] != commonest), (0, commonest)


def _laid_out(runs: Iterable[tuple], first_word: int) -> tuple[dict[tuple, int], int]:
    """Where each different run starts, and where the last one ends."""
    different = dict.fromkeys(runs)
    *starts, end = accumulate(map(len, different), initial=first_word)
    return dict(zip(different, starts, strict=True)), end
