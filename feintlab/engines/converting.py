"""Any clip file as a GLB or in its own format, mirrored or on another character if wanted."""

from dataclasses import replace
from pathlib import Path

from feintlab.animation.errors import AnimationError
from feintlab.animation.formats import file_bytes, own_suffix
from feintlab.animation.formats.naming import Prefix, with_prefix
from feintlab.animation.motion.mirror import mirrored
from feintlab.animation.motion.retarget import retargeted
from feintlab.clips.library import clip_named, clip_path, load_rig
from feintlab.engines.carrier import Carrier
from feintlab.engines.options import ExportOptions, RootMotion
from feintlab.errors import InputError, as_input_error
from feintlab.files.output import check_replaceable, write_files

MAX_FPS = 480


def convert(
    path: Path | str,
    output: Path | str,
    *,
    clip: str | None = None,
    mirror: bool = False,
    onto: Path | str | None = None,
    fps: float | None = None,
    root_motion: RootMotion = "keep",
    prefix: Prefix = "keep",
    mesh: bool = True,
    force: bool = False,
) -> tuple[str, ...]:
    """Write `output` and return the names of its clips. `onto` is a character file, or `boxer`."""
    path, output = clip_path(path), Path(output)
    suffix = output.suffix.lower()
    if suffix not in (".glb", ".fbx", ".bvh"):
        raise InputError(f"{output}: the output must be a .glb, .fbx or .bvh file")
    ExportOptions(root_motion=root_motion, prefix=prefix)
    if fps is not None and not 1 <= fps <= MAX_FPS:
        raise InputError(f"--fps: expected 1 to {MAX_FPS}, not {fps:g}")
    source = load_rig(path)
    target = source if onto is None else load_rig(clip_path(onto))
    if suffix not in (".glb", own_suffix(target.character)):
        kind = suffix[1:].upper()
        source_kind = "FBX 2011 or later" if kind == "FBX" else kind
        raise InputError(
            f"{output}: {kind} is written only onto a character that came as {source_kind}, and "
            f"{target.path} did not; write a .glb, or give such a character with --onto"
        )
    check_replaceable([output], force, [path, target.path])

    clips = source.character.clips
    if clip is not None:
        with as_input_error(path, InputError):
            name = clip_named(clip, [own.name for own in clips])
        clips = tuple(own for own in clips if own.name == name)
    if (mirror or onto) and not clips:
        raise InputError(f"{path}: has no animation to {'mirror' if mirror else 'retarget'}")
    if mirror:
        clips = tuple(mirrored(source.humanoid(), own) for own in clips)
    if onto is not None:
        clips = tuple(retargeted(own, source.humanoid(), target.humanoid()) for own in clips)
    if root_motion != "keep":
        carrier = Carrier(target, root_motion)
        target, clips = carrier.rig, tuple(map(carrier.clip, clips))
    if fps is not None or (source.body and suffix == ".glb"):  # plain, even keys from time 0
        clips = tuple(own.resampled(fps or own.fps) for own in clips)
    with as_input_error(target.path, AnimationError):
        character = with_prefix(replace(target.character, clips=clips), prefix)
        write_files({output: file_bytes(character, suffix, mesh=mesh)}, force)
    return tuple(own.name for own in clips)
