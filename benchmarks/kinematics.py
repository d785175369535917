"""Forward kinematics and BVH loading against pymotion, side by side in one run.

    python benchmarks/kinematics.py [FILE.bvh]

Needs `pip install upc-pymotion`. Each time is the best of five, in CPU time.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from pymotion.io.bvh import BVH
from pymotion.ops.skeleton import fk

from feintlab.animation import formats
from feintlab.animation.kinematics import world_matrices, world_positions

DEFAULT_FILE = Path(__file__).resolve().parents[2] / "shared/clips/mocap/14_08.bvh"


def best_ms(job: Callable[[], object]) -> float:
    times = []
    for _ in range(5):
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return 1000 * min(times)


def compare(
    what: str, ours: Callable[[], object], theirs: Callable[[], object], target: str
) -> None:
    own_ms, other_ms = best_ms(ours), best_ms(theirs)
    print(f"{what}: {own_ms:.1f} ms, pymotion {other_ms:.1f} ms: {other_ms / own_ms:.1f}x{target}")


def main(path: Path = DEFAULT_FILE) -> None:
    def their_angles() -> BVH:
        bvh = BVH()
        bvh.load(str(path))
        return bvh

    compare(
        "BVH to quaternions",
        lambda: formats.read(path),
        lambda: their_angles().get_data(),
        " (target 3x)",
    )
    compare("  against their Euler angles alone", lambda: formats.read(path), their_angles, "")

    character = formats.read(path)
    skeleton, poses = character.skeleton, character.clips[0].poses
    given = (
        poses.rotation[..., [3, 0, 1, 2]],
        poses.translation[:, 0],
        poses.translation[0],
        skeleton.parents,
    )
    apart = np.abs(fk(*given)[0] - world_positions(skeleton, poses)).max()
    print(f"{len(poses)} frames of {len(skeleton)} joints; the two agree within {apart:.0e} m")
    compare(
        "Forward kinematics",
        lambda: world_matrices(skeleton, poses),
        lambda: fk(*given),
        " (target 5x)",
    )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
