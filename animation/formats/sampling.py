"""Choosing a frame rate for keyed curves, and sampling them into a Clip."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from feintlab.animation import quaternion
from feintlab.animation.arrays import Floats, Ints, dot, length
from feintlab.animation.clip import Clip
from feintlab.animation.formats import limits
from feintlab.animation.kernels import checked_kernel
from feintlab.animation.pose import Pose

# In order of preference, for keys that fit several.
USUAL_FPS = (30, 24, 25, 60, 50, 48, 100, 120, 90, 30000 / 1001, 24000 / 1001, 60000 / 1001, 240)
SLOWEST_BAKED_FPS = 14.9
FASTEST_BAKED_FPS = 1001
FASTEST_REFINED_FPS = 120
KEY_SLACK_S = 6e-4  # some exporters round key times to milliseconds
CURVE_ERROR = 0.002  # radians, or a share of the longest bone
_BETWEEN_FRAMES = 0.4  # not halfway, where an ease in and out crosses the straight line
_FRAMES_TRIED = 6
_NODE_FRAMES_AT_ONCE = 400_000
_SAMPLES_PER_CALL = 1000  # what it costs to sample a curve at all


@dataclass(frozen=True, eq=False)
class KeyedTake:
    """A file's curves. `poses_at` gives a run of poses for times on the file's own clock."""

    name: str
    key_times_s: Sequence[Floats]  # of each curve, in order
    poses_at: Callable[[Floats], Pose]
    linear: bool = False  # whether it moves between keys just as a Clip does between frames
    samples_per_frame: float = 0  # of curves that are sampled one by one

    @cached_property
    def start_s(self) -> float:
        return float(min(times[0] for times in self.key_times_s))

    @cached_property
    def keys_s(self) -> Floats:
        """Every key time, from 0."""
        return np.unique(np.concatenate(self.key_times_s)) - self.start_s

    @cached_property
    def baked_fps(self) -> float | None:
        """The rate of the densest curve, if that has a key on every frame."""
        times = max(self.key_times_s, key=len)
        steps, span_s = len(times) - 1, float(times[-1] - times[0])
        if span_s <= 0 or not SLOWEST_BAKED_FPS <= steps / span_s <= FASTEST_BAKED_FPS:
            return None
        exact = steps / span_s
        usual = min(USUAL_FPS, key=lambda fps: abs(fps - exact))
        for fps in (round(usual), usual, round(exact), exact):
            even = np.abs(times - times[0] - np.arange(steps + 1) / fps).max() < KEY_SLACK_S
            if even and self.fits(fps):
                return float(fps)
        return None

    def fits(self, fps: float) -> bool:
        frames = self.keys_s * fps
        return bool(np.abs(frames - np.round(frames)).max() < KEY_SLACK_S * fps)

    def frames(self, fps: float) -> int:
        count = max(np.ceil((self.keys_s[-1] - KEY_SLACK_S) * fps), 0) + 1
        limits.FRAMES.check(count)
        return int(count)


def sampled(
    takes: Sequence[KeyedTake], rest: Pose, budget: limits.Budget, declared_fps: float | None = None
) -> list[Clip]:
    """Baked takes keep their rate. Others get one that has every key on a frame, if any does,
    doubled until straight lines between frames follow the curves."""
    limits.CLIPS.check(len(takes))
    baked = Counter(take.baked_fps for take in takes if take.baked_fps)
    likely = [fps for fps, _ in baked.most_common(3)] + ([declared_fps] if declared_fps else [])
    rates = [
        take.baked_fps or next((fps for fps in (*likely, *USUAL_FPS) if take.fits(fps)), 30)
        for take in takes
    ]
    for take, fps in zip(takes, rates, strict=True):
        budget.spend(limits.NODE_FRAMES, take.frames(fps) * len(rest))
        _spend_samples(take, take.frames(fps), rest, budget)
    return [_refined(take, fps, rest, budget) for take, fps in zip(takes, rates, strict=True)]


def segments(keys_s: Floats, times_s: Floats) -> tuple[Ints, Ints, Floats]:
    """The keys before and after each time, and the share of the way between them."""
    bounds = np.array([[0, len(keys_s)]])
    (before,), (share,) = segments_of_each(np.array(keys_s, float), bounds, times_s)
    return before, np.minimum(before + 1, len(keys_s) - 1), share


def segments_of_each(keys_s: Floats, bounds: Ints, times_s: Floats) -> tuple[Ints, Floats]:
    """(curves, times): the key before, and the share of the way on to the next.

    `bounds` has where each curve's keys start and stop in `keys_s`.
    """
    before = np.empty((len(bounds), len(times_s)), np.int64)
    share = np.empty((len(bounds), len(times_s)))
    _find_segments(keys_s, bounds, times_s, before, share)
    return before, share


@checked_kernel
def _find_segments(
    keys_s: Floats, bounds: Ints, times_s: Floats, before: Ints, share: Floats
) -> None:
    for curve in range(len(bounds)):
        own = keys_s[bounds[curve, 0] : bounds[curve, 1]]
        for n, time_s in enumerate(times_s):
            rounding_s, key, past = 1e-6 + 2e-7 * abs(time_s), 0, len(own)
            while past - key > 1:
                middle = (key + past) // 2
                key, past = (middle, past) if own[middle] <= time_s + rounding_s else (key, middle)
            passed_s, is_last = time_s - own[key], past == len(own)
            is_on_key = is_last or passed_s <= rounding_s
            before[curve, n] = key
            share[curve, n] = 0 if is_on_key else passed_s / (own[past] - own[key])


def _refined(take: KeyedTake, fps: float, rest: Pose, budget: limits.Budget) -> Clip:
    if take.baked_fps or take.frames(fps) == 1 or (take.linear and take.fits(fps)):
        return _at_rate(take, fps, rest)
    while fps * 2 <= FASTEST_REFINED_FPS:
        if _may_follow(take, fps) and _follows(clip := _at_rate(take, fps, rest), take, rest):
            return clip
        spent, fps = take.frames(fps), fps * 2
        budget.spend(limits.NODE_FRAMES, (take.frames(fps) - spent) * len(rest))
        _spend_samples(take, take.frames(fps), rest, budget)
    return _at_rate(take, fps, rest)


def _spend_samples(take: KeyedTake, frames: int, rest: Pose, budget: limits.Budget) -> None:
    calls = len(_batches(frames, len(rest)))
    budget.spend(
        limits.CURVE_SAMPLES, take.samples_per_frame * (frames + _SAMPLES_PER_CALL * calls)
    )


def _at_rate(take: KeyedTake, fps: float, rest: Pose) -> Clip:
    times_s: Floats = np.arange(take.frames(fps)) / fps
    if take.baked_fps and len(take.keys_s) == len(times_s):
        times_s = take.keys_s
    poses = rest.repeated(len(times_s))
    for part in _batches(len(times_s), len(rest)):
        found = take.poses_at(take.start_s + times_s[part])
        poses.translation[part], poses.scale[part] = found.translation, found.scale
        poses.rotation[part] = found.rotation
    poses.rotation[:] = quaternion.continuous(poses.rotation)
    return Clip(take.name, float(fps), poses)


def _may_follow(take: KeyedTake, fps: float) -> bool:
    """Most rates that are too slow show it in the turns of a few frames, at far less cost."""
    steps = take.frames(fps) - 1
    frames = np.arange(steps // (2 * _FRAMES_TRIED), steps, -(-steps // _FRAMES_TRIED))
    times_s = (frames + np.array([[0], [1], [_BETWEEN_FRAMES]])).ravel() / fps
    before, after, true = np.split(take.poses_at(take.start_s + times_s).rotation, 3)
    return _turn_alike(quaternion.slerp(before, after, _BETWEEN_FRAMES), true)


def _turn_alike(ours: Floats, true: Floats) -> bool:
    return not np.abs(dot(ours, true)).min() < np.cos(CURVE_ERROR / 2)


def _follows(clip: Clip, take: KeyedTake, rest: Pose) -> bool:
    between_s = (np.arange(len(clip) - 1) + _BETWEEN_FRAMES) / clip.fps
    times_s = np.concatenate([between_s, take.keys_s[:: 1 + len(take.keys_s) // (2 * len(clip))]])
    size = length(rest.translation).max() or np.abs(clip.poses.translation).max()
    for part in _batches(len(times_s), len(rest)):
        ours, true = clip.at(times_s[part]), take.poses_at(take.start_s + times_s[part])
        if (
            not _turn_alike(ours.rotation, true.rotation)
            or length(ours.translation - true.translation).max() > CURVE_ERROR * size
            or np.abs(ours.scale - true.scale).max() > CURVE_ERROR * np.abs(true.scale).max()
        ):
            return False
    return True


def _batches(frames: int, nodes: int) -> list[slice]:
    step = max(_NODE_FRAMES_AT_ONCE // nodes, 1)
    return [slice(first, first + step) for first in range(0, frames, step)]
