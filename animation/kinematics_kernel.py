"""The inner loop of forward kinematics, compiled and cached."""

import numba
import numpy as np

from feintlab.animation.arrays import Floats, Ints


def _chain(
    parents: Ints, translation: Floats, rotation: Floats, scale: Floats, world: Floats, at: Floats
) -> None:
    """Fill `at` with each frame's world positions, and `world` with its matrices.

    Where only positions are wanted, `world` has room for one frame and is used over again.
    """
    local = np.empty((3, 4))
    for frame in range(len(translation)):
        out = world[frame if len(world) > 1 else 0]
        for node, parent in enumerate(parents):
            x, y = rotation[frame, node, 0], rotation[frame, node, 1]
            z, w = rotation[frame, node, 2], rotation[frame, node, 3]
            sx, sy, sz = scale[frame, node, 0], scale[frame, node, 1], scale[frame, node, 2]
            local[0, 0] = sx * (1 - 2 * (y * y + z * z))
            local[1, 0] = sx * 2 * (x * y + z * w)
            local[2, 0] = sx * 2 * (x * z - y * w)
            local[0, 1] = sy * 2 * (x * y - z * w)
            local[1, 1] = sy * (1 - 2 * (x * x + z * z))
            local[2, 1] = sy * 2 * (y * z + x * w)
            local[0, 2] = sz * 2 * (x * z + y * w)
            local[1, 2] = sz * 2 * (y * z - x * w)
            local[2, 2] = sz * (1 - 2 * (x * x + y * y))
            for row in range(3):
                local[row, 3] = translation[frame, node, row]
            for row in range(3):
                if parent < 0:
                    a, b, c, shift = 1.0 * (row == 0), 1.0 * (row == 1), 1.0 * (row == 2), 0.0
                else:
                    a, b, c = out[parent, row, 0], out[parent, row, 1], out[parent, row, 2]
                    shift = out[parent, row, 3]
                for column in range(4):
                    out[node, row, column] = (
                        a * local[0, column] + b * local[1, column] + c * local[2, column]
                    )
                out[node, row, 3] += shift
                at[frame, node, row] = out[node, row, 3]
                out[node, 3, row] = 0
            out[node, 3, 3] = 1


_GIVEN = numba.types.Array(numba.float64, 3, "C", readonly=True)
_PARENTS = numba.types.Array(numba.int64, 1, "C", readonly=True)
_SIGNATURE = (
    _PARENTS,
    _GIVEN,
    _GIVEN,
    _GIVEN,
    numba.float64[:, :, :, ::1],
    numba.float64[:, :, ::1],
)
try:
    chain_transforms = numba.njit(_SIGNATURE, cache=True, nogil=True)(_chain)
except RuntimeError:  # No folder for the cache can be written to.
    chain_transforms = numba.njit(_SIGNATURE, nogil=True)(_chain)
