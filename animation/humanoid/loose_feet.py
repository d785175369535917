"""Feet that hang from the root, matched to their legs by place and motion, whatever their names."""

from dataclasses import replace

import numpy as np

from feintlab.animation.arrays import Floats, Ints, dot, length, unit
from feintlab.animation.formats.hierarchy import parents_first, renumbered
from feintlab.animation.skeleton import Skeleton

_SHIN_PER_THIGH = (0.6, 1.6)
_LEAST_COSINE = 0.3  # between thigh and shin at rest; a pole target lies square to the thigh
_STRETCH = 0.1  # of a shin's length
_SAME_PLACE = 0.1  # of a bone's length
_MOST_LOOSE = 50


def with_feet_rehung(skeleton: Skeleton, samples: Floats) -> tuple[Skeleton, Ints] | None:
    """A skeleton in which they hang from their shins, and each of its nodes' old index.

    Only its hierarchy is of use. `samples` are world positions, with the rest pose first.
    """
    parents, joints = skeleton.parents.copy(), np.flatnonzero(skeleton.is_joint).tolist()
    lines = {node: skeleton.lineage(node) for node in joints}
    loose = [node for node in joints if skeleton.is_joint[lines[node]].sum() <= 2][:_MOST_LOOSE]
    for tip in joints:
        if skeleton.is_joint[lines[tip]].sum() < 3 or skeleton.children[tip]:
            continue
        free = [node for node in loose if node not in lines[tip]]
        if joined := _foot_below(samples, lines[tip], free):
            knee, foot = joined
            parents[foot] = knee
            loose = [node for node in free if node != foot]  # No leg is a foot, so no ring forms.
    if (parents == skeleton.parents).all():
        return None
    order = parents_first(parents.tolist())
    names, parents = tuple(skeleton.names[n] for n in order), renumbered(parents.tolist(), order)
    whole = replace(skeleton, names=names, parents=parents, is_joint=skeleton.is_joint[order])
    return whole, np.array(order)


def _foot_below(samples: Floats, line: list[int], options: list[int]) -> tuple[int, int] | None:
    """The knee and the foot, if `line` is a leg that stops at its knee or at an ankle's marker."""
    above, last = samples[0, line[-2:]]
    at_marker = length(samples[0, options] - last) < _SAME_PLACE * length(last - above)
    hip, knee = line[-3:-1] if at_marker.any() else line[-2:]
    thigh = samples[0, knee] - samples[0, hip]
    shins = samples[:, options] - samples[:, knee, None]
    sizes, straightness = length(shins), dot(unit(shins[0]), unit(thigh))
    least, most = np.multiply(_SHIN_PER_THIGH, length(thigh))
    fits = (least < sizes[0]) & (sizes[0] < most) & (straightness > _LEAST_COSINE)
    fits &= np.median(np.abs(sizes - sizes[0]), axis=0) < _STRETCH * sizes[0]
    return (knee, options[int(np.where(fits, straightness, -1).argmax())]) if fits.any() else None
