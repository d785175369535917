"""The room that a body or a prop takes up, as convex solids that ride on its nodes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from feintlab.animation.arrays import Floats, Ints, length
from feintlab.animation.kinematics import transform_points

_SLANTS = 60


def _directions() -> Floats:
    """The six axes, which rule out most points, and then a spiral over the sphere."""
    steps = np.arange(_SLANTS) + 0.5
    heights, round_rad = 1 - 2 * steps / _SLANTS, np.pi * (3 - np.sqrt(5)) * steps
    ring = np.sqrt(1 - heights**2)
    spiral = np.column_stack([ring * np.cos(round_rad), heights, ring * np.sin(round_rad)])
    return np.concatenate([np.eye(3), -np.eye(3), spiral])


DIRECTIONS = _directions()


@dataclass(frozen=True, eq=False)
class Bulk:
    """Each solid is all that lies within its `extents_m` along the DIRECTIONS of its own frame.

    `frames` lead from there to the space of its node. `parts` name what each is a part of.
    """

    parts: tuple[str, ...]
    nodes: Ints
    frames: Floats
    extents_m: Floats

    @classmethod
    def around(cls, pieces: Sequence[tuple[str, int, Floats]], world: Floats) -> "Bulk":
        """Each piece is a part, a node and points, in metres, where the nodes are at `world`."""
        frames, extents_m = [], []
        for _, node, points in pieces:
            frame, centre = np.eye(4), points.mean(axis=0)
            axes = np.linalg.eigh((points - centre).T @ (points - centre))[1]
            frame[:3] = np.column_stack([axes, centre])
            frames.append(np.linalg.pinv(world[node]) @ frame)
            extents_m.append(((points - centre) @ axes @ DIRECTIONS.T).max(axis=0))
        parts, nodes, _ = zip(*pieces, strict=True)
        return cls(parts, np.array(nodes), np.array(frames), np.array(extents_m))

    def at(self, world: Floats, weights: Floats | float = 1.0) -> "Obstacles":
        """For (frames, nodes, 4, 4) matrices into a space in metres."""
        places = world[:, self.nodes] @ self.frames
        places[..., :3, :3] /= np.maximum(length(places[..., :3, :3].swapaxes(2, 3)), 1e-9)[
            :, :, None
        ]
        return Obstacles(places, self.extents_m, np.broadcast_to(weights, places.shape[:2]))


@dataclass(frozen=True, eq=False)
class Obstacles:
    """Solids at (frames, solids, 4, 4) `places`. `weights` say how much each matters, up to 1."""

    places: Floats
    extents_m: Floats
    weights: Floats

    def __add__(self, other: "Obstacles") -> "Obstacles":
        return Obstacles(
            np.concatenate([self.places, other.places], axis=1),
            np.concatenate([self.extents_m, other.extents_m]),
            np.concatenate([self.weights, other.weights], axis=1),
        )

    def depths_m(self, frame: int, points: Floats) -> Floats:
        """(solids,): how far the deepest of the points is inside each. Outside is negative."""
        local = transform_points(np.linalg.inv(self.places[frame])[:, None], points)
        return (self.extents_m[:, None] - local @ DIRECTIONS.T).min(axis=2).max(axis=1)
