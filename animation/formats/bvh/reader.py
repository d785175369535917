"""A BVH file as a Character, in metres with Y up."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from feintlab.animation import quaternion
from feintlab.animation.arrays import Floats, length
from feintlab.animation.character import Character
from feintlab.animation.clip import Clip
from feintlab.animation.formats import calibration, naming, placement
from feintlab.animation.formats.bvh import stance, text
from feintlab.animation.formats.bvh.text import Bvh, Joint
from feintlab.animation.formats.placement import Placement
from feintlab.animation.formats.transforms import from_euler
from feintlab.animation.pose import Pose
from feintlab.animation.skeleton import Skeleton


@dataclass(frozen=True, eq=False)
class BvhDocument:
    """Skeleton node i is `bvh.joints[i]`. Its translation, before `placement`, is `origins[i]` plus
    its position channels."""

    bvh: Bvh
    origins: Floats
    placement: Placement


def read_bvh(data: bytes, path: Path) -> Character:
    bvh = text.parse(data)
    skeleton = _skeleton(bvh.joints)
    is_body = len(placement.body_joints(skeleton)) >= placement.FEWEST_BODY_JOINTS
    poses = channel_values(bvh)
    up, origins, rests = 1, skeleton.rest.translation, [skeleton.rest]
    notes: tuple[str, ...] = ()
    if len(poses):
        origins, up = _origins_and_up(bvh, skeleton, poses, is_body)
        poses.translation[:] += origins
    if is_body:
        if calibration.starts_mocap(skeleton, poses):
            rests.insert(0, poses[0].copy())
            calibration.hold(poses, 1)
            notes = (calibration.NOTE,)
        skeleton = replace(skeleton, rest=stance.standing_pose(skeleton, rests, poses, up))
    poses = replace(poses, rotation=quaternion.continuous(poses.rotation))
    clips = (Clip(path.stem, bvh.fps, poses),) if len(poses) else ()
    placed = Placement(placement.unit_for(skeleton, None), placement.upright(up))
    document = BvhDocument(bvh, origins, placed)
    return placed.character(Character(path.stem, skeleton, (), clips, document, notes))


def _skeleton(joints: list[Joint]) -> Skeleton:
    """With every rotation zero."""
    names = [joint.name for joint in joints if joint.name is not None]
    ends = [f"{joints[joint.parent].name}_End" for joint in joints if joint.name is None]
    end_names = iter(naming.unique(names + ends)[len(names) :])
    count = len(joints)
    offsets = np.array([joint.offset for joint in joints])
    return Skeleton(
        tuple(next(end_names) if joint.name is None else joint.name for joint in joints),
        np.array([joint.parent for joint in joints]),
        Pose(offsets, np.tile(quaternion.IDENTITY, (count, 1)), np.ones((count, 3))),
        np.ones(count, bool),
    )


def channels(joints: list[Joint], kind: str) -> Iterator[tuple[int, int, int]]:
    """(node, axis, column) for each channel of a kind."""
    for node, joint in enumerate(joints):
        for name, column in joint.channels.items():
            if name[1:] == kind:
                yield node, "xyz".index(name[0]), column


def channel_values(bvh: Bvh) -> Pose:
    """The table as poses, without the offsets."""
    shape = (len(bvh.table), len(bvh.joints))
    poses = Pose(np.zeros((*shape, 3)), np.zeros((*shape, 4)), np.ones((*shape, 3)))
    poses.rotation[..., 3] = 1
    for kind, track in (("position", poses.translation), ("scale", poses.scale)):
        for node, axis, column in channels(bvh.joints, kind):
            track[:, node, axis] = bvh.table[:, column]
    for node, joint in enumerate(bvh.joints):
        # The channel listed last turns first.
        if turns := [name for name in reversed(joint.channels) if name.endswith("rotation")]:
            degrees = bvh.table[:, [joint.channels[name] for name in turns]]
            poses.rotation[:, node] = from_euler(degrees, "".join(n[0] for n in turns).upper())
    return poses


def _origins_and_up(
    bvh: Bvh, skeleton: Skeleton, values: Pose, is_body: bool
) -> tuple[Floats, int]:
    """Exporters differ on whether position channels replace a joint's OFFSET or add to it.

    Inner joints take the reading that keeps bones nearer their OFFSET, and roots the one that keeps
    the feet nearer the floor.
    """
    offsets, values = skeleton.rest.translation, placement.spread(values)
    driven = np.zeros(offsets.shape, bool)
    for node, axis, _ in channels(bvh.joints, "position"):
        driven[node, axis] = True
    inner = driven & (skeleton.parents >= 0)[:, None]
    added = offsets
    if (
        length((values.translation - offsets) * inner).sum()
        < length(values.translation * inner).sum()
    ):
        added = np.where(inner, 0, offsets)
    replaced = np.where(driven & ~inner, 0, added)
    runs = [replace(values, translation=values.translation + o) for o in (added, replaced)]
    ups = [stance.up_axis(skeleton, run) if is_body else 1 for run in runs]
    gaps = [stance.floor_gap(skeleton, run, up) for run, up in zip(runs, ups, strict=True)]
    return (added, ups[0]) if gaps[0] < gaps[1] else (replaced, ups[1])
