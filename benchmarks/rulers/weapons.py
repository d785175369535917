"""Measure armed bouts and feints: python -m benchmarks.rulers.weapons FIGHTER [--weapon W]

As in staging.py, the measures read only the replay, the staged matrices and the drawn meshes.

Drift is how far the second wrist strays, in the weapon's space, from the places that the attack and
its guard give it. In a bout it counts from 0.25 s into the move, as the hand may have to take hold.
"""

import argparse
from collections.abc import Iterator
from functools import cache

import numpy as np
import trimesh
from scipy.optimize import nnls
from scipy.spatial import ConvexHull, KDTree

from benchmarks.rulers import staging
from feintlab import load_fighter, make_feints
from feintlab.animation.kinematics import transform_points, world_matrices
from feintlab.animation.weapons.second_hand import second_hand
from feintlab.fights.bouts import play_bouts
from feintlab.solutions.solving import solve
from feintlab.strategy.fight.rules import Rules
from feintlab.viewer.staging import stage
from feintlab.viewing.casting import performers_of

BLEND_TICKS = 15  # A hand that starts elsewhere has this long to take hold.
SOLID = [("head",), staging.TORSO, *((part,) for part in staging.LEGS)]
LIMITS = {
    "weapon_hit_error_m": 0.05,
    "blocked_error_m": 0.05,
    "evasion_depth_m": 0.0,
    "in_owner_m": 0.02,
    "bout_grip_drift_m": 0.02,
    "feint_grip_drift_m": 0.02,
}


@cache
def points_of(prop):
    """Its corners, and points spread over its triangles, in the space of its node."""
    parts = [trimesh.Trimesh(part.positions, part.triangles, process=False) for part in prop.parts]
    whole = trimesh.util.concatenate(parts)
    return np.concatenate([trimesh.sample.sample_surface(whole, 1500, seed=1)[0], whole.vertices])


def contact_errors(bout, skins, worlds) -> Iterator[tuple[str, float]]:
    """For blows with a prop: its distance from the target, or its depth inside if that is more."""
    for contact in bout.replay.contacts:
        own, other = contact.attacker, 1 - contact.attacker
        limb = bout.performers[own].strikes[contact.move].limb
        prop = next((p for p in skins[own].body.props if p.hand == limb), None)
        if prop is None:
            continue
        victim, posed = skins[other], worlds[other][contact.tick]
        blade = prop.at(worlds[own][contact.tick], points_of(prop))
        if contact.outcome == "evaded":
            ticks = np.clip(np.add(staging.EVASION_TICKS, contact.tick), 0, len(worlds[0]) - 1)
            blades = prop.at(worlds[own][ticks, None], points_of(prop)[:150])
            yield "evasion_depth_m", max(map(victim.depth_m, worlds[other][ticks], blades))
        elif contact.outcome == "hit":
            solids = [victim.of(*roles) for roles in staging.TARGETS[contact.level]]
            distance = victim.distance_m(posed, np.concatenate(solids), blade)
            depth = max(staging.depth_m(blade, victim.at(posed, solid)) for solid in solids)
            yield "weapon_hit_error_m", max(distance, depth)
        elif contact.level != "legs" and victim.body.props:
            guard = np.concatenate([p.at(posed, points_of(p)) for p in victim.body.props])
            yield "blocked_error_m", KDTree(guard).query(blade)[0].min()


