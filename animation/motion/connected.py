"""A rig whose limbs do not hang from its spine, seen as one whose limbs do.

Rigify's deform bones are placed by constraints, so in an export the spine, arms, legs and face hang
from other bones or from nothing. Turning such a spine would leave the rest behind. The same goes
for a leg whose foot hangs from the root.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from feintlab.animation.arrays import Ints, length
from feintlab.animation.body import Body
from feintlab.animation.formats.hierarchy import parents_first
from feintlab.animation.kinematics import world_matrices
from feintlab.animation.limb import EXTREMITIES
from feintlab.animation.pose import Pose, from_matrices
from feintlab.animation.skeleton import Skeleton

_PELVIS_REACH = 0.15  # body heights from the thighs within which a joint can be the hips


@dataclass(frozen=True, eq=False)
class Connected:
    """`body` has the nodes of `loose`, in the same places. `order` gives each one's old index."""

    loose: Body
    body: Body
    order: Ints

    def inward(self, pose: Pose) -> Pose:
        """A pose of `loose` as one of `body`."""
        return _rehung(self.loose.skeleton, pose, self.order, self.body.skeleton.parents)

    def outward(self, pose: Pose) -> Pose:
        parents = self.loose.skeleton.parents
        return _rehung(self.body.skeleton, pose, np.argsort(self.order), parents)


@lru_cache(maxsize=16)
def connected(body: Body) -> Connected | None:
    """None for a rig that hangs together already."""
    skeleton, roles = body.skeleton, body.roles
    at = body.stage_positions(skeleton.rest) / body.stature_m
    line = skeleton.lineage(roles["head"])
    pelvis, shoulders = body.midway(at, "thigh"), body.midway(at, "upper_arm")
    hangs_from_root = roles["chest"] == roles["hips"] and (
        length(at[roles["hips"]] - pelvis) > _PELVIS_REACH
    )
    if roles["chest"] in line and not hangs_from_root and not body.loose_ends:
        return None
    spine = line[int(length(at[line] - pelvis).argmin()) :]
    below_shoulders = [node for node in spine[:-1] if at[node, 1] <= shoulders[1]]
    if not below_shoulders:
        return None
    trunk = {"hips": spine[0], "chest": below_shoulders[-1]}
    if body.loose_ends and roles["chest"] in spine[1:]:
        trunk["chest"] = roles["chest"]
    if neck := spine[spine.index(trunk["chest"]) + 1 : -1]:
        trunk["neck"] = neck[0]

    parents = skeleton.parents.copy()
    limb_roots = {body.chain(limb)[0]: "chest" if limb.is_arm else "hips" for limb in EXTREMITIES}
    tops = (spine[0], *limb_roots, *body.loose_ends)
    attached = {*line, *(node for top in tops for node in skeleton.subtree(top))}
    for node in np.flatnonzero(skeleton.is_joint).tolist():
        if node not in attached:  # The face, the collarbones and any controls.
            beside = [n for n in spine if at[n, 1] <= at[node, 1] + 0.01] or spine[:1]
            in_face = at[node, 1] > (at[roles["head"], 1] + shoulders[1]) / 2
            parents[node] = roles["head"] if in_face else min(beside[-1], trunk["chest"])
    for node, part in limb_roots.items():
        if trunk[part] not in skeleton.lineage(node):
            parents[node] = trunk[part]
    for end, middle in body.loose_ends.items():
        parents[end] = middle

    bearing = set(parents[list(limb_roots)].tolist())
    order = np.array(parents_first(parents.tolist()))
    place = np.append(np.argsort(order), -1)
    parents = place[parents[order]]
    rest, bind = (_rehung(skeleton, pose, order, parents) for pose in (skeleton.rest, body.bind))
    names = tuple(skeleton.names[node] for node in order)
    kept = {r: n for r, n in roles.items() if r != "neck" and (n in bearing or "clavicle" not in r)}
    rehung = Skeleton(names, parents, rest, skeleton.is_joint[order])
    whole = body.rehung(rehung, kept | trunk, bind, place)
    return Connected(body, whole, order)


def _rehung(skeleton: Skeleton, pose: Pose, order: Ints, parents: Ints) -> Pose:
    """The same world transforms, for the nodes in `order` under these new parents."""
    world = world_matrices(skeleton, pose)[..., order, :, :]
    above = np.where((parents < 0)[:, None, None], np.eye(4), world[..., parents, :, :])
    return from_matrices(np.linalg.pinv(above) @ world)
