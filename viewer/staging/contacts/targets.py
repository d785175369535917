"""Where a blow must arrive: on the skin, on the guard, or just wide of whoever evades it."""

import numpy as np
from scipy.spatial import KDTree

from feintlab.animation.arrays import Floats, length, unit
from feintlab.animation.limb import FEET
from feintlab.strategy.bouts.replay import Contact
from feintlab.viewer.staging.anatomy.rig import MeasuredRig
from feintlab.viewer.staging.anatomy.surface import Patch

MISS_M = 0.05
_DENT_M = 0.006
_SHORT_M = 0.06  # a miss stops this far before the middle of what it passes
_IN_LINE = 8
_GRAIN_M = 0.015  # surface points this near each other's line would meet
_HEIGHTS = {"head": (0.3, 0.55), "body": (0.35, 0.75), "legs": (0.35, 0.85)}  # shares of the part


def landing(
    contact: Contact, tip: Floats, direction: Floats, victim: MeasuredRig, world: Floats
) -> tuple[Floats, Patch]:
    """Where the centre of the striking `tip` stops, and the point of the victim that it meets.

    The tip is (points, 3) and travels along `direction`, in the space in which the victim's nodes
    are at `world`.
    """
    centre = tip.mean(axis=0)
    patch = struck_part(contact, victim, world, centre)
    points = patch.at(world)
    aim = _middle(contact, points, centre)
    if contact.outcome == "blocked" and contact.level != "legs":
        patch = victim.guard
        points = patch.at(world)
        along, aside = _split(points - aim, direction)
        aim = points[np.argmin(0.5 * along + length(aside))]

    along, aside = _split(points - aim, direction)
    tip_along, tip_aside = _split(tip - centre, direction)
    apart, facing = KDTree(aside, balanced_tree=False).query(tip_aside, min(_IN_LINE, len(aside)))
    facing = facing.reshape(len(tip), -1)
    travel = along[facing] - tip_along[:, None]
    first = np.argmin(travel + 10 * np.maximum(apart.reshape(facing.shape) - _GRAIN_M, 0))
    return aim + (travel.flat[first] + _DENT_M) * direction, patch[facing.flat[first : first + 1]]


def near_miss(
    contact: Contact,
    tip: Floats,
    direction: Floats,
    victim: MeasuredRig,
    world: Floats,
    dodge: Floats,
) -> Floats:
    """Where the tip's centre passes a victim who has moved by `dodge`: on the side that they came
    from, or short of them if they hardly moved."""
    centre = tip.mean(axis=0)
    points = struck_part(contact, victim, world, centre).at(world)
    middle = _middle(contact, points, centre)
    wide = unit(-dodge - 0.03 * direction)
    wide = unit(wide - (max(float(wide @ direction), 0) + 1e-3) * direction)
    along, aside = _split(points - middle, wide)
    skin_m = along[np.argmax(along - np.maximum(length(aside) - 0.08, 0))]
    return (
        middle
        + (skin_m + MISS_M + ((centre - tip) @ wide).max()) * wide
        - _SHORT_M * (1 + wide @ direction) * direction
    )


def _split(vectors: Floats, direction: Floats) -> tuple[Floats, Floats]:
    """Their lengths along a direction, and what is left of them."""
    along = vectors @ direction
    return along, vectors - along[:, None] * direction


def struck_part(contact: Contact, victim: MeasuredRig, world: Floats, towards: Floats) -> Patch:
    if contact.level != "legs":
        return victim.surface.patch("head" if contact.level == "head" else "torso")
    legs = [victim.surface.patch(*foot.roles[:2]) for foot in FEET]
    return min(legs, key=lambda leg: float(length(leg.at(world).mean(axis=0) - towards)))


def _middle(contact: Contact, part: Floats, strike: Floats) -> Floats:
    """Inside the part, as near to the strike's own height as looks right."""
    low, high = np.quantile(part[:, 1], (0.01, 0.99))
    height_m = np.clip(strike[1], *(low + s * (high - low) for s in _HEIGHTS[contact.level]))
    level = part[np.argsort(np.abs(part[:, 1] - height_m))[: len(part) // 5 + 1]]
    return (level.min(axis=0) + level.max(axis=0)) / 2
