"""Every role of a Body, from the five extremities that names, shape or the user give."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from feintlab.animation import quaternion
from feintlab.animation.arrays import Flags, Floats, dot, length, unit
from feintlab.animation.body import OPTIONAL_ROLES, REQUIRED_ROLES, Body
from feintlab.animation.character import Character
from feintlab.animation.errors import AnimationError
from feintlab.animation.humanoid.loose_feet import with_feet_rehung
from feintlab.animation.humanoid.names import is_helper, named_extremities, part_of, side_and_stem
from feintlab.animation.humanoid.shape import STILL_RAD, limb_along, shaped_extremities
from feintlab.animation.humanoid.stage import UPRIGHT_COSINE, stage_transform
from feintlab.animation.kinematics import (
    local_rotations,
    world_matrices,
    world_positions,
    world_rotations,
)
from feintlab.animation.limb import ARM, EXTREMITIES, LEG, SIDES, Limb
from feintlab.animation.pose import Pose, concatenate, from_matrices
from feintlab.animation.skeleton import Skeleton

_LIMB_ROLES = tuple(limb.value for limb in EXTREMITIES)
_EXTREMITIES = (*_LIMB_ROLES, "head")
_SAMPLED_POSES = 240
_LEAST_LEG = 0.2  # of the skeleton's size; shorter ones may be fingers that were taken for legs
_THIGH_TO_SHIN, _HIP_OFFSET = 0.8, 0.1  # the least of each; the second is a share of the thigh
_FORELEG = 0.7  # share of the legs' length that arms must reach, the same way, to be stood on


class NotHumanoidError(AnimationError):
    """The skeleton has no two arms, two legs and a head on an upright trunk."""


def find_body(character: Character, overrides: Mapping[str, str] | None = None) -> Body:
    """Names are tried first, then the skeleton's shape. `overrides` maps roles to joint names."""
    skeleton = character.skeleton
    if not skeleton.is_joint.any():
        raise NotHumanoidError("not a humanoid: it has no skeleton")
    given = _resolve(skeleton, overrides or {})
    poses = _sample_poses(character)
    samples = world_positions(skeleton, poses)
    moves = 2 * np.arccos(np.abs(dot(poses.rotation[1:], poses.rotation[-1])).min(0, initial=1))
    bones = replace(skeleton, is_joint=skeleton.is_joint | _unweighted_joints(character, moves))
    roles = _roles(bones, samples, moves, given)
    leg = _standing_leg(roles, samples)
    if leg < _LEAST_LEG * np.ptp(samples[0, bones.is_joint], axis=0).max():
        other = _roles_with_loose_feet(bones, samples, moves, given)
        roles = other if _standing_leg(other, samples) > 2 * leg else roles
    if not roles:
        raise NotHumanoidError(
            "not a humanoid: no two arms, two legs and head "
            f"among its {skeleton.is_joint.sum()} joint(s)"
        )
    if not _is_upright(roles, samples):
        raise NotHumanoidError("not a humanoid: it stands on four legs")
    if _is_reflected(skeleton, roles, samples[0]):
        raise NotHumanoidError(
            "a negative scale mirrors its skeleton; apply the scale, and export it again"
        )
    if not skeleton.is_joint[[roles[role] for role in _EXTREMITIES]].all():
        skeleton = bones
    return Body(skeleton, roles, stage_transform(character, roles, poses), _bind_pose(character))


def _roles(
    skeleton: Skeleton, samples: Floats, moves: Floats, given: dict[str, int]
) -> dict[str, int]:
    attempts = _extremities(skeleton, samples, moves)
    return next(filter(None, (_complete(skeleton, samples, own | given) for own in attempts)), {})


def _roles_with_loose_feet(
    skeleton: Skeleton, samples: Floats, moves: Floats, given: dict[str, int]
) -> dict[str, int]:
    if not (rehung := with_feet_rehung(skeleton, samples)):
        return {}
    whole, order = rehung
    place = np.argsort(order)
    given = {role: int(place[node]) for role, node in given.items()}
    roles = _roles(whole, samples[:, order], moves[order], given)
    return {role: int(order[node]) for role, node in roles.items()}


def _standing_leg(roles: dict[str, int], samples: Floats) -> float:
    """The length of a leg, or 0 if there is no upright body."""
    if not (roles and _is_upright(roles, samples)):
        return 0.0
    joints = [roles[f"left_{part}"] for part in LEG]
    return float(length(np.diff(samples[0, joints], axis=0)).sum())


