"""The weapons and shields that a character comes with.

One may be a rigid object in a hand, a mesh that is skinned to one bone there, or just those
triangles of the body's mesh that follow a weapon's own bone.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from feintlab.animation.arrays import length, unit
from feintlab.animation.body import Body
from feintlab.animation.humanoid.names import fingers
from feintlab.animation.kinematics import transform_points, world_matrices
from feintlab.animation.limb import HANDS, Limb
from feintlab.animation.mesh import Mesh, main_bones, part_of, rigid
from feintlab.animation.motion.followers import IN_HAND, Followers
from feintlab.animation.props import Prop
from feintlab.animation.weapons import shape
from feintlab.animation.weapons.hands import fist
from feintlab.animation.weapons.solids import bulk_of

_SHORTEST_M = 0.28  # on the stage. A hand or a glove is no longer than this.
_AS_USUAL = np.cos(np.radians(25))
_IN_THE_GRIP = 2.0  # hands' sizes from the palm to the nearest of a weapon


@dataclass(frozen=True, eq=False)
class Rack:
    """`props` are all that there are, and `bare` is the character without them.

    Game characters ship with every prop in one grip, for the engine to choose from.
    """

    props: tuple[Prop, ...]
    bare: tuple[Mesh, ...]

    @property
    def first_choice(self) -> tuple[Prop, ...]:
        firsts = (next((prop for prop in self.props if prop.hand == hand), None) for hand in HANDS)
        return tuple(prop for prop in firsts if prop)


def rack_of(body: Body, meshes: Sequence[Mesh]) -> Rack:
    riders = _riders(body) if meshes else {}
    holders = _holders(body) | riders
    limbs = {node for hand in HANDS for node in body.chain(hand)}
    objects: dict[tuple[int, str], list[tuple[Mesh, np.ndarray]]] = defaultdict(list)
    for mesh in meshes:
        if not holders.keys().isdisjoint(mesh.bones.tolist()):
            owners = main_bones(mesh)[mesh.triangles]
            for node in holders.keys() & np.unique(owners).tolist():
                follows = (owners == node).all(axis=1)
                if follows.all() or (follows.any() and node not in limbs):
                    objects[node, mesh.name if mesh.skinned else ""].append((mesh, follows))

    props, left = [], {mesh: np.ones(len(mesh.triangles), bool) for mesh in meshes}
    grips: list[tuple[int, int]] = []
    for (node, _), pieces in objects.items():
        parts = tuple(_part(mesh, follows, node) for mesh, follows in pieces)
        hand = holders[node]
        prop = _prop(
            body, hand, *(_in_fist(body, hand, node, parts) if node in riders else (node, parts))
        )
        grip = int(body.skeleton.parents[node])
        is_spare = not pieces[0][0].skinned and any(g == grip and n != node for g, n in grips)
        if prop:
            props.append(prop)
            grips.append((grip, node))
        if prop or is_spare:
            for mesh, follows in pieces:
                left[mesh] &= ~follows
    bare = (
        mesh if kept.all() else part_of(mesh, np.flatnonzero(kept))
        for mesh, kept in left.items()
        if kept.any()
    )
    return Rack(tuple(props), tuple(bare))


def with_own_props(body: Body, meshes: Sequence[Mesh]) -> Body:
    props = rack_of(body, meshes).first_choice
    return with_props(body, meshes, props) if props else body


def with_props(body: Body, meshes: Sequence[Mesh], props: tuple[Prop, ...]) -> Body:
    bulk = body.bulk or bulk_of(body, rack_of(body, meshes).bare)
    return replace(body, props=props, bulk=bulk)


def _holders(body: Body) -> dict[int, Limb]:
    """The nodes that a prop may ride on: those from the elbows down, but for the fingers."""
    found: dict[int, Limb] = {}
    for hand in HANDS:
        _, elbow, wrist = body.chain(hand)
        digits = {node for nodes in fingers(body.skeleton, wrist).values() for node in nodes}
        below = {*body.skeleton.subtree(elbow), *body.skeleton.subtree(wrist)}
        found |= dict.fromkeys(below - digits, hand)
    return found


def _riders(body: Body) -> dict[int, Limb]:
    """Bones that hang from the root but rest in a hand, as Unreal's do, and all below them."""
    found = Followers.of(body, body.skeleton.rest[None], near=IN_HAND)
    wrists = {body.node(hand): hand for hand in HANDS}
    return {
        below: wrists[leader]
        for node, leader in zip(found.nodes, found.leaders, strict=True)
        if leader in wrists
        for below in body.skeleton.subtree(node)
    }


def _in_fist(
    body: Body, hand: Limb, node: int, parts: tuple[Mesh, ...]
) -> tuple[int, tuple[Mesh, ...]]:
    """The wrist, and a rider's parts on it, so that they follow any new motion of the arm."""
    world, wrist = world_matrices(body.skeleton, body.skeleton.rest), body.node(hand)
    to_wrist = np.linalg.pinv(world[wrist]) @ world[node]
    return wrist, tuple(rigid(part, wrist, to_wrist) for part in parts)


def _part(mesh: Mesh, follows: np.ndarray, node: int) -> Mesh:
    bind = mesh.inverse_binds[mesh.bones.tolist().index(node)]
    return rigid(part_of(mesh, np.flatnonzero(follows)), node, bind)


def _prop(body: Body, hand: Limb, node: int, parts: tuple[Mesh, ...]) -> Prop | None:
    world = body.to_stage @ world_matrices(body.skeleton, body.skeleton.rest)
    placed = [rigid(part, node, world[node]) for part in parts]
    corners = np.concatenate([part.positions for part in placed])
    _, elbow, wrist = body.chain(hand)
    if length(corners - world[wrist, :3, 3]).max() < _SHORTEST_M:
        return None
    mount = fist(body, hand)
    if length(corners - world[wrist, :3, 3]).max() < 2.5 * mount.size_m:
        return None
    points, palm = shape.scattered(placed), transform_points(world[mount.node], mount.point)
    kind = shape.kind_of(points)
    in_hand = node in body.skeleton.subtree(wrist)
    if kind == "shield":
        normal, centre = shape.principal_axes(points)[2], points.mean(axis=0)
        normal *= np.sign((centre - (palm if in_hand else world[elbow, :3, 3])) @ normal) or 1
        butt = grip = centre + ((points - centre) @ normal).min() * normal
        tip = centre + ((points - centre) @ normal).max() * normal
    elif kind and in_hand and length(points - palm).min() < _IN_THE_GRIP * mount.size_m:
        grip, tip = palm, corners[length(corners - palm).argmax()]
        axis, usual = shape.shaft(points)[1], unit((world[mount.node] @ mount.frame)[:3, 1])
        axis = usual if abs(axis @ usual) > _AS_USUAL else axis  # A haft may be crooked.
        axis = axis * np.sign((tip - palm) @ axis)
        butt = palm + min(((points - palm) @ axis).min(), -mount.size_m / 2) * axis
    else:
        return None
    own = transform_points(np.linalg.pinv(world[node]), np.array([butt, grip, tip]))
    return Prop(parts[0].name, kind, hand, node, parts, *own)
