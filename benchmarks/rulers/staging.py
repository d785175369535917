"""Measure staged bouts: python -m benchmarks.rulers.staging [FIGHTER...] [--rules ring]

The measures read only the replay, the staged matrices and the meshes that the viewer draws. They
use none of the targets, marks or surface points by which staging works.

- A blow's error is the distance from the striking hand, foot or elbow to its target's triangles on
  the contact tick, or its depth inside the target's convex hull if that is more.
- An evaded blow touches if any of it is inside the hull of any part of the evader, from 6 ticks
  before the contact to 8 after.
- A glove's depth is how far any of a hand is inside the hull of the opponent's head, at its deepest
  in each spell for which it is near that head. Hits count too.
- Slide is the summed travel of the stillest point of a sole within 5 mm of the canvas, so a pivot
  is not a slide. Slide and sink leave out knockdowns.
- Jolt is a main joint's greatest acceleration in the quarter second after a join, over its greatest
  in any of the fighter's clips. Both are taken over steps of 1/30 s.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import product

import numpy as np
from scipy.ndimage import find_objects, label
from scipy.spatial import ConvexHull, KDTree
from trimesh.triangles import closest_point

from feintlab.animation.kinematics import world_matrices
from feintlab.animation.limb import EXTREMITIES, SIDES
from feintlab.fights.bouts import bout as play
from feintlab.viewer.scene.costume import empty_handed
from feintlab.viewer.staging import half_width_m, stage
from feintlab.viewing.casting import performers

ON_CANVAS_M = 0.005
JOIN_TICKS = 15
EVASION_TICKS = range(-6, 9)
TORSO = ("hips", "chest", "left_clavicle", "right_clavicle")
GUARD = tuple(f"{side}_{part}" for side in SIDES for part in ("forearm", "hand"))
LEGS = tuple(f"{side}_{part}" for side in SIDES for part in ("thigh", "shin"))
TARGETS = {"head": [("head",)], "body": [TORSO], "legs": [(part,) for part in LEGS]}
TIPS = {"hand": ("hand",), "foot": ("foot", "toe"), "elbow": ("forearm",), "knee": ("shin",)}


class Skin:
    """All of a performer's vertices, skinned in full. Each belongs to the role of its main bone.

    Props are left to weapons.py.
    """

    def __init__(self, performer):
        self.body = body = performer.body
        meshes = empty_handed(body, performer.meshes)
        self.nodes = np.concatenate([m.bones[m.influences] for m in meshes])
        self.weights = np.concatenate([m.weights for m in meshes])
        self.bound = np.concatenate(
            [
                np.einsum("vkij,vj->vki", m.inverse_binds[m.influences], _homogeneous(m.positions))
                for m in meshes
            ]
        )
        starts = np.cumsum([0, *(len(m.positions) for m in meshes)])
        self.triangles = np.concatenate(
            [m.triangles + start for m, start in zip(meshes, starts, strict=False)]
        )
        names = {node: role for role, node in body.roles.items()}
        role_of = [
            next((names[n] for n in reversed(body.skeleton.lineage(node)) if n in names), "")
            for node in range(len(body.skeleton))
        ]
        main = np.take_along_axis(self.nodes, self.weights.argmax(axis=1)[:, None], axis=1)
        self.roles = np.array(role_of)[main[:, 0]]

    def of(self, *roles):
        return np.flatnonzero(np.isin(self.roles, roles))

    def at(self, world, vertices):
        weighted = self.bound[vertices] * self.weights[vertices][..., None]
        nodes, columns = np.unique(self.nodes[vertices], return_inverse=True)
        in_nodes = np.zeros((len(vertices), len(nodes), 4))
        rows = np.arange(len(vertices))[:, None]
        np.add.at(in_nodes, (rows, columns.reshape(len(vertices), -1)), weighted)
        return np.einsum("...nij,vnj->...vi", world[..., nodes, :3, :], in_nodes, optimize=True)

    def tip(self, limb):
        side, end = limb.split("_")
        return self.of(*(f"{side}_{part}" for part in TIPS[end]))

    def distance_m(self, world, vertices, points):
        """From the nearest of the points to the triangles that touch those vertices."""
        triangles = self.triangles[np.isin(self.triangles, vertices).any(axis=1)]
        corners = self.at(world, triangles.ravel()).reshape(-1, 3, 3)
        nearest = KDTree(corners.mean(axis=1)).query(points, 4)[1].ravel()
        repeated = points.repeat(4, axis=0)
        found = closest_point(corners[nearest], repeated)
        return np.nanmin(np.linalg.norm(found - repeated, axis=1))

    def depth_m(self, world, points):
        """How far the points are inside any part."""
        deepest = -1.0
        for role in self.body.roles:
            if len(vertices := self.of(role)) > 3:
                solid = self.at(world, vertices)
                if ((points.max(0) > solid.min(0)) & (points.min(0) < solid.max(0))).all():
                    deepest = max(deepest, depth_m(points, solid))
        return deepest


skin_of = cache(Skin)


def _homogeneous(points):
    return np.column_stack([points, np.ones(len(points))])


def depth_m(points, solid):
    """How far the deepest point is inside the solid's convex hull; negative if all are outside."""
    return -(_homogeneous(points) @ ConvexHull(solid).equations.T).max(axis=1).min()