def owner_depths(skin, world) -> Iterator[tuple[str, float]]:
    """On every fifth tick, a weapon's depth in the convex hull of its owner's head, torso or leg.

    The 15 cm next to the fist are left out.
    """
    solids = [vertices[:: len(vertices) // 200 + 1] for vertices in (skin.of(*r) for r in SOLID)]
    for prop in (prop for prop in skin.body.props if prop.kind == "weapon"):
        for posed in world[::5]:
            blade = prop.at(posed, points_of(prop)[:200])
            blade = blade[np.linalg.norm(blade - prop.at(posed, prop.grip), axis=1) > 0.15]
            deepest = 0.0
            for solid in (skin.at(posed, vertices) for vertices in solids if len(vertices) > 3):
                if ((blade > solid.min(axis=0)) & (blade < solid.max(axis=0))).all(axis=1).any():
                    deepest = max(deepest, staging.depth_m(blade, solid))
            yield "in_owner_m", deepest


def holds_m(body, weapon, world):
    """Where the second wrist is, in the weapon's own axes."""
    wrist = world[:, body.node(weapon.hand.opposite), :3, 3]
    scale = np.linalg.norm(world[:, weapon.node, :3, 0], axis=1, keepdims=True)
    return transform_points(np.linalg.inv(world[:, weapon.node]), wrist) * scale


def drift_m(holds, authored):
    """The furthest hold from the convex hull of those that the animator made: a hand may slide."""
    if len(authored) > 20:
        authored = authored[ConvexHull(authored, qhull_options="QJ").vertices]
    corners = np.vstack([authored.T, np.full(len(authored), 100.0)])
    return max(nnls(corners, np.append(hold, 100.0), maxiter=1000)[1] for hold in holds)


def authored_holds(body, weapon, *clips):
    worlds = (body.to_stage @ world_matrices(body.skeleton, clip.poses) for clip in clips)
    return np.concatenate([holds_m(body, weapon, world) for world in worlds])


def bout_drifts(bout, side, world) -> Iterator[tuple[str, float]]:
    """For each two-handed attack or feint, from the end of its blend until its fighter is free."""
    performer = bout.performers[side]
    moves = {move.name: move for move in bout.replay.fighters[side].moves}
    for span in bout.replay.moves:
        if span.side == side and span.move in performer.strikes:
            clip = performer.strikes[getattr(moves[span.move], "attack", span.move)].clip
            hand = second_hand(performer.body, clip.poses)
            during = world[span.start_tick + BLEND_TICKS : span.end_tick]
            if hand and len(during):
                authored = authored_holds(performer.body, hand.weapon, clip)
                yield (
                    "bout_grip_drift_m",
                    drift_m(holds_m(hand.body, hand.weapon, during), authored),
                )


def feint_drifts(feints) -> Iterator[tuple[str, float]]:
    """For each feint of a two-handed attack, against the holds of that attack and its guard."""
    for cutting in feints.cuttings:
        body, clips = cutting.attack.body, [cutting.attack.clip]
        clips += [cutting.guard.clip] if cutting.guard else []
        if all(hand := second_hand(body, clip.poses) for clip in clips):
            authored = authored_holds(body, hand.weapon, *clips)
            for feint in cutting.feints:
                own = authored_holds(body, hand.weapon, feint.clip)
                yield "feint_grip_drift_m", drift_m(own, authored)


def measure(replay, cast) -> dict[str, list[float]]:
    bout = stage(replay, cast)
    worlds, skins = staging.played(bout), list(map(staging.skin_of, cast))
    found = list(contact_errors(bout, skins, worlds))
    for side, (skin, world) in enumerate(zip(skins, worlds, strict=True)):
        found += [*owner_depths(skin, world), *bout_drifts(bout, side, world)]
    return staging.gathered(found)


def measure_series(fighter, count, npc="random", rules=None, **held) -> dict[str, list[float]]:
    """`held` may name a weapon and a shield. A two-handed fighter's feints are measured too."""
    solution = solve(
        load_fighter(fighter, **held), rules=rules or Rules(rounds=2, round_ticks=1200)
    )
    cast = performers_of(*solution.fighters)
    replays = (play_bouts(solution, npc=npc, seed=seed).replay for seed in range(count))
    found = [measure(replay, cast) for replay in replays]
    if any(second_hand(cast[0].body, strike.clip.poses) for strike in cast[0].strikes.values()):
        found.append(staging.gathered(feint_drifts(make_feints(fighter, **held))))
    return staging.joined(found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fighter")
    parser.add_argument("--weapon")
    parser.add_argument("--shield")
    parser.add_argument("--bouts", type=int, default=3)
    parser.add_argument("--npc", default="random", help="`random` shows every move")
    parser.add_argument("--rules", help="by default, two rounds of 20 s")
    options = parser.parse_args()
    held = {"weapon": options.weapon, "shield": options.shield}
    found = measure_series(options.fighter, options.bouts, options.npc, options.rules, **held)
    staging.report(found, LIMITS)


if __name__ == "__main__":
    main()
