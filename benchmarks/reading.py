"""Reading FBX: against ufbx, at ten times the size, and a folder of 100 clips with `inspect`."""

import gc
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from feintlab.animation import formats

SHARED = Path(__file__).resolve().parents[2] / "shared"
DOWNLOADS = sorted((SHARED / "clips" / "mixamo" / "boxing").glob("*.fbx"))
TICKS_PER_FRAME = 46_186_158_000 // 30
NEVER_FREED = []


def best_cpu_s(job: Callable[[], object], runs: int = 5) -> float:
    times_s = []
    for _ in range(runs):
        began = time.process_time()
        job()
        times_s.append(time.process_time() - began)
    return min(times_s)


def ufbx_s(frames: dict[Path, int]) -> dict[str, float]:
    """For a child process, as ufbx's objects crash when they are collected."""
    import ufbx

    gc.disable()

    def load(evaluate: Callable[..., object]) -> None:
        for path, count in frames.items():
            scene = ufbx.load_file(str(path))
            stacks = list(scene.anim_stacks)
            NEVER_FREED.append((scene, stacks, evaluate(scene, stacks[-1].anim, count)))

    def posed(scene: object, take: object, count: int) -> object:
        return take, [ufbx.evaluate_scene(scene, take, frame / 30) for frame in range(count)]

    def as_arrays(scene: object, take: object, count: int) -> object:
        scenes = [ufbx.evaluate_scene(scene, take, frame / 30) for frame in range(count)]
        nodes = [list(one.nodes) for one in scenes]
        local = [[node.local_transform for node in frame] for frame in nodes]
        poses = np.array([[(*t.translation, *t.rotation, *t.scale) for t in row] for row in local])
        return take, scenes, nodes, poses

    def baked(scene: object, take: object, _: int) -> object:
        return take, ufbx.bake_anim(scene, take)

    return {
        "loads and evaluates each frame": best_cpu_s(lambda: load(posed), 2),
        "also gives them as an array": best_cpu_s(lambda: load(as_arrays), 2),
        "loads and bakes the take": best_cpu_s(lambda: load(baked)),
    }


def against_ufbx() -> None:
    frames = {path: len(formats.read(path).clips[-1]) for path in DOWNLOADS}
    ours_s = best_cpu_s(lambda: [formats.read(path) for path in DOWNLOADS])
    print(f"A Mixamo download to poses: {ours_s / len(frames) * 1000:.1f} ms of CPU")
    with ProcessPoolExecutor(1) as child:
        for how, theirs_s in child.submit(ufbx_s, frames).result().items():
            each_ms = theirs_s / len(frames) * 1000
            print(f"  ufbx {how} in {each_ms:.1f} ms: we are {theirs_s / ours_s:.2f} times as fast")


def ascii_6100(joints: int, frames: int) -> str:
    """A star of joints, each with a cubic key on every frame of its three rotation curves."""
    keys = ",".join(f"{f * TICKS_PER_FRAME},{f % 90}.125,U,s,1.5,2.5,n\n" for f in range(frames))
    axes = "".join(f'Channel: "{axis}" {{\nKey: {keys}}}\n' for axis in "XYZ")
    moves = f'Channel: "Transform" {{\nChannel: "R" {{\n{axes}}}\n}}\n'
    names = [f'"Model::joint{n}"' for n in range(joints)]
    return "\n".join(
        [
            "; FBX 6.1.0 project file\nObjects: {",
            *(f'Model: {name}, "LimbNode" {{\n}}' for name in names),
            "}\nConnections: {",
            *(f'Connect: "OO", {name}, {names[0]}' for name in names[1:]),
            '}\nTakes: {\nTake: "take" {',
            *(f"Model: {name} {{\n{moves}}}" for name in names),
            "}\n}",
        ]
    )


def ascii_7400(joints: int, frames: int) -> str:
    """The same star, with one curve a joint."""
    times = ",".join(str(f * TICKS_PER_FRAME) for f in range(frames))
    values = ",".join(f"{f % 90}.125" for f in range(frames))
    keys = f"KeyTime: *{frames} {{\na: {times}\n}}\nKeyValueFloat: *{frames} {{\na: {values}\n}}"
    objects = ['AnimationStack: 1, "AnimStack::take", ""', 'AnimationLayer: 2, "AnimLayer::", ""']
    links = ['C: "OO", 2, 1']
    for n in range(10, 10 + 3 * joints, 3):
        objects += [
            f'Model: {n}, "Model::joint{n}", "LimbNode"',
            f'AnimationCurveNode: {n + 1}, "AnimCurveNode::R", ""',
            f'AnimationCurve: {n + 2}, "AnimCurve::", "" {{\n{keys}\n}}',
        ]
        links += [
            f'C: "OO", {n}, {10 * (n > 10)}\nC: "OO", {n + 1}, 2',
            f'C: "OP", {n + 1}, {n}, "Lcl Rotation"\nC: "OP", {n + 2}, {n + 1}, "d|X"',
        ]
    return "\n".join(["; FBX 7.4.0\nObjects: {", *objects, "}\nConnections: {", *links, "}"])


def at_ten_times_the_size(folder: Path) -> None:
    path = folder / "text.fbx"
    for text in (ascii_6100, ascii_7400):
        for joints, frames in ((60, 200), (600, 200), (60, 2000)):
            megabytes = path.write_text(text(joints, frames)) / 1e6
            took_s = best_cpu_s(lambda: formats.read(path), 2)
            size = f"{joints} joints, {frames} frames, {megabytes:.1f} MB"
            print(f"{text.__name__}, {size}: {took_s:.3f} s, {took_s / megabytes:.3f} s a MB")
    path.unlink()


def inspect_a_project(folder: Path) -> None:
    for number in range(100):
        download = DOWNLOADS[number % len(DOWNLOADS)]
        shutil.copy(download, folder / f"{number} {download.name}")
    command, outputs = [sys.executable, "-m", "feintlab", "inspect", "--json", str(folder)], set()
    subprocess.run(command, capture_output=True, check=True)  # Compiles, on a first run.
    for cores in (1, 2):
        began, limited = time.perf_counter(), os.environ | {"LOKY_MAX_CPU_COUNT": str(cores)}
        outputs.add(subprocess.run(command, capture_output=True, check=True, env=limited).stdout)
        print(f"inspect, 100 FBX clips, {cores} core(s): {time.perf_counter() - began:.1f} s")
    if len(outputs) > 1:
        sys.exit("The outputs differ")


if __name__ == "__main__":
    against_ufbx()
    with tempfile.TemporaryDirectory() as scratch:
        at_ten_times_the_size(Path(scratch))
        inspect_a_project(Path(scratch))
