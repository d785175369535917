"""The clips into which a Unity project cuts a take, as listed in the `.meta` file beside it.

Unity counts frames on the file's own clock and at its own rate, not from the take's first key.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from feintlab.animation.clip import Clip
from feintlab.animation.formats import limits, naming
from feintlab.animation.formats.sampling import KeyedTake

# A list runs on for as long as its lines are its own items or are indented further.
_LIST = re.compile(r"^( ++)clipAnimations: *+\n((?:\1[- ].*+\n?|\n)*+)", re.MULTILINE)


@dataclass(frozen=True)
class _Listed:
    """With no `take` named, it is cut from the first."""

    name: str
    take: str
    first_frame: float
    last_frame: float


def with_unity_clips(
    clips: Sequence[Clip],
    takes: Sequence[KeyedTake],
    fps: float | None,
    path: Path,
    budget: limits.Budget,
) -> tuple[tuple[Clip, ...], list[str]]:
    """Each take's clip and then the parts cut from them, and notes. `fps` is the file's own.

    A take that is only renamed or trimmed stays as it is.
    """
    meta = path.with_name(f"{path.name}.meta")
    places = {take.name: place for place, take in enumerate(takes)}
    spans: dict[int, dict[tuple[float, float], str]] = defaultdict(dict)
    try:
        all_listed = list(_listed(meta)) if takes else []
    except (KeyError, ValueError, OSError):
        return tuple(clips), ["the clips in its .meta file cannot be read, so its takes stay whole"]
    for listed in all_listed:
        if (place := places.get(listed.take or takes[0].name)) is not None:
            spans[place].setdefault((listed.first_frame, listed.last_frame), listed.name)
    wholes, parts, notes = list(clips), [], []
    for place, names in spans.items():
        if len(names) < 2:
            continue
        clip = clips[place]
        for frames, name in names.items():
            times_s = np.array(frames) / (fps or clip.fps) - takes[place].start_s
            first, last = np.round(times_s * clip.fps).clip(-1, len(clip)).astype(int).tolist()
            if not (first <= last and first < len(clip) and last >= 0):
                notes.append(f"its .meta puts {name!r} outside the take, so that is left out")
                continue
            part = clip.trimmed(max(first, 0), last)
            budget.spend(limits.NODE_FRAMES, part.poses.scale[..., 0].size)
            parts.append(Clip(name or clip.name, clip.fps, part.poses.copy()))
            wholes[place] = replace(clip, is_split=True)
    found = (*wholes, *parts)
    limits.CLIPS.check(len(found))
    unique = naming.unique(clip.name for clip in found)
    notes += ["it is cut into the clips that Unity's .meta file lists"] * bool(parts)
    return tuple(replace(c, name=name) for c, name in zip(found, unique, strict=True)), notes


def _listed(meta: Path) -> Iterator[_Listed]:
    """Mirrored copies come last, so that the frames go by the name of the clip as it was keyed."""
    if not meta.is_file():
        return
    limits.TEXT_BYTES.check(meta.stat().st_size)
    if not (found := _LIST.search(meta.read_text("utf-8", "replace"))):
        return
    indent, lines = found.groups()
    items: list[dict[str, str]] = []
    for dash, key, value in re.findall(rf"^{indent}([- ]) (\w++):(.*+)", lines, re.MULTILINE):
        items += [{}] * (dash == "-" or not items)
        items[-1][key] = value.strip()
    for item in sorted(items, key=lambda item: item.get("mirror") == "1"):
        name, take = (_unquoted(item.get(key, "")) for key in ("name", "takeName"))
        first, last = np.asarray_chkfinite([item["firstFrame"], item["lastFrame"]], float)
        yield _Listed(name, take, first, last)


def _unquoted(value: str) -> str:
    """YAML's two kinds of quotes. Unity writes any letter beyond ASCII as an escape."""
    if value.startswith("'"):
        return value[1:-1].replace("''", "'")
    if value.startswith('"'):
        return value[1:-1].encode("ascii", "backslashreplace").decode("unicode_escape")
    return value