def _unweighted_joints(character: Character, moves: Floats) -> Flags:
    """Nodes that no skin lists, but that hang from a joint and are named or move like one."""
    skeleton = character.skeleton
    holders = {int(mesh.bones[0]) for mesh in character.meshes if not mesh.skinned}
    in_rig, found = skeleton.is_joint.copy(), np.zeros(len(skeleton), bool)
    for node, parent in enumerate(skeleton.parents):
        if parent >= 0 and in_rig[parent] and not in_rig[node]:
            in_rig[node] = True
            # A rigid hand or head is a mesh on its own joint; a prop is a mesh with another name.
            moving = moves[node] > STILL_RAD and node not in holders
            found[node] = moving or part_of(skeleton.names[node]) is not None
    return found


def _extremities(skeleton: Skeleton, samples: Floats, moves: Floats) -> Iterator[dict[str, int]]:
    """Guesses, the best first. Of several characters in one file, the one that moves most leads."""
    joints = np.flatnonzero(skeleton.is_joint).tolist()
    characters: dict[int, list[int]] = {}
    for node in joints:
        top = next(above for above in skeleton.lineage(node) if skeleton.is_joint[above])
        characters.setdefault(top, []).append(node)
    by_movement = sorted(characters.values(), key=lambda own: -moves[own].sum().round(2))
    each = (named_extremities(skeleton, own) for own in by_movement)
    if len(whole := [found for found in each if len(found) == len(_EXTREMITIES)]) > 1:
        yield from whole
    yield (named := named_extremities(skeleton, joints))
    shaped = shaped_extremities(skeleton, samples, moves)
    if named.keys() >= set(_LIMB_ROLES):
        yield shaped | named
    yield shaped


def _resolve(skeleton: Skeleton, overrides: Mapping[str, str]) -> dict[str, int]:
    for role, name in overrides.items():
        if role not in REQUIRED_ROLES + OPTIONAL_ROLES:
            known = ", ".join(REQUIRED_ROLES + OPTIONAL_ROLES)
            raise AnimationError(f"'{role}' is not a body part; the parts are {known}")
        if name not in skeleton.names:
            raise AnimationError(f"no joint is named '{name}', which is given as the {role}")
    return {role: skeleton.names.index(name) for role, name in overrides.items()}


def _sample_poses(character: Character) -> Pose:
    """The rest pose, then poses spread over all the clips."""
    clips = character.clips[:_SAMPLED_POSES]
    each = _SAMPLED_POSES // max(len(clips), 1)
    runs = [c.poses[np.linspace(0, len(c) - 1, min(each, len(c))).astype(int)] for c in clips]
    return concatenate([character.skeleton.rest[None], *runs])


def _bind_pose(character: Character) -> Pose:
    """The rest pose, turned as the skin was bound. Many files rest on an animated frame."""
    skeleton = character.skeleton
    skins = [mesh for mesh in character.meshes if mesh.skinned]
    if not skins:
        return skeleton.rest
    mesh = max(skins, key=lambda skin: len(skin.bones))
    binds = from_matrices(np.linalg.pinv(mesh.inverse_binds)).rotation
    bound = dict(zip(mesh.bones.tolist(), binds, strict=True))
    world = world_rotations(skeleton, skeleton.rest)
    for node, parent in enumerate(skeleton.parents):
        if node in bound:
            world[node] = bound[node]
        elif parent >= 0:
            world[node] = quaternion.multiply(world[parent], skeleton.rest.rotation[node])
    return replace(skeleton.rest, rotation=local_rotations(skeleton, world))


def _complete(skeleton: Skeleton, samples: Floats, known: dict[str, int]) -> dict[str, int]:
    """All roles, or none if the extremities do not hang together as a body."""
    if len({known[role] for role in _EXTREMITIES if role in known}) < len(_EXTREMITIES):
        return {}
    lines = {role: skeleton.lineage(known[role]) for role in _EXTREMITIES}
    trunk = _shared_start(*lines.values())
    if not trunk:
        return {}
    lines |= {role: _rejoined(skeleton, samples, role, lines[role]) for role in _LIMB_ROLES}
    upper = _shared_start(lines["left_hand"], lines["right_hand"])
    roles = {"hips": trunk[-1], "chest": upper[-1]}
    shared = _shared_start(upper, lines["head"])
    if neck := lines["head"][len(shared) : -1]:
        # Where the arms hang from a control, the way to the head starts with the spine.
        roles["neck"] = neck[0] if shared == upper else neck[-1]
    for parts in ARM, LEG:
        fork = len(_shared_start(*(lines[f"{side}_{parts[-1]}"] for side in SIDES)))
        for side in SIDES:
            path = lines[f"{side}_{parts[-1]}"][fork:]
            limb = _limb_roles(skeleton, samples, path, parts)
            if not limb:
                return {}
            roles |= {f"{side}_{part}": node for part, node in limb.items()}
    return roles | known


