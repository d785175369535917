"""Time BVH loading against pymotion: python benchmarks/bvh_loading.py FILE.bvh...

Needs `pip install upc-pymotion`. Both readers go from a path to a quaternion for every joint and
frame. pymotion's time to Euler angles alone is shown too.
Each figure is the best of five, in CPU time.
"""

import sys
import time
from pathlib import Path

from pymotion.io.bvh import BVH

from animation import formats

TARGET_RATIO = 3


def best_ms(load, path):
    times = []
    for _ in range(5):
        start = time.process_time()
        load(path)
        times.append(time.process_time() - start)
    return 1000 * min(times)


def pymotion_angles(path):
    bvh = BVH()
    bvh.load(str(path))
    return bvh


for path in map(Path, sys.argv[1:]):
    ours = best_ms(formats.read, path)
    try:
        angles = best_ms(pymotion_angles, path)
        whole = best_ms(lambda path: pymotion_angles(path).get_data(), path)
    except (IndexError, ValueError) as error:
        print(f"{path.name}: {ours:.0f} ms; pymotion cannot read it ({error})")
        continue
    print(
        f"{path.name}: {ours:.0f} ms; pymotion {whole:.0f} ms ({angles:.0f} to angles); "
        f"{whole / ours:.1f} times as fast (target {TARGET_RATIO})"
    )
