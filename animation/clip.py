"""An animation as evenly spaced poses."""

from dataclasses import dataclass, replace

import numpy as np

from feintlab.animation.arrays import Floats
from feintlab.animation.pose import Pose, at_frames


@dataclass(frozen=True, eq=False)
class Clip:
    """One or more frames of every node of a skeleton. Frame i is at i / fps seconds.

    A take that `is_split` is only the stock from which the file's other clips are cut.
    """

    name: str
    fps: float
    poses: Pose
    is_split: bool = False

    def __len__(self) -> int:
        return len(self.poses)

    @property
    def duration_s(self) -> float:
        return (len(self) - 1) / self.fps

    def at(self, times_s: Floats | float) -> Pose:
        """The pose at one time or at many, held beyond the ends."""
        return at_frames(self.poses, np.asarray(times_s) * self.fps)

    def trimmed(self, first: int, last: int) -> "Clip":
        """Frames `first` to `last`, both included."""
        return replace(self, poses=self.poses[first : last + 1])

    def resampled(self, fps: float) -> "Clip":
        """At another rate, long enough to include the last pose."""
        frames = int(np.ceil(self.duration_s * fps - 1e-6)) + 1
        return Clip(self.name, fps, self.at(np.arange(frames) / fps))
