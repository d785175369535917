"""The user's own BVH hierarchy with another motion."""

import io
from dataclasses import replace

import numpy as np

from feintlab.animation.arrays import Floats, length
from feintlab.animation.character import Character
from feintlab.animation.errors import AnimationError
from feintlab.animation.formats.bvh import text
from feintlab.animation.formats.bvh.reader import BvhDocument, channel_values, channels
from feintlab.animation.formats.bvh.text import Bvh
from feintlab.animation.formats.damage import check_clips
from feintlab.animation.formats.transforms import to_euler
from feintlab.animation.kinematics import world_positions
from feintlab.animation.pose import Pose

_TOLERANCE_M = 5e-4


def bvh_bytes(character: Character) -> bytes:
    """The hierarchy that the character was read from, as it was, and its one clip."""
    source, skeleton = character.document, character.skeleton
    if not isinstance(source, BvhDocument):
        raise AnimationError("a BVH is written only for a character that came from one")
    if len(character.clips) != 1:
        raise AnimationError(f"a BVH holds one clip, not {len(character.clips)}; choose one")
    check_clips(character)
    (clip,), bvh = character.clips, source.bvh
    run = source.placement.undone(clip.poses, skeleton)
    table = _table(bvh, replace(run, translation=run.translation - source.origins))

    held = channel_values(replace(bvh, table=table))
    held.translation[:] += source.origins
    miss = length(world_positions(skeleton, held) - world_positions(skeleton, run)).max(axis=0)
    if (lost := miss * source.placement.unit_m > _TOLERANCE_M).any():
        joint = skeleton.names[lost.argmax()]
        raise AnimationError(
            f"its BVH channels cannot hold the motion of {joint!r} in {clip.name!r}; write a GLB"
        )

    named = [node for node, joint in enumerate(bvh.joints) if joint.name is not None]
    hierarchy = bvh.hierarchy
    if any(bvh.joints[node].name != skeleton.names[node] for node in named):
        hierarchy = text.renamed(hierarchy, (skeleton.names[node] for node in named))
    end = "\r\n" if b"\r\n" in hierarchy else "\n"
    lines = io.StringIO()
    lines.write(f"MOTION{end}Frames: {len(table)}{end}Frame Time: {1 / clip.fps:.9f}{end}")
    np.savetxt(lines, table.round(6) + 0.0, "%.6f", newline=end)
    return hierarchy[: hierarchy.rindex(b"}") + 1] + (end + lines.getvalue()).encode()


def _table(bvh: Bvh, values: Pose) -> Floats:
    """The inverse of `channel_values`, as far as the channels allow."""
    table = np.zeros((len(values), bvh.table.shape[1]))
    for kind, track in (("position", values.translation), ("scale", values.scale)):
        for node, axis, column in channels(bvh.joints, kind):
            table[:, column] = track[:, node, axis]
    orders: dict[str, list[int]] = {}
    for node, joint in enumerate(bvh.joints):
        turns = [name[0] for name in reversed(joint.channels) if name.endswith("rotation")]
        orders.setdefault("".join(dict.fromkeys([*turns, *"xyz"])), []).append(node)
    for axes, nodes in orders.items():
        degrees = to_euler(values.rotation[:, nodes], axes.upper(), np.zeros((len(nodes), 3)))
        for node, angles in zip(nodes, degrees.transpose(1, 2, 0), strict=True):
            columns = bvh.joints[node].channels
            for letter, curve in zip(axes, angles, strict=True):
                if f"{letter}rotation" in columns:
                    table[:, columns[f"{letter}rotation"]] = curve
    return table
