"""The one pass over a binary FBX file's bytes, compiled. It fills the tables of a RecordIndex.

Every length in the file is checked before it is followed, and numba checks each index besides.
"""

from typing import Any

import numpy as np

from feintlab.animation.arrays import Ints
from feintlab.animation.kernels import checked_kernel

FIRST_RECORD_AT = 27
# The rows of `records`. The first is a fingerprint, and the next three are places in the file.
COLUMNS = NAME, NAME_AT, CHILDREN_AT, END, FIRST_CHILD, FIRST_VALUE, CLOSED = range(7)
# How a scan ends.
DONE, OUT_OF_ROOM, CUT_OFF, WRONG_LENGTH, UNKNOWN_TYPE, TOO_DEEP = range(6)

_BYTES_OF_NUMBER = np.zeros(256, np.int64)  # by type letter
_BYTES_OF_NUMBER[list(b"ZBCYILFD")] = 1, 1, 1, 2, 4, 8, 4, 8
_BYTES_BEFORE_CONTENTS = np.zeros(256, np.int64)  # The last four of them give its length.
_BYTES_BEFORE_CONTENTS[list(b"SR")], _BYTES_BEFORE_CONTENTS[list(b"bcilfd")] = 4, 12
_FLOAT, _BOOL, _LETTER = b"FBC"
_FOUR_BYTES = 0xFFFFFFFF
_MIXER = 0x2545F4914F6CDD1D  # any odd number with its bits well spread


def words_of(data: bytes) -> Ints:
    """The eight bytes from each place in `data`, as one number."""
    return np.ndarray((len(data) - 7,), "<i8", data, strides=(1,))


@checked_kernel
def fingerprint(words: Ints, start: int, stop: int) -> Any:
    """64 bits that tell these bytes from others, unless those were made to match."""
    found = np.int64(stop - start)
    for at in range(start, stop, 8):
        # Stirred once, the signs of neighbouring floats could cancel each other.
        word = _stirred(_stirred(words[at] << 8 * max(at + 8 - stop, 0)))
        found = _stirred(found ^ word)
    return found


@checked_kernel
def _stirred(bits: Any) -> Any:
    bits *= _MIXER
    return bits ^ ((bits >> 32) & _FOUR_BYTES)


@checked_kernel
def _scan_value(words: Ints, at: int, stop: int) -> tuple[int, Any, int]:
    """How it went, the value's key, and where the value ends."""
    if at >= stop:
        return WRONG_LENGTH, 0, at
    kind, at = words[at] & 255, at + 1
    size, head = _BYTES_OF_NUMBER[kind], _BYTES_BEFORE_CONTENTS[kind]
    if not size and not head:
        return UNKNOWN_TYPE, 0, at
    if at + size + head > stop:
        return WRONG_LENGTH, 0, at
    if head:
        end = at + head + (words[at + head - 4] & _FOUR_BYTES)
        if end > stop:
            return WRONG_LENGTH, 0, at
        return DONE, fingerprint(words, at + 4 if head == 4 else at - 1, end), end
    key = words[at] << (64 - 8 * size) >> (64 - 8 * size)
    if kind == _FLOAT:
        key = np.float64(np.int32(key).view(np.float32)).view(np.int64)
    return DONE, key & 255 if kind in (_BOOL, _LETTER) else key, at + size


@checked_kernel
def scan(
    words: Ints, width: int, deepest: int, records: Ints, value_at: Ints, keys: Ints
) -> tuple[int, int, int]:
    """How it ended, and how many records and values it found.

    Record 0 is the file itself. The rest follow level by level, so the children of a record are
    neighbours, as are its values. Each number in a record's head has `width` bytes.
    """
    head, mask, size = 3 * width + 1, _FOUR_BYTES if width == 4 else -1, len(words) + 7
    records[:, 0] = 0
    records[CHILDREN_AT, 0], records[END, 0] = FIRST_RECORD_AT, size
    parent, found, values, depth, level_end = 0, 1, 0, 0, 1
    while parent < found:
        if parent == level_end:
            depth, level_end = depth + 1, found
        records[FIRST_CHILD, parent] = found
        at, stop = records[CHILDREN_AT, parent], records[END, parent]
        if at < stop and depth > deepest:
            return TOO_DEEP, found, values
        while at < stop and at + head <= size:
            end = words[at] & mask
            if end == 0:
                records[CLOSED, parent] = 1
                break
            if end > size - head:
                return WRONG_LENGTH if parent else CUT_OFF, found, values
            if not at + head <= end <= stop:
                return WRONG_LENGTH, found, values
            count, length = words[at + width] & mask, words[at + 2 * width] & mask
            name_at = at + head
            at = name_at + (words[name_at - 1] & 255)
            if not 0 <= count <= length <= end - at:
                return WRONG_LENGTH, found, values
            if found == records.shape[1] - 1 or values + count >= len(keys):
                return OUT_OF_ROOM, found + 1, values + count
            below = at + length
            records[NAME, found], records[NAME_AT, found] = fingerprint(words, name_at, at), name_at
            records[CHILDREN_AT, found], records[END, found] = below, end
            records[FIRST_VALUE, found], records[CLOSED, found] = values, 0
            for _ in range(count):
                value_at[values] = at
                outcome, keys[values], at = _scan_value(words, at, below)
                if outcome != DONE:
                    return outcome, found, values
                values += 1
            found, at = found + 1, end
        if not parent:
            if not records[CLOSED, 0]:
                return CUT_OFF, found, values
            records[END, 0] = at + head
        parent += 1
    return DONE, found, values
