"""What ufbx, the FBX reader of Godot and of newer Blender, makes of a file.

Its Python objects crash when they are collected, so it runs in a child that never frees them.
"""

import gc
import json
import os
import subprocess
import sys


def read_with_ufbx(path, times_s=(), take=-1):
    """A dict of `fps`, `unit_m`, `warnings`, `takes`, `parents` and `positions`.

    `takes` has [name, start_s, stop_s] for each. `parents` and `positions` are by node name. The
    positions are in the world, in the file's own axes and units, at each of `times_s` on the
    clock of take number `take`.
    """
    job = json.dumps([str(path), [float(time_s) for time_s in times_s], take])
    done = subprocess.run([sys.executable, "-P", __file__], input=job.encode(), capture_output=True)
    assert done.returncode == 0, done.stderr.decode(errors="replace")[-2000:]
    return json.loads(done.stdout)


def _print_and_exit(path, times_s, take):
    import ufbx

    gc.disable()
    scene = ufbx.load_file(path, ignore_embedded=True)
    stacks = list(scene.anim_stacks)
    posed = [ufbx.evaluate_scene(scene, stacks[take].anim, time_s) for time_s in times_s]
    # Every node is held to the end, even the root: ufbx hands out a dropped one's memory again.
    (root, *nodes), *frames = [list(one.nodes) for one in (scene, *posed)]
    found = {
        "fps": scene.settings.frames_per_second,
        "unit_m": scene.settings.unit_meters,
        "warnings": [warning.description for warning in scene.metadata.warnings],
        "takes": [[stack.name, stack.time_begin, stack.time_end] for stack in stacks],
        "parents": {node.name: None if node.parent is root else node.parent.name for node in nodes},
        "positions": {
            node.name: [frame[at].node_to_world.c3 for frame in frames]
            for at, node in enumerate(nodes, start=1)
        },
    }
    print(json.dumps(found), flush=True)
    os._exit(0)


if __name__ == "__main__":
    _print_and_exit(*json.load(sys.stdin))
