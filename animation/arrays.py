"""Array types and the vector helpers that numpy lacks."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]


def length(vectors: Floats) -> Floats:
    """Euclidean length along the last axis."""
    return np.sqrt(np.einsum("...i,...i->...", vectors, vectors))


def dot(a: Floats, b: Floats) -> Floats:
    return np.einsum("...i,...i->...", a, b)


def unit(vectors: Floats) -> Floats:
    """Vectors scaled to length 1. A zero vector stays zero."""
    return vectors / np.maximum(length(vectors), 1e-30)[..., None]


def smoothstep(x: Floats | float) -> Floats:
    """0 up to x = 0, 1 from x = 1, and level at both ends."""
    t = np.clip(x, 0.0, 1.0)
    return t * t * (3 - 2 * t)
