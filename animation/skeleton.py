"""A node hierarchy as flat, read-only arrays."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from feintlab.animation.arrays import Flags, Ints
from feintlab.animation.errors import AnimationError
from feintlab.animation.pose import Pose


@dataclass(frozen=True, eq=False)
class Skeleton:
    """Every node that takes part in a pose: joints, armatures, helpers and mesh holders.

    Parents come before their children, and a root's parent is -1. `is_joint` marks the nodes that
    are bones (a skin's joints). Names are spelt as in the file, and may repeat.
    """

    names: tuple[str, ...]
    parents: Ints
    rest: Pose
    is_joint: Flags

    def __post_init__(self) -> None:
        if (self.parents >= np.arange(len(self))).any():
            raise AnimationError("a node comes before its parent")

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def children(self) -> tuple[tuple[int, ...], ...]:
        found: list[list[int]] = [[] for _ in self.names]
        for node, parent in enumerate(self.parents):
            if parent >= 0:
                found[parent].append(node)
        return tuple(map(tuple, found))

    @cached_property
    def generations(self) -> tuple[Ints, ...]:
        """The nodes at each depth, roots first."""
        depth = np.zeros(len(self), int)
        for node, parent in enumerate(self.parents):
            depth[node] = depth[parent] + 1 if parent >= 0 else 0
        return tuple(np.flatnonzero(depth == d) for d in range(depth.max(initial=0) + 1))

    def lineage(self, node: int) -> list[int]:
        """The nodes from a root down to `node`, both included."""
        line = []
        while node >= 0:
            line.append(int(node))
            node = self.parents[node]
        return line[::-1]

    def subtree(self, node: int) -> list[int]:
        """`node` and everything below it, parents first."""
        found = [node]
        for member in found:
            found.extend(self.children[member])
        return found