def _rejoined(skeleton: Skeleton, samples: Floats, role: str, line: list[int]) -> list[int]:
    """The nodes down to a hand or foot, by way of its elbow or knee even if it hangs elsewhere.

    Blender rigs often make the foot its own IK target, and so a child of the root.
    """
    limb, names = Limb(role), skeleton.names
    part = (ARM if limb.is_arm else LEG)[1]

    def is_middle(node: int) -> bool:
        side, stem = side_and_stem(names[node])
        if side != limb.side:
            return False
        # A bare "leg" is the shin where it hangs from a thigh, as in Mixamo's names.
        is_shin = stem.endswith("leg") and part_of(names[skeleton.parents[node]]) == "thigh"
        return part_of(names[node]) == part or (is_shin and not limb.is_arm)

    if any(map(is_middle, line)):
        return line
    for node in filter(is_middle, skeleton.subtree(line[0])):
        bone = length(samples[:, node] - samples[:, line[-1]])
        if skeleton.is_joint[node] and np.median(np.abs(bone - bone[0])) < 0.2 * bone[0]:
            return [*skeleton.lineage(node), line[-1]]
    return line


def _limb_roles(
    skeleton: Skeleton, samples: Floats, path: list[int], parts: tuple[str, str, str]
) -> dict[str, int]:
    """The roles along one arm or leg. `path` runs from the trunk's fork to the hand or foot."""
    end = path[-1]
    named = [next((n for n in path[:-1] if part_of(skeleton.names[n]) == p), -1) for p in parts[:2]]
    if 0 <= named[0] < named[1]:
        root, middle = named
    elif limb := limb_along(path, samples, end):
        root, middle = limb.root, limb.middle
        above = path[: path.index(named[1])] if named[1] not in (-1, middle) else []
        if above := [node for node in above if not is_helper(skeleton.names[node])]:
            root, middle = above[-1], named[1]  # as in `Shoulder`, `Elbow`, `Wrist`, `Hand`
        elif parts == LEG and root != path[0] and _is_a_knee(skeleton, samples[0], root, middle):
            root, middle = int(skeleton.parents[root]), root
    else:
        return {}
    if length(np.diff(samples[0, [root, middle, end]], axis=0)).min() == 0:
        return {}
    roles = dict(zip(parts, (root, middle, end), strict=True))
    if parts == ARM and root != path[0]:
        roles["clavicle"] = int(skeleton.parents[root])
    if parts == LEG:
        below = [n for n in skeleton.subtree(end)[1:] if skeleton.is_joint[n]]
        toes = [n for n in below if part_of(skeleton.names[n]) == "toe"]
        children = [n for n in below if skeleton.parents[n] == end]
        children.sort(key=lambda node: -float(length(samples[0, node] - samples[0, end])))
        if toes or children:
            roles["toe"] = (toes or children)[0]
    return roles


def _is_a_knee(skeleton: Skeleton, rest: Floats, joint: int, below: int) -> bool:
    """Whether a thigh's length of bone leads to this joint, as in a beast's leg of three bones.

    Half a pelvis can be as long, but it starts where its parent does.
    """
    above = skeleton.parents[joint]
    offset, upper, lower = length(
        np.diff(rest[[skeleton.parents[above], above, joint, below]], axis=0)
    )
    return bool(upper > _THIGH_TO_SHIN * lower and offset > _HIP_OFFSET * upper)


def _shared_start(*lines: list[int]) -> list[int]:
    return [nodes[0] for nodes in zip(*lines, strict=False) if len(set(nodes)) == 1]


def _is_reflected(skeleton: Skeleton, roles: dict[str, int], rest: Floats) -> bool:
    """Whether a negative scale has put the left side on the right, going by the toes."""
    if np.linalg.det(world_matrices(skeleton, skeleton.rest)[roles["hips"]]) >= 0:
        return False
    left, right, head = (rest[roles[role]] for role in ("left_thigh", "right_thigh", "head"))
    toes = rest[roles.get("left_toe", roles["left_foot"])] - rest[roles["left_foot"]]
    return bool(dot(toes, np.cross(left - right, head - left)) < 0)


def _is_upright(roles: dict[str, int], samples: Floats) -> bool:
    """Whether the trunk continues the line of the legs, at rest or in most poses.

    Someone who sits passes too, if their arms are not forelegs and they rise or sit up straight.
    """
    feet, thighs, shoulders, hands = (
        samples[:, roles[f"left_{part}"]] + samples[:, roles[f"right_{part}"]]
        for part in ("foot", "thigh", "upper_arm", "hand")
    )
    legs, trunk = thighs - feet, unit(shoulders - thighs)
    upright = dot(unit(legs), trunk) > UPRIGHT_COSINE
    if upright[0] or upright.mean() > 0.5:
        return True
    forelegs = dot(shoulders - hands, legs) > _FORELEG * dot(legs, legs)
    sits_up = np.median(trunk[:, 1]) > np.cos(np.radians(35))
    return bool(forelegs.mean() < 0.5 and (upright.any() or sits_up))
