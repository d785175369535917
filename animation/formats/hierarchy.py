"""Putting a file's nodes in the order that a Skeleton needs."""

from collections.abc import Sequence

import numpy as np

from feintlab.animation.arrays import Flags, Ints
from feintlab.animation.formats import limits
from feintlab.animation.formats.damage import damaged
from feintlab.animation.skeleton import Skeleton


def parents_first(parents: Sequence[int]) -> list[int]:
    """The file's own order where that will do, else depth first. A root's parent is -1."""
    limits.NODES.check(len(parents))
    children: dict[int, list[int]] = {}
    for node, parent in enumerate(parents):
        children.setdefault(parent, []).append(node)
    order = []
    waiting = [(root, 1) for root in reversed(children.get(-1, []))]
    while waiting:
        node, depth = waiting.pop()
        limits.NODE_DEPTH.check(depth)
        order.append(node)
        waiting.extend((child, depth + 1) for child in reversed(children.get(node, [])))
    if len(order) < len(parents):
        raise damaged("a node is its own ancestor")
    return sorted(order) if all(p < node for node, p in enumerate(parents)) else order


def renumbered(parents: Sequence[int], order: Sequence[int]) -> Ints:
    """The parents of the nodes in `order`, as places in `order`."""
    place = {node: i for i, node in enumerate(order)}
    return np.array([place.get(parents[node], -1) for node in order], int)


def roots_of(parents: Sequence[int] | Ints, order: Sequence[int]) -> Ints:
    """Each node's root, given an order that has parents first."""
    roots = np.arange(len(parents))
    for node in order:
        if parents[node] >= 0:
            roots[node] = roots[parents[node]]
    return roots


def with_descendants(skeleton: Skeleton, nodes: Flags) -> Flags:
    marked = nodes.copy()
    for generation in skeleton.generations[1:]:
        marked[generation] |= marked[skeleton.parents[generation]]
    return marked
