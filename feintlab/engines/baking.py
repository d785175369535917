"""A bout as one GLB, with both fighters in one animation."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from feintlab.animation.arrays import Floats
from feintlab.animation.character import Character
from feintlab.animation.clip import Clip
from feintlab.animation.errors import AnimationError
from feintlab.animation.formats import glb_bytes, limits
from feintlab.animation.mesh import Mesh
from feintlab.animation.pose import Pose, concatenate, from_matrices
from feintlab.animation.skeleton import Skeleton
from feintlab.clips.folders import CORNERS
from feintlab.engines.options import ExportOptions
from feintlab.errors import InputError, as_input_error
from feintlab.fights.bouts import load_replay
from feintlab.files.output import check_replaceable, write_files
from feintlab.strategy.bouts.replay import Replay
from feintlab.strategy.record import TICKS_PER_SECOND
from feintlab.viewer.scene.costume import dressed
from feintlab.viewer.staging import StagedBout, stage
from feintlab.viewing.casting import performers


def bake(
    replay: Replay | Path | str,
    output: Path | str,
    *,
    fps: float = 30,
    start_s: float = 0,
    end_s: float | None = None,
    character: Path | str | None = None,
    force: bool = False,
) -> float:
    """Write the bout, or a stretch of it, as the animation `bout`. Returns its seconds."""
    output, inputs = Path(output), [] if isinstance(replay, Replay) else [Path(replay)]
    inputs += [Path(character)] if character else []
    if output.suffix.lower() != ".glb":
        raise InputError(f"{output}: the output must be a .glb file")
    ExportOptions(fps=fps)
    check_replaceable([output], force, inputs)
    bout = replay if isinstance(replay, Replay) else load_replay(replay)
    whole_s = bout.total_ticks / TICKS_PER_SECOND
    end_s = whole_s if end_s is None else min(end_s, whole_s)
    if not 0 <= start_s < end_s:
        raise InputError(f"--from and --to: expected a stretch of the bout's {whole_s:.1f} s")
    cast = performers(bout, character=Path(character) if character else None, may_stand_in=False)
    frames = int(np.ceil((end_s - start_s) * fps - 1e-6)) + 1
    if frames * sum(len(own.body.skeleton) for own in cast) > limits.NODE_FRAMES.most:
        raise InputError("the bout is too long for one file; choose a stretch with --from and --to")
    ticks = (start_s + np.arange(frames) / fps) * TICKS_PER_SECOND
    with as_input_error(output, AnimationError):
        write_files({output: glb_bytes(_pair(stage(bout, cast), ticks, fps))}, force, inputs)
    return (frames - 1) / fps


def _pair(staged: StagedBout, ticks: Floats, fps: float) -> Character:
    """Each fighter hangs from a node named after its corner, which carries it about the ring."""
    names: list[str] = []
    parents, joints, rests, runs = [], [], [], []
    meshes: list[Mesh] = []
    frames = [[_frame(staged, side, tick) for side in (0, 1)] for tick in ticks]
    for side, (corner, own) in enumerate(zip(CORNERS, staged.performers, strict=True)):
        skeleton, first = own.body.skeleton, len(names) + 1
        names.append(corner)
        names += [
            name if is_joint else f"{corner}_{name}"
            for name, is_joint in zip(skeleton.names, skeleton.is_joint, strict=True)
        ]
        parents += [-1, *(skeleton.parents + first)]
        joints += [False, *skeleton.is_joint]
        rests += [from_matrices(np.eye(4)[None]), skeleton.rest]
        runs.append(concatenate([frame[side][None] for frame in frames]))
        meshes += [
            replace(mesh, name=f"{corner}_{mesh.name}", bones=mesh.bones + first)
            for mesh in dressed(own.body, own.meshes, side).meshes
        ]
    both = Skeleton(tuple(names), np.array(parents), concatenate(rests), np.array(joints))
    return Character("bout", both, tuple(meshes), (Clip("bout", fps, _side_by_side(runs)),))


def _frame(staged: StagedBout, side: int, tick: float) -> Pose:
    return concatenate([from_matrices(staged.placement(side, tick)[None]), staged.pose(side, tick)])


def _side_by_side(runs: Sequence[Pose]) -> Pose:
    tracks = zip(*((run.translation, run.rotation, run.scale) for run in runs), strict=True)
    return Pose(*(np.concatenate(track, axis=1) for track in tracks))
