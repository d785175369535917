"""What staging measures once about a fighter's body."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from feintlab.animation.arrays import Floats, Ints, length, unit
from feintlab.animation.body import FLAT, Body
from feintlab.animation.bulk import Bulk
from feintlab.animation.kinematics import world_matrices
from feintlab.animation.limb import FEET, HANDS, Limb
from feintlab.animation.mesh import Mesh
from feintlab.animation.motion.feet import ball_of_foot
from feintlab.animation.pose import Pose
from feintlab.animation.props import Prop
from feintlab.animation.skeleton import Skeleton
from feintlab.animation.weapons.solids import bulk_of
from feintlab.viewer.staging.anatomy.surface import Patch, Surface, prop_patch

_AROUND = np.array([d for d in product((-1, 0, 1), repeat=3) if any(d)], float)
_SLOPES = (-8, -2, -0.7, -0.15, 0.15, 0.7, 2, 8)
_BELOW = np.array([(x, -1, z) for x in _SLOPES[2:-2] for z in _SLOPES])
_TORSO_SLICES = 4
_CUTS_FROM = 0.6  # of the way from the grip to the tip
_PROP_OUTLINE = 24


@dataclass(frozen=True, eq=False)
class MeasuredLimb:
    """What strikes: its `tip`, with the tip's one `centre` and a few points of its `outline`.

    An elbow or a knee cannot change its reach by bending. Of a hand that holds a `prop`, the tip is
    the outer part of its weapon or all of its shield, and `whole` and the outline are of all of it.
    """

    chain: tuple[int, int, int]
    bends: bool
    tip: Patch
    whole: Patch
    centre: Patch
    outline: Patch
    radius_m: float
    prop: Prop | None = None


class MeasuredRig:
    """`core` lists the nodes that carry a role, with their ancestors: all that a whole bout is
    planned on. The patches here ride on core nodes alone.

    `balls` are the two points of the soles on which the feet pivot, and `soles` the points that
    may be a foot's lowest. `spheres` with `radii_m` enclose the body; the first `solid` of them
    are its torso and head, and the first `upper` add its arms.
    """

    def __init__(self, body: Body, meshes: Sequence[Mesh]) -> None:
        self.body, self._meshes = body, meshes
        self.surface = Surface(body, meshes)
        skeleton = body.skeleton
        self.core = np.unique([n for role in body.roles.values() for n in skeleton.lineage(role)])
        self._core_skeleton = _pruned(skeleton, self.core)
        self._limbs: dict[Limb, MeasuredLimb] = {}
        self.rest = self.matrices(skeleton.rest)
        self._carriers = np.arange(len(skeleton))
        for node in np.setdiff1d(self._carriers, self.core):
            self._carriers[node] = self._carriers[max(skeleton.parents[node], 0)]

        balls = np.array([ball_of_foot(body, foot) for foot in FEET])
        self.soles = [self._sole(foot) for foot in FEET]
        floor = [(0, sole.at(self.rest)[:, 1].min(), 0) for sole in self.soles]
        self.balls = Patch.bound(balls, self.rest[balls, :3, 3] * FLAT + floor, self.rest)
        self.soles = [
            Patch(np.append(sole.nodes, node), np.vstack([sole.points, ball]))
            for sole, node, ball in zip(self.soles, balls, self.balls.points, strict=True)
        ]

        arms = [role for hand in HANDS for role in hand.roles[1:]]
        legs = [role for foot in FEET for role in foot.roles[1:]]
        pieces = [*self._torso_slices(), *map(self.surface.patch, ("head", *arms, *legs))]
        self.spheres, self.radii_m = self._spheres(pieces)
        self.upper = len(pieces) - len(legs)
        self.solid = self.upper - len(arms)

    def matrices(self, pose: Pose) -> Floats:
        """(..., nodes, 4, 4) in stage space."""
        return self.body.to_stage @ world_matrices(self.body.skeleton, pose)

    def core_matrices(self, core_pose: Pose) -> Floats:
        """(..., core nodes, 4, 4) in stage space, from a pose of the core alone."""
        return self.body.to_stage @ world_matrices(self._core_skeleton, core_pose)

    def on_core(self, patch: Patch) -> Patch:
        """A patch that rides on core nodes, renumbered for `core_matrices`."""
        return Patch(np.searchsorted(self.core, patch.nodes), patch.points)

    def limb(self, limb: Limb) -> MeasuredLimb:
        if limb not in self._limbs:
            self._limbs[limb] = self._measure_limb(limb)
        return self._limbs[limb]

    def _measure_limb(self, limb: Limb) -> MeasuredLimb:
        if prop := next((held for held in self.body.props if held.hand == limb), None):
            return self._measure_prop(prop)
        chain, bends = self.body.chain(limb), not limb.is_joint
        tip = self.surface.patch(*(limb.roles[2:] if bends else limb.roles[:2]))
        if not bends:
            nearest = np.argsort(length(tip.at(self.rest) - self.rest[chain[1], :3, 3]))
            tip = tip[np.sort(nearest[: len(tip) // 4 + 1])]
        points = tip.at(self.rest)
        middle = points.mean(axis=0)
        centre = Patch.bound(np.array([self.body.node(limb)]), middle[None], self.rest)
        outermost = (points @ _AROUND.T).argmax(axis=0)
        outline = tip[np.union1d(outermost, np.arange(min(len(tip), 12)))]
        return MeasuredLimb(
            chain, bends, tip, tip, centre, outline, float(np.median(length(points - middle)))
        )

    def _measure_prop(self, prop: Prop) -> MeasuredLimb:
        whole = prop_patch(prop)
        out = length(whole.points - prop.grip)
        tip = (
            whole if prop.kind == "shield" else whole[np.flatnonzero(out > _CUTS_FROM * out.max())]
        )
        centre = Patch(tip.nodes[:1], tip.points.mean(axis=0, keepdims=True))
        spread = [int(out.argmax())]
        while len(spread) < _PROP_OUTLINE:
            apart = length(whole.points[:, None] - whole.points[spread]).min(axis=1)
            spread.append(int(apart.argmax()))
        radius_m = float(np.median(length(tip.at(self.rest) - centre.at(self.rest))))
        chain = self.body.chain(prop.hand)
        return MeasuredLimb(
            chain, True, tip, whole, centre, whole[np.array(spread)], radius_m, prop
        )

    @cached_property
    def guard(self) -> Patch:
        """What blocks: a shield, or else weapons, or else forearms and hands."""
        props = [prop for prop in self.body.props if prop.kind == "shield"] or self.body.props
        if not props:
            return self.surface.patch(*(role for hand in HANDS for role in hand.roles[1:]))
        patches = list(map(prop_patch, props))
        return Patch(
            *(np.concatenate(x) for x in zip(*((p.nodes, p.points) for p in patches), strict=True))
        )

    @cached_property
    def bulk(self) -> Bulk:
        return bulk_of(self.body, self._meshes)

    @cached_property
    def head_planes(self) -> tuple[Floats, Floats]:
        """Planes that enclose the head at rest: their normals, and how far along each it lies."""
        normals = unit(_AROUND)
        return normals, (self.surface.patch("head").at(self.rest) @ normals.T).max(axis=0)

    def _sole(self, limb: Limb) -> Patch:
        foot = self.surface.vertices(limb)
        points = foot.at(self.rest)
        chosen = (points @ _BELOW.T).argmax(axis=0)
        return Patch.bound(self._carriers[foot.nodes[chosen]], points[chosen], self.rest)

    def _torso_slices(self) -> list[Patch]:
        patch = self.surface.patch("torso")
        rising = np.argsort(patch.at(self.rest)[:, 1])
        return [patch[part] for part in np.array_split(rising, _TORSO_SLICES) if len(part)]

    def _spheres(self, pieces: Sequence[Patch]) -> tuple[Patch, Floats]:
        nodes, centres, radii = [], [], []
        for piece in pieces:
            points = piece.at(self.rest)
            centres.append(np.quantile(points, (0.02, 0.98), axis=0).mean(axis=0))
            radii.append(np.quantile(length(points - centres[-1]), 0.85))
            nodes.append(np.bincount(self._carriers[piece.nodes]).argmax())
        return Patch.bound(np.array(nodes), np.array(centres), self.rest), np.array(radii)


def _pruned(skeleton: Skeleton, nodes: Ints) -> Skeleton:
    parents = skeleton.parents[nodes]
    return Skeleton(
        tuple(skeleton.names[node] for node in nodes),
        np.where(parents < 0, -1, np.searchsorted(nodes, parents)),
        skeleton.rest[nodes],
        skeleton.is_joint[nodes],
    )
