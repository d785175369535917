"""Where a rig's hand closes round a handle, and where its forearm bears a shield.

Both are measured in the T-pose, where every rig's palms face down and its thumbs point ahead.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from feintlab.animation.arrays import Floats, length, unit
from feintlab.animation.body import AHEAD, LEFT, UP, Body
from feintlab.animation.kinematics import frame_at, world_matrices
from feintlab.animation.limb import Limb
from feintlab.animation.motion.t_pose import knuckles_of, t_pose

_SOCKET_WORDS = ("slot", "socket", "weapon", "sword", "prop", "grip", "hold", "item", "attach")
_HAND = 0.06  # body heights from a wrist to the knuckles, where the rig does not show it
_FURTHEST_SOCKET = 0.2  # body heights from the wrist
_PALM_OUT, _PALM_DOWN = 0.8, 0.27  # shares of the way from the wrist to the knuckles
_SLANT = 0.2  # A handle crosses the palm aslant, so the blade leans towards the fingers.
_ARM_M = 0.06  # from the bone of a forearm to the back of its shield


@dataclass(frozen=True, eq=False)
class Mount:
    """`frame` leads from a model's own space, which is in stage metres, to that of `node`.

    `size_m` is how far it is from the wrist, which tells how large the hand is.
    """

    node: int
    frame: Floats
    size_m: float

    @property
    def point(self) -> Floats:
        return self.frame[:3, 3]


@lru_cache(maxsize=16)
def fist(body: Body, hand: Limb) -> Mount:
    """In the palm. +Y leaves by the thumb, and +X is towards the knuckles.

    It rides on the hand's socket, if there is one, since clips may turn that.
    """
    world, wrist = _t_world(body), body.node(hand)
    at, outwards = world[:, :3, 3], _outwards(hand)
    near = _FURTHEST_SOCKET * body.stature_m
    sockets = [
        node
        for node in body.skeleton.subtree(wrist)[1:]
        if _is_named(body, node, _SOCKET_WORDS) and length(at[node] - at[wrist]) < near
    ]
    node = sockets[0] if sockets else wrist
    reach_m = _HAND * body.stature_m
    if knuckles := [n for name, n in knuckles_of(body, wrist, at).items() if name != "thumb"]:
        reach_m = max(float((at[knuckles].mean(axis=0) - at[wrist]) @ outwards), 0.8 * reach_m)
    palm = at[wrist] + reach_m * (_PALM_OUT * outwards - _PALM_DOWN * UP)
    if length(at[node] - at[wrist]) > reach_m / 2:
        palm = at[node]
    along = AHEAD if sockets else unit(AHEAD + _SLANT * outwards)
    frame = frame_at(palm, outwards, along)
    return Mount(node, np.linalg.pinv(world[node]) @ frame, float(length(palm - at[wrist])))


@lru_cache(maxsize=16)
def shield_mount(body: Body, hand: Limb) -> Mount:
    """+Y is the way that the shield faces: away from the back of the forearm.

    A hand with a socket and no shield bone holds it over the fist.
    """
    world, (_, elbow, wrist), held = _t_world(body), body.chain(hand), fist(body, hand)
    at, node = world[:, :3, 3], shield_bone(body, hand)
    centre = at[wrist] + 0.3 * (at[elbow] - at[wrist]) + _ARM_M * UP
    if node is None and held.node != wrist:
        node = held.node
        centre = (world[node] @ held.frame)[:3, 3] + held.size_m * UP
    node = elbow if node is None else node
    frame = frame_at(centre, _outwards(hand), UP)
    return Mount(node, np.linalg.pinv(world[node]) @ frame, held.size_m)


def shield_bone(body: Body, hand: Limb) -> int | None:
    """A joint on the forearm or hand that is named for a shield."""
    below = body.skeleton.subtree(body.chain(hand)[1])
    return next((n for n in below if _is_named(body, n, ("shield",))), None)


def _is_named(body: Body, node: int, words: tuple[str, ...]) -> bool:
    name = body.skeleton.names[node].casefold()
    return bool(body.skeleton.is_joint[node]) and any(word in name for word in words)


def _t_world(body: Body) -> Floats:
    return body.to_stage @ world_matrices(body.skeleton, t_pose(body))


def _outwards(hand: Limb) -> Floats:
    return LEFT if hand.side == "left" else -LEFT
