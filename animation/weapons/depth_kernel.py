"""The inner loop of keeping a weapon clear, compiled and cached."""

import numba
import numpy as np

from feintlab.animation.arrays import Floats, Ints
from feintlab.animation.kernels import compiled


@compiled(numba.njit, nogil=True)
def deepen(points: Floats, rooms: Floats, faces: Floats, depths: Floats, nearest: Ints) -> None:
    """Try sets of `points` (cases, turns, points, 3), each case in the frame of its own solid.

    `rooms` (cases, shifts, faces) are the solid's extents along `faces`, as it lies for each shift
    of the points. `depths` (cases, turns, shifts) is raised to the depth of the deepest point, and
    `nearest` (cases, 2) gets the last such point and the face that is nearest to it.
    """
    along = np.empty(len(faces))
    for case in range(points.shape[0]):
        least, most = depths[case, 0, 0], np.full(len(faces), -np.inf)
        for shift in range(rooms.shape[1]):
            for face in range(len(faces)):
                most[face] = max(most[face], rooms[case, shift, face])
        for turn in range(points.shape[1]):
            for point in range(points.shape[2]):
                x, y = points[case, turn, point, 0], points[case, turn, point, 1]
                z, bound, tightest = points[case, turn, point, 2], np.inf, 0
                for face in range(len(faces)):
                    along[face] = x * faces[face, 0] + y * faces[face, 1] + z * faces[face, 2]
                    if most[face] - along[face] < bound:
                        bound, tightest = most[face] - along[face], face
                        if bound <= least:  # No shift brings this point in.
                            break
                for shift in range(rooms.shape[1] if bound > least else 0):
                    deepest, closest = depths[case, turn, shift], tightest
                    depth = rooms[case, shift, closest] - along[closest]
                    for face in range(len(faces)):
                        if depth <= deepest:
                            break
                        if rooms[case, shift, face] - along[face] < depth:
                            depth, closest = rooms[case, shift, face] - along[face], face
                    if depth > deepest:
                        depths[case, turn, shift] = depth
                        nearest[case, 0], nearest[case, 1] = point, closest
