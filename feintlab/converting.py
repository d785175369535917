"""Any clip file as a GLB, mirrored or on another character if wanted."""

from dataclasses import replace
from pathlib import Path

from animation.errors import AnimationError
from animation.formats import glb_bytes
from animation.mirror import mirrored
from animation.retarget import retargeted
from feintlab.errors import InputError, blaming
from feintlab.fighter.roster import BOXER, boxer_library
from feintlab.library import load_rig
from feintlab.names import named
from feintlab.output import check_replaceable, write_files

MAX_FPS = 480


def convert(
    path: Path | str,
    output: Path | str,
    *,
    clip: str | None = None,
    mirror: bool = False,
    onto: Path | str | None = None,
    fps: float | None = None,
    force: bool = False,
) -> tuple[str, ...]:
    """Write `output` and return the names of its clips. `onto` is a character file, or `boxer`."""
    path, output = Path(path), Path(output)
    if output.suffix.lower() != ".glb":
        raise InputError(f"{output}: the output must be a .glb file")
    if fps is not None and not 1 <= fps <= MAX_FPS:
        raise InputError(f"--fps: expected 1 to {MAX_FPS}, not {fps:g}")
    source = load_rig(path)
    target = (
        source
        if onto is None
        else boxer_library().rigs[0]
        if onto == BOXER
        else load_rig(Path(onto))
    )
    check_replaceable([output], force, [path, target.path])

    clips = source.character.clips
    if clip is not None:
        with blaming(path, InputError):
            name = named(clip, [own.name for own in clips], "clip")
        clips = tuple(own for own in clips if own.name == name)
    if (mirror or onto) and not clips:
        raise InputError(f"{path}: has no animation to {'mirror' if mirror else 'retarget'}")
    if mirror:
        clips = tuple(mirrored(source.humanoid(), own) for own in clips)
    if onto is not None:
        clips = tuple(retargeted(own, source.humanoid(), target.humanoid()) for own in clips)
    if fps is not None or source.body:  # a body's clips get plain, even keys from time 0
        clips = tuple(own.resampled(fps or own.fps) for own in clips)
    with blaming(target.path, AnimationError):
        write_files({output: glb_bytes(replace(target.character, clips=clips))}, force)
    return tuple(own.name for own in clips)
