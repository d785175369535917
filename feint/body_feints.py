"""Feints of the body alone: a shoulder, the head, a change of level, a step.

Each goes sharply from the guard to one telling pose of a move, and recovers. The arms stay in the
guard. A step is the only one in which a foot leaves its place, and it comes back.
"""

from dataclasses import dataclass, replace
from typing import Literal, get_args

import numpy as np

from feintlab.animation import quaternion
from feintlab.animation.arrays import Floats, length
from feintlab.animation.body import FLAT, UP, Body
from feintlab.animation.clip import Clip
from feintlab.animation.kinematics import turned, world_rotations
from feintlab.animation.limb import FEET, Limb
from feintlab.animation.motion.feet import drop_to_reach, with_ankles_at, with_hips_shifted
from feintlab.animation.motion.followers import Followers
from feintlab.animation.pose import Pose, concatenate, mix
from feintlab.feint.cuts import bearing
from feintlab.feint.cuts.measures import Measures, measure, peak_accelerations, positions, yardstick
from feintlab.feint.layers import difference_on
from feintlab.feint.recovery.footwork import Gait
from feintlab.feint.recovery.guard import is_at_rest, own_guard
from feintlab.feint.recovery.way_home import Outing, ReturnTimes
from feintlab.feint.strikes.attack import AttackClip, Strike
from feintlab.feint.strikes.kinds import peak_frame, stirring_frame
from feintlab.feint.strikes.track import Track

BodyKind = Literal["shoulder", "head", "level", "step"]
BODY_KINDS: tuple[BodyKind, ...] = get_args(BodyKind)
KIND_OF_PURPOSE: dict[str | None, BodyKind] = {
    "slip": "head",
    "duck": "level",
    "step_in": "step",
    "step_back": "step",
    "side_step": "step",
}

# The least movement that an opponent can read, and enough to sell it, in heights.
_READS = {"shoulder": 0.04, "head": 0.04, "level": 0.04, "step": 0.05}
_ENOUGH = {"shoulder": 0.08, "head": 0.08, "level": 0.09, "step": 0.11}
_SWAY = 0.05  # the furthest that the hips go over planted feet
_OUT_S, _BACK_S = 0.15, 0.22
_PUSH = 18.0  # heights a second squared, at the hips
# A feint is sharper than the duck that it comes from, so any joint may accelerate this hard.
_SHARP = 22.0
_SLOWINGS = (1.0, 1.15, 1.35, 1.6, 2.0)


@dataclass(frozen=True, eq=False)
class BodyFeint:
    """The body reverses at the frame `turn`. `measures.travel` is that of the part that feints."""

    kind: BodyKind
    clip: Clip
    turn: int
    measures: Measures


def as_attack(body: Body, clip: Clip) -> Strike:
    """The stages of a duck, a slip or a step, as those of a strike with the head."""
    track = Track(body, clip)
    start = min(stirring_frame(track), len(clip) - 3)
    peak = int(np.clip(peak_frame(track), start + 2, len(clip) - 1))
    return Strike(Limb.LEFT_HAND, body.roles["head"], start, peak, peak, len(clip) - 1, "head", 0.0)


def is_evasion(attack: AttackClip) -> bool:
    """Whether its stages are from `as_attack`."""
    return attack.strike.node == attack.body.roles["head"]


def body_feint(
    attack: AttackClip, kind: BodyKind, guard: Pose | None = None
) -> BodyFeint | str | None:
    """None if the move has nothing of this kind to show, or the reason if it breaks a limit."""
    body, fps = attack.body, attack.clip.fps
    home = own_guard(attack) if guard is None else guard
    pose = _telling_pose(attack, kind, home)
    if pose is None:
        return None
    usual = np.maximum(yardstick(attack, guard).accelerations, _SHARP / fps**2)
    for slowing in _SLOWINGS:
        out, back = (
            Outing(body, Clip("", fps, start.repeated(2)), end, None, in_place=True)
            .way_home(1)
            .poses(
                ReturnTimes(
                    0.1, 0, 1, seconds * fps * slowing, Gait(slowing, 0.2), _PUSH / slowing**2
                )
            )
            for start, end, seconds in ((home, pose, _OUT_S), (pose, home, _BACK_S))
        )
        poses = concatenate([home[None], out, back])
        at = positions(attack, poses)
        measures = replace(
            measure(attack, at, 0, guard),
            jolt=float((peak_accelerations(at[:, attack.joints]) / usual).max()),
            clearance=None,
            travel=float(_cue(attack, kind, at).max()),
        )
        if measures.travel < 0.9 * _READS[kind]:
            return None
        if not measures.faults():
            return BodyFeint(
                kind, Clip(f"{attack.clip.name}_{kind}", fps, poses), len(out), measures
            )
    return f"{kind} feint: {' and '.join(measures.faults())}"


