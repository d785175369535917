"""The boxer's clips, as an armed fighter who has to borrow them plays them."""

from dataclasses import replace

import numpy as np

from feintlab.animation import quaternion
from feintlab.animation.arrays import Floats, dot, length, unit
from feintlab.animation.body import UP, Body
from feintlab.animation.clip import Clip
from feintlab.animation.kinematics import transform_points, turned, world_matrices, world_rotations
from feintlab.animation.limb import HANDS, Limb
from feintlab.animation.motion.feet import with_ankles_at
from feintlab.animation.motion.ik import reach
from feintlab.animation.pose import Pose, mix
from feintlab.animation.props import Prop
from feintlab.animation.weapons.second_hand import second_hand
from feintlab.feint.strikes.track import Track

_FLOORED = ("knockdown", "knockout", "get_up")
# From the shoulder, in lengths of the arm: towards the other shoulder, up and ahead.
_WRISTS = {"block_high": (0.1, 0.12, 0.72), "block_low": (0.25, -0.52, 0.62)}
_SHIELD_WRISTS = {"block_high": (0.45, 0.1, 0.52), "block_low": (0.45, -0.45, 0.45)}
_MOST_ROLL_RAD = 1.0
_BLADES = {"block_high": (0.8, 0.5, 0.35), "block_low": (0.4, 0.8, 0.45)}


def from_own_guard(body: Body, clip: Clip, purpose: str | None, guard: Pose) -> Clip:
    """The clip's movement away from its first pose, made from `guard`, whose arms are kept.

    A block raises the shield, or else the blade. A fall or a rise changes only its arms.
    """
    arms = [node for hand in HANDS for node in body.skeleton.subtree(_top_of_arm(body, hand))]
    poses = clip.poses.copy() if purpose in _FLOORED else _added(body, clip.poses, guard)
    poses.rotation[:, arms], poses.translation[:, arms] = (
        guard.rotation[arms],
        guard.translation[arms],
    )
    style = "block_high" if purpose == "parry" else purpose
    if style in _WRISTS:
        wrists = body.stage_positions(clip.poses)[:, [body.node(hand) for hand in HANDS]]
        gone = length(wrists - wrists[0]).sum(axis=1)
        ahead = Track(body, replace(clip, poses=guard.repeated(2))).facing[0]
        raised = mix(poses, _parrying(body, poses, style, ahead), gone / max(gone.max(), 1e-9))
        hand = second_hand(body, guard[None])
        poses = hand.kept(poses, raised, np.ones(len(poses))) if hand else raised
    return replace(clip, poses=poses)


def _top_of_arm(body: Body, hand: Limb) -> int:
    return body.roles.get(f"{hand.side}_clavicle", body.chain(hand)[0])


def _added(body: Body, run: Pose, guard: Pose) -> Pose:
    """The trunk turns in the world as it does in the run, and the feet go as far."""
    skeleton, hips = body.skeleton, body.roles["hips"]
    trunk = skeleton.lineage(body.roles["head"])
    theirs, own = world_rotations(skeleton, run), world_rotations(skeleton, guard)
    away = quaternion.multiply(theirs, quaternion.inverse(theirs[0]))
    poses = guard.repeated(len(run))
    for node in trunk:
        now = world_rotations(skeleton, poses)
        wanted = quaternion.multiply(away[:, node], own[node])
        poses = turned(
            poses, now, {node: quaternion.multiply(wanted, quaternion.inverse(now[:, node]))}
        )
    poses.translation[:, hips] += run.translation[:, hips] - run.translation[0, hips]
    ankles = body.stage_positions(run)[:, body.ankles]
    return with_ankles_at(
        body, poses, body.stage_positions(guard)[body.ankles] + ankles - ankles[0]
    )


def _parrying(body: Body, poses: Pose, style: str, ahead: Floats) -> Pose:
    prop = min(body.props, key=lambda held: (held.kind != "shield", held.hand.side != "right"))
    inwards = np.cross(UP, ahead) * (1 if prop.hand.side == "right" else -1)
    axes, chain = np.array([inwards, UP, ahead]), body.chain(prop.hand)
    arm = body.stage_positions(poses)[:, list(chain)]
    span = length(np.diff(arm, axis=1)).sum(axis=1, keepdims=True)
    place = (_SHIELD_WRISTS if prop.kind == "shield" else _WRISTS)[style] @ axes
    to_file = np.linalg.inv(body.to_stage)
    poses = reach(body.skeleton, poses, chain, transform_points(to_file, arm[:, 0] + span * place))
    if prop.node not in body.skeleton.subtree(chain[2]):
        return _forearm_across(body, poses, prop, ahead)
    world = world_matrices(body.skeleton, poses)
    pointing = prop.at(world, prop.tip) - prop.at(world, prop.grip)
    wanted = to_file[:3, :3] @ (ahead if prop.kind == "shield" else _BLADES[style] @ axes)
    turn = quaternion.between(pointing, np.broadcast_to(unit(wanted), pointing.shape))
    return turned(poses, world_rotations(body.skeleton, poses), {chain[2]: turn})


def _forearm_across(body: Body, poses: Pose, shield: Prop, ahead: Floats) -> Pose:
    """A shield on the forearm faces ahead as the elbow swings out and the forearm rolls."""
    skeleton, (shoulder, elbow, wrist) = body.skeleton, body.chain(shield.hand)
    wanted = np.linalg.inv(body.to_stage)[:3, :3] @ ahead
    for joint in (shoulder, elbow):
        world = world_matrices(skeleton, poses)
        axis = unit(world[:, wrist, :3, 3] - world[:, joint, :3, 3])
        facing = shield.at(world, shield.tip) - shield.at(world, shield.grip)
        now, goal = (np.cross(axis, way) for way in (facing, wanted))
        roll_rad = np.arctan2(dot(np.cross(now, goal), axis), dot(now, goal))
        roll_rad = np.clip(roll_rad, -_MOST_ROLL_RAD, _MOST_ROLL_RAD)
        turn = quaternion.from_rotation_vector(roll_rad[:, None] * axis)
        poses = turned(poses, world_rotations(skeleton, poses), {joint: turn})
    return poses
