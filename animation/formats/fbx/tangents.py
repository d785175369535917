"""The slopes of an FBX curve at its keys, most of which the file leaves to be worked out.

Autodesk does not publish the rules. These are the ones that the ufbx project measured.
"""

import numpy as np

from feintlab.animation.arrays import Floats, Ints

# A key's flags. A cubic key that is neither TCB nor USER is automatic.
CONSTANT, CUBIC = 0x2, 0x8
HOLD_NEXT = 0x100  # on a constant key
TCB, USER = 0x200, 0x400
FLAT_BESIDE_EQUAL, TIME_INDEPENDENT, NO_OVERSHOOT = 0x1000, 0x2000, 0x4000
WEIGHTED = (0x1000000, 0x2000000)  # out of this key, and into the next
FULL_WEIGHT = 9999


def weights(flags: Ints, data: Floats) -> Floats:
    """(keys, 2): how far the handles at both ends reach into the stretch after each key."""
    packed = data.view("<u2")[:, 4:6] / FULL_WEIGHT
    return np.where(flags[:, None] & np.array(WEIGHTED) > 0, packed.clip(0, 1), 1 / 3)


def slopes(times_s: Floats, values: Floats, flags: Ints, data: Floats) -> Floats:
    """(keys - 1, 2) at both ends of each stretch. A key's own kind decides both of its sides."""
    cubic = flags & CUBIC > 0
    tcb, automatic = cubic & (flags & TCB > 0), cubic & (flags & (TCB | USER) == 0)
    stored = np.where(tcb[:, None], 0, data[:, :2]).astype(float)
    sides = np.array([np.append(0, stored[:-1, 1]), stored[:, 0]])  # arriving and leaving
    if (tcb | automatic).any():
        spans_s = np.maximum(np.diff(times_s), 1e-9)
        chords = _around(np.diff(values) / spans_s)
        found = _automatic(chords, _around(spans_s), flags, weights(flags, data), sides)
        sides = np.where(tcb, _kochanek_bartels(chords, data), np.where(automatic, found, sides))
    return np.column_stack([sides[1, :-1], sides[0, 1:]])


def _around(stretches: Floats) -> Floats:
    """(2, keys): the stretch behind each key and the one ahead. An end key has its own twice."""
    return np.array([np.append(stretches[0], stretches), np.append(stretches, stretches[-1])])


def _automatic(
    chords: Floats, spans_s: Floats, flags: Ints, reach: Floats, stored: Floats
) -> Floats:
    """What is `stored` for such a key is no slope but a lean towards one chord, in per cent."""
    behind, ahead = chords
    through_neighbours = (chords * spans_s).sum(axis=0) / spans_s.sum(axis=0)
    middle, lean = (behind + ahead) / 2, stored * [[-1], [1]] / 100
    gap = np.where(lean > 0, ahead, behind) - middle
    beyond = 40 * np.maximum(abs(lean) - 5, 0) ** 2 * np.sign(np.where(abs(gap) > 1e-5, gap, lean))
    found = np.where(
        flags & TIME_INDEPENDENT, through_neighbours, middle + abs(lean) * gap + beyond
    )
    handles = np.array([np.append(1, reach[:-1, 1]), reach[:, 0]]).clip(1e-9)
    steepest = (np.sign(found)[:, None] * chords / handles).min(axis=1).clip(0)
    steepest[:, [0, -1]] = 0
    found = np.where(flags & NO_OVERSHOOT, found.clip(-steepest, steepest), found)
    return np.where((flags & FLAT_BESIDE_EQUAL > 0) & (chords == 0).any(axis=0), 0, found)


def _kochanek_bartels(chords: Floats, data: Floats) -> Floats:
    tension, continuity, bias = data[:, :3].T.astype(float)
    shares = np.full(chords.shape, 0.5)
    shares[:, 0], shares[:, -1] = (0, 1), (1, 0)
    behind, ahead = chords * shares * (1 - tension) * np.array([1 + bias, 1 - bias])
    turn = continuity * (behind - ahead)
    return np.array([behind + ahead - turn, behind + ahead + turn])
