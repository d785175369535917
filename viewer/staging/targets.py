"""Where a blow must arrive: on the skin, on the guard, or just wide of whoever evades it."""

from dataclasses import dataclass

import numpy as np

from animation.arrays import Floats, length, unit
from animation.body import SIDES
from strategy.fight.replay import Contact
from viewer.staging.rig import Rig
from viewer.staging.surface import Patch

MISS_M = 0.06
_DENT_M = 0.01
_HEIGHTS = {"head": (0.25, 0.55), "body": (0.35, 0.75), "legs": (0.35, 0.85)}  # shares of the part
_STRIKING_PARTS = {"elbow": ("upper_arm", "forearm"), "knee": ("thigh", "shin")}


@dataclass(frozen=True, eq=False)
class Limb:
    """What strikes. An elbow or a knee cannot change its reach by bending."""

    chain: tuple[int, int, int]
    tip: Patch
    bends: bool


def striking_limb(rig: Rig, name: str) -> Limb:
    side, end = name.split("_")
    chain = rig.body.chain(f"{side}_{'hand' if end in ('hand', 'elbow') else 'foot'}")
    if end not in _STRIKING_PARTS:
        return Limb(chain, rig.surface.patch(name), bends=True)
    around = rig.surface.patch(*(f"{side}_{part}" for part in _STRIKING_PARTS[end]))
    nearest = np.argsort(length(around.at(rig.rest) - rig.rest[chain[1], :3, 3]))
    return Limb(chain, around[nearest[: len(around) // 5 + 1]], bends=False)


def strike_and_target(
    contact: Contact, tip: Floats, direction: Floats, victim: Rig, world: Floats, dodge: Floats
) -> tuple[Floats, Floats]:
    """The point of the `tip` (points, 3) that arrives, and where it should be.

    All is in one space, in which the victim's nodes are at `world`. The limb travels along
    `direction`, and `dodge` is how far an evading victim has moved out of its way.
    """
    centre = tip.mean(axis=0)
    part = _part(contact, victim, world, centre)
    middle = _middle(part, centre[1], _HEIGHTS[contact.level])
    if contact.outcome == "evaded":
        wide = miss_direction(dodge, direction)
        near = part[np.abs(part[:, 1] - middle[1]) < 0.15] if abs(wide[1]) < 0.5 else part
        room = ((near - middle) @ wide).max(initial=0) + MISS_M + ((centre - tip) @ wide).max()
        return centre, middle + room * wide
    if contact.outcome == "blocked" and contact.level != "legs":
        arms = [f"{side}_{piece}" for side in SIDES for piece in ("forearm", "hand")]
        part = victim.surface.patch(*arms).at(world)
    met = _outermost(part, middle, -direction)
    return _outermost(tip, centre, direction, 0.5), met + _DENT_M * direction


def miss_direction(dodge: Floats, direction: Floats) -> Floats:
    """From the evader to the blow: where they were, or short of them if they hardly moved."""
    wide = unit(-dodge - 0.03 * direction)
    return unit(wide - max(wide @ direction, 0) * direction - 1e-3 * direction)


def _part(contact: Contact, victim: Rig, world: Floats, towards: Floats) -> Floats:
    if contact.level != "legs":
        return victim.surface.patch("head" if contact.level == "head" else "torso").at(world)
    legs = [victim.surface.patch(f"{side}_thigh", f"{side}_shin").at(world) for side in SIDES]
    return min(legs, key=lambda leg: float(length(leg.mean(axis=0) - towards)))


def _middle(part: Floats, height_m: float, shares: tuple[float, float]) -> Floats:
    """Inside the part, as near to that height as looks right."""
    low, high = np.quantile(part[:, 1], (0.01, 0.99))
    height_m = np.clip(height_m, *(low + share * (high - low) for share in shares))
    level = part[np.argsort(np.abs(part[:, 1] - height_m))[: len(part) // 5 + 1]]
    return (level.min(axis=0) + level.max(axis=0)) / 2


def _outermost(points: Floats, start: Floats, direction: Floats, strictness: float = 2.0) -> Floats:
    """The point where a ray leaves the cloud, or the nearest to that if it passes by."""
    along = (points - start) @ direction
    aside = length(points - start - along[:, None] * direction)
    return points[np.argmax(along - strictness * aside)]