def _telling_pose(attack: AttackClip, kind: BodyKind, home: Pose) -> Pose | None:
    """The guard, changed as the move has changed by the time that it shows enough of this kind."""
    body, run = attack.body, attack.clip.poses[: attack.strike.contact + 1]
    if not (is_evasion(attack) or is_at_rest(body, run, attack.clip.fps)):
        return None  # A blow from a run, or from another blow, tells nothing about the guard.
    at = positions(attack, run)
    # Once the pelvis has spun away, it is another move.
    across = np.subtract(*(at[:, body.chain(foot)[0]] for foot in FEET)) * FLAT
    spun = across @ across[0] < 0
    at = at[: int(np.append(spun, True).argmax())]
    moved, hips = at - at[0], body.roles["hips"]
    way = moved[:, hips] * FLAT
    sway = way * np.minimum(_SWAY / np.maximum(length(way), 1e-9), 1)[:, None]
    sway += np.minimum(moved[:, hips], 0) * UP * (1 if kind == "level" else 0.3)
    cue = _cue(attack, kind, at if kind == "step" else at + (sway - moved[:, hips])[:, None])
    if cue.max() < _READS[kind]:
        return None
    frame = int((cue >= min(0.98 * cue.max(), _ENOUGH[kind])).argmax())

    stride = np.zeros((2, 3))
    if kind == "step":
        strides = _strides(attack, at)[frame]
        side = int(length(strides).argmax())
        stride[side] = strides[side] * min(_ENOUGH[kind] / cue[frame], 1)
        sway[frame] = 0.6 * stride[side] - 0.035 * UP
    changed = difference_on(home, run[np.array([0, frame])])[1]
    trunk = body.skeleton.lineage(body.roles["head"])
    trunk = trunk[trunk.index(hips) if hips in trunk else 0 :]
    trunk += [node for role, node in body.roles.items() if role.endswith("clavicle")]
    pose = home.copy()
    pose.rotation[trunk] = changed.rotation[trunk]
    return _standing(
        attack, mix(home, pose, 0.5 if kind == "step" else 1), home, sway[frame], stride
    )


def _standing(attack: AttackClip, pose: Pose, home: Pose, sway: Floats, stride: Floats) -> Pose:
    """The pose on the guard's feet. The hips move by `sway` heights, and the feet by `stride`."""
    body = attack.body
    now, then = (world_rotations(body.skeleton, each) for each in (pose, home))
    level = {n: quaternion.multiply(then[n], quaternion.inverse(now[n])) for n in body.ankles}
    pose = with_hips_shifted(body, turned(pose, now, level), sway * attack.height_m)
    ankles = body.stage_positions(home)[body.ankles] + stride * attack.height_m
    pose = with_hips_shifted(body, pose, -1.3 * drop_to_reach(body, pose, ankles) * UP)
    followers = Followers.of(body, attack.clip.poses)
    return followers.attached(with_ankles_at(body, pose, ankles), followers.offsets(home))


def _strides(attack: AttackClip, at: Floats) -> Floats:
    """(frames, 2, 3): each foot's way over the ground. A kick is no stride."""
    kicks = [attack.body.chain(foot) == attack.body.chain(attack.strike.limb) for foot in FEET]
    return bearing.balls(attack.body, at - at[0]) * FLAT * np.logical_not(kicks)[:, None]


def _cue(attack: AttackClip, kind: BodyKind, at: Floats) -> Floats:
    """On each frame, how far the part that feints has gone."""
    body, moved, heading = attack.body, at - at[0], attack.strike.heading_rad
    head = moved[:, body.roles["head"]]
    if kind == "step":
        return length(_strides(attack, at)).max(axis=1)
    if kind == "level":  # It comes from the knees, and not only from a bow.
        return np.minimum(-head[:, 1], -2 * moved[:, body.roles["hips"], 1])
    if kind == "head" and is_evasion(attack):  # A slip may go any way.
        return length(head)
    if kind == "head":
        return np.abs(head @ [np.cos(heading), 0, -np.sin(heading)])
    shoulder = moved[:, body.roles[f"{attack.strike.limb.side}_upper_arm"]]
    return (shoulder - body.midway(moved, "upper_arm") / 2) @ [np.sin(heading), 0, np.cos(heading)]