def contact_errors(bout, skins, worlds) -> Iterator[tuple[str, float]]:
    """A blow's error is its distance from the target, or its depth inside it if that is more."""
    for contact in bout.replay.contacts:
        own, other = contact.attacker, 1 - contact.attacker
        tip = skins[own].tip(bout.performers[own].strikes[contact.move].limb)
        victim, posed = skins[other], worlds[other][contact.tick]
        fist = skins[own].at(worlds[own][contact.tick], tip)
        if contact.outcome == "evaded":
            ticks = np.clip(np.add(EVASION_TICKS, contact.tick), 0, len(worlds[0]) - 1)
            fists = skins[own].at(worlds[own][ticks], tip[:: len(tip) // 150 + 1])
            yield "evasion_depth_m", max(map(victim.depth_m, worlds[other][ticks], fists))
            yield "evasion_distance_m", victim.distance_m(posed, np.flatnonzero(victim.roles), fist)
            continue
        blocked = contact.outcome == "blocked" and contact.level != "legs"
        parts = [(role,) for role in GUARD] if blocked else TARGETS[contact.level]
        solids = [victim.of(*roles) for roles in parts]
        distance = victim.distance_m(posed, np.concatenate(solids), fist)
        depth = max(depth_m(fist, victim.at(posed, solid)) for solid in solids if len(solid) > 3)
        yield f"{contact.outcome}_error_m", max(distance, depth)


def miss_errors(bout, skins, worlds) -> Iterator[tuple[str, float]]:
    """A blow that falls short must touch nothing, unless it runs into the other's blow."""
    met = [contact.tick for contact in bout.replay.contacts]
    for miss in bout.replay.misses:
        own, other = miss.attacker, 1 - miss.attacker
        if any(abs(tick - miss.tick) < len(EVASION_TICKS) for tick in met):
            continue
        tip = skins[own].tip(bout.performers[own].strikes[miss.move].limb)
        ticks = np.clip(np.add(EVASION_TICKS, miss.tick), 0, len(worlds[0]) - 1)
        fists = skins[own].at(worlds[own][ticks], tip[:: len(tip) // 150 + 1])
        yield "miss_depth_m", max(map(skins[other].depth_m, worlds[other][ticks], fists))


def place_errors(bout, skins, worlds) -> Iterator[tuple[str, float]]:
    """How far the hips are from the replay's positions, along the line between the fighters.

    It is taken ten times a second, while neither strikes, reels or is down.
    """
    replay = bout.replay
    calm = np.arange(len(worlds[0])) % 6 == 0
    for span in (*(s for s in replay.moves if s.kind != "defence"), *replay.stuns):
        calm[span.start_tick : span.end_tick] = False
    hips = [w[calm, s.body.roles["hips"], :3:2, 3] for s, w in zip(skins, worlds, strict=True)]
    lines = (hips[1] - hips[0]) / np.linalg.norm(hips[1] - hips[0], axis=1, keepdims=True)
    along = np.einsum("stc,tc->ts", hips, lines)
    for error_m in np.abs(along - replay.positions_m()[calm]).flat:
        yield "place_error_m", error_m


def sole_mixes(skin, foot):
    """Weights on the foot's vertices that give points spread over the triangles of its sole."""
    rest = skin.at(
        skin.body.to_stage @ world_matrices(skin.body.skeleton, skin.body.skeleton.rest), foot
    )
    faces = skin.triangles[
        np.isin(skin.triangles, foot[rest[:, 1] < rest[:, 1].min() + 0.03]).all(axis=1)
    ]
    corners = rest[np.searchsorted(foot, faces)]
    areas = np.linalg.norm(np.cross(*np.diff(corners, axis=1).swapaxes(0, 1)), axis=1)
    random = np.random.default_rng(0)
    chosen = faces[random.choice(len(faces), 400, p=areas / areas.sum())]
    mixes = np.zeros((400, len(foot)))
    np.add.at(
        mixes,
        (np.arange(400)[:, None], np.searchsorted(foot, chosen)),
        random.dirichlet([1] * 3, 400),
    )
    return mixes


def foot_errors(skin, world, standing) -> Iterator[tuple[str, float]]:
    """A foot slides as far as the stillest point of its sole on the canvas, so it may pivot."""
    lowest = []
    for side in SIDES:
        foot = skin.of(f"{side}_foot", f"{side}_toe")
        vertices = skin.at(world, foot).transpose(2, 0, 1)
        x, y, z = np.concatenate([vertices, vertices @ sole_mixes(skin, foot).T], axis=2)
        lowest.append(y.min(axis=1))
        touching = y < lowest[-1][:, None] + 0.015
        travel = (np.diff(x, axis=0) ** 2 + np.diff(z, axis=0) ** 2) ** 0.5
        slips = np.where(touching[1:], travel, np.inf).min(axis=1)
        planted = (lowest[-1] < ON_CANVAS_M) & standing
        for (ticks,) in find_objects(label(planted[1:] & planted[:-1])[0]):
            yield "slide_m", slips[ticks].sum()
        yield "sink_m", -lowest[-1][standing].min()
    yield "airborne_share", (np.min(lowest, axis=0)[standing] > ON_CANVAS_M).mean()


def torso_depths(skins, worlds) -> Iterator[tuple[str, float]]:
    """On the ticks when no upright plane lies between the two torsos."""
    torsos = [skin.of(*TORSO) for skin in skins]
    hips = [w[:, s.body.roles["hips"], :3, 3] for s, w in zip(skins, worlds, strict=True)]
    lines = (hips[1] - hips[0]) * (1, 0, 1)
    lines /= np.linalg.norm(lines, axis=1, keepdims=True)
    rough = [s.at(w, t[:: len(t) // 40 + 1]) for s, w, t in zip(skins, worlds, torsos, strict=True)]
    a, b = (np.einsum("tvi,ti->tv", points, lines) for points in rough)
    deepest = -1.0
    for tick in np.flatnonzero(b.min(axis=1) - a.max(axis=1) < 0.1):
        a, b = (s.at(w[tick], t) for s, w, t in zip(skins, worlds, torsos, strict=True))
        deepest = max(deepest, depth_m(a, b), depth_m(b, a))
    yield "torso_depth_m", deepest


def glove_depths_m(skins, worlds, side, hand):
    """(ticks,): how far that hand is inside the opponent's head, or -inf while it is far off."""
    own, other = skins[side], skins[1 - side]
    glove, head = own.of(hand), other.of("head")
    gloves = own.at(worlds[side], glove[:: len(glove) // 200 + 1])
    head = head[ConvexHull(other.at(worlds[1 - side][0], head)).vertices]
    heads = other.at(worlds[1 - side], head)
    near = (
        (gloves.max(axis=1) > heads.min(axis=1)) & (gloves.min(axis=1) < heads.max(axis=1))
    ).all(1)
    depths = np.full(len(near), -np.inf)
    depths[near] = list(map(depth_m, gloves[near], heads[near]))
    return depths


def glove_errors(skins, worlds) -> Iterator[tuple[str, float]]:
    for side, hand in product((0, 1), SIDES):
        depths = glove_depths_m(skins, worlds, side, f"{hand}_hand")
        for (ticks,) in find_objects(label(np.isfinite(depths))[0]):
            yield "glove_in_face_m", depths[ticks].max()


def _accelerations(positions):
    """At 60 poses a second, over steps of 1/30 s, the interval between most clips' keys."""
    return np.linalg.norm(positions[4:] - 2 * positions[2:-2] + positions[:-4], axis=-1) * 30**2


def clip_peaks(performer):
    """Each role's greatest acceleration in any of the performer's clips, played as they are."""
    sources = [
        *performer.strikes.values(),
        *performer.defences.values(),
        *performer.extras.values(),
    ]
    joints = list(performer.body.roles.values())
    runs = [clip.resampled(60).poses for clip in (performer.idle, *(s.clip for s in sources))]
    paths = [performer.body.stage_positions(run)[:, joints] for run in runs if len(run) > 4]
    return np.concatenate([_accelerations(path) for path in paths]).max(axis=0)


def motion_errors(bout, side, world) -> Iterator[tuple[str, float]]:
    performer = bout.performers[side]
    at = world[..., :3, 3]
    joints = at[:, list(performer.body.roles.values())]
    jolts = np.pad((_accelerations(joints) / clip_peaks(performer)).max(axis=1), 2)
    for tick in np.round(bout.join_ticks(side)).astype(int):
        if tick < len(jolts):
            yield "join_jolt", jolts[max(tick - 2, 0) : tick + JOIN_TICKS].max()
    yield "any_jolt", jolts.max()
    yield "beyond_ropes_m", np.abs(joints[..., ::2]).max() - half_width_m(bout.replay.rules)
    for contact in bout.replay.contacts:
        strike = performer.strikes[contact.move] if contact.attacker == side else None
        if strike and strike.limb.endswith("hand") and not strike.is_throw:
            path = at[max(contact.tick - 15, 0) : contact.tick + 2, strike.node]
            yield "fist_m_s", np.linalg.norm(np.diff(path, axis=0), axis=1).max() * 60
    for limb in EXTREMITIES:
        root, middle, end = performer.body.chain(limb)
        bones = np.diff(at[:, [root, middle, end]], axis=1)
        bones /= np.linalg.norm(bones, axis=-1, keepdims=True)
        upper = world[:, root, :3, :3] / np.linalg.norm(world[0, root, :3, 0])
        hinges = np.einsum("tij,ti->tj", upper, np.cross(bones[:, 0], bones[:, 1]))
        usual = hinges.mean(axis=0) / np.linalg.norm(hinges.mean(axis=0))
        yield "backward_bend_deg", -np.degrees(np.arcsin(np.clip((hinges @ usual).min(), -1, 1)))


def played(bout):
    """Each fighter's (ticks, nodes, 4, 4) matrices, asked for between ticks as a window does."""
    frames = [bout.world_matrices(tick + 1e-9) for tick in range(bout.replay.total_ticks + 1)]
    return [np.array(side) for side in zip(*frames, strict=True)]


def measure(replay, cast) -> dict[str, list[float]]:
    """Every value of every measure, for one bout."""
    bout = stage(replay, cast)
    worlds = played(bout)
    skins = list(map(skin_of, cast))
    found = [*contact_errors(bout, skins, worlds), *torso_depths(skins, worlds)]
    found += glove_errors(skins, worlds)
    if replay.rules.distance:
        found += [*miss_errors(bout, skins, worlds), *place_errors(bout, skins, worlds)]
    for side, (skin, world) in enumerate(zip(skins, worlds, strict=True)):
        standing = np.ones(len(world), bool)
        for stun in replay.stuns:
            if stun.side == side and stun.kind in ("down", "out"):
                standing[stun.start_tick : stun.end_tick + 1] = False
        found += [*foot_errors(skin, world, standing), *motion_errors(bout, side, world)]
    return gathered(found)


def gathered(found) -> dict[str, list[float]]:
    values = defaultdict(list)
    for name, value in found:
        values[name].append(float(value))
    return values


def joined(bouts) -> dict[str, list[float]]:
    return gathered((name, v) for bout in bouts for name, values in bout.items() for v in values)


def measure_series(fighters, count, npc, rules=None) -> dict[str, list[float]]:
    replays = [play(*fighters, rules=rules, npc=npc, seed=seed).replay for seed in range(count)]
    cast = performers(replays[0])
    return joined(measure(replay, cast) for replay in replays)


LIMITS = {
    "hit_error_m": 0.05,
    "blocked_error_m": 0.05,
    "evasion_depth_m": 0.0,
    "miss_depth_m": 0.0,
    "glove_in_face_m": 0.03,
    "slide_m": 0.02,
    "sink_m": 0.01,
    "torso_depth_m": 0.0,
    "join_jolt": 1.5,
    "beyond_ropes_m": 0.0,
}


def report(found, limits=LIMITS) -> None:
    print(f"{'':20}{'count':>7}{'least':>9}{'median':>9}{'95%':>9}{'most':>9}  within the limit")
    for name in sorted(found):
        values = np.array(found[name])
        spread = "".join(f"{q:9.3f}" for q in np.quantile(values, (0, 0.5, 0.95, 1)))
        within = f"  {(values <= limits[name]).mean():.2%}" if name in limits else ""
        print(f"{name:20}{len(values):7}{spread}{within}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fighters", nargs="*", default=["boxer"])
    parser.add_argument("--bouts", type=int, default=20)
    parser.add_argument("--npc", default="minimax", help="`random` shows every move")
    parser.add_argument("--rules", help="such as `ring`")
    options = parser.parse_args()
    report(measure_series(options.fighters, options.bouts, options.npc, options.rules))


if __name__ == "__main__":
    main()
