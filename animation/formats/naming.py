"""Names for clips: exporters often give every take the same one."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Literal

import numpy as np

from feintlab.animation.character import Character
from feintlab.animation.clip import Clip
from feintlab.animation.errors import AnimationError
from feintlab.animation.text import NOT_TEXT, decoded

Prefix = Literal["keep", "strip", "underscore"]

_GENERIC = re.compile(
    r"(mixamo[._]?com|(unreal |default )?take|(base ?|anim ?)?layer|(armature ?)?(action)?"
    r"|anim(ation|stack)?|clip|scene|default|untitled|motion)[ ._]*\d*(\.\d+)?",
    re.IGNORECASE,
)
_PREFIX = re.compile(r"(.*):(?=.)|(mixamorig\d*)_?(?=[A-Z])", re.DOTALL)


def joint_name(stored: bytes) -> str:
    """Names in Asian code pages can pass for Windows-1252, but then as runs of odd signs."""
    with suppress(UnicodeError):
        name = stored.decode() if stored.isascii() else decoded(stored)
        if name.encode() == stored or not re.search(r"[^\0-~]{3}|[^\0-~\xc0-\xff]", name):
            return name
    raise AnimationError(f"its joint names are {NOT_TEXT}")


def respelt(name: str, prefix: Prefix) -> str:
    """`mixamorig:Hips` as it is, as `Hips` or as `mixamorig_Hips`."""
    found = _PREFIX.match(name)
    if prefix == "keep" or not found:
        return name
    lead = "" if prefix == "strip" else (found[1] or found[2] or "").replace(":", "_") + "_"
    return lead + name[found.end() :]


def with_prefix(character: Character, prefix: Prefix) -> Character:
    """Every node respelt. The writers put the new names into the character's own document."""
    old = character.skeleton.names
    new = tuple(respelt(name, prefix) for name in old)
    spelt_from: dict[str, str] = {}
    for before, after in zip(old, new, strict=True):
        if (other := spelt_from.setdefault(after, before)) != before:
            raise AnimationError(
                f"{other!r} and {before!r} would both be named {after!r}; keep the prefix"
            )
    return replace(character, skeleton=replace(character.skeleton, names=new))


def unique(names: Iterable[str]) -> list[str]:
    """Repeats get `_2`, `_3` and so on. Letter case does not tell names apart, as in file names."""
    names = list(names)
    taken = {name.casefold() for name in names}
    last_number: dict[str, int] = {}
    result = []
    for name in names:
        key = name.casefold()
        if key in last_number:
            number = last_number[key] + 1
            while f"{key}_{number}" in taken:
                number += 1
            last_number[key] = number
            taken.add(f"{key}_{number}")
            result.append(f"{name}_{number}")
        else:
            last_number[key] = 1
            result.append(name)
    return result


def named(clips: Sequence[Clip], stem: str) -> tuple[Clip, ...]:
    """The clips under unique names, with the file's name on its only real take if that has none."""
    names = [clip.name or stem for clip in clips]
    if any(is_generic(clip.name) for clip in clips):
        real = [i for i, clip in enumerate(clips) if len(clips) == 1 or moves(clip)]
        if len(real) == 1 and is_generic(clips[real[0]].name):
            names = [clip.name or "still" for clip in clips]
            names[real[0]] = stem
    return tuple(replace(clip, name=name) for clip, name in zip(clips, unique(names), strict=True))


def notes_on_repeats(clips: Sequence[Clip]) -> list[str]:
    """For the clips as the file names them."""
    counts = Counter(clip.name.casefold() for clip in clips if not is_generic(clip.name))
    repeated = (clip.name for clip in clips if counts[clip.name.casefold()] > 1)
    return [
        f"several of its clips are named {name!r}, so the later ones get _2, _3 and so on"
        for name in islice(repeated, 1)
    ]


def predecessor(clip: Clip, originals: Iterable[Clip]) -> Clip | None:
    """The clip of the file that this one is a resampled, mirrored or otherwise re-keyed copy of.

    It has the same name and length, so whatever else it animates still fits.
    """
    for original in originals:
        slack_s = 1 / min(clip.fps, original.fps)
        if original.name == clip.name and abs(original.duration_s - clip.duration_s) < slack_s:
            return original
    return None


def moves(clip: Clip) -> bool:
    poses = clip.poses
    return any(
        np.ptp(track, axis=0).max(initial=0) > 1e-6
        for track in (poses.rotation, poses.translation, poses.scale)
    )


def is_generic(name: str) -> bool:
    """Blender writes `object|take|layer`, where the object's name says nothing of the motion."""
    if len(name) > 200:
        return False
    parts = name.split("|")
    return all(_GENERIC.fullmatch(part.strip()) for part in parts[1:] or parts)
