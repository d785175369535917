"""The boxer, and the same body as other tools would have saved it."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from feintlab.animation import quaternion
from feintlab.animation.formats import read
from feintlab.animation.humanoid import find_body
from feintlab.animation.kinematics import world_matrices
from feintlab.animation.pose import Pose, from_matrices
from feintlab.animation.skeleton import Skeleton
from feintlab.assets import BOXER_GLB
from feintlab.feint.strikes.kinds import sort_clip
from feintlab.feint.strikes.track import Track


@cache
def _whole_boxer():
    return read(BOXER_GLB)


def boxer(*clips):
    """Without its meshes, and with only the named clips."""
    whole = _whole_boxer()
    by_name = {clip.name: clip for clip in whole.clips}
    return replace(whole, meshes=(), clips=tuple(by_name[name] for name in clips), document=None)


def odd_clip(name):
    """A stick figure with one oddity. Most make the same right cross as `plain.glb`."""
    return read(Path(__file__).parent / "odd_clips" / name)


def body_and_clip(character):
    return find_body(character), character.clips[0]


def _each_pose(character, change, skeleton=None):
    skeleton = skeleton or character.skeleton
    return replace(
        character,
        skeleton=replace(skeleton, rest=change(character.skeleton.rest)),
        clips=tuple(replace(clip, poses=change(clip.poses)) for clip in character.clips),
        meshes=(),
        document=None,
    )


def renamed(character, rename):
    names = tuple(rename(node, name) for node, name in enumerate(character.skeleton.names))
    return replace(character, skeleton=replace(character.skeleton, names=names), document=None)


def numbered(character):
    return renamed(character, lambda node, _: str(node))


def reordered(character, seed=0):
    """Another order with parents still first."""
    old, random = character.skeleton, np.random.default_rng(seed)
    ready, order = list(np.flatnonzero(old.parents < 0)), []
    while ready:
        order.append(ready.pop(random.integers(len(ready))))
        ready += old.children[order[-1]]
    place = np.append(np.argsort(order), -1)
    skeleton = Skeleton(
        tuple(old.names[n] for n in order), place[old.parents[order]], old.rest, old.is_joint[order]
    )
    return _each_pose(
        character,
        lambda p: Pose(*(a[..., order, :] for a in (p.translation, p.rotation, p.scale))),
        skeleton,
    )


def scaled(character, factor):
    return _each_pose(character, lambda pose: replace(pose, translation=pose.translation * factor))


def turned(character, axes, degrees):
    turn = Rotation.from_euler(axes, degrees, degrees=True).as_quat()
    roots = character.skeleton.parents < 0

    def change(pose):
        out = pose.copy()
        out.translation[..., roots, :] = quaternion.rotate(turn, pose.translation[..., roots, :])
        out.rotation[..., roots, :] = quaternion.multiply(turn, pose.rotation[..., roots, :])
        return out

    return _each_pose(character, change)


def signs_flipped(character, seed=0):
    random = np.random.default_rng(seed)
    return _each_pose(
        character,
        lambda p: replace(
            p, rotation=p.rotation * random.choice([-1, 1], (*p.rotation.shape[:-1], 1))
        ),
    )


def rolled(character, seed=0):
    """Every bone gets arbitrary axes of its own. No joint moves."""
    parents = character.skeleton.parents
    rolls = Rotation.random(len(parents), random_state=seed).as_quat()
    undo = quaternion.inverse(np.vstack([rolls, quaternion.IDENTITY])[parents])
    return _each_pose(
        character,
        lambda p: Pose(
            quaternion.rotate(undo, p.translation),
            quaternion.multiply(undo, quaternion.multiply(p.rotation, rolls)),
            p.scale,
        ),
    )


def stretched(character, word, factor):
    """The bones that end at a joint with `word` in its name are longer by `factor`."""
    grow = np.array([[factor if word in name else 1] for name in character.skeleton.names])
    return _each_pose(character, lambda pose: replace(pose, translation=pose.translation * grow))


def flattened(character):
    """Spine, arms and legs all hang from one still root, as in an export of deform bones only."""
    old = character.skeleton
    loose = [name.endswith(("Hips", "UpLeg", "Shoulder")) for name in old.names]
    parents = np.append(-1, np.where(loose | (old.parents < 0), 0, old.parents + 1))
    skeleton = Skeleton(("root", *old.names), parents, old.rest, np.append(True, old.is_joint))

    def change(pose):
        local = np.where(np.array(loose)[:, None, None], world_matrices(old, pose), pose.matrices())
        return from_matrices(np.insert(local, 0, np.eye(4), axis=-3))

    return _each_pose(character, change, skeleton)


DISGUISES = {
    "numbered": numbered,
    "reordered": reordered,
    "centimetres": lambda c: scaled(c, 100),
    "z up": lambda c: turned(c, "x", 90),
    "facing backwards": lambda c: turned(c, "y", 180),
    "facing askew": lambda c: turned(c, "y", 37),
    "signs flipped": signs_flipped,
    "rolled": rolled,
    "all at once": lambda c: numbered(reordered(rolled(scaled(turned(c, "yx", (-90, 90)), 0.01)))),
}


def find_strikes(body, clip):
    """By the motion alone, whatever the clip is called."""
    return list(sort_clip(Track(body, replace(clip, name=""))).strikes)
