"""Measure armed bouts and feints: python -m benchmarks.rulers.weapons FIGHTER [--weapon W]

As in staging.py, the measures read only the replay, the staged matrices and the drawn meshes.

Drift is how far the second wrist strays, in the weapon's space, from the places that the attack and
its guard give it. In a bout it counts from 0.25 s into the move, as the hand may have to take hold.
"""

import argparse
from collections.abc import Iterator
from functools import cache
from itertools import product
from types import SimpleNamespace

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
EVERY = 5  # ticks, between the poses that are measured
SOLID = [("head",), staging.TORSO, *((part,) for part in staging.LEGS)]
LIMITS = {
    "weapon_hit_error_m": 0.05,
    "blocked_error_m": 0.05,
    "evasion_depth_m": 0.0,
    "in_owner_m": 0.02,
    "in_owner_in_clips_m": 0.02,
    "in_opponent_m": 0.02,
    "follow_through_m": 0.05,
    "feint_added_depth_m": 0.02,
    "pierces_a_prop": 0.0,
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


@cache
def solids_of(skin):
    found = (skin.of(*roles) for roles in SOLID)
    return [vertices[:: len(vertices) // 200 + 1] for vertices in found if len(vertices) > 3]


def depth_in_m(skin, posed, weapon, wielded):
    """In the convex hull of a head, torso or leg. The 15 cm next to the fist are left out."""
    blade = weapon.at(wielded, points_of(weapon)[:200])
    blade = blade[np.linalg.norm(blade - weapon.at(wielded, weapon.grip), axis=1) > 0.15]
    deepest = 0.0
    for solid in (skin.at(posed, vertices) for vertices in solids_of(skin)):
        if ((blade > solid.min(axis=0)) & (blade < solid.max(axis=0))).all(axis=1).any():
            deepest = max(deepest, staging.depth_m(blade, solid))
    return deepest


def owner_depths(skin, world, name="in_owner_m") -> Iterator[tuple[str, float]]:
    for weapon in skin.body.weapons:
        yield from ((name, depth_in_m(skin, posed, weapon, posed)) for posed in world)


def clip_depths(performer) -> Iterator[tuple[str, float]]:
    """In the idle and the attacks as they were animated, which is none of staging's doing."""
    attacks = (strike.clip for strike in performer.strikes.values() if strike.contact_s)
    for clip in (performer.idle, *attacks):
        world = performer.body.to_stage @ world_matrices(
            performer.body.skeleton, clip.poses[::EVERY]
        )
        yield from owner_depths(staging.skin_of(performer), world, "in_owner_in_clips_m")


def pierces(weapon, wielded, prop, posed) -> bool:
    """Whether the weapon's centre line passes through a triangle of the prop."""
    butt, grip, tip = (weapon.at(wielded, p) for p in (weapon.butt, weapon.grip, weapon.tip))
    line = (grip - butt) * ((tip - butt) @ (grip - butt)) / ((grip - butt) @ (grip - butt))
    corners = prop.at(
        posed, np.concatenate([p.positions[p.triangles] for p in prop.parts]).reshape(-1, 3)
    )
    first, second, third = corners.reshape(-1, 3, 3).swapaxes(0, 1)
    system = np.stack([second - first, third - first, np.broadcast_to(-line, first.shape)], axis=2)
    sound = np.abs(np.linalg.det(system)) > 1e-12
    u, v, along = np.linalg.solve(system[sound], (butt - first)[sound, :, None])[..., 0].T
    return bool(((u > 0) & (v > 0) & (u + v < 1) & (along > 0) & (along < 1)).any())


def opponent_errors(bout, side, skins, worlds) -> Iterator[tuple[str, float]]:
    """A weapon's depth in the opponent, and whether it pierces any other prop.

    The follow-through is the deepest of the 12 ticks after a hit.
    """
    own, theirs, victim = worlds[side], worlds[1 - side], skins[1 - side]
    for weapon in skins[side].body.weapons:
        props = [(p, w) for s, w in zip(skins, worlds, strict=True) for p in s.body.props]
        others = [(p, w) for p, w in props if p is not weapon or w is not own]
        for tick in range(0, len(own), EVERY):
            yield "in_opponent_m", depth_in_m(victim, theirs[tick], weapon, own[tick])
            yield "pierces_a_prop", any(pierces(weapon, own[tick], p, w[tick]) for p, w in others)
        for hit in bout.replay.contacts:
            limb = bout.performers[hit.attacker].strikes[hit.move].limb
            if (hit.attacker, hit.outcome, limb) == (side, "hit", weapon.hand):
                ticks = range(hit.tick, min(hit.tick + 13, len(own)))
                yield (
                    "follow_through_m",
                    max(depth_in_m(victim, theirs[t], weapon, own[t]) for t in ticks),
                )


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
    """For each two-handed attack or feint, from the end of its blend until the next clip begins."""
    performer = bout.performers[side]
    moves = {move.name: move for move in bout.replay.fighters[side].moves}
    for span in bout.replay.moves:
        if span.side == side and span.move in performer.strikes:
            clip = performer.strikes[getattr(moves[span.move], "attack", span.move)].clip
            hand = second_hand(performer.body, clip.poses)
            first, joins = span.start_tick + BLEND_TICKS, bout.join_ticks(side)
            during = world[first : round(joins[joins > first].min(initial=span.end_tick))]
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


def feint_depths(feints) -> Iterator[tuple[str, float]]:
    """How much deeper in its owner a weapon goes, on a feint's way home, than at either end."""
    for cutting in feints.cuttings:
        body = cutting.attack.body
        skin = staging.Skin(SimpleNamespace(body=body, meshes=cutting.rig.character.meshes))
        for feint, weapon in product(cutting.recoveries, body.weapons):
            world = body.to_stage @ world_matrices(body.skeleton, feint.clip.poses[feint.cut :])
            depths = [depth_in_m(skin, posed, weapon, posed) for posed in world]
            yield "feint_added_depth_m", max(depths) - max(depths[0], depths[-1])


def measure(replay, cast) -> dict[str, list[float]]:
    bout = stage(replay, cast)
    worlds, skins = staging.played(bout), list(map(staging.skin_of, cast))
    found = list(contact_errors(bout, skins, worlds))
    for side, (skin, world) in enumerate(zip(skins, worlds, strict=True)):
        found += [*owner_depths(skin, world[::EVERY]), *bout_drifts(bout, side, world)]
        found += opponent_errors(bout, side, skins, worlds)
    return staging.gathered(found)


def measure_series(fighter, count, npc="random", rules=None, **held) -> dict[str, list[float]]:
    """`held` may name a weapon and a shield. Its clips and written feints are measured too."""
    solution = solve(
        load_fighter(fighter, **held), rules=rules or Rules(rounds=2, round_ticks=1200)
    )
    cast = performers_of(*solution.fighters)
    replays = (play_bouts(solution, npc=npc, seed=seed).replay for seed in range(count))
    found = [measure(replay, cast) for replay in replays]
    feints = make_feints(fighter, **held)
    found.append(
        staging.gathered([*clip_depths(cast[0]), *feint_drifts(feints), *feint_depths(feints)])
    )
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
