"""How far an attack reaches, measured in its clip."""

from collections.abc import Callable

import numpy as np

from feintlab.animation.kinematics import world_matrices
from feintlab.feint.strikes.attack import AttackClip
from feintlab.feint.strikes.track import Track
from feintlab.fighters.roster import Roster
from feintlab.fighters.sheet import Sheet
from feintlab.strategy.fight.moves import Fighter
from feintlab.strategy.fight.rules import Rules

STATURE_M = 1.8  # Every fighter is measured as if this tall.
TIP_M = 0.12  # from a wrist, an ankle, an elbow or a knee to what lands
TARGET_DEPTH_M = 0.15  # from the front of the target to its hips


def reach_m(attack: AttackClip) -> float:
    """The widest gap, from hips to hips, at which the blow lands. Its lunge and weapon count."""
    body, strike = attack.body, attack.strike
    ahead = np.array([np.sin(strike.heading_rad), 0, np.cos(strike.heading_rad)])
    track, scale = Track(body, attack.clip), STATURE_M / body.stature_m
    active = slice(strike.contact, strike.release + 1)
    furthest_m = (track.positions[active, strike.node] @ ahead).max() * STATURE_M + TIP_M
    for prop in body.props:
        if prop.hand == strike.limb:
            world = body.to_stage @ world_matrices(body.skeleton, attack.clip.poses[active])
            for part in prop.parts:
                vertices = prop.at(world[:, None], part.positions)
                furthest_m = max(furthest_m, (vertices @ ahead).max() * scale)
    return round(float(furthest_m - track["hips"][0] @ ahead * STATURE_M + TARGET_DEPTH_M), 2)


def ring_reach_m(attack: AttackClip, rules: Rules) -> float:
    """At least a step past the nearest gap: a blow that lands only there is never thrown."""
    distance = rules.distance
    assert distance
    return max(reach_m(attack), round(distance.nearest_m + distance.step_m, 3))


def with_reach(
    fighter: Fighter, sheet: Sheet, rules: Rules, get_roster: Callable[[], Roster]
) -> Fighter:
    """With the reach of each attack that has a clip, and was given none.

    The clips are read only if there is such an attack.
    """
    attacks = []
    for attack in fighter.attacks:
        table = sheet.attacks.get(attack.name)
        if attack.reach_m is None and table and table.clip:
            measured_m = ring_reach_m(get_roster().attack(attack.name, table), rules)
            attack = attack.model_copy(update={"reach_m": measured_m})
        attacks.append(attack)
    return fighter.model_copy(update={"attacks": tuple(attacks)})
