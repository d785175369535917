"""npc_policy.bytes: all that an exported controller reads.

It holds a header, each move's timing, the views in order and their odds, all little-endian.
It is a list of 32-bit words, so that no language needs a parser. The controllers in `sidecars`
rebuild the key of `strategy.reactive.keys` from what a game tells them, and look it up.
"""

import math

import numpy as np

from feintlab.strategy.fight.state import BLOCK, FEINT, NEVER, NO_MOVE, SIDE, arena_of
from feintlab.strategy.reactive import keys
from feintlab.strategy.reactive.game import BeatGame
from feintlab.strategy.reactive.table import OddsTable

POLICY_FILE = "npc_policy.bytes"
_MAGIC, _VERSION = int.from_bytes(b"FNPC", "little"), 2
_HALF_KEY_BITS = 30


def policy_bytes(game: BeatGame, table: OddsTable) -> bytes:
    """Side A's. The words sum to a multiple of 2**31, which tells a damaged file."""
    arena, beat_ticks = arena_of(game.rules), game.beat_ticks
    own, other = (game.moves[side, : len(game.fighters[side].moves)] for side in (0, 1))
    guards = np.flatnonzero(own["kind"] == BLOCK)
    header = [
        *(_MAGIC, _VERSION, 0, 0),  # then the count of words, and the one that evens out their sum
        *(beat_ticks, keys.reaction_ticks(beat_ticks), guards[0] if len(guards) else NO_MOVE),
        *(_grid_mm(game), arena.ropes_mm, arena.nearest_mm, arena.furthest_mm),
        *(0 if arena.standing_count else keys.DOWN, len(own), len(other), len(table.keys)),
    ]
    moves = [
        word
        for side in (own, other)
        for index in range(len(side))
        for word in _move_words(side, index, beat_ticks)
    ]
    words = np.concatenate([header, moves, *_table_words(table, len(header) + len(moves))])
    words[2] = len(words)
    words[3] = -words.sum() % 2**31
    return words.astype("<i4").tobytes()


def _grid_mm(game: BeatGame) -> int:
    """Every place in the fight is a whole number of these from the starting mark."""
    arena = arena_of(game.rules)
    gaps_mm = (gap_mm - 2 * arena.mark_mm for gap_mm in (arena.nearest_mm, arena.furthest_mm))
    shifts_mm = (arena.hit_push_mm, arena.block_push_mm, *game.moves["advance_mm"].ravel().tolist())
    return math.gcd(arena.ropes_mm - arena.mark_mm, *gaps_mm, *shifts_mm) or 1


def _move_words(moves: np.ndarray, index: int, beat_ticks: int) -> list[int]:
    """Seven numbers, then how the move stands in a key at each age in beats: free, and busy."""
    move, side = moves[index], np.zeros(1, SIDE)[0]
    words = [
        move["visible_tick"],
        move["feint_of"] if move["kind"] == FEINT else NO_MOVE,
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


def _table_words(table: OddsTable, first_word: int) -> tuple[np.ndarray, np.ndarray]:
    """Three words for each view: the halves of its key, and where its odds start. Then the odds.

    Views with the same odds share them, which nearly halves the file.
    """
    entries = table.limits.astype(np.int64) << 8 | table.inputs.astype(np.int64) - NO_MOVE
    rows = [tuple(row.tolist()) for row in np.split(entries, table.starts[1:-1])]
    starts, at = {}, first_word + 3 * len(rows)
    for row in dict.fromkeys(rows):
        starts[row], at = at, at + len(row)
    views = np.stack([*np.divmod(table.keys, 1 << _HALF_KEY_BITS), [starts[row] for row in rows]])
    return views.T.ravel(), np.concatenate(list(starts))
