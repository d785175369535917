"""Clips made ready for the ring: facing +Z, in place, with their travel kept as root motion."""

from dataclasses import dataclass, replace

import numpy as np

from feintlab.animation import quaternion
from feintlab.animation.arrays import Floats, length, smoothstep
from feintlab.animation.body import AHEAD, FLAT, UP
from feintlab.animation.clip import Clip
from feintlab.animation.kinematics import moved, parent_matrices, world_matrices
from feintlab.animation.motion.feet import with_ankles_at, with_hips_shifted
from feintlab.animation.pose import Pose, at_frames, concatenate, from_matrices, mix
from feintlab.animation.weapons.second_hand import second_hand
from feintlab.animation.weapons.swerve import cleared
from feintlab.viewer.performer import StrikeClip
from feintlab.viewer.staging.anatomy.rig import MeasuredRig
from feintlab.viewer.staging.curves import envelope, window
from feintlab.viewer.staging.ring import placement, turn, yaw_of

_LONGEST_TRAVEL_M = 0.4
_OFF_LINE_M = 0.15
_MOST_TURN_RAD = 0.8
_REBOUND_S, _REBOUNDING_S = 0.09, 0.22  # how much of the swing is undone, and in how long
_PARTING_S = 0.07
_RISE_FPS = 30


@dataclass(frozen=True, eq=False)
class RingTake:
    """The hips stay above the origin. `root_motion` is where they went, (frames, 3)."""

    clip: Clip
    root_motion: Floats


def standing_take(rig: MeasuredRig, clip: Clip) -> RingTake:
    """The opponent is taken to be where the head looks at the start."""
    take = _in_place(rig, clip, float(_gaze_rad(rig, clip.poses[:1])))
    return _shortened(rig, take, _travel_kept(take))


def strike_take(
    rig: MeasuredRig, strike: StrikeClip, attack: StrikeClip, reveal_s: float
) -> RingTake:
    """An attack, or a feint of `attack`, which is treated alike until `reveal_s`.

    A lunge is shortened, and a blow that would arrive well to one side turns the body into line.
    """
    contact_s = attack.contact_s or 0.0
    plain = _in_place(rig, attack.clip, attack.heading_rad)
    tip = rig.limb(attack.limb).centre.at(rig.matrices(plain.clip.at(contact_s)))[0]
    in_line = np.array([np.clip(tip[0], -_OFF_LINE_M, _OFF_LINE_M), 0, length(tip * FLAT)])
    turn_rad = np.clip(yaw_of(tip) - yaw_of(in_line), -_MOST_TURN_RAD, _MOST_TURN_RAD)
    times_s = np.arange(len(strike.clip)) / strike.clip.fps
    turned = window(times_s, 0, 0.9 * contact_s, reveal_s, strike.clip.duration_s)
    take = _in_place(rig, strike.clip, strike.heading_rad + turn_rad * turned)
    return _shortened(rig, take, _travel_kept(plain))


def cleared_take(rig: MeasuredRig, take: RingTake) -> RingTake:
    """A clip that was made for another weapon, or for none, may put this one through its owner."""
    if not rig.body.weapons:
        return take
    poses = cleared(rig.body, rig.bulk, take.clip.poses, take.clip.fps)
    return replace(take, clip=replace(take.clip, poses=poses))


def disguised_take(feint: RingTake, attack: RingTake, reveal_s: float) -> RingTake:
    """The feint with its attack's way round the body, so that the weapon gives nothing away."""
    times_s = np.arange(len(feint.clip)) / feint.clip.fps
    own = smoothstep((times_s - reveal_s) / _PARTING_S + 1)
    poses = mix(attack.clip.at(times_s), feint.clip.poses, own)
    return replace(feint, clip=replace(feint.clip, poses=poses))


def rebounding_take(rig: MeasuredRig, take: RingTake, contact_s: float) -> RingTake:
    """An attack that is stopped dead: it springs back the way that it came, and then goes home."""
    clip = take.clip
    times_s = np.arange(len(clip)) / clip.fps
    after_s = np.maximum(times_s - contact_s, 0)
    undone = 1 - (1 - np.minimum(after_s / _REBOUNDING_S, 1)) ** 2
    sprung = clip.at(np.minimum(times_s, contact_s) - _REBOUND_S * undone)
    home = smoothstep((after_s / max(after_s[-1], 1e-9) - 0.15) / 0.7)
    poses = mix(sprung, clip.poses[-1].repeated(len(clip)), home)
    if hand := second_hand(rig.body, sprung):
        holds = hand.holds(sprung)
        holds += home[:, None] * (hand.holds(clip.poses[-1]) - holds)
        poses = hand.put(poses, holds, hand.turns(poses))
    contact = round(contact_s * clip.fps)
    travel = take.root_motion[np.minimum(np.arange(len(clip)), contact)]
    travel = travel + home[:, None] * (take.root_motion[-1] - travel)
    return RingTake(replace(clip, poses=poses), travel)


def idle_take(rig: MeasuredRig, clip: Clip) -> RingTake:
    """A loop that ends exactly where it starts."""
    take = cleared_take(rig, _in_place(rig, clip, float(_gaze_rad(rig, clip.poses))))
    poses, travel = take.clip.poses, take.root_motion
    share = np.linspace(0, 1, len(poses))[:, None, None]
    seam = quaternion.multiply(poses.rotation[0], quaternion.inverse(poses.rotation[-1]))
    mend = quaternion.from_rotation_vector(quaternion.to_rotation_vector(seam) * share)
    closed = Pose(
        poses.translation + share * (poses.translation[0] - poses.translation[-1]),
        quaternion.multiply(mend, poses.rotation),
        poses.scale,
    )
    return RingTake(replace(take.clip, poses=closed), travel - share[:, 0] * travel[-1])


