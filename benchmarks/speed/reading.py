"""Reading FBX: against ufbx, and as text at ten times the size."""

import gc
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import version
from pathlib import Path

import numpy as np

from benchmarks.outside import MIXAMO, outside
from benchmarks.table import Figure, row, table
from benchmarks.timing import LINEAR_GROWTH, timed
from feintlab.animation import formats

TICKS_PER_FRAME = 46_186_158_000 // 30
NEVER_FREED = []


def ufbx_s(frames: dict[Path, int]) -> tuple[float, float]:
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

    return timed(lambda: load(posed), 2).cpu_s, timed(lambda: load(as_arrays), 2).cpu_s


def against_ufbx() -> Iterator[list[str]]:
    downloads = sorted(outside(MIXAMO).glob("*.fbx"))
    frames = {path: len(formats.read(path).clips[-1]) for path in downloads}
    ours_s = timed(lambda: [formats.read(path) for path in downloads], 5).cpu_s
    with ProcessPoolExecutor(1) as child:
        theirs_s = child.submit(ufbx_s, frames).result()
    ours, posed, as_array = (1000 * seconds / len(frames) for seconds in (ours_s, *theirs_s))
    yield row("A Mixamo FBX to poses", "{:.1f} ms", ours, most=posed)
    yield row(f"ufbx {version('ufbx')} loads and evaluates it", "{:.1f} ms", posed)
    yield row("ufbx also gives Python the poses", "{:.1f} ms", as_array)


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


def at_ten_times_the_size(path: Path) -> Iterator[list[str]]:
    for release, text in (6, ascii_6100), (7, ascii_7400):
        times_s = []
        for joints, frames in (60, 200), (600, 200), (60, 2000):
            path.write_text(text(joints, frames))
            times_s.append(timed(lambda: formats.read(path), 2).cpu_s)
        shown = "{:.2f} s; {:.2f} s; {:.2f} s".format(*times_s)
        label = f"ASCII FBX {release}; ten times the joints; the frames"
        yield row(label, "{}×", Figure(max(times_s) / times_s[0], shown), most=LINEAR_GROWTH)


def results() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        rows = [*against_ufbx(), *at_ten_times_the_size(Path(folder) / "text.fbx")]
    yield table(["Job", "CPU time"], *rows)
