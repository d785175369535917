"""Local transforms of every node of a skeleton, for one frame or for many."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from feintlab.animation import quaternion
from feintlab.animation.arrays import Floats, Ints, length


@dataclass(frozen=True, eq=False)
class Pose:
    """Each node's place in its parent. One pose has shape (nodes, k); a run, (frames, nodes, k)."""

    translation: Floats
    rotation: Floats
    scale: Floats

    def __getitem__(self, frames: int | slice | Ints | None) -> "Pose":
        """Index the first axis. `pose[None]` makes a run of one frame."""
        return Pose(self.translation[frames], self.rotation[frames], self.scale[frames])

    def __len__(self) -> int:
        return len(self.translation)

    def copy(self) -> "Pose":
        return Pose(self.translation.copy(), self.rotation.copy(), self.scale.copy())

    def repeated(self, frames: int) -> "Pose":
        """A run of `frames` copies of this single pose."""
        return self[None][np.zeros(frames, int)]

    def matrices(self) -> Floats:
        """(..., nodes, 4, 4), for column vectors."""
        out = np.zeros((*self.translation.shape[:-1], 4, 4))
        out[..., :3, :3] = quaternion.to_matrix(self.rotation) * self.scale[..., None, :]
        out[..., :3, 3] = self.translation
        out[..., 3, 3] = 1
        return out


def from_matrices(matrices: Floats) -> Pose:
    """Split (..., 4, 4) matrices without shear. A reflection becomes a negative x scale."""
    linear = matrices[..., :3, :3]
    scale = length(np.swapaxes(linear, -1, -2))
    scale[..., 0] *= np.where(np.linalg.det(linear) < 0, -1, 1)
    rotation = quaternion.from_matrix(linear / np.where(scale == 0, 1, scale)[..., None, :])
    return Pose(matrices[..., :3, 3].copy(), rotation, scale)


def mix(a: Pose, b: Pose, weight: Floats | float) -> Pose:
    """From a (weight 0) to b (weight 1). `weight` is one number, or one a frame."""
    per_node = np.asarray(weight, float)[..., None]
    per_value = per_node[..., None]
    return Pose(
        a.translation + (b.translation - a.translation) * per_value,
        quaternion.slerp(a.rotation, b.rotation, per_node),
        a.scale + (b.scale - a.scale) * per_value,
    )


def concatenate(runs: Sequence[Pose]) -> Pose:
    return Pose(
        np.concatenate([run.translation for run in runs]),
        np.concatenate([run.rotation for run in runs]),
        np.concatenate([run.scale for run in runs]),
    )


def at_frames(run: Pose, frames: Floats | float) -> Pose:
    """The run at fractional frame numbers, interpolated as glTF does and held at both ends."""
    held = np.clip(frames, 0, len(run) - 1)
    before = np.floor(held).astype(int)
    return mix(run[before], run[np.minimum(before + 1, len(run) - 1)], held - before)