def falling_take(rig: MeasuredRig, clip: Clip) -> RingTake:
    return _above_canvas(rig, _in_place(rig, clip, float(_gaze_rad(rig, clip.poses[:1]))))


def rising_take(rig: MeasuredRig, clip: Clip, lying: Pose) -> RingTake:
    """A get-up that starts along the fallen body and turns to end facing the opponent."""
    start = _lie_rad(rig, clip.poses[0]) - _lie_rad(rig, lying)
    swing = (_gaze_rad(rig, clip.poses[-1:]) - start + np.pi) % (2 * np.pi) - np.pi
    headings = start + swing * smoothstep(np.linspace(-0.6, 1.2, len(clip)))
    return _above_canvas(rig, _in_place(rig, clip, headings))


def improvised_rise(rig: MeasuredRig, lying: Pose, guard: Pose) -> RingTake:
    """For a fighter with no get-up: sit up into a crouch over the feet, then stand."""
    body, hips = rig.body, rig.body.roles["hips"]
    at = body.stage_positions(guard)
    ankles = at[body.ankles]
    bow = np.eye(4)
    bow[:3, :3] = quaternion.to_matrix(quaternion.from_rotation_vector(np.array([0.7, 0, 0])))
    bow[:3, 3] = 0.45 * at[hips] - bow[:3, :3] @ at[hips]
    bowed = moved(body.skeleton, guard, hips, np.linalg.inv(body.to_stage) @ bow @ body.to_stage)
    crouch = with_ankles_at(body, bowed, ankles + 0.1 * AHEAD)

    progress = np.linspace(0, 2, round(1.2 * _RISE_FPS))
    keys = concatenate([pose[None] for pose in (lying, crouch, guard)])
    poses = at_frames(keys, smoothstep(progress / 1.1) + smoothstep(progress - 1))
    feet = rig.balls.at(rig.matrices(poses)).mean(axis=1) * FLAT
    return _above_canvas(rig, RingTake(Clip("rise", _RISE_FPS, poses), 0.6 * (feet[0] - feet)))


def _gaze_rad(rig: MeasuredRig, poses: Pose) -> Floats:
    """The way that the head faces, on average over a run."""
    head = rig.body.roles["head"]
    turned = rig.matrices(poses)[:, head, :3, :3] @ np.linalg.inv(rig.rest[head, :3, :3])
    return yaw_of((turned @ AHEAD).mean(axis=0))


def _lie_rad(rig: MeasuredRig, pose: Pose) -> Floats:
    at = rig.body.stage_positions(pose)
    return yaw_of(at[rig.body.roles["head"]] - at[rig.body.roles["hips"]])


def _in_place(rig: MeasuredRig, clip: Clip, heading_rad: Floats | float) -> RingTake:
    """Motion above the hips is folded into them, so that any two takes blend there alone."""
    skeleton, hips = rig.body.skeleton, rig.body.roles["hips"]
    stage = rig.matrices(clip.poses)[:, hips]
    path = stage[:, :3, 3] * FLAT
    stage[:, :3, 3] -= path
    rest = world_matrices(skeleton, skeleton.rest)
    space = rig.body.to_stage @ parent_matrices(skeleton, rest, hips)
    local = from_matrices(np.linalg.inv(space) @ placement(0 * path, -heading_rad) @ stage)

    poses, above = clip.poses.copy(), skeleton.lineage(hips)[:-1]
    for channel in ("translation", "rotation", "scale"):
        getattr(poses, channel)[:, above] = getattr(skeleton.rest, channel)[above]
        getattr(poses, channel)[:, hips] = getattr(local, channel)
    steps = quaternion.rotate(turn(-heading_rad), np.diff(path, axis=0, prepend=path[:1]))
    return RingTake(replace(clip, poses=poses), steps.cumsum(axis=0))


def _travel_kept(take: RingTake) -> float:
    return _LONGEST_TRAVEL_M / max(float(length(take.root_motion).max()), _LONGEST_TRAVEL_M)


def _shortened(rig: MeasuredRig, take: RingTake, kept: float) -> RingTake:
    """Hips and standing feet travel less by one factor, so that planted feet stay planted."""
    if kept == 1:
        return take
    ankles = rig.body.stage_positions(take.clip.poses)[:, rig.body.ankles]
    standing = 1 - smoothstep((ankles[..., 1:2] - ankles[0, :, 1:2] - 0.1) / 0.25)
    ankles = ankles - (1 - kept) * standing * (ankles - ankles[0]) * FLAT
    poses = with_ankles_at(rig.body, take.clip.poses, ankles)
    return RingTake(replace(take.clip, poses=poses), kept * take.root_motion)


def _above_canvas(rig: MeasuredRig, take: RingTake) -> RingTake:
    """A fall made for a slimmer body would sink this one."""
    trunk = rig.surface.patch("torso", "head")[::8]
    sunk_m = np.maximum(-trunk.at(rig.matrices(take.clip.poses))[..., 1].min(axis=1), 0)
    poses = with_hips_shifted(rig.body, take.clip.poses, envelope(sunk_m, 3)[:, None] * UP)
    return replace(take, clip=replace(take.clip, poses=poses))
