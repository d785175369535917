"""The inner loops of quaternions and forward kinematics, compiled and cached.

Most calls are on a few poses, where NumPy's time would go on the calls themselves.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np

from feintlab.animation.arrays import Floats, Ints

_GIVEN = numba.types.Array(numba.float64, 3, "C", readonly=True)
_PARENTS = numba.types.Array(numba.int64, 1, "C", readonly=True)
_POSITIONS, _MATRICES = numba.float64[:, :, ::1], numba.float64[:, :, :, ::1]
_TWO_VECTORS_GIVE_ONE = [(numba.float64[:],) * 3]


def compiled(compiler: Any, *signature: object, **options: bool) -> Callable[[Any], Any]:
    """One of numba's decorators, with its cache on wherever that can be kept."""

    def compile_now(function: Any) -> Any:
        try:
            return compiler(*signature, cache=True, **options)(function)
        except RuntimeError:  # No folder for the cache can be written to.
            return compiler(*signature, **options)(function)

    return compile_now


# For loops over a user's file, which allocate nothing: each index is checked, and no references to
# arrays are counted. They are compiled when first called, as most runs need only some of them.
checked_kernel = compiled(numba.njit, boundscheck=True, _nrt=False)


@compiled(numba.guvectorize, _TWO_VECTORS_GIVE_ONE, "(n),(n)->(n)")
def quaternion_product(a: Floats, b: Floats, out: Floats) -> None:
    """Called without `out`, on (..., 4) arrays that broadcast."""
    ax, ay, az, aw = a
    bx, by, bz, bw = b
    out[0] = aw * bx + ax * bw + ay * bz - az * by
    out[1] = aw * by - ax * bz + ay * bw + az * bx
    out[2] = aw * bz + ax * by - ay * bx + az * bw
    out[3] = aw * bw - ax * bx - ay * by - az * bz


@compiled(numba.guvectorize, _TWO_VECTORS_GIVE_ONE, "(n),(n)->(n)")
def cross_product(a: Floats, b: Floats, out: Floats) -> None:
    """`np.cross` for inner loops, where its overhead tells. Called without `out`."""
    ax, ay, az = a
    bx, by, bz = b
    out[0], out[1], out[2] = ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx


@compiled(numba.njit, (_PARENTS, _GIVEN, _GIVEN, _GIVEN, _MATRICES, _POSITIONS), nogil=True)
def chain_transforms(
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
