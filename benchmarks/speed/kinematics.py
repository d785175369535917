"""Forward kinematics and BVH loading against pymotion. Each time is the best of five."""

from collections.abc import Callable, Iterator
from importlib.metadata import version

import numpy as np

from benchmarks.outside import outside
from benchmarks.table import row, table
from benchmarks.timing import timed
from feintlab.animation import formats
from feintlab.animation.kinematics import world_matrices, world_positions


def compared(job: str, ours: Callable, theirs: Callable, target: float) -> list[str]:
    own_s, other_s = timed(ours, 5).cpu_s, timed(theirs, 5).cpu_s
    return row(job, "{:.1f}×", f"{1000 * own_s:.1f} ms", other_s / own_s, least=target)


def results() -> Iterator[str]:
    from pymotion.io.bvh import BVH
    from pymotion.ops.skeleton import fk

    path = outside("clips/mocap/14_08.bvh")

    def their_angles() -> BVH:
        bvh = BVH()
        bvh.load(str(path))
        return bvh

    def load() -> object:
        return formats.read(path)

    character = load()
    skeleton, poses = character.skeleton, character.clips[0].poses
    places = poses.translation
    given = poses.rotation[..., [3, 0, 1, 2]], places[:, 0], places[0], skeleton.parents
    np.testing.assert_allclose(fk(*given)[0], world_positions(skeleton, poses), atol=1e-4)
    size = f"A BVH of {len(poses):,} frames and {len(skeleton)} joints"
    yield table(
        [size, "CPU time", f"Speed against pymotion {version('upc-pymotion')}"],
        compared(
            "Forward kinematics", lambda: world_matrices(skeleton, poses), lambda: fk(*given), 5
        ),
        compared("Loading to quaternions", load, lambda: their_angles().get_data(), 3),
        compared("If pymotion stops at Euler angles", load, their_angles, 3),
    )
