"""From a file's own unit and up axis to metres with Y up."""

from dataclasses import dataclass, replace

import numpy as np

from feintlab.animation import quaternion
from feintlab.animation.arrays import Floats
from feintlab.animation.character import Character
from feintlab.animation.formats.hierarchy import with_descendants
from feintlab.animation.kinematics import world_positions
from feintlab.animation.pose import Pose
from feintlab.animation.skeleton import Skeleton

FEWEST_BODY_JOINTS = 11
CREATURE_M = (0.4, 6.0)  # a declared unit that gives such a size is believed
HUMAN_M = (1.15, 2.3)
USUAL_HUMAN_M = 1.75
_FRAMES_JUDGED = 120
_OTHER_UNITS_M = (0.0254, 0.0254 / 0.45, 0.3048)  # inches, the CMU library's unit, feet


@dataclass(frozen=True, eq=False)
class Placement:
    """Every translation and vertex was multiplied by `unit_m`, and the roots turned by `turn`."""

    unit_m: float
    turn: Floats

    def pose(self, pose: Pose, skeleton: Skeleton) -> Pose:
        roots = skeleton.parents < 0
        translation, rotation = pose.translation * self.unit_m, pose.rotation.copy()
        translation[..., roots, :] = quaternion.rotate(self.turn, translation[..., roots, :])
        rotation[..., roots, :] = quaternion.multiply(self.turn, rotation[..., roots, :])
        return Pose(translation, rotation, pose.scale)

    def undone(self, pose: Pose, skeleton: Skeleton) -> Pose:
        """Back in the file's own unit and axes."""
        return Placement(1 / self.unit_m, quaternion.inverse(self.turn)).pose(pose, skeleton)

    def character(self, character: Character) -> Character:
        skeleton = character.skeleton
        in_metres = np.ones((4, 4))
        in_metres[:3, 3] = self.unit_m
        meshes = tuple(
            replace(
                m, positions=m.positions * self.unit_m, inverse_binds=m.inverse_binds * in_metres
            )
            for m in character.meshes
        )
        clips = tuple(replace(c, poses=self.pose(c.poses, skeleton)) for c in character.clips)
        placed = replace(skeleton, rest=self.pose(skeleton.rest, skeleton))
        return replace(character, skeleton=placed, meshes=meshes, clips=clips)


def upright(axis: int, sign: float = 1) -> Floats:
    """The turn that makes Y of a file's up axis."""
    return quaternion.between(np.eye(3)[axis] * sign, np.eye(3)[1])


def body_joints(skeleton: Skeleton) -> list[int]:
    """The joints without those above the first fork, which may stay behind at the origin."""
    joint_children = np.bincount(
        skeleton.parents[skeleton.is_joint] + 1, minlength=len(skeleton) + 1
    )
    forks = (joint_children[1:] > 1) & skeleton.is_joint
    chosen = with_descendants(skeleton, forks) & skeleton.is_joint
    return np.flatnonzero(chosen if chosen.any() else skeleton.is_joint).tolist()


def body_points(skeleton: Skeleton, pose: Pose) -> Floats:
    """(..., joints, 3) for the `body_joints`, with the hips first."""
    return world_positions(skeleton, pose)[..., body_joints(skeleton), :]


def spread(poses: Pose) -> Pose:
    """A few frames from all through a run."""
    return poses[:: -(-len(poses) // _FRAMES_JUDGED)]


def unit_for(skeleton: Skeleton, declared_m: float | None) -> float:
    """The declared unit unless it makes a body absurd. With no body and no unit, centimetres.

    Otherwise it is the first of a power of ten, inches, the CMU library's unit and feet that gives
    a human size. If none does, the body is scaled to the usual one.
    """
    joints = body_joints(skeleton)
    if len(joints) < FEWEST_BODY_JOINTS:
        return declared_m or 0.01
    size = float(np.ptp(world_positions(skeleton, skeleton.rest)[joints], axis=0).max())
    if not 1e-9 < size < 1e9:
        return declared_m or 0.01
    if declared_m and CREATURE_M[0] <= size * declared_m <= CREATURE_M[1]:
        return declared_m
    base_m = declared_m or 1.0
    by_tens_m = base_m * 10.0 ** round(np.log10(USUAL_HUMAN_M / (size * base_m)))
    fitting = (u for u in (by_tens_m, *_OTHER_UNITS_M) if HUMAN_M[0] <= size * u <= HUMAN_M[1])
    return next(fitting, USUAL_HUMAN_M / size)
