"""What a hand holds. A prop is a rigid mesh that rides on a hand, or on any node below one."""

from collections.abc import Sequence

from feintlab.animation.body import Body
from feintlab.animation.limb import HANDS
from feintlab.animation.mesh import Mesh


def held_props(body: Body, meshes: Sequence[Mesh]) -> list[Mesh]:
    hands = _hand_nodes(body)
    return [mesh for mesh in meshes if not mesh.skinned and mesh.bones[0] in hands]


def without_spare_props(body: Body, meshes: Sequence[Mesh]) -> tuple[Mesh, ...]:
    """Game characters ship with every weapon in one grip, for the engine to choose from.

    So where a skinned body has several rigid objects on one node of a hand, it keeps the first.
    """
    if not any(mesh.skinned for mesh in meshes):
        return tuple(meshes)
    hands, spare = _hand_nodes(body), set()
    first_in_grip: dict[int, int] = {}
    for node in (prop.bones[0] for prop in held_props(body, meshes)):
        grip = body.skeleton.parents[node]
        if grip in hands and first_in_grip.setdefault(grip, node) != node:
            spare.add(node)
    return tuple(mesh for mesh in meshes if mesh.skinned or mesh.bones[0] not in spare)


def _hand_nodes(body: Body) -> set[int]:
    return {node for hand in HANDS for node in body.skeleton.subtree(body.roles[hand])}
