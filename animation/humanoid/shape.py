"""Body parts from a skeleton's shape and movement, for joints whose names say nothing.

A limb is two long bones in a row. A humanoid has two matching pairs of them, and one pair points
away from the other. Knees and toes point forwards, which tells left from right.
"""

from dataclasses import dataclass
from itertools import combinations, permutations

import numpy as np

from feintlab.animation.arrays import Floats, dot, length, unit
from feintlab.animation.humanoid.names import is_control
from feintlab.animation.skeleton import Skeleton

_STIFF_COSINE = np.cos(np.radians(4))
STILL_RAD = 0.01
_MOST_PAIRS = 12


@dataclass(frozen=True)
class BonePair:
    root: int
    middle: int
    end: int
    size: float  # the shorter of the two bones


def limb_along(path: list[int], samples: Floats, end: int | None = None) -> BonePair | None:
    """The two longest bones in a row on a path of nodes; with `end`, the last two up to that node.

    `samples` are (poses, nodes, 3) world positions with the rest pose first. A joint that never
    bends while others on the path do is a twist bone, and is passed over.
    """
    sizes = length(np.diff(samples[0, path], axis=0))
    path = [
        path[0],
        *(n for n, size in zip(path[1:], sizes, strict=True) if size > 0.01 * sizes.sum()),
    ]
    if len(path) < 3:
        return None
    bones = unit(np.diff(samples[:, path], axis=1))
    bends = dot(bones[:, 1:], bones[:, :-1]).min(axis=0) < _STIFF_COSINE
    if len(samples) > 1 and bends.any():
        path = [path[0], *(n for n, b in zip(path[1:], bends, strict=False) if b), path[-1]]
    sizes = length(np.diff(samples[0, path], axis=0))
    shorter = np.minimum(sizes[1:], sizes[:-1])
    first = len(shorter) - 1 if end is not None else int(shorter.argmax())
    return BonePair(path[first], path[first + 1], path[first + 2], float(shorter[first]))


def shaped_extremities(skeleton: Skeleton, samples: Floats, moves: Floats) -> dict[str, int]:
    """The hands, feet and head, or nothing if the skeleton is not built like a person.

    `moves` holds how far each node turns in the clips, in radians.
    """
    paths = _longest_paths(skeleton, samples[0])
    pairs = sorted(_limb_pairs(skeleton, paths, samples), key=lambda p: -p[1].size - p[2].size)
    best_score, best = 0.0, None
    for (pelvis, *legs), (chest, *arms) in permutations(pairs[:_MOST_PAIRS], 2):
        thighs, feet, shoulders = (
            samples[0, nodes].mean(axis=0)
            for nodes in ([x.root for x in legs], [x.end for x in legs], [x.root for x in arms])
        )
        up = unit(shoulders - thighs)
        on_chest = [limb for fork, *pair in pairs if fork == chest for limb in pair]
        neck = _neck(skeleton, paths, samples[0] @ up, chest, [*on_chest, *legs])
        stands = dot(thighs - feet, up)
        below = len(skeleton.lineage(chest)) >= len(skeleton.lineage(pelvis))
        # Wings can be longer than arms, and a bystander's arms as long, but they seldom fight.
        bends = moves[[arm.middle for arm in arms]].max() > STILL_RAD
        score = stands * arms[0].size * (1 if bends else 0.25)
        if neck and below and chest != pelvis and score > best_score:
            best_score, best = float(score), (legs, arms, neck)
    if best is None:
        return {}
    legs, arms, neck = best
    head = _head(skeleton, samples[0], neck, moves)
    if _handedness(legs, head, paths, samples) < 0:
        legs.reverse()
    across = [samples[:, pair[0].root] - samples[:, pair[1].root] for pair in (legs, arms)]
    if dot(*across).sum() < 0:
        arms.reverse()
    return {
        "left_foot": legs[0].end,
        "right_foot": legs[1].end,
        "left_hand": arms[0].end,
        "right_hand": arms[1].end,
        "head": head,
    }


def _longest_paths(skeleton: Skeleton, rest: Floats) -> list[list[int]]:
    """For each node, the longest chain of bones from it to a leaf joint; empty if there is none."""
    paths: list[list[int]] = [[] for _ in skeleton.names]
    reach = np.zeros(len(skeleton))
    for node in reversed(range(len(skeleton))):
        options = [
            (reach[child] + float(length(rest[child] - rest[node])), child)
            for child in skeleton.children[node]
            if paths[child]
        ]
        if options:
            reach[node], child = max(options)
            paths[node] = [node, *paths[child]]
        elif skeleton.is_joint[node]:
            paths[node] = [node]
    return paths


def _limb_pairs(
    skeleton: Skeleton, paths: list[list[int]], samples: Floats
) -> list[tuple[int, BonePair, BonePair]]:
    """Limbs of about one size that branch from one node."""
    pairs = []
    near = 0.005 * np.ptp(samples[0], axis=0).max()
    for node, children in enumerate(skeleton.children):
        if len(children) < 2:
            continue
        # A bone that starts at the fork itself is a collarbone or half of the pelvis.
        branches = (
            [n for n in paths[c] if not np.allclose(samples[0, n], samples[0, node], atol=near)]
            for c in children
        )
        found = (limb_along(branch, samples) for branch in branches if len(branch) >= 3)
        limbs = sorted(filter(None, found), key=lambda limb: -limb.size)[:_MOST_PAIRS]
        for a, b in combinations(limbs, 2):
            spans = length(samples[0, [a.root, b.root]] - samples[0, node])
            if b.size > 0.85 * a.size and abs(spans[0] - spans[1]) < 0.2 * a.size:
                pairs.append((node, a, b))
    return pairs


def _neck(
    skeleton: Skeleton, paths: list[list[int]], heights: Floats, chest: int, limbs: list[BonePair]
) -> list[int]:
    """The nodes from the chest up to the highest joint that is no part of a limb."""
    taken = {node for limb in limbs for node in skeleton.lineage(limb.end)}
    branches = [c for c in skeleton.children[chest] if paths[c] and c not in taken]
    tops = [n for c in branches for n in skeleton.subtree(c) if skeleton.is_joint[n]]
    tops = [n for n in tops if not is_control(skeleton.names[n])]
    top = max(tops, key=lambda node: heights[node], default=chest)
    line = skeleton.lineage(top)
    return line[line.index(chest) + 1 :] if heights[top] > heights[chest] else []


def _head(skeleton: Skeleton, rest: Floats, neck: list[int], moves: Floats) -> int:
    """Where the neck forks into a face, else its last joint but for a marker on the crown."""
    for node in neck:
        if skeleton.is_joint[list(skeleton.children[node])].sum() > 1:
            return node
    if len(neck) < 3:
        return neck[-1]
    sizes = length(np.diff(rest[neck], axis=0))
    still = moves[neck].max() < STILL_RAD
    is_marker = sizes[-1] >= 0.8 * sizes.max() if still else moves[neck[-1]] < 0.5 * moves[neck[-2]]
    return neck[-2] if is_marker else neck[-1]


def _handedness(legs: list[BonePair], head: int, paths: list[list[int]], samples: Floats) -> float:
    """Positive if the first leg is the left one."""
    thighs = [samples[:, leg.root] for leg in legs]
    forward = unit(np.cross(thighs[0] - thighs[1], samples[:, head] - thighs[0]))
    votes = 0.0
    for leg in legs:
        root, middle, end = (samples[:, node] for node in (leg.root, leg.middle, leg.end))
        toes = samples[:, paths[leg.end][-1]] - end
        votes += float(dot(middle - (root + end) / 2 + toes, forward).sum())
    return votes
