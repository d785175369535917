"""Joining two motions without a cross-fade.

The new motion starts at once, with the difference from the old one added to it. The difference
begins with the old motion's position and speed, and dies away.
"""

import numpy as np

from feintlab.animation import quaternion
from feintlab.animation.arrays import Floats
from feintlab.animation.pose import Pose


def inertialized(before: Pose, after: Pose, frames: int) -> Pose:
    """The run `after`, eased out of `before` over `frames` frames.

    Both runs begin with the frame before the join and the frame of the join; only those two frames
    of `before` are read. The result begins with them too, and is `after` from frame `frames` + 1.
    """
    old, new = before[:2], after[:2]
    turns = quaternion.multiply(old.rotation, quaternion.inverse(new.rotation))
    turn = decaying(quaternion.to_rotation_vector(turns), frames, len(after))
    return Pose(
        after.translation + decaying(old.translation - new.translation, frames, len(after)),
        quaternion.multiply(quaternion.from_rotation_vector(turn), after.rotation),
        after.scale + decaying(old.scale - new.scale, frames, len(after)),
    )


def decaying(offsets: Floats, frames: int, count: int) -> Floats:
    """`count` frames that begin with the two `offsets` and come to rest at zero `frames` later.

    The curve is the cubic, which has the least squared acceleration between those ends.
    """
    progress = np.clip(np.arange(-1, count - 1) / frames, 0, 1)
    progress = progress.reshape(-1, *[1] * (offsets.ndim - 1))
    speed = (offsets[1] - offsets[0]) * frames
    curve = (1 - progress) ** 2 * (offsets[1] * (1 + 2 * progress) + speed * progress)
    curve[0] = offsets[0]
    return curve
