"""A skeleton understood as a humanoid: which node is which part, and which way it stands."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from feintlab.animation import quaternion
from feintlab.animation.arrays import Floats, Ints, length
from feintlab.animation.bulk import Bulk
from feintlab.animation.kinematics import transform_points, world_positions
from feintlab.animation.limb import ARM, EXTREMITIES, FEET, HANDS, LEG, SIDES, Limb
from feintlab.animation.pose import Pose
from feintlab.animation.props import Prop, PropKind
from feintlab.animation.skeleton import Skeleton

REQUIRED_ROLES = ("hips", "chest", "head", *(f"{s}_{part}" for s in SIDES for part in ARM + LEG))
OPTIONAL_ROLES = ("neck", *(f"{s}_{part}" for s in SIDES for part in ("clavicle", "toe")))

LEFT, UP, AHEAD = np.eye(3)  # the axes of stage space
FLAT = LEFT + AHEAD  # times a vector, it drops the height
STAGE_HEIGHT_M = 1.8
_ANKLE_TO_HEAD_JOINT = 0.84  # of a person's height


@dataclass(frozen=True, eq=False)
class Body:
    """`roles` maps every required role, and the optional ones that exist, to a node.

    A role's node is the joint at which that part begins: `left_forearm` is the elbow and
    `left_foot` the ankle. `chest` is the node from which both arms hang. Other nodes, such as twist
    bones, may lie between two roles. Moving `hips` moves the whole body, so on a rig whose feet or
    limbs hang from the root, it is that root.

    `to_stage` is the 4x4 similarity from the file's world to stage space, where the rest pose is
    STAGE_HEIGHT_M tall, stands on y = 0 and faces +Z, with its left towards +X.

    `bind` is the most neutral pose that the file holds: the one its skin was bound in, or the rest.
    `props` are what its hands hold, at most one each. An armed body knows its own `bulk`.
    """

    skeleton: Skeleton
    roles: Mapping[str, int]
    to_stage: Floats
    bind: Pose
    props: tuple[Prop, ...] = ()
    bulk: Bulk | None = None

    def held(self, hand: Limb, kind: PropKind = "weapon") -> Prop | None:
        return next((prop for prop in self.props if (prop.hand, prop.kind) == (hand, kind)), None)

    @property
    def weapons(self) -> list[Prop]:
        """The right hand's first."""
        return [prop for hand in HANDS[::-1] if (prop := self.held(hand))]

    def rehung(
        self, skeleton: Skeleton, roles: Mapping[str, int], bind: Pose, place: Ints
    ) -> "Body":
        """On another skeleton, with each node at its `place` there. `roles` name the old nodes."""
        return Body(
            skeleton,
            {role: int(place[node]) for role, node in roles.items()},
            self.to_stage,
            bind,
            tuple(replace(prop, node=int(place[prop.node])) for prop in self.props),
            self.bulk and replace(self.bulk, nodes=place[self.bulk.nodes]),
        )

    def chain(self, limb: Limb) -> tuple[int, int, int]:
        """The root, middle and end node of the whole arm or leg."""
        root, middle, end = (self.roles[role] for role in limb.roles)
        return root, middle, end

    def node(self, limb: Limb) -> int:
        """The joint that leads: a wrist, an ankle, an elbow or a knee."""
        return self.chain(limb)[1 if limb.is_joint else 2]

    @cached_property
    def loose_ends(self) -> dict[int, int]:
        """The ankles and wrists that do not hang from their knee or elbow, each with that joint."""
        chains = map(self.chain, EXTREMITIES)
        return {
            end: middle for _, middle, end in chains if middle not in self.skeleton.lineage(end)
        }

    @property
    def ankles(self) -> list[int]:
        """Left first."""
        return [self.node(foot) for foot in FEET]

    def midway(self, positions: Floats, part: str) -> Floats:
        """(..., 3): between the left and the right `part`, for (..., nodes, 3) positions."""
        return positions[..., [self.roles[f"{side}_{part}"] for side in SIDES], :].mean(axis=-2)

    def stage_positions(self, pose: Pose) -> Floats:
        """(..., nodes, 3) in stage metres."""
        return transform_points(self.to_stage, world_positions(self.skeleton, pose))

    @cached_property
    def stage_scale(self) -> float:
        """Stage metres in one unit of the file."""
        return float(length(self.to_stage[0, :3]))

    @cached_property
    def stage_rotation(self) -> Floats:
        """The quaternion that turns file directions into stage directions."""
        return quaternion.from_matrix(self.to_stage[:3, :3] / self.stage_scale)

    @cached_property
    def stature_m(self) -> float:
        """One body height in stage metres, from the bones alone, without a cartoon's huge head."""
        return stature(self.roles, self.stage_positions(self.skeleton.rest))


def stature(roles: Mapping[str, int], positions: Floats) -> float:
    """The height of a person with this leg and trunk, in any pose."""
    thighs = (positions[roles["left_thigh"]] + positions[roles["right_thigh"]]) / 2
    legs = positions[[[roles[role] for role in foot.roles] for foot in FEET]]
    leg = length(np.diff(legs, axis=1)).sum() / 2
    return float(leg + length(positions[roles["head"]] - thighs)) / _ANKLE_TO_HEAD_JOINT
