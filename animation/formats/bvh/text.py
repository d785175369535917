"""The two halves of a BVH file: its hierarchy, and its table of numbers."""

import io
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from feintlab.animation.arrays import Floats
from feintlab.animation.errors import AnimationError
from feintlab.animation.formats import limits
from feintlab.animation.formats.damage import cut_off, damaged, require_finite
from feintlab.animation.formats.naming import joint_name
from feintlab.animation.formats.sampling import FASTEST_BAKED_FPS, USUAL_FPS

_RAW = "surrogateescape"  # Remarks may be in any encoding, and names are decoded one by one.
_CHANNELS = {axis + kind for axis in "xyz" for kind in ("position", "rotation", "scale")}
_MOTION = re.compile(
    rb"\bMOTION\s+Frames[\s:]+(\d{1,18})\s+Frame\s*Time[\s:]++(\S+)", re.IGNORECASE
)
_STATEMENT = re.compile(
    r"\A(?s:.*?)(?<![^\r\n])HIERARCHY\b"  # with any remarks above it, whatever their words
    r"|(?:ROOT|JOINT)\b(?P<name>[^\r\n{]{0,500})|(?P<end>End\s{0,9}Site)[^\r\n{]{0,500}"
    r"|OFFSET(?P<offset>(?:\s+[^\s{}]+){3})"
    r"|CHANNELS\s+(?P<count>\d{1,9})(?P<channels>(?:\s+[XYZ][a-z]+){0,9})|[{}]|[^\s{}]+",
    re.IGNORECASE,
)


@dataclass(eq=False)
class Joint:
    """An End Site has no name. `channels` maps names such as `xrotation` to columns, in order."""

    name: str | None
    parent: int
    offset: tuple[float, ...] = (0.0, 0.0, 0.0)
    channels: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Bvh:
    """`hierarchy` is the file's bytes before MOTION, and `table` is (frames, channels)."""

    hierarchy: bytes
    joints: list[Joint]
    fps: float
    table: Floats


def parse(data: bytes) -> Bvh:
    limits.TEXT_BYTES.check(len(data))
    motion = _MOTION.search(data)
    hierarchy = data[: motion.start()] if motion else data
    if motion is None and not re.search(rb"\}\s*(MOTION\s+Frames\s*:\s*0)?\s*$", data[-200:]):
        raise cut_off()
    joints = _joints(hierarchy.decode("utf-8-sig", _RAW))
    width = sum(len(joint.channels) for joint in joints)
    if motion is None or not width:
        return Bvh(hierarchy, joints, USUAL_FPS[0], np.zeros((0, width)))
    table = _table(data[motion.end() :], int(motion[1]), width, len(joints))
    fps = _fps(motion[2].decode("latin-1")) if len(table) > 1 else USUAL_FPS[0]
    return Bvh(hierarchy, joints, fps, table)


def renamed(hierarchy: bytes, names: Iterable[str]) -> bytes:
    """With these names for its ROOTs and JOINTs, in order."""
    text, new = hierarchy.decode("utf-8-sig", _RAW), iter(names)

    def respelt(found: re.Match[str]) -> str:
        if found["name"] is None:
            return found[0]
        keyword = found[0].removesuffix(found["name"])
        return keyword + found["name"].replace(found["name"].strip(), next(new), 1)

    return _STATEMENT.sub(respelt, text).encode(errors=_RAW)


def _joints(text: str) -> list[Joint]:
    joints: list[Joint] = []
    inside: list[int] = []
    columns, opened = 0, True
    for number, found in enumerate(_STATEMENT.finditer(text)):
        limits.RECORDS.check(number)
        if opened and (found["name"] is not None or found["end"]):
            name = None if found["end"] else joint_name(found["name"].strip().encode(errors=_RAW))
            joints.append(Joint(name, inside[-1] if inside else -1))
            limits.NODES.check(len(joints))
            opened = False
        elif found[0] == "{" and not opened:
            inside.append(len(joints) - 1)
            limits.NODE_DEPTH.check(len(inside))
            opened = True
        elif found[0] == "}" and inside and opened:
            inside.pop()
        elif found["offset"] and inside and opened:
            joints[inside[-1]].offset = tuple(map(float, found["offset"].replace(",", ".").split()))
        elif found["count"] and inside and not joints[inside[-1]].channels:
            names = found["channels"].lower().split()
            if not len(set(names) & _CHANNELS) == len(names) == int(found["count"]):
                raise _unexpected(found)
            joints[inside[-1]].channels = {name: columns + i for i, name in enumerate(names)}
            columns += len(names)
        elif joints:
            raise _unexpected(found)
    if inside or not opened or not joints:
        raise damaged("its hierarchy is not complete")
    require_finite("an OFFSET", np.array([joint.offset for joint in joints]))
    return joints


def _unexpected(found: re.Match[str]) -> AnimationError:
    line = found.string.count("\n", 0, found.start()) + 1
    return damaged(f"line {line} has {found[0][:60]!r}, which makes no sense there")


def _table(text: bytes, frames: int, width: int, nodes: int) -> Floats:
    text = text.replace(b"\r", b"\n").replace(b",", b".").rstrip(b" \t\n\0\x1a")
    if len(text) < 2 * (frames - 1) * width or (frames and not text):
        raise cut_off()
    if not text:
        return np.zeros((0, width))
    most = min(limits.FRAMES.most, limits.NODE_FRAMES.most // nodes) + 1
    lines = [
        line for line, _ in zip(filter(bytes.strip, io.BytesIO(text)), range(most), strict=False)
    ]
    limits.FRAMES.check(len(lines))
    limits.NODE_FRAMES.check(len(lines) * nodes)
    if len(lines) < frames - 1:  # exporters are often out by one, either way
        raise cut_off()
    if frames and len(lines) == frames + 1:
        lines.pop()
    try:
        if max(map(len, lines)) > 400 * width + 4000:
            raise ValueError
        table = np.loadtxt(lines, ndmin=2, comments=None, encoding="latin-1").reshape(
            len(lines), width
        )
    except ValueError as error:
        if len(lines[-1].split(None, width)) < width == len(lines[0].split(None, width)):
            raise cut_off() from error
        raise damaged(f"a frame is not a line of {width} numbers, one for each channel") from error
    require_finite("a frame", table)
    return table


def _fps(frame_time: str) -> float:
    """The usual rate that rounds or truncates to the written frame time, if there is one."""
    written_s = float(frame_time.replace(",", "."))
    if not 1 / FASTEST_BAKED_FPS <= written_s <= 60:
        raise damaged(f"its Frame Time is {frame_time[:20]} seconds")
    decimals = len(f"{written_s:.9f}".rstrip("0").partition(".")[2])
    slack_s = max(10.0 ** -max(decimals, 3), 2e-5 * written_s)
    whole = [fps for fps in USUAL_FPS if fps % 1 == 0 and fps <= 120]  # 0.004 is 250, not 240
    nearest = min(whole, key=lambda fps: abs(1 / fps - written_s))
    rates = (nearest, *(fps for fps in USUAL_FPS if fps % 1), max(round(1 / written_s), 1))
    return float(next((fps for fps in rates if abs(1 / fps - written_s) < slack_s), 1 / written_s))
