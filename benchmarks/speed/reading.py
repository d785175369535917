"""Reading FBX: against ufbx, and as text at ten times the size."""

import gc
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import version
from itertools import starmap
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks.outside import MIXAMO, WITH_SKIN, outside
from benchmarks.table import Figure, row, table
from benchmarks.timing import LINEAR_GROWTH, timed
from feintlab.animation import formats

TICKS_PER_FRAME = 46_186_158_000 // 30
NEVER_FREED = []
PACKS = {
    "Boxing": MIXAMO,
    "Sword and shield": "packs/mixamo-sword-and-shield",
    "Assorted, most with reduced keys": "packs/mixamo-assorted",
    "With skin": WITH_SKIN,
}


def ufbx_s(times_s: dict[Path, list[float]]) -> float:
    """For a child process, as ufbx's objects crash when they are collected."""
    import ufbx

    gc.disable()

    def load() -> None:
        for path, times in times_s.items():
            scene = ufbx.load_file(str(path))
            stacks = list(scene.anim_stacks)
            take = stacks[-1].anim
            posed = [ufbx.evaluate_scene(scene, take, time_s) for time_s in times]
            NEVER_FREED.append((scene, stacks, take, posed))

    return timed(load, 3).cpu_s


def against_ufbx(label: str, folder: str) -> list[str]:
    downloads = sorted(outside(folder).glob("*.fbx"))
    clips = {path: formats.read(path).clips[-1] for path in downloads}
    times_s = {path: [n / clip.fps for n in range(len(clip))] for path, clip in clips.items()}
    with threadpool_limits(1):
        ours_s = timed(lambda: [formats.read(path) for path in downloads], 5).cpu_s
    with ProcessPoolExecutor(1) as child:
        theirs_s = child.submit(ufbx_s, times_s).result()
    ours, theirs = (1000 * seconds / len(downloads) for seconds in (ours_s, theirs_s))
    return row(f"{label} ({len(downloads)} files)", "{:.1f} ms", ours, most=theirs)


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
    yield (
        f"A file's mean CPU time to poses. The target is that of ufbx {version('ufbx')} to load it "
        "and evaluate the same frames, without handing them to Python or welding a mesh."
    )
    yield table(["Mixamo downloads", "CPU time"], *starmap(against_ufbx, PACKS.items()))
    with tempfile.TemporaryDirectory() as folder:
        yield table(["Text", "CPU time"], *at_ten_times_the_size(Path(folder) / "text.fbx"))
